"""A dataset's frames, checked and held in memory in the form that crops are cut from.

Datasets name their pixels more or less finely, so a pixel's target is a *set* of the model's classes: PASCAL's upper
arms are {left_upper_arm, right_upper_arm}. Examples hold indices into one table of such sets.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from upconv.datasets import Dataset
from upconv.datasets.base import check_same_size
from upconv.errors import DatasetError
from upconv.inference.model_file import ModelInfo
from upconv.progress import track
from upconv.taxonomy import BACKGROUND, UNLABELLED, compatible_ids, mirrored

_MOST_DETAIL = 1.5  # pictures are kept at up to this many times the size that the network sees
_SKY_METRES_PER_PIXEL = 0.4  # a few hundred metres: stereo finds nothing there, and a guess could be near
_LEAST_OBJECT_PX = 30


class TargetSets:
    """The table of sets. It begins with each class alone, in the model's order."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self._classes = classes
        self._sets = [frozenset({name}) for name in classes]
        self.background = self.index_of(BACKGROUND)

    def index_of(self, name: str) -> int:
        return self._classes.index(name) if name in self._classes else UNLABELLED

    def add(self, labels: tuple[str, ...], origin: str) -> np.ndarray:
        """Take in a dataset's labels. Returns the look-up table from its ids to sets."""
        table = np.full(256, UNLABELLED, np.uint8)
        for index, class_ids in enumerate(compatible_ids(labels, self._classes)):
            if not class_ids:
                raise DatasetError(f"{origin}: label '{labels[index]}' is none of {', '.join(self._classes)}")
            if (names := frozenset(self._classes[i] for i in class_ids)) not in self._sets:
                self._sets.append(names)
            table[index] = self._sets.index(names)
        return table

    def membership(self) -> np.ndarray:
        """Sets×classes: whether each set holds each class."""
        return np.array([[name in names for name in self._classes] for names in self._sets])

    def mirror_table(self) -> np.ndarray:
        table = np.full(256, UNLABELLED, np.uint8)
        for index, names in enumerate(self._sets):
            if (swapped := frozenset(map(mirrored, names))) in self._sets:
                table[index] = self._sets.index(swapped)
        return table

    def within_table(self, classes: Collection[str]) -> np.ndarray:
        """1 for the sets that have only these classes."""
        table = np.zeros(256, np.uint8)
        table[: len(self._sets)] = [names.issubset(classes) for names in self._sets]
        return table

    def is_foreground(self, targets: np.ndarray) -> np.ndarray:
        return (targets != self.background) & (targets != UNLABELLED)


@dataclass(frozen=True)
class Example:
    rgb: np.ndarray
    targets: np.ndarray
    log_metres_per_pixel: np.ndarray | None
    foreground_xy: np.ndarray

    @cached_property
    def boxes(self) -> dict[int, np.ndarray]:
        """Left, top, width and height of each connected piece, by target."""
        found = {}
        for target in np.flatnonzero(np.bincount(self.targets.ravel())[:UNLABELLED]).tolist():
            pieces = cv2.connectedComponentsWithStats((self.targets == target).view(np.uint8))[2][1:]
            if len(large := pieces[pieces[:, cv2.CC_STAT_AREA] >= _LEAST_OBJECT_PX, :4]):
                found[target] = large
        return found


def read_examples(dataset: Dataset, origin: str, info: ModelInfo, sets: TargetSets, with_depth: bool) -> list[Example]:
    to_target, examples = sets.add(dataset.labels, origin), []
    for frame in track(dataset.frames, f"Reading {origin}"):
        rgb, ids = dataset.read(frame)
        if (depth := dataset.read_depth(frame) if with_depth else None) is not None:
            check_same_size(frame.picture, rgb, depth, "its depth")
        if (scale := _MOST_DETAIL * info.scale_for(*ids.shape[::-1])) < 0.9:
            rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            ids = _resized(ids, rgb)
            depth = None if depth is None else _resized(depth, rgb) / scale
        targets = cv2.LUT(ids, to_target)
        log_depth = None if depth is None else np.log(depth)
        if with_depth and "sky" in info.classes:
            unknown = np.float32(np.nan) if log_depth is None else log_depth
            log_depth = np.where(targets == sets.index_of("sky"), math.log(_SKY_METRES_PER_PIXEL), unknown)
        foreground_xy = 8 * np.argwhere(sets.is_foreground(targets[::8, ::8]))[:, ::-1]
        examples.append(Example(rgb, targets, log_depth, foreground_xy))
    return examples


def _resized(values: np.ndarray, like: np.ndarray) -> np.ndarray:
    return cv2.resize(values, like.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
