"""Scoring a model on a dataset, the way that dataset's makers do."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from upconv.datasets import READERS, Dataset, open_dataset
from upconv.errors import DatasetError
from upconv.evaluation.depth import score_depth
from upconv.evaluation.kitti import GroundCounts
from upconv.evaluation.pixels import PixelCounts
from upconv.evaluation.report import Report
from upconv.inference.segmentation import Segmentation
from upconv.pictures import read_picture, read_size
from upconv.progress import track
from upconv.taxonomy import BACKGROUND, ROAD, SCENE, SCENE_11, UNLABELLED, compatible_ids, mirrored

Segment = Callable[[np.ndarray], Segmentation]
_LARGER_FRAME = (1.6, 1.3)  # times the width and the height


def evaluate(
    segment: Segment, name: str, root: Path, split: str, moved: bool = False, report: Report | None = None
) -> dict[str, Any]:
    """Scores in percent. With `moved`, a model that goes by position in the picture is found out."""
    if name not in (names := sorted([*READERS, "kitti_raw"])):
        raise DatasetError(f"no dataset '{name}': choose from {', '.join(names)}")
    if moved and name in ("kitti_road", "kitti_raw"):
        raise DatasetError(f"{name} is scored through its calibration, so its pictures cannot be moved")
    if name == "kitti_raw":
        return {"dataset": name} | score_depth(segment, root)
    dataset = open_dataset(name, root, split)
    scores: dict[str, Any] = {"dataset": name, "split": split, "frames": len(dataset.frames)}
    # Pictures of one shape go together, so that the network is compiled for each common one only once.
    dataset.frames.sort(key=lambda frame: np.divide(*read_size(frame.picture)))
    if name == "kitti_road":
        counts, from_above = _count_kitti_road(segment, dataset, report)
        scores |= from_above.scores()
    else:
        counts = _count_pixels(segment, dataset, moved, report)
    if not counts.has_foreground():
        advice = f"id {UNLABELLED} in a mask means unlabelled"
        raise DatasetError(f"{root}: split '{split}' has nothing labelled but background; {advice}")
    if report:
        report.counts = counts
    scores |= counts.scores(background_in_means=name != "freiburg_sitting")
    if counts.labels == SCENE:
        merged = counts.merged(SCENE_11).scores()
        scores |= {"mean_iou_11": merged["mean_iou"], "iou_11": merged["iou"]}
    return scores


def _count_pixels(segment: Segment, dataset: Dataset, moved: bool, report: Report | None) -> PixelCounts:
    classes = segment(read_picture(dataset.frames[0].picture)).classes
    dataset = dataset.for_classes(classes)
    labels, to_label = labels_told_apart(dataset.labels, classes)
    counts, rng = PixelCounts(labels), np.random.default_rng(0)
    for frame in track(dataset.frames, "Scoring"):
        rgb, ids = dataset.read(frame)
        truth = cv2.LUT(ids, to_label)
        if moved:
            rgb, truth = mirror_and_move(rgb, truth, labels, rng)
        predicted = counts.add(segment(rgb), truth)
        if report:
            report.consider(frame.picture.name, rgb, truth, predicted, labels)
    return counts


def _count_kitti_road(segment: Segment, dataset: Dataset, report: Report | None) -> tuple[PixelCounts, GroundCounts]:
    counts, from_above = PixelCounts(ROAD[:2]), GroundCounts()
    for frame in track(dataset.frames, "Scoring"):
        result = segment(rgb := read_picture(frame.picture))
        predicted = counts.add(result, truth := from_above.add(result, frame))
        if report:
            report.consider(frame.picture.name, rgb, truth, predicted, counts.labels)
    return counts, from_above


def labels_told_apart(labels: Sequence[str], classes: Sequence[str]) -> tuple[tuple[str, ...], np.ndarray]:
    """The labels, with those that share one class of the model merged into it, and a table from old ids to new."""
    ids = compatible_ids(labels, classes)
    names = [
        classes[found[0]] if len(found) == 1 and ids.count(found) > 1 else label
        for label, found in zip(labels, ids, strict=True)
    ]
    kept = tuple(sorted(dict.fromkeys(names), key=lambda name: name != BACKGROUND))
    table = np.full(256, UNLABELLED, np.uint8)
    table[: len(names)] = [kept.index(name) for name in names]
    return kept, table


def mirror_and_move(
    rgb: np.ndarray, truth: np.ndarray, labels: Sequence[str], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The mirrored picture at a random place in a larger grey frame, and its labels with the sides swapped."""
    swapped = np.full(256, UNLABELLED, np.uint8)
    for index, label in enumerate(labels):
        if mirrored(label) in labels:
            swapped[index] = labels.index(mirrored(label))
    spare_x, spare_y = (round(side * (times - 1)) for side, times in zip(truth.shape[::-1], _LARGER_FRAME, strict=True))
    left, top = rng.integers([spare_x + 1, spare_y + 1]).tolist()
    margins = top, spare_y - top, left, spare_x - left, cv2.BORDER_CONSTANT
    outside = labels.index(BACKGROUND) if BACKGROUND in labels else UNLABELLED
    return (
        cv2.copyMakeBorder(rgb[:, ::-1], *margins, value=(128, 128, 128)),
        cv2.copyMakeBorder(swapped[truth[:, ::-1]], *margins, value=outside),
    )
