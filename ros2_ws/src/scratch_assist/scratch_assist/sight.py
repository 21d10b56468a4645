"""What the camera shows, in the world frame and without the arm."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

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
    inside = np.zeros(len(points), dtype=bool)
    tree = KDTree(points, balanced_tree=False, compact_nodes=False, leafsize=256)
    for indices in tree.query_ball_point(
        arm.sphere_centres(q), arm.sphere_radii_m + _ARM_MARGIN_M, return_sorted=False
    ):
        inside[indices] = True
    return inside
