"""A model's depth against the lidar maps of a KITTI raw drive."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from upconv.datasets.base import check_same_size, files_by_stem, only_file
from upconv.datasets.kitti_raw import read_drive
from upconv.errors import DatasetError
from upconv.inference.segmentation import Segmentation
from upconv.pictures import read_ids, read_picture

LIDAR_FOLDER = "lidar_depth_image_02"
FARTHEST_M = 80


def score_depth(segment: Callable[[np.ndarray], Segmentation], root: Path) -> dict[str, Any]:
    """Over every lidar point up to FARTHEST_M, with no rescaling of the prediction."""
    maps, drive = files_by_stem(root / LIDAR_FOLDER, {".png"}), read_drive(root)
    pictures = {path.stem: [path] for path in drive.files}
    pairs = [np.empty((2, 0))]
    for stem, (path, *_) in maps.items():
        rgb, stored = read_picture(only_file(pictures, stem, drive.files[0].parent)), read_ids(path)
        check_same_size(path, stored, rgb)
        if stored.dtype == np.uint8:
            raise DatasetError(f"{path}: has 8 bits a pixel, but a lidar map has 16 (metres × 256)")
        true_m, predicted_m = stored / 256, segment(rgb).depth_m(drive.camera.fx)
        pairs.append(np.stack([true_m, predicted_m.clip(1e-3, FARTHEST_M)])[:, (true_m > 0) & (true_m <= FARTHEST_M)])
    true_m, predicted_m = np.concatenate(pairs, axis=1)
    if not true_m.size:
        raise DatasetError(f"{root / LIDAR_FOLDER}: holds no depths")
    ratio = predicted_m / true_m
    return {
        "frames": len(maps),
        "lidar_points": true_m.size,
        "abs_rel": 100 * np.abs(ratio - 1).mean(),
        "rmse_m": np.sqrt(np.mean((predicted_m - true_m) ** 2)),
        "delta_1_25": 100 * np.mean(np.maximum(ratio, 1 / ratio) < 1.25),
    }
