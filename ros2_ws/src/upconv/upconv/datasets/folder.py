"""A plain folder: images/STEM.jpg, masks/STEM.png, and classes.txt with one name a line in the order of the ids."""

from pathlib import Path

from upconv.datasets.base import Dataset, find_frames
from upconv.errors import DatasetError
from upconv.pictures import read_ids
from upconv.taxonomy import UNLABELLED
from upconv.text_files import read_lines


def folder(root: Path, split: str) -> Dataset:
    frames = find_frames(root / f"{split}.txt", root / "images", root / "masks")
    if not (listing := root / "classes.txt").is_file():
        raise DatasetError(f"{listing}: is missing; it names the classes, one a line")
    names = tuple(read_lines(listing))
    if not 0 < len(names) <= UNLABELLED:
        raise DatasetError(f"{listing}: names {len(names)} classes; it needs from 1 to {UNLABELLED}, one a line")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DatasetError(f"{listing}: names '{repeated[0]}' twice")
    return Dataset(names, frames, read_ids)
