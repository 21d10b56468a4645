"""Free-space planning on roboplan: simple paths first, then RRT-Connect."""

from collections.abc import Iterator
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
from roboplan import core, rrt

from scratch_assist.arm import FIXED_LINKS, URDF_PATH, WORLD, Arm
from scratch_assist.obstacles import padding_m

_CHECK_STEP_RAD = 0.02
_REACH_RAD = 0.4
"""Short branches keep a detour close to the direct line."""
_SEARCH_S = 0.15
"""Another goal is usually quicker to find than a long detour."""
_CORNERS, _CORNER_SPREAD_RAD = 100, 0.35


class RoboplanPlanner:
    name = "roboplan"

    def __init__(self, arm: Arm) -> None:
        self._arm, self._rng = arm, np.random.default_rng(0)
        robot = ElementTree.parse(URDF_PATH).getroot()
        for link in robot.findall("link"):
            for shape in link.findall("collision/geometry/*"):
                shape.set("radius", str(float(shape.attrib["radius"]) + padding_m(link.attrib["name"])))
        self._padded_urdf = ElementTree.tostring(robot, encoding="unicode")

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""
        scene = self._scene(voxels_m, voxel_m)
        if scene.hasCollisions(start) or scene.hasCollisions(goal):
            return np.empty((0, len(start)))
        for path in self._simple_paths(start, goal):
            if not any(core.hasCollisionsAlongPath(scene, *leg, _CHECK_STEP_RAD, True) for leg in pairwise(path)):
                return path
        search = rrt.RRT(
            scene,
            rrt.RRTOptions(
                max_planning_time=_SEARCH_S,
                max_connection_distance=_REACH_RAD,
                collision_check_step_size=_CHECK_STEP_RAD,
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
            scene, core.PathShortcuttingOptions(max_step_size=_CHECK_STEP_RAD, max_iters=30)
        )
        return np.array(shortcutter.shortcut(found).positions)

    def _simple_paths(self, start: np.ndarray, goal: np.ndarray) -> Iterator[np.ndarray]:
        """The direct line, then lines with one corner, by the length of the tip's path. They beat RRT's detours."""
        yield np.array([start, goal])
        corners = start + self._rng.uniform(0.3, 0.9, (_CORNERS, 1)) * (goal - start)
        corners[:, :-1] += self._rng.normal(0, _CORNER_SPREAD_RAD, (_CORNERS, len(start) - 1))
        corners = corners.clip(self._arm.lower_rad + 0.01, self._arm.upper_rad - 0.01)
        tips = self._arm.tip(np.vstack([np.linspace(start, corners, 4), np.linspace(corners, goal, 4)]))[0]
        for corner in corners[np.argsort(np.linalg.norm(np.diff(tips, axis=0), axis=-1).sum(axis=0))]:
            yield np.array([start, corner, goal])

    def _scene(self, voxels_m: np.ndarray, voxel_m: float) -> core.Scene:
        scene = core.Scene("cell", core.loadUrdfSceneDescriptionFromXml(self._padded_urdf))
        links = list(dict.fromkeys(self._arm.sphere_links.tolist()))
        for i, link in enumerate(links):
            for neighbour in links[i + 1 : i + 4]:  # their shapes overlap at the joints, or cannot meet
                scene.setCollisions(link, neighbour, False)
        if len(voxels_m):
            boxes = np.column_stack([voxels_m, np.tile([voxel_m, 1.0, 0.5], (len(voxels_m), 1))])
            scene.addOcTreeGeometry(
                "obstacles", WORLD, core.OcTree(list(boxes), voxel_m), np.eye(4, order="F"), np.ones(4)
            )
            for link in FIXED_LINKS:
                scene.setCollisions("obstacles", link, False)
        return scene
