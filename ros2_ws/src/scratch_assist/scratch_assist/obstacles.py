"""Where the arm may not go: every surface that the camera sees, the space hidden behind it, and the head's vicinity."""

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import FIXED_LINKS, TIP, TOOL, Arm
from scratch_assist.sight import Sight
from upconv.taxonomy import PARTS

VOXEL_M = 0.02
_CORNERS_M = np.array([[-0.49, -0.89, -0.03], [1.3, 1.1, 1.9]])
"""Holds the seated person and all that the arm sweeps. The arm stays inside. Voxels line up with an octree's."""
_FARTHEST_M = 0.3


def padding_m(link: str) -> float:
    return limits.TOOL_CLEARANCE_M if link in (TOOL, TIP) else limits.LINK_CLEARANCE_M


class Obstacles:
    def __init__(self, arm: Arm, sight: Sight) -> None:
        self._arm = arm
        axes = [np.arange(low, high, VOXEL_M, dtype=np.float32) for low, high in _CORNERS_M.T]
        centres = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        self._solid = _hidden(sight, centres) | (centres[..., 2] < VOXEL_M)
        self._centres = centres
        self._surface = KDTree(centres[_shell(self._solid)])
        labels = np.where(sight.measured, sight.frame.labels, 0)[::3, ::3]
        self._person = KDTree(sight.points[::3, ::3][labels > 0])
        self._head = KDTree(sight.points[::3, ::3][labels == PARTS.index("head")])

        links = arm.sphere_links
        self._moving = ~np.isin(links, FIXED_LINKS)
        self._tip = links == TIP
        self._margin_m = np.array([padding_m(link) for link in links])
        self._near_base = np.isin(links, (*FIXED_LINKS, "lbr_link_2"))
        self._near_tool = np.isin(links, ("lbr_link_5", "lbr_link_6", "lbr_link_7", TOOL, TIP))

    def clear(self, q: np.ndarray, tip_may_touch: bool = False) -> np.ndarray:
        """For each joint vector, whether the arm keeps its distance from the obstacles, the head and itself."""
        centres, radii_m = self._arm.sphere_centres(q), self._arm.sphere_radii_m
        apart_m = np.linalg.norm(centres[:, self._near_base, None] - centres[:, None, self._near_tool], axis=-1)
        clear = (apart_m > radii_m[self._near_base, None] + radii_m[self._near_tool]).all(axis=(1, 2))
        checked = self._moving & ~(self._tip & tip_may_touch)
        centres, radii_m, margin_m = centres[:, checked], radii_m[checked], self._margin_m[checked]
        from_head_m = self._head.query(centres, distance_upper_bound=_FARTHEST_M)[0]
        free = (self._distance_m(centres) > radii_m + margin_m) & (from_head_m > radii_m + limits.HEAD_CLEARANCE_M)
        return np.asarray(clear & free.all(axis=1))

    def from_person_m(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self._person.query(points, distance_upper_bound=_FARTHEST_M)[0])

    def planner_voxels(self) -> np.ndarray:
        """Centres of the VOXEL_M cubes that a planner must avoid, with each link padded by its `padding_m`."""
        radius_m = limits.HEAD_CLEARANCE_M - limits.TOOL_CLEARANCE_M
        box = zip(self._head.mins - radius_m, self._head.maxes + radius_m, _CORNERS_M[0], strict=True)
        around = tuple(
            slice(max(0, int((low - zero) / VOXEL_M)), int((high - zero) / VOXEL_M) + 2) for low, high, zero in box
        )
        solid = self._solid.copy()
        solid[around] |= np.isfinite(
            self._head.query(self._centres[around], distance_upper_bound=radius_m, eps=0.05)[0]
        )
        return np.asarray(self._centres[_shell(solid)])

    def _distance_m(self, points: np.ndarray) -> np.ndarray:
        """Zero inside an obstacle or outside the grid."""
        cells = np.rint((points - _CORNERS_M[0]) / VOXEL_M).astype(int)
        within = np.clip(cells, 0, np.array(self._solid.shape) - 1)
        blocked = (cells != within).any(axis=-1) | self._solid[tuple(np.moveaxis(within, -1, 0))]
        return np.where(blocked, 0, self._surface.query(points, distance_upper_bound=_FARTHEST_M / 2)[0])


def _shell(solid: np.ndarray) -> np.ndarray:
    return np.asarray(solid & ~ndimage.binary_erosion(solid, border_value=1))


def _hidden(sight: Sight, centres: np.ndarray) -> np.ndarray:
    """Which voxels reach a seen surface or lie behind one. Each takes the nearest depth in its whole footprint."""
    camera = sight.frame.camera
    footprint_px = int(VOXEL_M * camera.fx / 1.5) | 1
    nearest_m = cv2.erode(sight.depth_m, np.ones((footprint_px, footprint_px), np.uint8))
    pixels, depths_m = sight.frame.pixels_and_depths(centres.reshape(len(centres), -1, 3))
    pixels = np.nan_to_num(pixels, nan=-1).astype(np.float32)
    seen_m = cv2.remap(nearest_m, pixels, None, cv2.INTER_NEAREST, borderValue=np.inf)
    return np.asarray(depths_m > seen_m - VOXEL_M / 2).reshape(centres.shape[:-1])
