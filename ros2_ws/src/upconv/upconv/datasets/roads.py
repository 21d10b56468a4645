"""Public datasets of streets, read as road or not road."""

from pathlib import Path

import numpy as np

from upconv.datasets.base import Dataset, find_frames
from upconv.errors import DatasetError
from upconv.pictures import read_ids, read_picture
from upconv.taxonomy import ROAD, UNLABELLED

KITTI_ROAD_LABELS = (*ROAD, "other_lanes")
"""Frames with a lane label have ego lane and other lanes; the rest have road, which may be either."""


def kitti_road(root: Path, split: str) -> Dataset:
    folders = root / "training/image_2", root / "training/gt_image_2"
    frames = find_frames(root / f"{split}.txt", *folders, label_stem=lambda stem: stem.replace("_", "_road_"))
    return Dataset(KITTI_ROAD_LABELS, frames, _read_kitti_road_and_lane)


def kitti_semantics(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "training/image_2", root / "training/semantic")
    return Dataset(ROAD[:2], frames, lambda path: _read_as_road(path, road_id=7, void_ids=[0, 1, 2, 3, 6], last_id=33))


def camvid(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / split, root / f"{split}annot")
    return Dataset(ROAD[:2], frames, lambda path: _read_as_road(path, road_id=3, void_ids=[11], last_id=11))


def read_kitti_truth(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the marked pixels, and of the pixels that count."""
    rgb = read_picture(path)
    return rgb[..., 2] > 0, rgb[..., 0] > 0


def kitti_lane_file(road_file: Path) -> Path:
    """Where the ego lane's label is, for the frames that have one."""
    return road_file.with_name(road_file.name.replace("_road_", "_lane_"))


def _read_kitti_road_and_lane(path: Path) -> np.ndarray:
    road, valid = read_kitti_truth(path)
    ids = road.astype(np.uint8)
    if kitti_lane_file(path).is_file():
        ids[road] = KITTI_ROAD_LABELS.index("other_lanes")
        ids[read_kitti_truth(kitti_lane_file(path))[0]] = KITTI_ROAD_LABELS.index("ego_lane")
    ids[~valid] = UNLABELLED
    return ids


def _read_as_road(path: Path, road_id: int, void_ids: list[int], last_id: int) -> np.ndarray:
    ids = read_ids(path)
    if ids.max() > last_id:
        raise DatasetError(f"{path}: has id {ids.max()}, but ids end at {last_id}")
    return np.where(np.isin(ids, void_ids), UNLABELLED, ids == road_id).astype(np.uint8)
