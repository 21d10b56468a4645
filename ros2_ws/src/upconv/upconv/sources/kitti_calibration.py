"""KITTI's calibration files, in the forms of its raw, odometry and road sets."""

from pathlib import Path

import numpy as np

from upconv.errors import DatasetError
from upconv.geometry import Camera
from upconv.sources.recording import Rig
from upconv.text_files import KeyedNumbers

CAMERA_FRAME = "camera_color_left"
CAMERA_HEIGHT_M = 1.65
LIDAR_HEIGHT_M = 1.73
"""Above the road, in the published plan of the car."""
LEVEL_CAMERA_TO_GROUND = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, CAMERA_HEIGHT_M], [0, 0, 0, 1]])
_LIDAR_TO_GROUND = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, LIDAR_HEIGHT_M], [0, 0, 0, 1]])
_ROAD_TO_GROUND = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def raw_rig(drive: Path) -> Rig:
    def find(name: str) -> _File | None:
        return next((_File(path) for path in (drive / name, drive.parent / name) if path.is_file()), None)

    if drive.name.endswith("_extract"):
        raise DatasetError(f"{drive}: is not rectified; get the drive's synced+rectified data (_sync)")
    if (cameras := find("calib_cam_to_cam.txt")) is None:
        raise DatasetError(f"{drive}: unzip the day's calibration, so that calib_cam_to_cam.txt is beside this folder")
    width, height = cameras.numbers("S_rect_02", 2).round().astype(int).tolist()
    camera, shift = cameras.camera("P_rect_02", (width, height))
    if (lidar := find("calib_velo_to_cam.txt")) is None:
        return Rig(CAMERA_FRAME, camera, LEVEL_CAMERA_TO_GROUND)
    lidar_to_camera = shift @ cameras.transform("R_rect_00", 3) @ lidar.transform("R", 3, shift="T")
    return Rig(CAMERA_FRAME, camera, _LIDAR_TO_GROUND @ np.linalg.inv(lidar_to_camera))


def odometry_rig(pictures: Path, size: tuple[int, int]) -> Rig:
    """For a sequence's folder image_2 or image_0."""
    file = _File(pictures.parent / "calib.txt")
    camera, shift = file.camera(f"P{pictures.name[-1]}", size)
    if "Tr" not in file:
        return Rig(CAMERA_FRAME, camera, LEVEL_CAMERA_TO_GROUND)
    return Rig(CAMERA_FRAME, camera, _LIDAR_TO_GROUND @ np.linalg.inv(shift @ file.transform("Tr", 4)))


def road_rig(picture: Path, size: tuple[int, int]) -> Rig:
    """For a picture in image_2, which may have a file of its name in calib."""
    if not (path := picture.absolute().parents[1] / "calib" / f"{picture.stem}.txt").is_file():
        return Rig(CAMERA_FRAME)
    file = _File(path)
    camera, shift = file.camera("P2", size)
    if "Tr_cam_to_road" not in file:
        return Rig(CAMERA_FRAME, camera, LEVEL_CAMERA_TO_GROUND)
    to_road = file.transform("Tr_cam_to_road", 4) @ np.linalg.inv(shift @ file.transform("R0_rect", 3))
    return Rig(CAMERA_FRAME, camera, _ROAD_TO_GROUND @ to_road)


class _File(KeyedNumbers):
    def transform(self, key: str, columns: int, shift: str | None = None) -> np.ndarray:
        matrix = np.eye(4)
        matrix[:3, :columns] = self.numbers(key, 3, columns)
        if shift:
            matrix[:3, 3] = self.numbers(shift, 3)
        if abs(np.linalg.det(matrix) - 1) > 0.01:
            raise DatasetError(f"{self.path}: {key} is not a rotation")
        return matrix

    def camera(self, key: str, size: tuple[int, int]) -> tuple[Camera, np.ndarray]:
        """The camera of a projection matrix, and the transform to it from the rectified reference camera."""
        projection = self.numbers(key, 3, 4)
        (fx, _, cx), (_, fy, cy) = projection[:2, :3].tolist()
        if min(*size, fx, fy) < 1 or projection[2, 2] != 1:
            raise DatasetError(f"{self.path}: {key}, at {size[0]}×{size[1]} pixels, does not describe a camera")
        camera, shift = Camera(*size, fx, fy, cx, cy), np.eye(4)
        shift[:3, 3] = np.linalg.solve(camera.matrix, projection[:, 3])
        return camera, shift
