"""KITTI's folders: raw drives and odometry sequences, which are recordings, and the road set's single pictures."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from upconv.errors import DatasetError
from upconv.pictures import PICTURE_SUFFIXES
from upconv.sources.kitti_calibration import odometry_rig, raw_rig
from upconv.sources.recording import Recording, picture_shots
from upconv.text_files import read_lines

PERIOD_NS = 10**8
_STILL_NAME = re.compile(r"(um|umm|uu)_\d{6}|\d{6}(_\d\d)?")


def drive_pictures(folder: Path) -> Path | None:
    """The left camera's folder, if this is a raw drive or an odometry sequence."""
    names = ["image_02/data"]
    if (folder / "times.txt").is_file() or (folder / "calib.txt").is_file():
        names += ["image_2", "image_0"]
    return next((folder / name for name in names if (folder / name).is_dir()), None)


def enclosing_drive(folder: Path) -> Path | None:
    """The drive whose left camera's folder this is."""
    for drive in folder.absolute().parents[:2]:
        if (pictures := drive_pictures(drive)) and pictures.is_relative_to(folder.absolute()):
            return drive
    return None


def is_still(picture: Path) -> bool:
    """Whether it is a left picture of the road set or one like it. Labels and right pictures are in other folders."""
    return picture.absolute().parent.name == "image_2" and bool(_STILL_NAME.fullmatch(picture.stem))


def numbered_pictures(folder: Path) -> dict[int, Path]:
    found = (path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES and path.stem.isdecimal())
    if not (files := dict(sorted((int(path.stem), path) for path in found))):
        raise DatasetError(f"{folder}: holds no numbered pictures")
    return files


def open_drive(drive: Path, pictures: Path) -> Recording:
    """The calibration is read only when it is asked for."""
    files = numbered_pictures(pictures)
    if pictures.name == "data":
        times_ns, period_ns = _read_times(pictures.with_name("timestamps.txt"), list(files), _parse_date)
        rig = lru_cache(lambda size: raw_rig(drive.resolve()))
    else:
        times_ns, period_ns = _read_times(drive / "times.txt", list(files), _parse_seconds)
        rig = lru_cache(partial(odometry_rig, pictures))
    return Recording(partial(picture_shots, files, times_ns, lambda _, size: rig(size)), len(files), period_ns / 1e9)


def _read_times(path: Path, numbers: list[int], parse: Callable[[Path, str], int]) -> tuple[dict[int, int], float]:
    """The time of each numbered frame, and the usual time from one line to the next."""
    if not path.exists():
        return {number: number * PERIOD_NS for number in numbers}, PERIOD_NS
    lines = read_lines(path)
    times_ns = [parse(path, line) for line in lines]
    steps_ns = np.diff(times_ns)
    if (steps_ns <= 0).any():
        raise DatasetError(f"{path}: '{lines[np.argmax(steps_ns <= 0) + 1]}' is not later than the line before")
    if len(lines) > numbers[-1]:
        times_ns = [times_ns[number] for number in numbers]
    elif len(lines) != len(numbers):  # where they are as many, the lines of missing frames are blank or gone
        raise DatasetError(f"{path}: has {len(lines)} times, but there is a frame number {numbers[-1]}")
    return dict(zip(numbers, times_ns, strict=True)), float(np.median(steps_ns)) if steps_ns.size else PERIOD_NS


def _parse_date(path: Path, line: str) -> int:
    try:
        time_ns = int(np.datetime64(" ".join(line.split()), "ns").astype(np.int64))
    except ValueError:
        time_ns = -1
    if ":" not in line or not 0 < time_ns < 2**31 * 10**9:
        raise DatasetError(f"{path}: '{line[:60]}' is not a time like 2011-09-26 13:02:25.961178112")
    return time_ns


def _parse_seconds(path: Path, line: str) -> int:
    try:
        seconds = float(line)
    except ValueError:
        seconds = -1
    if not 0 <= seconds < 2**31:
        raise DatasetError(f"{path}: '{line[:60]}' is not a time in seconds, like 1.037359e-01")
    return round(seconds * 1e9)
