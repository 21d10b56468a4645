"""Frames from a user's files: pictures, folders, videos, bags and KITTI. `upconv segment` and the replay share it."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from upconv.errors import PictureError
from upconv.pictures import PICTURE_SUFFIXES
from upconv.sources import kitti
from upconv.sources.kitti_calibration import road_rig
from upconv.sources.recording import Recording, Rig, Shot, picture_shots
from upconv.video import VIDEO_SUFFIXES, Video

BAG_SUFFIXES = frozenset({".bag", ".db3", ".mcap"})
_NAMED_BUT_UNREADABLE = frozenset({".heic", ".heif"})
"""A phone's photos that Pillow cannot read must not go missing in silence."""
_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES | BAG_SUFFIXES | _NAMED_BUT_UNREADABLE
_PICTURES_PERIOD_NS = 10**8
_KITTI_STILLS_PERIOD_NS = 5 * 10**8


def find_inputs(given: Path, skip: Callable[[Path], bool] = lambda _: False) -> list[Path]:
    """The pictures and recordings at any depth of a folder, less hidden ones, in natural order; or else the path."""
    return (list(_walk(given, skip, set())) if given.is_dir() else []) or [given]


def is_recording(path: Path) -> bool:
    if path.is_dir():
        return _readable(path) and (_is_bag_folder(path) or kitti.drive_pictures(path) is not None)
    return path.suffix.lower() in VIDEO_SUFFIXES | BAG_SUFFIXES


def require_input(path: Path) -> None:
    """Refuse what `find_inputs` gives back when it finds nothing."""
    if not path.exists():
        raise PictureError(f"{path}: no such file")
    if path.is_dir() and not is_recording(path):
        cause = "holds no pictures, videos or bags" if _readable(path) else "Permission denied"
        raise PictureError(f"{path}: {cause}")
    if not (path.is_dir() or path.is_file()):
        raise PictureError(f"{path}: is a device or a pipe, not a file")
    if path.is_file() and path.suffix.lower() == ".zip":
        raise PictureError(f"{path}: unzip it first")


def open_recording(path: Path, topic: str | None = None) -> Recording:
    """A video, a bag or a KITTI drive. `topic` chooses among a bag's cameras."""
    if path.is_dir() and (pictures := kitti.drive_pictures(path)):
        return kitti.open_drive(path, pictures)
    if path.is_dir() or path.suffix.lower() in BAG_SUFFIXES:
        from upconv.sources.bags import open_bag  # rosbags takes a while to load

        return open_bag(path, topic)
    video = Video(path)
    return Recording(partial(_video_shots, video), video.count, 1 / video.fps)


def open_as_one(given: Path, topic: str | None = None) -> Recording:
    """Any input as a single recording: a folder holds either one recording, or pictures to show in turn."""
    inputs = find_inputs(kitti.enclosing_drive(given) or given)
    require_input(inputs[0])
    recordings = [path for path in inputs if is_recording(path)]
    if len(recordings) == 1 and (len(inputs) == 1 or recordings[0].is_dir()):
        return open_recording(recordings[0], topic)
    if recordings:
        raise PictureError(f"{given}: holds more than one thing to play; name one, such as {recordings[0]}")
    stills = all(map(kitti.is_still, inputs))
    period_ns = _KITTI_STILLS_PERIOD_NS if stills else _PICTURES_PERIOD_NS
    times_ns = {number: (number + 1) * period_ns for number in range(len(inputs))}  # to TF, time 0 means "newest"
    shots = partial(picture_shots, dict(enumerate(inputs)), times_ns, road_rig if stills else lambda *_: Rig())
    return Recording(shots, len(inputs), period_ns / 1e9, fixed_pose=False)


def _video_shots(video: Video) -> Iterator[Shot]:
    for number, (rgb, time_s) in enumerate(video):
        yield Shot(number, max(round(time_s * 1e9), 0), partial(np.asarray, rgb))


def _readable(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def _is_bag_folder(folder: Path) -> bool:
    return (folder / "metadata.yaml").is_file() and any(any(folder.glob(each)) for each in ("*.db3*", "*.mcap*"))


def _walk(folder: Path, skip: Callable[[Path], bool], visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:  # links can go round in a circle
        return
    visited.add(folder.resolve())
    if is_recording(folder) or not _readable(folder):  # the second is named when its turn comes
        yield folder
        return
    entries = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=_natural_order)
    if any(map(kitti.is_still, folder.glob("image_2/*"))):
        entries = [folder / "image_2"]
    for path in entries:
        if skip(path):
            continue
        if path.is_dir():
            yield from _walk(path, skip, visited)
        elif path.suffix.lower() in _SUFFIXES:
            yield path


def _natural_order(path: Path) -> list[str | int]:
    """Puts frame2 before frame10."""
    return [int(piece) if place % 2 else piece for place, piece in enumerate(re.split(r"(\d+)", path.name))]
