"""Free-space planning on MoveIt: OMPL finds a path, which is then cut down to its few needed corners."""

import numpy as np
from moveit.core.planning_scene import PlanningScene
from moveit.core.robot_state import RobotState
from moveit.planning import PlanRequestParameters
from octomap_msgs.msg import Octomap

from scratch_assist.arm import FIXED_LINKS, HOME, WORLD, Arm
from scratch_assist.planning import octree
from scratch_assist.planning.collision_model import CHECK_STEP_RAD
from scratch_assist.planning.moveit_process import start_moveit
from scratch_assist.planning.shortcuts import simple_path, without_needless_corners

_GROUP, _OBSTACLES = "arm", "<octomap>"


class MoveItPlanner:
    name = "moveit"

    def __init__(self, arm: Arm) -> None:
        self._arm, self._rng = arm, np.random.default_rng(0)
        moveit = start_moveit()
        self._component = moveit.get_planning_component(_GROUP)
        self._request = PlanRequestParameters(moveit, "detour")
        self._component.set_workspace(-2.0, -2.0, -2.0, 2.0, 2.0, 2.0)  # unused by a fixed arm, but it warns without
        # A scene of our own: MoveIt's shared one obeys whoever publishes on /collision_object.
        self._scene, self._state = PlanningScene(moveit.get_robot_model()), RobotState(moveit.get_robot_model())
        for link in FIXED_LINKS:
            self._scene.allowed_collision_matrix.set_entry(_OBSTACLES, link, True)
        self._search(HOME, HOME + 0.01)  # the first search loads much, and would use up its time

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""
        self._replace_obstacles(voxels_m, voxel_m)

        def collides(q: np.ndarray) -> bool:
            return bool(self._scene.is_state_colliding(self._at(q), _GROUP))

        def blocked(first: np.ndarray, last: np.ndarray) -> bool:
            poses = np.linspace(first, last, int(np.linalg.norm(last - first) / CHECK_STEP_RAD) + 2)
            order = np.arange(1, len(poses))
            return any(map(collides, poses[order[np.argsort(-(order & -order))]]))  # coarse to fine

        # MoveIt would clamp a goal that is past the limits, and report success.
        if not self._arm.within_limits(np.array([start, goal])) or collides(start) or collides(goal):
            return np.empty((0, len(start)))
        found = self._search(start, goal)
        # The arm stops at each corner, so a simple path is better where there is one.
        simple = simple_path(self._arm, start, goal, blocked, self._rng)
        return without_needless_corners(found, blocked) if simple is None else simple

    def _search(self, start: np.ndarray, goal: np.ndarray) -> np.ndarray:
        self._component.set_start_state(robot_state=self._at(start))
        self._component.set_goal_state(robot_state=self._at(goal))
        if not (answer := self._component.plan(single_plan_parameters=self._request, planning_scene=self._scene)):
            return np.empty((0, len(start)))
        found = answer.trajectory.get_robot_trajectory_msg().joint_trajectory
        columns = [found.joint_names.index(name) for name in self._arm.joint_names]
        return np.vstack([start, np.array([point.positions for point in found.points])[1:-1, columns], goal])

    def _at(self, q: np.ndarray) -> RobotState:
        # set_joint_group_positions, which takes an array, crashes under NumPy 2.
        self._state.joint_positions = dict(zip(self._arm.joint_names, q.tolist(), strict=True))
        self._state.update()
        return self._state

    def _replace_obstacles(self, voxels_m: np.ndarray, voxel_m: float) -> None:
        obstacles = Octomap(binary=True, id="OcTree", resolution=voxel_m)
        obstacles.header.frame_id = WORLD
        obstacles.data.frombytes(octree.encode(voxels_m, voxel_m) if len(voxels_m) else b"")
        self._scene.process_octomap(obstacles)
