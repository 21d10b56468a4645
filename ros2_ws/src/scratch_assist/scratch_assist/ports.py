"""What the behaviour knows of the world and can do to it. The node fills these in from ROS; tests do it directly."""

from collections.abc import Callable, Generator
from typing import Protocol, TypeVar

import numpy as np

from scratch_assist.errors import Cause
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import GuardReport, Halt
from scratch_assist.seeing.sight import Frame

T = TypeVar("T")
Story = Generator[None, None, T]
"""A procedure that yields whenever it has to wait, and is resumed at the next tick."""


class Ports(Protocol):
    frame: Frame | None
    guard: GuardReport | None
    planner_heard_s: float

    def now_s(self) -> float: ...

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray) -> Callable[[], np.ndarray | None]:
        """Ask the planner. The result gives None until the waypoints have come."""

    def move(self, segment: Segment) -> None: ...

    def halt(self, kind: Halt, cause: Cause) -> None: ...

    def say(self, text: str) -> None: ...

    def call_carer(self, reason: str) -> None: ...
