"""KITTI Road's own measure: road and ego lane seen from above (Fritsch, Kuehnl and Geiger, 2013)."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from upconv.datasets import Dataset
from upconv.datasets.base import read_lines
from upconv.datasets.roads import kitti_lane_file, read_kitti_truth
from upconv.errors import DatasetError
from upconv.progress import track
from upconv.segmentation import Segmentation

CELL_M = 0.05
LEVELS = 256


def score_from_above(segment: Callable[[np.ndarray], Segmentation], dataset: Dataset) -> dict[str, float]:
    """MaxF and AP in percent: unprefixed for URBAN road, which is every frame, and by category."""
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, LEVELS), np.int64))
    for frame in track(dataset.frames, "Scoring"):
        result = segment(dataset.read(frame)[0])
        calibration = frame.picture.parents[1] / "calib" / f"{frame.picture.stem}.txt"
        cells = ground_cell_pixels(read_road_to_image(calibration), result.size)
        road = _count(result.probability("road"), frame.label_file, cells)
        counts[""] += road
        counts[f"{frame.picture.stem.split('_')[0]}_road_"] += road
        if "ego_lane" in result.classes and (lane_file := kitti_lane_file(frame.label_file)).is_file():
            counts["ego_lane_"] += _count(result.probability("ego_lane"), lane_file, cells)
    return {prefix + name: value for prefix in sorted(counts) for name, value in curve_scores(counts[prefix]).items()}


def read_road_to_image(path: Path) -> np.ndarray:
    """The 3×4 projection from road coordinates into the left colour image."""
    rows = {name.strip(): values.split() for name, _, values in (line.partition(":") for line in read_lines(path))}
    rectify, camera_to_road = np.eye(4), np.eye(4)
    try:
        rectify[:3, :3] = np.array(rows["R0_rect"], float).reshape(3, 3)
        camera_to_road[:3] = np.array(rows["Tr_cam_to_road"], float).reshape(3, 4)
        return np.array(rows["P2"], float).reshape(3, 4) @ rectify @ np.linalg.inv(camera_to_road)
    except (KeyError, ValueError) as error:
        raise DatasetError(f"{path}: needs the matrices P2, R0_rect and Tr_cam_to_road") from error


def ground_cell_pixels(road_to_image: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The row and column of the pixel that shows each visible cell, 10 m to either side and 6 to 46 m ahead."""
    x, z = np.meshgrid(np.arange(-10 + CELL_M / 2, 10, CELL_M), np.arange(6 + CELL_M / 2, 46, CELL_M))
    projected = road_to_image @ np.stack([x, np.zeros_like(x), z, np.ones_like(x)]).reshape(4, -1)
    u, v = projected[:2] / projected[2]
    visible = (u >= 1) & (u <= size[0]) & (v >= 1) & (v <= size[1])
    return v[visible].astype(int) - 1, u[visible].astype(int) - 1  # the benchmark counts pixels from 1


def curve_scores(counts: np.ndarray) -> dict[str, float]:
    """The best F1 and the 11-point average precision, from 2×levels counts of false and true cells."""
    false_hits, true_hits = counts[:, ::-1].cumsum(1)
    precision = true_hits / np.maximum(true_hits + false_hits, 1)
    recall = true_hits / max(true_hits[-1], 1)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    average_precision = np.mean([precision[recall >= tenths / 10].max(initial=0) for tenths in range(11)])
    return {"max_f": 100 * float(f1.max()), "average_precision": 100 * float(average_precision)}


def _count(probability: np.ndarray, truth_file: Path, cells: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    marked, valid = (mask[cells] for mask in read_kitti_truth(truth_file))
    levels = np.rint(probability[cells] * (LEVELS - 1)).astype(int)
    return np.bincount((marked * LEVELS + levels)[valid], minlength=2 * LEVELS).reshape(2, LEVELS)
