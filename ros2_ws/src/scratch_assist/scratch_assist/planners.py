"""The back ends of the planning service. Nothing else imports one, or its libraries."""

from typing import Protocol

import numpy as np

from scratch_assist.arm import Arm
from scratch_assist.roboplan_planner import RoboplanPlanner


class Planner(Protocol):
    name: str

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""


def load_planner(arm: Arm) -> Planner:
    return RoboplanPlanner(arm)
