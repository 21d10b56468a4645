"""What videos, bags, KITTI drives and folders of pictures have in common."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from upconv.geometry import Camera
from upconv.pictures import read_picture


@dataclass(frozen=True, eq=False)
class Rig:
    """What a recording knows of its camera."""

    frame_id: str = "camera_optical_frame"
    camera: Camera | None = None
    camera_to_ground: np.ndarray | None = None
    """The ground frame has x forward, y left and z up."""


@dataclass(frozen=True, eq=False)
class Shot:
    """One frame. Both functions raise an UpconvError if their part is broken, and any thread may call them."""

    number: int
    time_ns: int
    rgb: Callable[[], np.ndarray]
    rig: Callable[[tuple[int, int]], Rig] = lambda size: Rig()
    """Takes the picture's width and height."""


@dataclass(frozen=True, eq=False)
class Recording:
    shots: Callable[[], Iterator[Shot]]
    """Starts from the beginning each time, and holds one frame at a time."""
    count: int | None
    period_s: float
    """The usual time from one frame to the next."""
    fixed_pose: bool = True


def picture_shots(
    files: Mapping[int, Path], times_ns: Mapping[int, int], rig: Callable[[Path, tuple[int, int]], Rig]
) -> Iterator[Shot]:
    """Files and times are by frame number."""
    for number, file in files.items():
        yield Shot(number, times_ns[number], partial(read_picture, file), partial(rig, file))
