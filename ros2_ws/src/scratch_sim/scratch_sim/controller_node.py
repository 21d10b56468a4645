"""The simulated controller's FollowJointTrajectory action, served from the simulator's node."""

import warnings
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, GoalResponse
from rclpy.duration import Duration
from rclpy.node import Node

from scratch_assist.arm import load_arm
from scratch_assist.settings import Hardware
from scratch_sim.cell.controller import Trajectory
from scratch_sim.cell.simulation import Simulation
from upconv_ros.stamps import stamp_s

# A goal that ends just as the process does is never concluded, which harms nothing.
warnings.filterwarnings("ignore", "coroutine 'ActionServer._execute_goal' was never awaited")


class TrajectoryServer:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._active: Any = None
        self._dropped: set[int] = set()
        self._server = ActionServer(
            node,
            FollowJointTrajectory,
            Hardware.trajectory_action,
            self._conclude,
            goal_callback=self._vet,
            handle_accepted_callback=self._follow,
            result_timeout=1,
        )

    def tick(self) -> None:
        if self._active and self._simulation.time_s >= self._simulation.controller.end_s:
            self._active.execute()
            self._active = None

    def abort(self) -> None:
        self._simulation.controller.hold(self._simulation.time_s)
        self._drop()

    def _read(self, goal: FollowJointTrajectory.Goal) -> Trajectory:
        points, names = goal.trajectory.points, load_arm().joint_names
        order = [goal.trajectory.joint_names.index(name) for name in names]
        start_s = stamp_s(goal.trajectory) or self._simulation.time_s + self._simulation.clock_offset_s
        return Trajectory(
            start_s + np.array([Duration.from_msg(point.time_from_start).nanoseconds * 1e-9 for point in points]),
            np.reshape([point.positions for point in points], (len(points), len(names)))[:, order],
            np.reshape([point.velocities for point in points], (len(points), len(names)))[:, order],
        )

    def _vet(self, goal: FollowJointTrajectory.Goal) -> GoalResponse:
        try:
            self._vetted = self._read(goal)
            reason = self._simulation.vet(self._vetted)
        except ValueError:
            reason = "it does not give a position and a velocity for each of the arm's joints"
        if reason:
            self._node.get_logger().warning(f"The controller rejects a goal: {reason}")
        return GoalResponse.REJECT if reason else GoalResponse.ACCEPT

    def _follow(self, goal: Any) -> None:
        """The server calls this straight after `_vet`."""
        self._drop()
        self._active = goal
        self._simulation.follow(self._vetted)

    def _drop(self) -> None:
        if self._active:
            self._dropped.add(id(self._active))
            self._active.execute()
            self._active = None

    def _conclude(self, goal: Any) -> FollowJointTrajectory.Result:
        if id(goal) not in self._dropped:
            goal.succeed()
            return FollowJointTrajectory.Result()
        self._dropped.remove(id(goal))
        goal.abort()
        return FollowJointTrajectory.Result(
            error_code=FollowJointTrajectory.Result.INVALID_GOAL, error_string="replaced or aborted"
        )
