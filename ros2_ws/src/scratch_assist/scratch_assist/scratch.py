"""One scratch, from top to bottom: look, plan, approach, scratch, withdraw."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np

from scratch_assist import limits
from scratch_assist.approach import Approach, approaches, descent, transit
from scratch_assist.arm import Arm
from scratch_assist.errors import Fault, GaveUp, NotSeen
from scratch_assist.excursion import Excursion, fresh_frame, fresh_guard
from scratch_assist.guard import Halt, State
from scratch_assist.obstacles import Obstacles
from scratch_assist.ports import Ports, Story
from scratch_assist.sight import Sight, look
from scratch_assist.spots import Spot, find_spots
from scratch_assist.strokes import Strokes
from scratch_assist.words import spoken

_LOOKS = 3
_TRIES = 30
_QUICK_ROUTE_S = 7.0
"""A slower route is kept only if the other tries find nothing better."""
_PLANNER_PATIENCE_S = 10.0
_TOUCH_N = 0.6
_LOST_TOUCH_S = 0.6


class Phase(StrEnum):
    STARTING = "starting"
    LISTENING = "listening"
    ASKING = "asking"
    LOOKING = "looking"
    PLANNING = "planning"
    APPROACHING = "approaching"
    SCRATCHING = "scratching"
    WITHDRAWING = "withdrawing"


MOVING_PHASES = (Phase.APPROACHING, Phase.SCRATCHING, Phase.WITHDRAWING)


@dataclass(frozen=True)
class Order:
    """`wish` is a point in the world near which to scratch; without it, the middle of the part."""

    part: str
    aim_n: float = limits.AIM_N
    wish: np.ndarray | None = None


class Scratch:
    def __init__(self, arm: Arm, ports: Ports, order: Order) -> None:
        self.phase = Phase.LOOKING
        self.spot: Spot | None = None
        self._arm, self._ports, self._order = arm, ports, order

    def run(self) -> Story[None]:
        """Raises GaveUp, once the arm is home or holding, unless the part was scratched."""
        sight, spots = yield from self._look()
        self.phase = Phase.PLANNING
        approach, route = yield from self._plan(sight, spots)
        self.spot, self.phase = approach.spot, Phase.APPROACHING
        trip = Excursion(self._arm, self._ports, sight, approach.spot, route)
        try:
            yield from trip.play(route)
            yield from self._land(trip, approach)
            self.phase = Phase.SCRATCHING
            yield from self._stroke(trip, approach)
        except GaveUp as error:
            self.phase = Phase.WITHDRAWING
            yield from trip.withdraw(Halt.FAULT if isinstance(error, Fault) else Halt.STOP, str(error))
            raise
        self.phase = Phase.WITHDRAWING
        yield from trip.withdraw(Halt.STOP, "")

    def _look(self) -> Story[tuple[Sight, list[Spot]]]:
        if (guard := fresh_guard(self._ports)).state is not State.READY:
            raise GaveUp(guard.reason or "the arm is busy")
        looks = 0
        while True:
            frame, looks = fresh_frame(self._ports), looks + 1
            sight = look(self._arm, frame)
            try:
                return sight, find_spots(sight, self._order.part, self._order.wish)
            except NotSeen:
                if looks == _LOOKS:
                    raise
            while fresh_frame(self._ports) is frame:
                yield

    def _plan(self, sight: Sight, spots: list[Spot]) -> Story[tuple[Approach, np.ndarray]]:
        yield
        obstacles, start = Obstacles(self._arm, sight), fresh_guard(self._ports).q
        voxels_m = obstacles.planner_voxels()
        found = []
        for approach in islice(approaches(self._arm, obstacles, spots, start), _TRIES):
            answer, asked_s = self._ports.plan(start, approach.q_standoff, voxels_m), self._ports.now_s()
            while (waypoints := answer()) is None:
                if self._ports.now_s() - asked_s > _PLANNER_PATIENCE_S:
                    raise GaveUp("the planner does not answer")
                yield
            if (route := transit(self._arm, obstacles, start, waypoints, approach)) is not None:
                found.append((approach, route))
                if len(route) * limits.KNOT_S < _QUICK_ROUTE_S + len(found) - 1:
                    break
        if not found:
            raise GaveUp(f"I cannot reach your {spoken(self._order.part)} safely")
        for _ in range(2):  # let the clock and the guard's reports catch up with the time that thinking took
            yield
        return min(found, key=lambda pair: len(pair[1]))

    def _land(self, trip: Excursion, approach: Approach) -> Story[None]:
        trip.near_skin = True
        yield from trip.play(descent(self._arm, approach.q_standoff), until=self._touching)
        if not self._touching():
            raise GaveUp(f"I did not feel your {spoken(self._order.part)} where I saw it")

    def _stroke(self, trip: Excursion, approach: Approach) -> Story[None]:
        strokes = Strokes(self._arm, trip.last_queued, approach.spot.along, self._order.aim_n)
        felt_s = self._ports.now_s()
        while not strokes.done:
            guard = fresh_guard(self._ports)
            felt_s = guard.time_s if self._touching() else felt_s
            if guard.time_s - felt_s > _LOST_TOUCH_S:
                raise GaveUp("I lost touch with your skin")
            yield from trip.play(strokes.next_knots(guard.q, guard.force_n, guard.press_n))

    def _touching(self) -> bool:
        return fresh_guard(self._ports).press_n > _TOUCH_N
