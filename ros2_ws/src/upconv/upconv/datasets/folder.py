"""A plain folder: images/STEM.jpg, masks/STEM.png, and classes.txt with one name a line in the order of the ids."""

from pathlib import Path

from upconv.datasets.base import Dataset, find_frames, read_lines
from upconv.errors import DatasetError
from upconv.pictures import read_ids


def folder(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "images", root / "masks")
    if not (listing := root / "classes.txt").is_file():
        raise DatasetError(f"{listing}: is missing; it names the classes, one a line")
    return Dataset(tuple(read_lines(listing)), frames, read_ids)
