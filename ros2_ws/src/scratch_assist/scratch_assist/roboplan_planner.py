"""Free-space planning with roboplan's RRT-Connect."""

from itertools import count
from xml.etree import ElementTree

import numpy as np
from roboplan import core, rrt

from scratch_assist.arm import FIXED_LINKS, URDF_PATH, WORLD, Arm
from scratch_assist.obstacles import padding_m

_CHECK_STEP_RAD = 0.02
_REACH_RAD = 0.25
"""Short branches keep a detour close to the direct line."""
_MAX_NODES = 2000


class RoboplanPlanner:
    name = "roboplan"

    def __init__(self, arm: Arm) -> None:
        self._arm, self._seeds = arm, count()
        robot = ElementTree.parse(URDF_PATH).getroot()
        for link in robot.findall("link"):
            for shape in link.findall("collision/geometry/*"):
                shape.set("radius", str(float(shape.attrib["radius"]) + padding_m(link.attrib["name"])))
        self._padded_urdf = ElementTree.tostring(robot, encoding="unicode")

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""
        scene = self._scene(voxels_m, voxel_m)
        if not core.hasCollisionsAlongPath(scene, start, goal, _CHECK_STEP_RAD):
            return np.array([start, goal])
        search = rrt.RRT(
            scene,
            rrt.RRTOptions(
                max_nodes=_MAX_NODES,
                max_connection_distance=_REACH_RAD,
                collision_check_step_size=_CHECK_STEP_RAD,
                rrt_connect=True,
            ),
        )
        search.setRngSeed(next(self._seeds))
        try:
            path = search.plan(*(core.JointConfiguration(self._arm.joint_names, q) for q in (start, goal)))
        except RuntimeError:  # how roboplan says that an end collides or that it found nothing
            return np.empty((0, len(start)))
        shortcutter = core.PathShortcutter(scene, core.PathShortcuttingOptions(max_step_size=_CHECK_STEP_RAD))
        return np.array(shortcutter.shortcut(path).positions)

    def _scene(self, voxels_m: np.ndarray, voxel_m: float) -> core.Scene:
        scene = core.Scene("cell", core.loadUrdfSceneDescriptionFromXml(self._padded_urdf))
        links = list(dict.fromkeys(self._arm.sphere_links.tolist()))
        for i, link in enumerate(links):
            for neighbour in links[i + 1 : i + 4]:  # their shapes overlap at the joints, or cannot meet
                scene.setCollisions(link, neighbour, False)
        if len(voxels_m):
            boxes = np.column_stack([voxels_m, np.tile([voxel_m, 1.0, 0.5], (len(voxels_m), 1))])
            scene.addOcTreeGeometry("obstacles", WORLD, core.OcTree(list(boxes), voxel_m), np.eye(4, order="F"), np.ones(4))
            for link in FIXED_LINKS:
                scene.setCollisions("obstacles", link, False)
        return scene
