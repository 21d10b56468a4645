"""KITTI Road and Lane, and CamVid."""

from functools import partial
from pathlib import Path

import numpy as np

from upconv.datasets.base import (
    Dataset,
    Frame,
    check_same_size,
    files_by_stem,
    find_frames,
    only_file,
    read_mapped_ids,
)
from upconv.errors import DatasetError
from upconv.pictures import PICTURE_SUFFIXES, read_picture
from upconv.stereo import reliable_disparity
from upconv.taxonomy import ROAD, SCENE_11, UNLABELLED
from upconv.text_files import KeyedNumbers

KITTI_ROAD_LABELS = (*ROAD, "other_lanes")
"""Frames with a lane label have ego lane and other lanes; the rest have road, which may be either."""


def kitti_road(root: Path, split: str) -> Dataset:
    if split == "testing":
        raise DatasetError(f"{root}: split 'testing' has no labels; `upconv evaluate --submission` writes its results")
    folders = root / "training/image_2", root / "training/gt_image_2"
    frames = find_frames(root / f"{split}.txt", *folders, label_stem=lambda stem: stem.replace("_", "_road_"))
    return Dataset(KITTI_ROAD_LABELS, frames, _read_kitti_road_and_lane, _match_kitti_pair)


def kitti_road_pictures(root: Path, split: str) -> list[Path]:
    """A split's pictures. The split "testing" is the benchmark's own, whose labels are not public."""
    if split != "testing":
        return [frame.picture for frame in kitti_road(root, split).frames]
    if not (files := files_by_stem(folder := root / "testing/image_2", PICTURE_SUFFIXES)):
        raise DatasetError(f"{folder}: has no pictures")
    return [only_file(files, stem, folder) for stem in files]


def camvid(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / split, root / f"{split}annot")
    table = np.array([*range(len(SCENE_11)), UNLABELLED], np.uint8)
    return Dataset(SCENE_11, frames, partial(read_mapped_ids, table=table))


def read_kitti_truth(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the marked pixels, and of the pixels that count."""
    rgb = read_picture(path)
    return rgb[..., 2] > 0, rgb[..., 0] > 0


def kitti_lane_file(road_file: Path) -> Path:
    """Where the ego lane's label is, for the frames that have one."""
    return road_file.with_name(road_file.name.replace("_road_", "_lane_"))


def read_kitti_matrix(picture: Path, name: str, columns: int = 4) -> np.ndarray:
    """A matrix of three rows from the calibration of a picture's frame."""
    return KeyedNumbers(picture.parents[1] / "calib" / f"{picture.stem}.txt").numbers(name, 3, columns)


def _read_kitti_road_and_lane(path: Path) -> np.ndarray:
    road, valid = read_kitti_truth(path)
    ids = road.astype(np.uint8)
    if (lane_file := kitti_lane_file(path)).is_file():
        lane = read_kitti_truth(lane_file)[0]
        check_same_size(lane_file, lane, road, "its road label")
        ids[road] = KITTI_ROAD_LABELS.index("other_lanes")
        ids[lane] = KITTI_ROAD_LABELS.index("ego_lane")
    ids[~valid] = UNLABELLED
    return ids


def _match_kitti_pair(frame: Frame) -> np.ndarray | None:
    if not (right_file := frame.picture.parents[1] / "image_3" / frame.picture.name).is_file():
        return None
    left, right = read_picture(frame.picture), read_picture(right_file)
    check_same_size(right_file, right, left, "its left picture")
    to_left, to_right = (read_kitti_matrix(frame.picture, name) for name in ("P2", "P3"))
    baseline_m = float((to_left[0, 3] - to_right[0, 3]) / to_left[0, 0])
    return baseline_m / reliable_disparity(left, right)
