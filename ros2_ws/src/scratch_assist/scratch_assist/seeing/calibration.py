"""Correcting the camera's pose by what it shows of the tool, the pedestal and the floor.

Those three are the shapes that the arm's description gives exactly; the links' shapes are only approximate.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from scratch_assist.arm import PEDESTAL, TIP, TOOL, Arm
from scratch_assist.errors import Code, GaveUp
from scratch_assist.seeing.sight import Frame
from upconv.geometry import transform_points

_GATES_M = (0.035, 0.02, 0.012, 0.008, 0.008, 0.008)
"""How far from a shape a point may lie, in each round, and still count as on it."""
_MOST_POINTS = 400
_ENOUGH_POINTS = 40
_EXPECTED = np.array([0.01] * 3 + [0.02] * 3)
"""The size of a likely error: turns (rad), then shifts (m)."""
_NOISE_M = 0.004
_SEAT_M = np.array([0.2, 0.0, 0.8])
_LARGEST_CORRECTION_M = 0.04


def corrected(arm: Arm, frame: Frame) -> Frame:
    """Raises GaveUp if the camera is too far from where it is said to be."""
    points = frame.points(frame.depth_m)
    points = points[np.isfinite(points[..., 0])]
    poses = arm.link_poses(frame.q)
    shapes = [_Rod(poses[link], *arm.cylinders[link], points) for link in (PEDESTAL, TOOL, TIP)]
    floor = _thinned(points[abs(points[:, 2]) < 2 * _GATES_M[0]])
    eye, correction = frame.camera_to_world[:3, 3], np.zeros(6)
    for gate_m in _GATES_M:
        move = _transform(correction, eye)
        fits = [shape.fit(move, gate_m) for shape in shapes]
        moved = transform_points(move, floor)
        fits.append(_within(2 * gate_m, moved, moved[:, 2], np.broadcast_to([0.0, 0.0, 1.0], moved.shape)))
        moved, errors_m, normals = map(np.concatenate, zip(*fits, strict=True))
        slopes = np.hstack([np.cross(moved - eye, normals), normals])
        prior = np.diag((_NOISE_M / _EXPECTED) ** 2)
        correction -= np.linalg.solve(slopes.T @ slopes + prior, slopes.T @ errors_m + prior @ correction)

    for name, (found, *_) in zip(("the pedestal", "the tool"), fits, strict=False):
        if len(found) < _ENOUGH_POINTS:
            raise GaveUp(Code.MISCALIBRATED, f"I do not see {name} where it should be, so the camera may have moved")
    move = _transform(correction, eye)
    if np.linalg.norm(transform_points(move, _SEAT_M) - _SEAT_M) > _LARGEST_CORRECTION_M:
        raise GaveUp(Code.MISCALIBRATED, "the camera has moved and needs calibrating")
    return replace(frame, camera_to_world=move @ frame.camera_to_world)


class _Rod:
    """A cylinder's side, and the points that may lie on it."""

    def __init__(self, pose: np.ndarray, z_m: float, radius_m: float, length_m: float, points: np.ndarray) -> None:
        self._axis, self._radius_m = pose[:3, 2], radius_m
        self._centre = pose[:3, 3] + z_m * self._axis
        alongside = points[abs((points - self._centre) @ self._axis) < length_m / 2 - 0.02]
        self._points = _thinned(self._near(alongside, _GATES_M[0])[0])

    def fit(self, move: np.ndarray, gate_m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The moved points that lie on it, their distances from it and its normals there."""
        return self._near(transform_points(move, self._points), gate_m)

    def _near(self, points: np.ndarray, gate_m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        outwards = points - self._centre
        outwards -= (outwards @ self._axis)[:, None] * self._axis
        from_axis_m = np.linalg.norm(outwards, axis=1)
        return _within(gate_m, points, from_axis_m - self._radius_m, outwards / (from_axis_m[:, None] + 1e-9))


def _within(
    gate_m: float, points: np.ndarray, errors_m: np.ndarray, normals: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    near = abs(errors_m) < gate_m
    return points[near], errors_m[near], normals[near]


def _thinned(points: np.ndarray) -> np.ndarray:
    return points[:: len(points) // _MOST_POINTS + 1]


def _transform(correction: np.ndarray, pivot: np.ndarray) -> np.ndarray:
    move = np.eye(4)
    move[:3, :3] = Rotation.from_rotvec(correction[:3]).as_matrix()
    move[:3, 3] = pivot - move[:3, :3] @ pivot + correction[3:]
    return move
