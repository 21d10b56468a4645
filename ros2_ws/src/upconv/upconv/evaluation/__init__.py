"""Scoring a model on a dataset, the way that dataset's makers do."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from upconv.datasets import open_dataset
from upconv.errors import DatasetError
from upconv.evaluation.kitti import score_from_above
from upconv.evaluation.pixels import PixelCounts
from upconv.progress import track
from upconv.segmentation import Segmentation
from upconv.taxonomy import BACKGROUND, UNLABELLED, mirrored

_LARGER_FRAME = (1.6, 1.3)  # times the width and the height


def evaluate(
    segment: Callable[[np.ndarray], Segmentation], name: str, root: Path, split: str, moved: bool = False
) -> dict[str, Any]:
    """Scores in percent. With `moved`, a model that goes by position in the picture is found out."""
    dataset = open_dataset(name, root, split)
    scores: dict[str, Any] = {"dataset": name, "split": split, "frames": len(dataset.frames)}
    if name == "kitti_road":
        if moved:
            raise DatasetError("kitti_road is scored through its calibration, so its pictures cannot be moved")
        return scores | score_from_above(segment, dataset)

    counts, rng = PixelCounts(dataset.labels), np.random.default_rng(0)
    for frame in track(dataset.frames, "Scoring"):
        rgb, truth = dataset.read(frame)
        if moved:
            rgb, truth = mirror_and_move(rgb, truth, dataset.labels, rng)
        counts.add(segment(rgb), truth)
    iou = counts.iou()
    if not (foreground := [value for label, value in iou.items() if label != BACKGROUND]):
        raise DatasetError(f"{root}: split '{split}' has nothing labelled but background")
    return scores | {
        "mean_iou": fmean(foreground if name == "freiburg_sitting" else iou.values()),
        "mean_iou_with_background": fmean(iou.values()),
        "mean_iou_without_background": fmean(foreground),
        "pixel_accuracy": counts.pixel_accuracy(),
        "side_accuracy": counts.side_accuracy(),
        "calibration_error": counts.calibration_error(),
        "iou": iou,
    }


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
