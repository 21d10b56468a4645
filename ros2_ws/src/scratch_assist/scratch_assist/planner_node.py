"""The planning service, in a process of its own."""

import numpy as np
from rclpy.logging import LoggingSeverity, set_logger_level
from rclpy.node import Node
from upconv_interfaces.msg import TaskStatus
from upconv_interfaces.srv import Plan

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.planning.planners import CHOICES, load_planner
from upconv_ros.parameters import declare_choice
from upconv_ros.spin import run_node
from upconv_ros.stamps import stamp_s

_MOST_VOXELS, _FARTHEST_M = 1_000_000, 30


class PlannerNode(Node):
    def __init__(self) -> None:
        super().__init__("planner")
        choice = declare_choice(self, "planner", CHOICES, "The back end; auto takes MoveIt where it is installed.")
        self.create_service(Plan, wiring.PLAN_SERVICE, self._on_request)
        self._heartbeat, self._beat_s = self.create_publisher(TaskStatus, wiring.PLANNER_HEARTBEAT, 10), -np.inf
        self.create_subscription(TaskStatus, wiring.TASK_STATUS, self._echo, 1)
        wiring.drop_qos_warnings(self)
        # MoveIt's loggers have random names, and tell of every step.
        self.get_logger().set_level(self.get_logger().get_effective_level())
        set_logger_level("", LoggingSeverity.ERROR)
        self._planner = load_planner(load_arm(), choice)
        self.get_logger().info(f"Planning with {self._planner.name}")

    def _echo(self, status: TaskStatus) -> None:
        """An echo shows that this process lives, and needs no clock of its own."""
        if abs(stamp_s(status) - self._beat_s) > wiring.PLANNER_BEAT_S:
            self._beat_s = stamp_s(status)
            self._heartbeat.publish(TaskStatus(header=status.header, planner=self._planner.name))

    def _on_request(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        response.planner = self._planner.name
        if objection := _objection(request):
            self.get_logger().warning(f"Refusing a request: {objection}")
            return response
        voxels_m = np.array(request.voxels_m, dtype=float).reshape(-1, 3)
        path = self._planner.plan(np.array(request.start_rad), np.array(request.goal_rad), voxels_m, request.voxel_m)
        response.path_rad = path.ravel().tolist()
        return response


def _objection(request: Plan.Request) -> str:
    """The back ends crash on what they do not expect."""
    joints = len(load_arm().joint_names)
    if not len(request.start_rad) == len(request.goal_rad) == joints:
        return f"the start and the goal need {joints} angles each"
    if len(request.voxels_m) % 3 or len(request.voxels_m) > 3 * _MOST_VOXELS:
        return f"it may have up to {_MOST_VOXELS} voxels, of three coordinates each"
    if request.voxels_m and not (0.001 < request.voxel_m <= 1 and np.abs(request.voxels_m).max() < _FARTHEST_M):
        return f"voxels must be from 1 mm to 1 m wide, and within {_FARTHEST_M} m of the origin"
    return ""


def main() -> None:
    run_node(PlannerNode)
