"""Public datasets of body parts."""

from pathlib import Path

import numpy as np
import scipy.io

from upconv.datasets.base import Dataset, find_frames
from upconv.errors import DatasetError
from upconv.pictures import read_ids
from upconv.taxonomy import PARTS, PARTS_6, SIDES

_FREIBURG_LIMBS = (("lower_arm", "upper_arm", "hand"), ("lower_leg", "upper_leg", "foot"))
FREIBURG_LABELS = (*PARTS[:3], *(f"{side}_{part}" for limb in _FREIBURG_LIMBS for side in SIDES for part in limb))


def freiburg_sitting(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "img", root / "masks", ".mat")
    return Dataset(FREIBURG_LABELS, frames, _read_freiburg_mask)


def pascal_person_part(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "JPEGImages", root / "pascal_person_part_gt")
    return Dataset(PARTS_6, frames, read_ids)


def _read_freiburg_mask(path: Path) -> np.ndarray:
    try:
        return np.ascontiguousarray(scipy.io.loadmat(path)["M"])
    except (KeyError, OSError, ValueError, scipy.io.matlab.MatReadError) as error:
        raise DatasetError(f"{path}: is not a MATLAB file with a mask named M") from error
