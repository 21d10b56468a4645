"""Freiburg Sitting People (Oliveira et al., 2016)."""

from pathlib import Path

import numpy as np
import scipy.io

from upconv.datasets.base import Dataset, find_frames
from upconv.errors import DatasetError
from upconv.taxonomy import PARTS, SIDES

_FREIBURG_LIMBS = (("lower_arm", "upper_arm", "hand"), ("lower_leg", "upper_leg", "foot"))
FREIBURG_LABELS = (*PARTS[:3], *(f"{side}_{part}" for limb in _FREIBURG_LIMBS for side in SIDES for part in limb))


def freiburg_sitting(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "img", root / "masks", ".mat")
    return Dataset(FREIBURG_LABELS, frames, _read_freiburg_mask)


def _read_freiburg_mask(path: Path) -> np.ndarray:
    try:
        return np.ascontiguousarray(scipy.io.loadmat(path)["M"])
    except (KeyError, OSError, ValueError, scipy.io.matlab.MatReadError) as error:
        raise DatasetError(f"{path}: is not a MATLAB file with a mask named M") from error
