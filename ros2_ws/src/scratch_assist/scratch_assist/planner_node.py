"""The planning service, in a process of its own."""

import numpy as np
from rclpy.node import Node
from upconv_interfaces.srv import Plan

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.roboplan_planner import RoboplanPlanner
from upconv_ros.spin import run_node


class PlannerNode(Node):
    def __init__(self) -> None:
        super().__init__("planner")
        self._planner = RoboplanPlanner(load_arm())
        self.create_service(Plan, wiring.PLAN_SERVICE, self._on_request)

    def _on_request(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        voxels_m = np.array(request.voxels_m, dtype=float).reshape(-1, 3)
        path = self._planner.plan(np.array(request.start_rad), np.array(request.goal_rad), voxels_m, request.voxel_m)
        response.planner, response.path_rad = self._planner.name, path.ravel().tolist()
        return response


def main() -> None:
    run_node(PlannerNode)
