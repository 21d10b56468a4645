"""The cell in voxels: what is solid, what must be taken as solid, and how far any point is from that."""

import cv2
import numpy as np
from scipy import ndimage

from scratch_assist.arm import Arm
from scratch_assist.seeing.sight import Sight

VOXEL_M = 0.02
FARTHEST_M = 10 * VOXEL_M
_ORIGIN_M = np.array([-0.49, -0.89, -0.01])
_SHAPE = (90, 100, 100)
"""Holds the seated person and all that the arm sweeps. The arm stays inside. Voxels line up with an octree's."""
_BODY_LAYERS = slice(10, 68)
"""From 0.2 to 1.35 m: the heights that any standing adult fills."""
_BODY_WIDTH_M, _LEAN_M = 0.2, 0.1
_ARMS_OWN_M = 0.19
"""So near to the resting arm's centre line, unseen space is free: a person there would be against the arm."""


class Space:
    def __init__(self, arm: Arm, sight: Sight) -> None:
        solid, seen, in_view = _as_seen(sight)
        unseen = (~seen & _could_hide_someone(seen & ~solid)) | (~in_view & _above_cut_off(solid, in_view))
        own = around(arm.sphere_centres(sight.frame.q), _ARMS_OWN_M)
        self.solid = solid | (unseen & ~own)
        self.solid[..., :2] = True
        self._distance_m = _distances_m(self.solid)

    def distance_m(self, points: np.ndarray) -> np.ndarray:
        """To the nearest solid voxel, up to FARTHEST_M. Zero outside the grid."""
        cells = np.moveaxis((points - _ORIGIN_M) / VOXEL_M, -1, 0)
        return np.asarray(ndimage.map_coordinates(self._distance_m, cells, order=1))


def around(points: np.ndarray, radius_m: float) -> np.ndarray:
    """The voxels within `radius_m`, at most FARTHEST_M, of any of the points."""
    cells = np.rint((points - _ORIGIN_M) / VOXEL_M).astype(int)
    marked = np.zeros(_SHAPE, bool)
    marked[tuple(cells[((cells >= 0) & (cells < _SHAPE)).all(axis=1)].T)] = True
    return np.asarray(_squared_distances(marked, int(radius_m / VOXEL_M)) <= (radius_m / VOXEL_M) ** 2)


def shell_m(solid: np.ndarray) -> np.ndarray:
    """Centres of the solid voxels that have a free neighbour."""
    return np.asarray(_ORIGIN_M + VOXEL_M * np.argwhere(solid & (_squared_distances(~solid, 1) == 1)))


def _as_seen(sight: Sight) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which voxels reach a surface or lie behind one, which are not behind the arm either, and which are in view.

    Each voxel takes the nearest depth in its whole footprint.
    """
    frame = sight.frame
    footprint_px = int(VOXEL_M * frame.camera.fx / 1.5) | 1
    nearest_m = cv2.erode(sight.depth_m, np.ones((footprint_px, footprint_px), np.uint8))
    visible_m = np.where(sight.on_arm, frame.depth_m, np.inf).astype(np.float32)
    pixels, depths_m = frame.pixels_and_depths(_CENTRES_M)
    pixels = np.nan_to_num(pixels.astype(np.float32), nan=-1, copy=False)
    surface_m, arm_m = (
        cv2.remap(image, pixels, None, cv2.INTER_NEAREST, borderValue=np.inf) for image in (nearest_m, visible_m)
    )
    in_view = np.isfinite(surface_m)
    masks = depths_m > surface_m - VOXEL_M / 2, in_view & (depths_m < arm_m), in_view
    solid, seen, in_view = (mask.reshape(_SHAPE) for mask in masks)
    return solid, seen, in_view


def _could_hide_someone(free: np.ndarray) -> np.ndarray:
    """The columns in or beside which a person could stand and show nothing of themselves."""
    unwitnessed = ~free[..., _BODY_LAYERS].any(axis=2)
    room = cv2.erode(unwitnessed.view(np.uint8), _disc(_BODY_WIDTH_M / 2))
    return np.asarray(cv2.dilate(room, _disc(_BODY_WIDTH_M / 2 + _LEAN_M)), dtype=bool)[..., None]


def _above_cut_off(solid: np.ndarray, in_view: np.ndarray) -> np.ndarray:
    """What reaches the top of the view, such as a standing carer, goes on above it."""
    top = _SHAPE[2] - 1 - in_view[..., ::-1].argmax(axis=2)[..., None]
    cut_off = np.take_along_axis(solid, top, axis=2)[..., 0]
    beside = np.asarray(cv2.dilate(cut_off.view(np.uint8), _disc(_LEAN_M)), dtype=bool)
    return np.asarray(beside[..., None] & (np.arange(_SHAPE[2]) > top))


def _disc(radius_m: float) -> np.ndarray:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius_m / VOXEL_M) + 1,) * 2))


def _distances_m(solid: np.ndarray) -> np.ndarray:
    reach = round(FARTHEST_M / VOXEL_M)
    return np.minimum(np.sqrt(_squared_distances(solid, reach), dtype=np.float32) * VOXEL_M, FARTHEST_M)


def _squared_distances(marked: np.ndarray, reach: int) -> np.ndarray:
    """In voxels; exact up to `reach`, which is at most 10. In bytes, this is ten times as fast as SciPy's transform."""
    squared = ~marked * np.uint8((reach + 1) ** 2)
    for axis in range(3):
        before = np.moveaxis(squared, axis, 0)
        squared = squared.copy()
        after = np.moveaxis(squared, axis, 0)
        for step in range(1, reach + 1):
            np.minimum(after[step:], before[:-step] + np.uint8(step**2), out=after[step:])
            np.minimum(after[:-step], before[step:] + np.uint8(step**2), out=after[:-step])
    return np.asarray(squared)


_CENTRES_M = (_ORIGIN_M + VOXEL_M * np.moveaxis(np.indices(_SHAPE), 0, -1)).reshape(_SHAPE[0], -1, 3)
