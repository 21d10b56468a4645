"""The planning service, in a process of its own."""

import numpy as np
from rclpy.node import Node
from upconv_interfaces.msg import TaskStatus
from upconv_interfaces.srv import Plan

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.planners import load_planner
from upconv_ros.pairing import stamp_s
from upconv_ros.spin import run_node


class PlannerNode(Node):
    def __init__(self) -> None:
        super().__init__("planner")
        self._planner = load_planner(load_arm())
        self.create_service(Plan, wiring.PLAN_SERVICE, self._on_request)
        self._heartbeat, self._beat_s = self.create_publisher(TaskStatus, wiring.PLANNER_HEARTBEAT, 10), -np.inf
        self.create_subscription(TaskStatus, wiring.TASK_STATUS, self._echo, 1)
        wiring.drop_qos_warnings(self)

    def _echo(self, status: TaskStatus) -> None:
        """An echo shows that this process lives, and needs no clock of its own."""
        if abs(stamp_s(status) - self._beat_s) > wiring.PLANNER_BEAT_S:
            self._beat_s = stamp_s(status)
            self._heartbeat.publish(TaskStatus(header=status.header, planner=self._planner.name))

    def _on_request(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        voxels_m = np.array(request.voxels_m, dtype=float).reshape(-1, 3)
        path = self._planner.plan(np.array(request.start_rad), np.array(request.goal_rad), voxels_m, request.voxel_m)
        response.planner, response.path_rad = self._planner.name, path.ravel().tolist()
        return response


def main() -> None:
    run_node(PlannerNode)
