"""KITTI Road's own measure: road and ego lane seen from above (Fritsch, Kuehnl and Geiger, 2013)."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from upconv.datasets import Frame
from upconv.datasets.base import check_same_size
from upconv.datasets.roads import kitti_lane_file, kitti_road_pictures, read_kitti_matrix, read_kitti_truth
from upconv.errors import DatasetError
from upconv.inference.segmentation import Segmentation
from upconv.pictures import read_picture, read_size, write_picture
from upconv.progress import track
from upconv.taxonomy import UNLABELLED

CELL_M = 0.05
LEVELS = 256
CURVE_SCORES = ("max_f", "average_precision", "precision_at_max_f", "recall_at_max_f", "fpr_at_max_f", "fnr_at_max_f")
# Cell centres, 10 m to either side and from 46 down to 6 m ahead. The benchmark rounds them to float32.
_RIGHT_M = np.arange(-10 + CELL_M / 2, 10, CELL_M).astype(np.float32).astype(float)
_AHEAD_M = np.arange(46 - CELL_M / 2, 6, -CELL_M).astype(np.float32).astype(float)[:, None]


@dataclass(frozen=True)
class GroundView:
    """Which pixel of a frame shows each cell of the ground."""

    pixels: np.ndarray
    """800×400 indices into the flattened picture."""
    visible: np.ndarray

    @classmethod
    def of(cls, picture: Path, size: tuple[int, int]) -> Self:
        rectify, camera_to_road = np.eye(4), np.eye(4)
        rectify[:3, :3] = read_kitti_matrix(picture, "R0_rect", columns=3)
        camera_to_road[:3] = read_kitti_matrix(picture, "Tr_cam_to_road")
        if abs(np.linalg.det(camera_to_road)) < 0.5:
            raise DatasetError(f"{picture}: Tr_cam_to_road in its calibration is not a rigid motion")
        road_to_image = read_kitti_matrix(picture, "P2") @ rectify @ np.linalg.inv(camera_to_road)
        u, v, depth = (row[0] * _RIGHT_M + (row[2] * _AHEAD_M + row[3]) for row in road_to_image)
        u /= depth
        v /= depth
        visible = (u >= 1) & (u <= size[0]) & (v >= 1) & (v <= size[1])
        pixels = (v.astype(np.int32) - 1) * size[0] + u.astype(np.int32) - 1  # the benchmark counts pixels from 1
        return cls(pixels * visible, visible)

    def sample(self, plane: np.ndarray) -> np.ndarray:
        """The picture's plane from above: zero where the camera does not see."""
        return plane.take(self.pixels) * self.visible

    def levels(self, result: Segmentation, name: str) -> np.ndarray:
        """A class's probability from above, as the benchmark's 8-bit confidence map."""
        return np.rint(self.sample(result.probability(name)) * (LEVELS - 1)).astype(np.uint8)


class GroundCounts:
    """Gathers, for each category, how many false and true cells got each level of confidence."""

    def __init__(self) -> None:
        self._counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, LEVELS), np.int64))

    def add(self, result: Segmentation, frame: Frame) -> np.ndarray:
        """Count a frame. Returns its truth in the picture: 1 for road, 0 for the rest, or unlabelled."""
        view = GroundView.of(frame.picture, result.size)

        def count(name: str, truth_file: Path, *prefixes: str) -> np.ndarray:
            levels, (marked, valid) = view.levels(result, name), read_kitti_truth(truth_file)
            check_same_size(truth_file, marked, result.labels)
            pairs = (view.sample(marked) * np.uint16(LEVELS) + levels)[view.sample(valid)]
            counts = np.bincount(pairs, minlength=2 * LEVELS).reshape(2, LEVELS)
            for prefix in prefixes:
                self._counts[prefix] += counts
            return np.where(valid, marked.view(np.uint8), np.uint8(UNLABELLED))

        if "ego_lane" in result.classes and (lane_file := kitti_lane_file(frame.label_file)).is_file():
            count("ego_lane", lane_file, "ego_lane_")
        return count("road", frame.label_file, "", f"{frame.picture.stem.split('_')[0]}_road_")

    def scores(self) -> dict[str, float]:
        """In percent: unprefixed for URBAN road, which is every frame, and by category."""
        return {
            prefix + name: value
            for prefix, counts in sorted(self._counts.items())
            for name, value in curve_scores(counts).items()
        }


def curve_scores(counts: np.ndarray) -> dict[str, float]:
    """The best F1, the 11-point average precision, and the rates at the best F1, from 2×levels counts."""
    false_hits, true_hits = counts[:, ::-1].cumsum(1)[:, ::-1]
    precision = true_hits / np.maximum(true_hits + false_hits, 1)
    recall, fpr = true_hits / max(true_hits[0], 1), false_hits / max(false_hits[0], 1)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    average_precision = np.mean([precision[recall >= least].max(initial=0) for least in np.arange(11) * 0.1])
    best = f1.argmax()
    values = f1[best], average_precision, precision[best], recall[best], fpr[best], 1 - recall[best]
    return {name: 100 * float(value) for name, value in zip(CURVE_SCORES, values, strict=True)}


def write_submission(segment: Callable[[np.ndarray], Segmentation], root: Path, split: str, out: Path) -> int:
    """Write the confidence maps that KITTI's server takes. Returns how many."""
    for earlier in out.glob("u*_*_*.png"):  # the labels have the same names
        if read_size(earlier) != (len(_RIGHT_M), len(_AHEAD_M)):
            raise DatasetError(f"{earlier}: is not from a submission and would be lost; choose another folder")
    written = 0
    for picture in track(kitti_road_pictures(root, split), "Writing the submission"):
        result = segment(read_picture(picture))
        view, (category, _, number) = GroundView.of(picture, result.size), picture.stem.partition("_")
        kinds = {"road": "road"} | ({"lane": "ego_lane"} if category == "um" and "ego_lane" in result.classes else {})
        for kind, name in kinds.items():
            write_picture(out / f"{category}_{kind}_{number}.png", view.levels(result, name))
        written += len(kinds)
    return written
