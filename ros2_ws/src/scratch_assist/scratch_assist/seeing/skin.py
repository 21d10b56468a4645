"""The shape of the skin under a stroke, from noisy depth."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from scratch_assist.seeing.sight import Sight

HALF_STROKE_M = 0.015
_STATIONS = np.array([(0, 0), (-1, -1), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 1)])
"""Where the slope is measured: along the stroke in half strokes, and across it in leeways."""
_BLUR_M, _NEIGHBOURS = 0.01, 90
_FOCAL_PX = 460
"""Finer pictures are thinned to this, so that those neighbours reach as far."""
_ROUGHEST_M = 0.0012
"""Points that scatter more than this about a smooth surface lie on fingers, a fold or an edge."""
_LEAST_DOUBT_RAD, _DOUBT_FOR_ROUGHNESS_RAD_M, _DOUBT_FOR_CURVATURE_RAD_M = np.radians(3), 70.0, 0.0009
"""Fitted to the errors on simulated people. A normal is less sure on a rough surface and on a sharp ridge."""
_ABOVE_M, _ROOM_ABOVE_M = np.array([0.025, 0.05]), np.array([0.02, 0.032])
"""At these heights over the skin the tip needs this much room, or it would land on whatever stands beside the spot."""


@dataclass(frozen=True)
class Spot:
    """A point on the skin, with unit directions: out of the skin, along it and up the limb, and to the camera.

    `normals` are the skin's at stations around the stroke, each of which may be wrong by its one of `doubts_rad`.
    """

    point: np.ndarray
    normal: np.ndarray
    along: np.ndarray
    to_camera: np.ndarray
    normals: np.ndarray
    doubts_rad: np.ndarray

    def sag_m(self, along_m: np.ndarray) -> np.ndarray:
        """How far the skin falls away at these distances along the stroke."""
        curvature_per_m = np.polyfit(_STATIONS[:, 0] * HALF_STROKE_M, self.normals @ self.along, 1)[0]
        return np.asarray(curvature_per_m * along_m**2 / 2)

    def tilt_rad(self, outwards: np.ndarray) -> np.ndarray:
        """The most that a tool along each of these directions may lean from the true normal during a stroke."""
        return np.asarray((np.arccos((outwards @ self.normals.T).clip(-1, 1)) + self.doubts_rad).max(axis=-1))


def surveyed(sight: Sight, seeds: np.ndarray, limb_axis: np.ndarray, leeway_m: float) -> list[Spot]:
    """A spot at each of the seeds, which are points of `sight`, unless the stroke there is rough or hemmed in.

    The skin within `leeway_m` to either side of the stroke counts as under it.
    """
    step, eye = max(1, round(sight.frame.camera.fx / _FOCAL_PX)), sight.frame.camera_to_world[:3, 3]
    cloud = sight.points[::step, ::step].reshape(-1, 3)
    near = sight.measured[::step, ::step].ravel().copy()
    for axis, low_m, high_m in zip(cloud.T, seeds.min(axis=0) - 0.1, seeds.max(axis=0) + 0.1, strict=True):
        near &= (axis > low_m) & (axis < high_m)
    tree = KDTree(cloud[near], balanced_tree=False)
    points, normals, _ = _fitted(tree, seeds, eye)
    alongs = _unit(limb_axis - normals * (normals @ limb_axis)[:, None])
    spans_m = np.stack([HALF_STROKE_M * alongs, leeway_m * np.cross(normals, alongs)], axis=1)
    strokes, under, doubts_rad = _fitted(tree, points[:, None] + _STATIONS @ spans_m, eye)
    normals = _unit(under.mean(axis=1))
    alongs = _unit(alongs - normals * (normals * alongs).sum(axis=1, keepdims=True))
    room_m = tree.query(strokes[:, :, None] + _ABOVE_M[:, None] * normals[:, None, None])[0]
    fit = (room_m > _ROOM_ABOVE_M).all(axis=(1, 2)) & np.isfinite(doubts_rad).all(axis=1)
    to_camera = _unit(eye - points)
    return [Spot(points[i], normals[i], alongs[i], to_camera[i], under[i], doubts_rad[i]) for i in np.flatnonzero(fit)]


def _fitted(tree: KDTree, at: np.ndarray, eye: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A quadric through the points around each place: its nearest point, its normal there, and that normal's doubt.

    The doubt is infinite where the points form no smooth surface.
    """
    apart_m, nearest = tree.query(at, k=np.arange(1, min(tree.n, _NEIGHBOURS) + 1))
    weights = np.exp(-0.5 * (apart_m / _BLUR_M) ** 2)[..., None] + 1e-12
    weights /= weights.sum(axis=-2, keepdims=True)
    offsets = (tree.data[nearest] - at[..., None, :]) / _BLUR_M
    centred = offsets - (offsets * weights).sum(axis=-2, keepdims=True)
    axes = np.linalg.eigh((centred * weights).swapaxes(-1, -2) @ centred)[1]
    axes *= np.sign(((eye - at) * axes[..., 0]).sum(axis=-1))[..., None, None]

    height, u, v = np.moveaxis(offsets @ axes, -1, 0)
    terms = np.stack([np.ones_like(u), u, v, u * u, u * v, v * v], axis=-1)
    weighted = (terms * weights).swapaxes(-1, -2)
    fit = np.linalg.solve(weighted @ terms + np.diag([1e-6] * 3 + [0.01] * 3), weighted @ height[..., None])
    normals = _unit(axes[..., 0] - fit[..., 1, :] * axes[..., 1] - fit[..., 2, :] * axes[..., 2])

    rough_m = _BLUR_M * np.sqrt(((terms @ fit - height[..., None]) ** 2 * weights).sum(axis=(-1, -2)))
    curvature_per_m = 2 * abs(fit[..., 3:, 0]).max(axis=-1) / _BLUR_M
    doubts_rad = _LEAST_DOUBT_RAD + _DOUBT_FOR_ROUGHNESS_RAD_M * rough_m + _DOUBT_FOR_CURVATURE_RAD_M * curvature_per_m
    doubts_rad[(rough_m > _ROUGHEST_M) | (apart_m[..., 0] > _BLUR_M)] = np.inf
    return at + _BLUR_M * fit[..., 0, :] * axes[..., 0], normals, doubts_rad


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
