"""Cityscapes (Cordts et al., 2016), and KITTI's semantic set, which has the same label ids."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from upconv.datasets.base import Dataset, Frame, find_frames, listed_stem, read_mapped_ids
from upconv.errors import DatasetError
from upconv.pictures import read_ids
from upconv.taxonomy import BACKGROUND, SCENE, UNLABELLED
from upconv.text_files import read_lines

SCENE_FILE_IDS = (7, 8, 11, 12, 13, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 31, 32, 33)
"""The id that the label files give each class of SCENE."""
_VOID_FILE_IDS = (0, 1, 2, 3, 6)  # unlabelled, own car, two kinds of border, and ground that may be road
_PICTURE_ENDING = "_leftImg8bit"


def cityscapes(root: Path, split: str) -> Dataset:
    return _scene_dataset(_find_frames(root, split, "gtFine"), partial(_read_depth, root))


def cityscapes_coarse(root: Path, split: str) -> Dataset:
    return _scene_dataset(_find_frames(root, split, "gtCoarse"), partial(_read_depth, root))


def kitti_semantics(root: Path, split: str) -> Dataset:
    return _scene_dataset(find_frames(root / f"{split}.txt", root / "training/image_2", root / "training/semantic"))


def _scene_dataset(frames: list[Frame], depth_reader: Callable[[Frame], np.ndarray | None] | None = None) -> Dataset:
    def reader(rest: int) -> Callable[[Path], np.ndarray]:
        table = np.full(max(SCENE_FILE_IDS) + 1, rest, np.uint8)
        table[list(SCENE_FILE_IDS)], table[list(_VOID_FILE_IDS)] = range(len(SCENE)), UNLABELLED
        return partial(read_mapped_ids, table=table)

    dataset = Dataset(SCENE, frames, reader(UNLABELLED), depth_reader)
    with_background = replace(dataset, labels=(*SCENE, BACKGROUND), read_labels=reader(len(SCENE)))
    return replace(dataset, with_background=with_background)


def _find_frames(root: Path, split: str, quality: str) -> list[Frame]:
    """A split is a folder of cities, or a listing of frames such as aachen_000000_000019 from any of them."""
    pictures = root / "leftImg8bit"
    found = {
        path.stem.removesuffix(_PICTURE_ENDING): path
        for path in sorted(pictures.glob(f"*/*/[!.]*{_PICTURE_ENDING}.png"))
    }
    if not found:
        raise DatasetError(f"{pictures}: holds no SPLIT/CITY/*{_PICTURE_ENDING}.png")
    if (listing := root / f"{split}.txt").is_file():
        names = [listed_stem(line.replace(_PICTURE_ENDING, ""), found) for line in read_lines(listing)]
    else:
        names = [name for name, path in found.items() if path.parts[-3] == split]
    if not names:
        splits = sorted({path.parts[-3] for path in found.values()})
        raise DatasetError(f"{pictures}: has the splits {', '.join(splits)}, but nothing for '{split}'")
    frames = []
    for name in names:
        if name not in found:
            raise DatasetError(f"{pictures}: has no picture for frame '{name}'")
        if not (label_file := _companion(root, found[name], quality, "_labelIds.png")).is_file():
            raise DatasetError(f"{label_file}: is missing")
        frames.append(Frame(found[name], label_file))
    return frames


def _companion(root: Path, picture: Path, kind: str, ending: str) -> Path:
    return root.joinpath(kind, *picture.parts[-3:-1], f"{picture.stem.removesuffix(_PICTURE_ENDING)}_{kind}{ending}")


def _read_depth(root: Path, frame: Frame) -> np.ndarray | None:
    if not (disparity_file := _companion(root, frame.picture, "disparity", ".png")).is_file():
        return None
    camera_file = _companion(root, frame.picture, "camera", ".json")
    try:
        baseline_m = float(json.loads(camera_file.read_bytes())["extrinsic"]["baseline"])
    except FileNotFoundError as error:
        raise DatasetError(f"{camera_file}: is missing; disparity needs the camera files too") from error
    except (KeyError, TypeError, ValueError) as error:
        raise DatasetError(f"{camera_file}: gives no extrinsic baseline") from error
    if (stored := read_ids(disparity_file)).dtype == np.uint8:
        raise DatasetError(f"{disparity_file}: has 8 bits a pixel, but disparity has 16")
    return baseline_m / np.where(stored > 1, (stored.astype(np.float32) - 1) / 256, np.float32("nan"))
