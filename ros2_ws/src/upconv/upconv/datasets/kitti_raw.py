"""A drive of KITTI's raw data as files and one camera, for code that does not go through it in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from upconv.errors import DatasetError
from upconv.geometry import Camera
from upconv.sources import find_inputs, kitti
from upconv.sources.kitti_calibration import raw_rig


@dataclass(frozen=True, eq=False)
class Drive:
    files: Sequence[Path]
    """The left colour camera's pictures."""
    camera: Camera


def read_drive(folder: Path) -> Drive:
    """Open a "synced+rectified" drive, given its folder or one that holds no other drive."""
    drives = {path: pictures for path in find_inputs(folder) if (pictures := kitti.drive_pictures(path))}
    if len(drives) != 1:
        raise DatasetError(f"{folder}: holds {len(drives)} KITTI raw drives, not one")
    ((drive, pictures),) = drives.items()
    camera = raw_rig(drive.resolve()).camera
    assert camera is not None
    return Drive(list(kitti.numbered_pictures(pictures).values()), camera)
