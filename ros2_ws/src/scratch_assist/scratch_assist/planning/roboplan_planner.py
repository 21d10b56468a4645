"""Free-space planning on roboplan: simple paths first, then RRT-Connect."""

from functools import partial

import numpy as np
from roboplan import core, rrt

from scratch_assist.arm import FIXED_LINKS, WORLD, Arm
from scratch_assist.limits import LINK_CLEARANCE_M
from scratch_assist.motion import line
from scratch_assist.planning.collision_model import CHECK_STEP_RAD, padded_urdf, unchecked_pairs
from scratch_assist.planning.shortcuts import simple_path

_REACH_RAD = 0.4
"""Short branches keep a detour close to the direct line."""
_SEARCH_S = 0.15
"""Another goal is usually quicker to find than a long detour."""


class RoboplanPlanner:
    name = "roboplan"

    def __init__(self, arm: Arm) -> None:
        self._arm, self._rng = arm, np.random.default_rng(0)
        self._padded_urdf, self._unchecked_pairs = padded_urdf(), unchecked_pairs()

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""
        if not self._arm.within_limits(ends := np.array([start, goal])):
            return np.empty((0, len(start)))
        scene = self._scene(self._beside_line(start, goal, voxels_m, voxel_m), voxel_m)
        if any(map(scene.hasCollisions, ends)):
            return np.empty((0, len(start)))
        if not _blocked(scene, start, goal):
            return ends
        scene = self._scene(voxels_m, voxel_m)
        if (path := simple_path(self._arm, start, goal, partial(_blocked, scene), self._rng)) is not None:
            return path
        search = rrt.RRT(
            scene,
            rrt.RRTOptions(
                max_planning_time=_SEARCH_S,
                max_connection_distance=_REACH_RAD,
                collision_check_step_size=CHECK_STEP_RAD,
                rrt_connect=True,
            ),
        )
        search.setRngSeed(int(self._rng.integers(2**31)))
        names = self._arm.joint_names
        try:
            found = search.plan(core.JointConfiguration(names, start), core.JointConfiguration(names, goal))
        except RuntimeError:  # how roboplan says that it found nothing
            return np.empty((0, len(start)))
        shortcutter = core.PathShortcutter(
            scene, core.PathShortcuttingOptions(max_step_size=CHECK_STEP_RAD, max_iters=30)
        )
        return np.array(shortcutter.shortcut(found).positions)

    def _beside_line(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """The voxels that the direct line could meet. Loading them all takes longer than checking it."""
        moving = ~np.isin(self._arm.sphere_links, FIXED_LINKS)
        centres = self._arm.sphere_centres(line(start, goal, CHECK_STEP_RAD))[:, moving]
        reach_m = self._arm.sphere_radii_m[moving, None] + 2 * LINK_CLEARANCE_M + voxel_m
        low_m, high_m = (centres - reach_m).min(axis=(0, 1)), (centres + reach_m).max(axis=(0, 1))
        return np.asarray(voxels_m[((voxels_m > low_m) & (voxels_m < high_m)).all(axis=1)])

    def _scene(self, voxels_m: np.ndarray, voxel_m: float) -> core.Scene:
        scene = core.Scene("cell", core.loadUrdfSceneDescriptionFromXml(self._padded_urdf))
        scene.setCollisions(self._unchecked_pairs, False)
        if len(voxels_m):
            boxes = np.column_stack([voxels_m, np.tile([voxel_m, 1.0, 0.5], (len(voxels_m), 1))])
            scene.addOcTreeGeometry(
                "obstacles", WORLD, core.OcTree(list(boxes), voxel_m), np.eye(4, order="F"), np.ones(4)
            )
            scene.setCollisions([("obstacles", link) for link in FIXED_LINKS], False)
        return scene


def _blocked(scene: core.Scene, first: np.ndarray, last: np.ndarray) -> bool:
    return bool(core.hasCollisionsAlongPath(scene, first, last, CHECK_STEP_RAD, True))
