"""What the camera shows, in the world frame and without the arm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

from scratch_assist.arm import Arm
from upconv.geometry import Camera, transform_points

_ARM_MARGIN_M = 0.025
_CHANGE_M = 0.03
_LARGE_HOLE_RAD = 0.035
"""5 cm at the person's distance."""


@dataclass(frozen=True)
class Frame:
    """One moment: the images, and where the camera and the arm were. Unknown depth is NaN."""

    time_s: float
    labels: np.ndarray
    confidence: np.ndarray
    depth_m: np.ndarray
    camera: Camera
    camera_to_world: np.ndarray
    q: np.ndarray

    def is_news(self, last: "Frame | None") -> bool:
        """A live camera is noisy, so depth equal to the last counts as silence. So does depth that is mostly lost."""
        frozen = last is not None and np.array_equal(self.depth_m[::4, ::4], last.depth_m[::4, ::4], equal_nan=True)
        return not frozen and bool(np.isfinite(self.depth_m[::4, ::4]).mean() > 0.5)

    def points(self, depth_m: np.ndarray) -> np.ndarray:
        return transform_points(self.camera_to_world.astype(np.float32), self.camera.back_project_image(depth_m))

    def pixels_and_depths(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        in_camera = transform_points(np.linalg.inv(self.camera_to_world), points)
        return self.camera.project(in_camera), in_camera[..., 2]


@dataclass(frozen=True)
class Sight:
    """A frame's depth, smoothed. Where it is not `measured`, being a hole or the arm, its surroundings stand in.

    A hole large enough to be a limb in black cloth is given no depth at all, which makes its whole ray an obstacle.
    """

    frame: Frame
    depth_m: np.ndarray
    points: np.ndarray
    measured: np.ndarray
    on_arm: np.ndarray


def steadied(frames: Sequence[Frame]) -> Frame:
    """The last frame, with less noise and fewer holes: each depth is the mean of those that agree with the newest."""
    depths_m = np.array([frame.depth_m for frame in frames if frame.camera == frames[-1].camera])
    newest_m = depths_m[0]
    for depth_m in depths_m[1:]:
        newest_m = np.where(np.isfinite(depth_m), depth_m, newest_m)
    agree = abs(depths_m - newest_m) < _CHANGE_M
    mean_m = np.where(agree, depths_m, 0).sum(axis=0) / np.maximum(agree.sum(axis=0, dtype=np.float32), 1)
    return replace(frames[-1], depth_m=np.where(np.isfinite(newest_m), mean_m, np.nan))


def look(arm: Arm, frame: Frame) -> Sight:
    known = np.isfinite(frame.depth_m)
    on_arm = np.zeros_like(known)
    on_arm[known] = _on_arm(arm, frame.q, frame.points(frame.depth_m)[known])
    measured = known & ~on_arm
    nearest = ndimage.distance_transform_edt(~measured, return_distances=False, return_indices=True)
    depth_m = cv2.medianBlur(frame.depth_m[tuple(nearest)], 5)
    points = frame.points(depth_m)
    depth_m[_patches(~known, round(_LARGE_HOLE_RAD * frame.camera.fx))] = 0
    return Sight(frame, depth_m, points, measured, on_arm)


def changes(arm: Arm, before: Sight, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """Points of surfaces that have appeared since `before`, and of those that have gone. The arm is neither."""
    frame = replace(frame, camera_to_world=before.frame.camera_to_world)
    nearer_m = before.depth_m - frame.depth_m
    appeared, gone = _patches(nearer_m > _CHANGE_M), _patches((nearer_m < -_CHANGE_M) & before.measured)
    rows, columns = np.nonzero(appeared)
    points = frame.camera.back_project(np.column_stack([columns, rows]), frame.depth_m[appeared])
    points = transform_points(frame.camera_to_world, points)
    return points[~_on_arm(arm, frame.q, points)], before.points[gone]


def _patches(mask: np.ndarray, width_px: int = 3) -> np.ndarray:
    """Without whatever is narrower, such as the specks and threads that noise leaves along edges."""
    square = np.ones((width_px, width_px), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square), dtype=bool)


def _on_arm(arm: Arm, q: np.ndarray, points: np.ndarray) -> np.ndarray:
    centres, radii_m = arm.sphere_centres(q), arm.sphere_radii_m + _ARM_MARGIN_M
    inside = np.ones(len(points), dtype=bool)
    for axis, on_axis in zip(points.T, centres.T, strict=True):
        inside &= (axis > (on_axis - radii_m).min()) & (axis < (on_axis + radii_m).max())
    near = points[inside].astype(np.float32)
    nearness = (2 * centres).astype(np.float32) @ near.T  # |p - c|² < r², multiplied out
    nearness += (radii_m**2 - (centres**2).sum(axis=1)).astype(np.float32)[:, None]
    inside[inside] = nearness.max(axis=0) > np.einsum("ni,ni->n", near, near)
    return inside
