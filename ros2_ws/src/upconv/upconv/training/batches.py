"""Batches of varied crops, drawn from several datasets that are held in memory.

Datasets name their pixels more or less finely, so a pixel's target is a *set* of the model's classes: PASCAL's upper
arms are {left_upper_arm, right_upper_arm}. Crops hold indices into one table of such sets.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from upconv.datasets import Dataset, open_dataset
from upconv.errors import DatasetError
from upconv.progress import track
from upconv.taxonomy import BACKGROUND, MERGES, UNLABELLED, both_sides, compatible_ids, mirrored
from upconv.training import augment
from upconv.training.config import Config, Source

_TOPS = ({"torso"}, {"torso", *MERGES["upper_arms"]}, {"torso", *both_sides("upper_arm", "lower_arm")})
_BOTTOMS = (both_sides("upper_leg"), both_sides("upper_leg", "lower_leg"), both_sides("upper_leg", "lower_leg"))
_GARMENTS = (_TOPS, _BOTTOMS, (both_sides("foot"),))
_MOST_DETAIL = 1.5  # pictures are kept at up to this many times the size that the network sees


@dataclass(frozen=True)
class _Example:
    rgb: np.ndarray
    targets: np.ndarray
    foreground_xy: np.ndarray


class Batches:
    """Reads and checks every frame at once, so that a bad file is named before training starts."""

    def __init__(self, config: Config, data: Path) -> None:
        self._config, self._classes = config, config.info.classes
        self._sets = [frozenset({name}) for name in self._classes]
        self._background = self._classes.index(BACKGROUND) if BACKGROUND in self._classes else UNLABELLED
        datasets = [open_dataset(s.dataset, data / (s.folder or s.dataset), s.split) for s in config.sources]
        self._examples = [self._load(dataset, s) for dataset, s in zip(datasets, config.sources, strict=True)]
        self._mirror = np.full(256, UNLABELLED, np.uint8)
        for index, names in enumerate(self._sets):
            if (swapped := frozenset(map(mirrored, names))) in self._sets:
                self._mirror[index] = self._sets.index(swapped)
        weights = np.array([source.weight for source in config.sources])
        self._shares = weights / weights.sum()
        self._backdrops = [i for i, source in enumerate(config.sources) if not source.paste] or range(len(weights))

    @property
    def membership(self) -> np.ndarray:
        """Sets×classes: whether each target set holds each class."""
        return np.array([[name in names for name in self._classes] for names in self._sets])

    def batch(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """N×H×W×3 RGB and N×H×W targets. They depend only on the seed and the step, so a resumed run repeats none."""
        rng = np.random.default_rng([self._config.seed, step])
        evenly_spaced = (np.arange(self._config.batch_size) + rng.random()) / self._config.batch_size
        sources = np.searchsorted(np.cumsum(self._shares)[:-1], evenly_spaced)
        pictures, targets = zip(*(self._sample(index, rng) for index in sources), strict=True)
        if self._config.side_weight:  # the side loss compares each crop with its mirror image
            pictures += tuple(cv2.flip(rgb, 1) for rgb in pictures)
            targets += tuple(self._mirror[ids[:, ::-1]] for ids in targets)
        return np.stack(pictures), np.stack(targets)

    def _load(self, dataset: Dataset, source: Source) -> list[_Example]:
        name = source.folder or source.dataset
        to_target = np.full(256, UNLABELLED, np.uint8)
        for index, class_ids in enumerate(compatible_ids(dataset.labels, self._classes)):
            if not class_ids:
                raise DatasetError(f"{name}: label '{dataset.labels[index]}' is none of {', '.join(self._classes)}")
            if (names := frozenset(self._classes[i] for i in class_ids)) not in self._sets:
                self._sets.append(names)
            to_target[index] = self._sets.index(names)
        examples = []
        for frame in track(dataset.frames, f"Reading {name}"):
            rgb, ids = dataset.read(frame)
            if (scale := _MOST_DETAIL * self._config.info.scale_for(*ids.shape[::-1])) < 0.9:
                rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                ids = cv2.resize(ids, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            targets = cv2.LUT(ids, to_target)
            foreground_xy = 8 * np.argwhere(self._foreground(targets[::8, ::8]))[:, ::-1]
            examples.append(_Example(rgb, targets, foreground_xy))
        return examples

    def _foreground(self, targets: np.ndarray) -> np.ndarray:
        return (targets != self._background) & (targets != UNLABELLED)

    def _sample(self, index: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        source = self._config.sources[index]
        rgb, targets = self._crop(index, source.focus, rng)
        if rng.random() < source.redress:
            pattern, _ = self._crop(rng.choice(self._backdrops), 0, rng)
            for cuts in _GARMENTS:
                covered = cuts[rng.integers(len(cuts))]
                table = np.zeros(256, np.uint8)
                table[: len(self._sets)] = [names <= covered for names in self._sets]
                rgb = augment.redress(rgb, cv2.LUT(targets, table), pattern, rng)
        if rng.random() < source.paste:
            backdrop, backdrop_targets = self._crop(rng.choice(self._backdrops), 0, rng)
            mask = self._foreground(targets)
            rgb, targets = augment.paste(rgb, mask, backdrop), np.where(mask, targets, backdrop_targets)
        return augment.degrade(augment.recolour(rgb, source.hue_deg, rng), rng), targets

    def _crop(self, index: int, focus: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        source, crop_size = self._config.sources[index], self._config.crop_size
        example = self._examples[index][rng.integers(len(self._examples[index]))]
        size = np.array(example.targets.shape[::-1])
        centre = rng.random(2) * size
        if rng.random() < focus and len(example.foreground_xy):
            centre = rng.choice(example.foreground_xy) + rng.normal(0, 0.05, 2) * size
        scale = self._config.info.scale_for(*size) * augment.log_uniform(rng, *source.zoom)
        stretch, mirror = augment.log_uniform(rng, 0.9, 1.1), rng.random() < source.mirror
        turn = augment.rotation(source.rotation_deg * rng.triangular(-1, 0, 1))
        linear = scale * turn @ np.diag([-stretch if mirror else stretch, 1 / stretch])
        transform = augment.crop_transform(linear, centre, size, crop_size)
        rgb = cv2.warpAffine(example.rgb, transform, crop_size, borderValue=[rng.uniform(0, 255)] * 3)
        targets = cv2.warpAffine(
            example.targets, transform, crop_size, flags=cv2.INTER_NEAREST, borderValue=self._background
        )
        return rgb, cv2.LUT(targets, self._mirror) if mirror else targets
