"""The Houses dataset (Ahmed and Moustafa, 2016), as rooms with nobody in them."""

from pathlib import Path

import numpy as np

from upconv.datasets.base import Dataset, Frame
from upconv.errors import DatasetError
from upconv.pictures import read_picture
from upconv.taxonomy import PARTS

_EVERY_NTH_IS_VAL = 10


def houses(root: Path, split: str) -> Dataset:
    """Every pixel is background. Every tenth house is `val`."""
    if split not in ("train", "val"):
        raise DatasetError(f"{root}: has the splits train, val")
    frames = [
        Frame(path, path)
        for path in sorted((root / "Houses Dataset").glob("[0-9]*_*.jpg"))
        if (int(path.name.partition("_")[0]) % _EVERY_NTH_IS_VAL == 0) == (split == "val")
    ]
    if not frames:
        raise DatasetError(f"{root / 'Houses Dataset'}: has no pictures of split '{split}'")
    return Dataset(PARTS, frames, lambda path: np.zeros(read_picture(path).shape[:2], np.uint8))
