"""Depth for the left camera's pixels from a calibrated stereo pair, raw or rectified."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from upconv.errors import PictureError
from upconv.geometry import CalibrationError, Camera
from upconv.stereo import match

MATCHING_WIDTH = 640
DISPARITIES = 128


@dataclass(frozen=True)
class View:
    """One camera of a pair."""

    camera: Camera
    rectified_camera: Camera
    rotation_to_rectified: tuple[float, ...]
    offset_m: float
    """How far to the right of the rig's origin it sits."""

    @classmethod
    def from_info(cls, info: Any, rectified: bool, size: tuple[int, int]) -> "View":
        if info.p[0] <= 0:
            raise CalibrationError("the pair has no stereo calibration")
        rotation = np.eye(3).ravel() if rectified or not any(info.r) else info.r
        cameras = (Camera.from_info(info, kind).resized(*size) for kind in (rectified, True))
        return cls(next(cameras), next(cameras), tuple(rotation), -info.p[3] / info.p[0])


class Stereo:
    def __init__(self, left: View, right: View) -> None:
        if right.offset_m <= left.offset_m:
            raise CalibrationError("the right camera's calibration does not put it to the right of the left one")
        full = left.rectified_camera
        scale = min(MATCHING_WIDTH / full.width, 1)
        common = full.resized(round(full.width * scale), round(full.height * scale))
        rays = common.back_project_image(np.ones((common.height, common.width)))
        turns = [np.reshape(view.rotation_to_rectified, (3, 3)) for view in (left, right)]
        self._maps = [_as_map(view.camera, rays @ turn) for view, turn in zip((left, right), turns, strict=True)]
        self._shape = full.height, full.width
        left_rays = left.camera.back_project_image(np.ones(self._shape)) @ turns[0].T
        self._map_back = _as_map(common, left_rays)
        self._depth_at_one_pixel_m = (common.fx * (right.offset_m - left.offset_m) / left_rays[..., 2]).astype("f4")

    @staticmethod
    @lru_cache(maxsize=1)
    def of(left: View, right: View) -> "Stereo":
        return Stereo(left, right)

    def depth_m(self, left_rgb: np.ndarray, right_rgb: np.ndarray) -> np.ndarray:
        """NaN where no match is found, as in the band at the left edge that the right camera may not see."""
        if right_rgb.shape != left_rgb.shape or self._maps[0].shape[1] < 2 * DISPARITIES:
            raise PictureError(f"a pair's images must have one size, at least {2 * DISPARITIES} pixels wide")
        left, right = (
            cv2.remap(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), sources, None, cv2.INTER_LINEAR)
            for rgb, sources in zip((left_rgb, right_rgb), self._maps, strict=True)
        )
        disparity = match(left, right, DISPARITIES)
        return self._depth_at_one_pixel_m / cv2.remap(
            disparity, self._map_back, None, cv2.INTER_NEAREST, borderValue=np.nan
        )


def _as_map(camera: Camera, rays: np.ndarray) -> np.ndarray:
    return np.nan_to_num(camera.project(rays), nan=-1).astype(np.float32)
