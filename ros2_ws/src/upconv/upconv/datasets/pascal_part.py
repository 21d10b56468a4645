"""PASCAL-Part (Chen et al., 2014) as 14 or 4 parts of a person from its MATLAB files, or Person-Part's 6 from masks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.io

from upconv.datasets.base import Dataset, find_frames
from upconv.errors import DatasetError
from upconv.pictures import read_ids
from upconv.taxonomy import BACKGROUND, PARTS, PARTS_4, PARTS_6, SIDES, UNLABELLED, compatible_ids
from upconv.text_files import read_lines

_HEAD = ("head", "hair", "nose", "mouth", "leye", "reye", "lear", "rear", "lebrow", "rebrow", "neck")
_LIMBS = {"uarm": "upper_arm", "larm": "lower_arm", "hand": "hand"}
_LIMBS |= {"uleg": "upper_leg", "lleg": "lower_leg", "foot": "foot"}
_PART_OF = dict.fromkeys(_HEAD, "head") | {"torso": "torso"}
_PART_OF |= {side[0] + short: f"{side}_{part}" for side in SIDES for short, part in _LIMBS.items()}


def pascal_person_part(root: Path, split: str) -> Dataset:
    listing, published_lists = root / f"{split}.txt", root / "pascal_person_part_trainval_list"
    if not listing.is_file() and published_lists.is_dir():
        listing = published_lists / listing.name
    frames = find_frames(listing, _find_voc(root) / "JPEGImages", root / "pascal_person_part_gt")
    return Dataset(PARTS_6, frames, read_ids)


def pascal_part(root: Path, split: str) -> Dataset:
    voc = _find_voc(root)
    listing, stems = root / f"{split}.txt", None
    if not listing.is_file() and (voc / "ImageSets/Main").is_dir():
        if not (people := voc / f"ImageSets/Main/person_{split}.txt").is_file():
            raise DatasetError(f"{people}: is missing; PASCAL-Part has the splits train, val, trainval")
        stems = [line.split()[0] for line in read_lines(people) if line.split()[-1] != "-1"]
    frames = find_frames(listing, voc / "JPEGImages", root / "Annotations_Part", ".mat", stems=stems)
    return Dataset(PARTS, frames, read_people)


def pascal_part_4(root: Path, split: str) -> Dataset:
    table = np.full(256, UNLABELLED, np.uint8)
    table[: len(PARTS)] = [ids[0] for ids in compatible_ids(PARTS, PARTS_4)]
    return replace(pascal_part(root, split), labels=PARTS_4, read_labels=lambda path: table[read_people(path)])


def read_people(path: Path) -> np.ndarray:
    """Ids in PARTS. Later parts, also of other things, are in front. A person without parts is unlabelled."""
    try:
        objects = scipy.io.loadmat(path)["anno"]["objects"].item().ravel()
        ids = np.zeros(objects[0]["mask"].shape, np.uint8)
        for thing in objects:
            is_person = thing["class"].item() == "person"
            if is_person and not thing["parts"].size:
                ids[thing["mask"] > 0] = UNLABELLED
            for part in thing["parts"].ravel():
                if (name := part["part_name"].item()) not in _PART_OF and is_person:
                    raise DatasetError(f"{path}: a person has the unknown part '{name}'")
                ids[part["mask"] > 0] = PARTS.index(_PART_OF[name] if is_person else BACKGROUND)
    except (LookupError, OSError, TypeError, ValueError, scipy.io.matlab.MatReadError) as error:
        raise DatasetError(f"{path}: is not a PASCAL-Part annotation") from error
    return ids


def _find_voc(root: Path) -> Path:
    """The folder of PASCAL VOC 2010, which has the pictures."""
    return next((path for path in (root / "VOCdevkit/VOC2010", root / "VOC2010") if path.is_dir()), root)
