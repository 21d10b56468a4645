"""What the camera shows, in the world frame and without the arm."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from scratch_assist.arm import Arm
from upconv.geometry import Camera, transform_points

_ARM_MARGIN_M = 0.025
_CHANGE_M = 0.03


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

    def points(self, depth_m: np.ndarray) -> np.ndarray:
        return transform_points(self.camera_to_world.astype(np.float32), self.camera.back_project_image(depth_m))

    def pixels_and_depths(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        in_camera = transform_points(np.linalg.inv(self.camera_to_world), points)
        return self.camera.project(in_camera), in_camera[..., 2]


@dataclass(frozen=True)
class Sight:
    """A frame's depth, smoothed. Where it is not `measured`, being a hole or the arm, its surroundings stand in."""

    frame: Frame
    depth_m: np.ndarray
    points: np.ndarray
    measured: np.ndarray


def look(arm: Arm, frame: Frame) -> Sight:
    measured = np.isfinite(frame.depth_m)
    measured[measured] = ~_on_arm(arm, frame.q, frame.points(frame.depth_m)[measured])
    nearest = ndimage.distance_transform_edt(~measured, return_distances=False, return_indices=True)
    depth_m = cv2.medianBlur(frame.depth_m[tuple(nearest)], 5)
    return Sight(frame, depth_m, frame.points(depth_m), measured)


def changes(arm: Arm, before: Sight, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """Points of surfaces that have appeared since `before`, and of those that have gone. The arm is neither."""
    nearer_m = before.depth_m - frame.depth_m
    appeared, gone = _patches(nearer_m > _CHANGE_M), _patches((nearer_m < -_CHANGE_M) & before.measured)
    rows, columns = np.nonzero(appeared)
    points = frame.camera.back_project(np.column_stack([columns, rows]), frame.depth_m[appeared])
    points = transform_points(frame.camera_to_world, points)
    return points[~_on_arm(arm, frame.q, points)], before.points[gone]


def _patches(mask: np.ndarray) -> np.ndarray:
    """Without the specks and threads that noise leaves along edges."""
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)), dtype=bool)


def _on_arm(arm: Arm, q: np.ndarray, points: np.ndarray) -> np.ndarray:
    inside = np.zeros(len(points), dtype=bool)
    tree = KDTree(points, balanced_tree=False, compact_nodes=False, leafsize=256)
    for indices in tree.query_ball_point(
        arm.sphere_centres(q), arm.sphere_radii_m + _ARM_MARGIN_M, return_sorted=False
    ):
        inside[indices] = True
    return inside
