"""The back ends of the planning service. Nothing else imports one, or its libraries."""

from importlib.util import find_spec
from typing import Protocol

import numpy as np

from scratch_assist.arm import Arm
from upconv.errors import UpconvError

BACK_ENDS = {"moveit": "install ros-jazzy-moveit-py and ros-jazzy-moveit-planners-ompl", "roboplan": "use ./run"}
"""The preferred one first, each with how to get it."""
CHOICES = ("auto", *BACK_ENDS)


class Planner(Protocol):
    name: str

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray, voxel_m: float) -> np.ndarray:
        """Waypoints joined by straight lines, both ends included; none if there is no path."""


def installed() -> list[str]:
    return [name for name in BACK_ENDS if find_spec(name)]


def load_planner(arm: Arm, choice: str = "auto") -> Planner:
    wanted = BACK_ENDS if choice == "auto" else [choice]
    match next((name for name in wanted if name in installed()), None):
        case "moveit":
            from scratch_assist.planning.moveit_planner import MoveItPlanner

            return MoveItPlanner(arm)
        case "roboplan":
            from scratch_assist.planning.roboplan_planner import RoboplanPlanner

            return RoboplanPlanner(arm)
    raise UpconvError("No such planner is installed: " + "; ".join(f"for {n}, {BACK_ENDS[n]}" for n in wanted))
