"""The simulated controller's FollowJointTrajectory action, served from the simulator's node."""

import warnings
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, GoalResponse
from rclpy.node import Node

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.wiring import seconds
from scratch_sim.controller import Trajectory, objection
from scratch_sim.simulation import Simulation

# A goal that ends just as the process does is never concluded, which harms nothing.
warnings.filterwarnings("ignore", "coroutine 'ActionServer._execute_goal' was never awaited")


class TrajectoryServer:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._active: Any = None
        self._replaced: set[int] = set()
        self._server = ActionServer(
            node,
            FollowJointTrajectory,
            wiring.TRAJECTORY_ACTION,
            self._conclude,
            goal_callback=self._vet,
            handle_accepted_callback=self._follow,
            result_timeout=1,
        )

    def tick(self) -> None:
        if self._active and self._simulation.time_s >= self._simulation.controller.end_s:
            self._active.execute()
            self._active = None

    def _read(self, goal: FollowJointTrajectory.Goal) -> Trajectory:
        points, names = goal.trajectory.points, load_arm().joint_names
        order = [goal.trajectory.joint_names.index(name) for name in names]
        start_s = seconds(goal.trajectory.header.stamp) or self._simulation.time_s
        return Trajectory(
            start_s + np.array([seconds(point.time_from_start) for point in points]),
            np.reshape([point.positions for point in points], (len(points), len(names)))[:, order],
            np.reshape([point.velocities for point in points], (len(points), len(names)))[:, order],
        )

    def _vet(self, goal: FollowJointTrajectory.Goal) -> GoalResponse:
        try:
            reason = objection(self._read(goal), self._simulation.time_s)
        except ValueError:
            reason = "it does not give a position and a velocity for each of the arm's joints"
        if reason:
            self._node.get_logger().warning(f"The controller rejects a goal: {reason}")
        return GoalResponse.REJECT if reason else GoalResponse.ACCEPT

    def _follow(self, goal: Any) -> None:
        if self._active:
            self._replaced.add(id(self._active))
            self._active.execute()
        self._active = goal
        self._simulation.controller.follow(self._read(goal.request), self._simulation.time_s)

    def _conclude(self, goal: Any) -> FollowJointTrajectory.Result:
        if id(goal) not in self._replaced:
            goal.succeed()
            return FollowJointTrajectory.Result()
        self._replaced.remove(id(goal))
        goal.abort()
        return FollowJointTrajectory.Result(
            error_code=FollowJointTrajectory.Result.INVALID_GOAL, error_string="replaced"
        )
