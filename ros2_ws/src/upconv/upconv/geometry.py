"""Pixels to points and back. The optical frame has x right, y down and z forward; pixel centres are whole numbers."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from upconv.errors import UpconvError

_FISHEYE_MODELS = ("equidistant", "fisheye")
_COEFFICIENT_COUNTS = {
    "plumb_bob": (4, 5, 8),
    "rational_polynomial": (8, 12, 14),
    **dict.fromkeys(_FISHEYE_MODELS, (4,)),
}
_UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-6)


class CalibrationError(UpconvError):
    """A camera's calibration is missing or cannot be used."""


@dataclass(frozen=True)
class Camera:
    """A camera's intrinsics, in pixels. `distortion` holds OpenCV's coefficients, of its fisheye model if `fisheye`."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    @classmethod
    def from_info(cls, info: Any, rectified: bool = False) -> "Camera":
        """Read a CameraInfo message, for the raw image or for the rectified one."""
        matrix = np.reshape(info.p, (3, 4)) if rectified and info.p[0] > 0 else np.reshape(info.k, (3, 3))
        fx, fy, cx, cy = map(float, (matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]))
        if not (min(fx, fy, info.width, info.height) > 0 and np.isfinite([fx, fy, cx, cy, *info.d]).all()):
            raise CalibrationError("the camera is not calibrated")
        fisheye = not rectified and info.distortion_model in _FISHEYE_MODELS
        distortion = tuple(map(float, info.d)) if fisheye or (not rectified and any(info.d)) else ()
        if (distortion or fisheye) and len(distortion) not in _COEFFICIENT_COUNTS.get(info.distortion_model, ()):
            raise CalibrationError(
                f"distortion '{info.distortion_model}' with {len(distortion)} coefficients is not "
                "plumb_bob (5), rational_polynomial (8) or equidistant (4)"
            )
        roi = info.roi
        width, height = roi.width or info.width, roi.height or info.height
        return cls(width, height, fx, fy, cx - roi.x_offset, cy - roi.y_offset, distortion, fisheye)

    @property
    def matrix(self) -> np.ndarray:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], float)

    def resized(self, width: int, height: int) -> "Camera":
        """The same view, scaled or binned to another size."""
        across, down = width / self.width, height / self.height
        if abs(across / down - 1) > 0.02:
            raise CalibrationError(f"the calibration is for {self.width}×{self.height}, not for {width}×{height}")
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return replace(self, width=width, height=height, fx=self.fx * across, fy=self.fy * down, cx=cx, cy=cy)

    def project(self, points: Any) -> np.ndarray:
        """The pixels (u, v), shape (..., 2), of points (..., 3). NaN for a point that is not in front."""
        points = np.asarray(points, float)
        with np.errstate(divide="ignore", invalid="ignore"):
            rays = np.where(points[..., 2:] > 0, points / points[..., 2:], np.nan)
        if not (self.distortion and rays.size):
            return rays[..., :2] * (self.fx, self.fy) + (self.cx, self.cy)
        # Far outside the view, a distortion polynomial folds back into the picture.
        near = np.linalg.norm(rays[..., :2], axis=-1) <= _widest_ray(self)
        pixels = np.full((*near.shape, 2), np.nan)
        if near.any():
            model, still = cv2.fisheye if self.fisheye else cv2, np.zeros(3)
            lens = still, still, self.matrix, np.array(self.distortion)
            pixels[near] = model.projectPoints(rays[near][:, None], *lens)[0].reshape(-1, 2)
        return pixels

    def back_project(self, pixels: Any, depth_m: Any = 1.0) -> np.ndarray:
        """The points (..., 3) seen at pixels (u, v), shape (..., 2), at a depth along the optical axis."""
        pixels = np.asarray(pixels, float)
        if self.distortion and pixels.size:
            lens = pixels.reshape(-1, 1, 2), self.matrix, np.array(self.distortion)
            model = cv2.fisheye.undistortPoints if self.fisheye else _undistort_points
            slopes = model(*lens, R=None, P=None, criteria=_UNDISTORT_UNTIL).reshape(pixels.shape)
            slopes[np.abs(slopes) >= 1e6] = np.nan  # OpenCV's mark for a pixel outside the lens
        else:
            slopes = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        return np.concatenate([slopes, np.ones_like(slopes[..., :1])], axis=-1) * np.asarray(depth_m)[..., None]

    def back_project_image(self, depth_m: np.ndarray) -> np.ndarray:
        """H×W×3 float32 points from a depth image of this camera's size; NaN stays NaN."""
        return _rays(self) * depth_m.astype(np.float32, copy=False)[..., None]


def is_rectified(topic: str) -> bool:
    """Drivers say so in the topic's name: image_rect, rect/image, rectified_left_image."""
    return bool(re.search(r"(^|[/_])rect", topic))


def transform_points(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Apply a 4×4 rigid transform to points (..., 3)."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


_undistort_points = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)  # OpenCV 5 merged the two


@lru_cache(maxsize=4)
def _rays(camera: Camera) -> np.ndarray:
    pixels = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1)
    return camera.back_project(pixels).astype(np.float32)


@lru_cache(maxsize=4)
def _widest_ray(camera: Camera) -> float:
    """The tangent of the largest angle from the optical axis that the picture shows."""
    grid = np.meshgrid(np.linspace(-0.5, camera.width - 0.5, 33), np.linspace(-0.5, camera.height - 0.5, 33))
    return 1.001 * float(np.nanmax(np.linalg.norm(camera.back_project(np.stack(grid, axis=-1))[..., :2], axis=-1)))
