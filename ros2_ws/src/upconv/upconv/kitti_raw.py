"""A drive of the KITTI raw data set: the left colour camera's pictures, their times, and the calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from upconv.errors import DatasetError
from upconv.geometry import Camera
from upconv.pictures import PICTURE_SUFFIXES, read_picture

CAMERA_FOLDER = "image_02"
CAMERA_HEIGHT_M = 1.65
LIDAR_HEIGHT_M = 1.73
"""Above the road, in the published plan of the car."""
LEVEL_CAMERA_TO_GROUND = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, CAMERA_HEIGHT_M], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Drive:
    files: Sequence[Path]
    times_ns: Sequence[int]
    period_s: float
    """Between frames of the full recording, of which `files` may be a selection."""
    camera: Camera
    camera_to_ground: np.ndarray
    """The ground frame has x forward, y left and z up, and lies on the road under the lidar."""

    def picture(self, index: int) -> np.ndarray:
        return read_picture(self.files[index])


def read_drive(folder: Path) -> Drive:
    """Open a "synced+rectified" drive, given its folder, its camera's folder, or a folder that holds only it."""
    camera_folder = _find_camera_folder(folder.expanduser().resolve())
    pictures = (path for path in camera_folder.glob("data/*") if path.suffix.lower() in PICTURE_SUFFIXES)
    numbered = {int(path.stem): path for path in sorted(pictures) if path.stem.isdecimal()}
    if not numbered:
        raise DatasetError(f"{camera_folder / 'data'}: holds no numbered pictures")
    numbers = sorted(numbered)
    times_ns, period_s = _read_times(camera_folder / "timestamps.txt", numbers)
    camera, camera_to_ground = _read_calibration(camera_folder.parent)
    if camera_folder.parent.name.endswith("_extract"):
        raise DatasetError(f"{camera_folder.parent}: is not rectified; get the drive's synced+rectified data (_sync)")
    return Drive([numbered[number] for number in numbers], times_ns, period_s, camera, camera_to_ground)


def _find_camera_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise DatasetError(f"{folder}: is not a folder" + ("; unzip it first" if folder.suffix == ".zip" else ""))
    found = [path for depth in range(3) for path in folder.glob("[!._]*/" * depth + CAMERA_FOLDER) if path.is_dir()]
    found += [path for path in (folder, folder.parent) if path.name == CAMERA_FOLDER]
    if len(found) > 1:
        raise DatasetError(f"{folder}: holds {len(found)} drives; name one, such as {min(found).parent}")
    if not found:
        raise DatasetError(f"{folder}: holds no {CAMERA_FOLDER} folder, so it is not a KITTI raw drive")
    return found[0]


def _lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except OSError as error:
        raise DatasetError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DatasetError(f"{path}: is not UTF-8 text; save it as that") from None


def _read_times(path: Path, numbers: list[int]) -> tuple[list[int], float]:
    """The time of each numbered frame, and the usual time from one line to the next."""
    lines = _lines(path)
    listed = [line for line in lines if line]
    if len(listed) > numbers[-1]:
        chosen = [listed[number] for number in numbers]
    elif len(listed) == len(numbers):  # the lines of missing frames are blank or gone
        chosen = listed
    else:
        raise DatasetError(f"{path}: has {len(listed)} times, but there is a frame number {numbers[-1]}")
    times_ns = {line: _parse_time(path, line) for line in listed}
    steps_ns = np.diff([times_ns[line] for line in listed])
    if (steps_ns <= 0).any():
        raise DatasetError(f"{path}: '{listed[np.argmax(steps_ns <= 0) + 1]}' is not later than the line before")
    return [times_ns[line] for line in chosen], float(np.median(steps_ns)) / 1e9 if steps_ns.size else 0.1


def _parse_time(path: Path, line: str) -> int:
    try:
        time_ns = int(np.datetime64(" ".join(line.split()), "ns").astype(np.int64))
    except ValueError:
        time_ns = -1
    if ":" not in line or not 0 < time_ns < 2**31 * 10**9:
        raise DatasetError(f"{path}: '{line[:60]}' is not a time like 2011-09-26 13:02:25.961178112")
    return time_ns


def _read_calibration(drive: Path) -> tuple[Camera, np.ndarray]:
    def find(name: str) -> Path | None:
        return next((path for path in (drive / name, drive.parent / name) if path.is_file()), None)

    if (cameras := find("calib_cam_to_cam.txt")) is None:
        raise DatasetError(f"{drive}: unzip the day's calibration, so that calib_cam_to_cam.txt is beside this folder")
    (width, height), projection = _numbers(cameras, "S_rect_02", 2), _numbers(cameras, "P_rect_02", 3, 4)
    (fx, _, cx), (_, fy, cy) = projection[:2, :3].tolist()
    if min(width, height, fx, fy) < 1 or projection[2, 2] != 1:
        raise DatasetError(f"{cameras}: S_rect_02 and P_rect_02 do not describe a camera")
    camera = Camera(round(width), round(height), fx, fy, cx, cy)
    if (lidar := find("calib_velo_to_cam.txt")) is None:
        return camera, LEVEL_CAMERA_TO_GROUND
    rectify, lidar_to_camera = _numbers(cameras, "R_rect_00", 3, 3), np.eye(4)
    lidar_to_camera[:3, :3] = rectify @ _numbers(lidar, "R", 3, 3)
    lidar_to_camera[:3, 3] = rectify @ _numbers(lidar, "T", 3) + np.linalg.solve(camera.matrix, projection[:, 3])
    if abs(np.linalg.det(lidar_to_camera) - 1) > 0.01:
        raise DatasetError(f"{lidar}: R, with R_rect_00, is not a rotation")
    camera_to_ground = np.linalg.inv(lidar_to_camera)
    camera_to_ground[2, 3] += LIDAR_HEIGHT_M
    return camera, camera_to_ground


def _numbers(path: Path, key: str, *shape: int) -> np.ndarray:
    entries = {name.strip(): text for name, _, text in (line.partition(":") for line in _lines(path))}
    try:
        return np.asarray_chkfinite(entries[key].split(), float).reshape(shape)
    except (KeyError, ValueError):
        raise DatasetError(f"{path}: needs a line '{key}:' with {np.prod(shape)} numbers") from None
