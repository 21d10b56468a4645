"""What every dataset reader gives, and the file look-ups that they share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from upconv.errors import DatasetError
from upconv.pictures import PICTURE_SUFFIXES, read_ids, read_picture
from upconv.taxonomy import BACKGROUND, UNLABELLED
from upconv.text_files import read_lines


@dataclass(frozen=True)
class Frame:
    picture: Path
    label_file: Path


@dataclass(frozen=True)
class Dataset:
    labels: tuple[str, ...]
    """Names by id. They may be coarser than a model's classes; the taxonomy says what each stands for."""
    frames: list[Frame]
    read_labels: Callable[[Path], np.ndarray]
    depth_reader: Callable[[Frame], np.ndarray | None] | None = None
    with_background: "Dataset | None" = None
    """The same frames with one more label, for things such as parking lots that are marked but none of `labels`."""

    def for_classes(self, classes: Collection[str]) -> "Dataset":
        """As a model with these classes should see it: one with a background class is also told of other things."""
        return self.with_background if self.with_background and BACKGROUND in classes else self

    def read(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        """The frame's RGB and its H×W uint8 ids."""
        rgb, ids = read_picture(frame.picture), self.read_labels(frame.label_file)
        check_same_size(frame.label_file, ids, rgb)
        unknown = ids[(ids >= len(self.labels)) & (ids != UNLABELLED)]
        if unknown.size:
            raise DatasetError(f"{frame.label_file}: has id {unknown[0]}, but ids end at {len(self.labels) - 1}")
        return rgb, ids.astype(np.uint8)

    def read_depth(self, frame: Frame) -> np.ndarray | None:
        """H×W float32 metres per pixel: depth over focal length. NaN where unknown; None if the frame has none."""
        return self.depth_reader(frame) if self.depth_reader else None


def check_same_size(path: Path, pixels: np.ndarray, other: np.ndarray, other_name: str = "its picture") -> None:
    if pixels.shape[:2] != other.shape[:2]:
        sizes = [f"{array.shape[1]}×{array.shape[0]}" for array in (pixels, other)]
        raise DatasetError(f"{path}: is {sizes[0]}, but {other_name} is {sizes[1]}")


def read_mapped_ids(path: Path, table: np.ndarray) -> np.ndarray:
    """A label file's ids, each replaced by its entry in the table."""
    ids = read_ids(path)
    if ids.max() >= len(table):
        raise DatasetError(f"{path}: has id {ids.max()}, but ids end at {len(table) - 1}")
    return table.take(ids)


def find_frames(
    listing: Path,
    pictures: Path,
    labels: Path,
    label_suffix: str = ".png",
    label_stem: Callable[[str], str] = str,
    stems: list[str] | None = None,
) -> list[Frame]:
    """The frames that `stems` or a split's listing names. Where a dataset has no listings at all, every picture."""
    picture_files, label_files = files_by_stem(pictures, PICTURE_SUFFIXES), files_by_stem(labels, {label_suffix})
    if stems is None:
        stems = _stems_of_split(listing, picture_files)
    if not stems:
        raise DatasetError(f"{listing.parent}: split '{listing.stem}' has no pictures")
    return [
        Frame(only_file(picture_files, stem, pictures), only_file(label_files, label_stem(stem), labels))
        for stem in stems
    ]


def listed_stem(line: str, known: Collection[str]) -> str:
    """A listing's line is a stem, a file's name or path, or the paths of a picture and its label."""
    readings = line, PureWindowsPath(line).stem, PureWindowsPath(line.split()[0]).stem  # takes either slash
    return next((stem for stem in readings if stem in known), line)


def _stems_of_split(listing: Path, known: Collection[str]) -> list[str]:
    if listing.is_file():
        return [listed_stem(line, known) for line in read_lines(listing)]
    if splits := [name for name in ("train", "val", "test") if listing.with_stem(name).is_file()]:
        raise DatasetError(f"{listing}: is missing; the dataset has the splits {', '.join(splits)}")
    return sorted(known)


def files_by_stem(folder: Path, suffixes: Collection[str]) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise DatasetError(f"{folder}: no such folder")
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir(), key=str):
        if path.suffix.lower() in suffixes and not path.name.startswith("."):
            found.setdefault(path.stem, []).append(path)
    return found


def only_file(files: dict[str, list[Path]], stem: str, folder: Path) -> Path:
    if len(matches := files.get(stem, [])) != 1:
        raise DatasetError(f"{folder}: has {len(matches) or 'no'} files for frame '{stem}'; it needs exactly one")
    return matches[0]
