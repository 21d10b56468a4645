"""What the behaviour knows of the world and can do to it. The node fills these in from ROS; tests do it directly."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from scratch_assist.course import Segment
from scratch_assist.guard import Halt, State
from scratch_assist.sight import Frame

T = TypeVar("T")
Story = Generator[None, None, T]
"""A procedure that yields whenever it has to wait, and is resumed at the next tick."""


@dataclass(frozen=True)
class GuardReport:
    time_s: float
    state: State
    latched: bool
    reason: str
    motion_id: int
    q: np.ndarray
    force_n: float
    press_n: float


class Ports(Protocol):
    frame: Frame | None
    guard: GuardReport | None

    def now_s(self) -> float: ...

    def planner_ready(self) -> bool: ...

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray) -> Callable[[], np.ndarray | None]:
        """Ask the planner. The result gives None until the waypoints have come."""

    def move(self, segment: Segment) -> None: ...

    def halt(self, kind: Halt, reason: str) -> None: ...

    def say(self, text: str) -> None: ...

    def call_carer(self, reason: str) -> None: ...
