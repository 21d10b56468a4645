"""One scratch, from top to bottom: look, plan, approach, scratch, withdraw."""

import time
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import Arm
from scratch_assist.dialogue import Dialogue
from scratch_assist.dose import Dose
from scratch_assist.errors import Cause, Code, GaveUp
from scratch_assist.excursion import Excursion, fresh_frame, fresh_guard
from scratch_assist.guarding.guard import State
from scratch_assist.planning.approach import Approach, descent
from scratch_assist.planning.obstacles import Obstacles
from scratch_assist.planning.routes import Route, find_route
from scratch_assist.planning.space import Space
from scratch_assist.ports import Ports, Story
from scratch_assist.seeing.calibration import corrected
from scratch_assist.seeing.seated import Seated, find_seated
from scratch_assist.seeing.sides import LEG_PARTS, disentangled, legs_crossed
from scratch_assist.seeing.sight import Frame, Sight, look, steadied
from scratch_assist.seeing.skin import Spot
from scratch_assist.seeing.spots import find_spots
from scratch_assist.strokes import Strokes
from scratch_assist.words import spoken

_LOOKS = 3
_FRAMES_IN_A_LOOK = 5
"""One picture's depth is too noisy to give the slope of the skin. These come while the order is announced."""
_TOUCH_N = 0.5
_LOST_TOUCH_S = 0.6
_NEAR_WISH_M = 0.025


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
    """The place is `shift_m` up the limb from `wish`, a point in the world, or without one from the part's middle."""

    part: str
    aim_n: float
    wish: np.ndarray | None = None
    shift_m: float = 0.0


class Scratch:
    """`order` may be replaced meanwhile by one with another force. `planning_s` is on the steady clock."""

    def __init__(
        self, arm: Arm, ports: Ports, dialogue: Dialogue, dose: Dose, forbidden: frozenset[str], order: Order
    ) -> None:
        self.order, self.phase, self.planning_s = order, Phase.LOOKING, 0.0
        self.spot: Spot | None = None
        self.plan: tuple[Obstacles, Route | None] | None = None
        self._arm, self._ports, self._dialogue, self._dose, self._forbidden = arm, ports, dialogue, dose, forbidden
        self._scalp = order.part == "head"

    def run(self) -> Story[None]:
        """Raises GaveUp, once the arm is home or holding, unless the part was scratched."""
        if (guard := fresh_guard(self._ports)).state is not State.READY:
            raise GaveUp(Code.NOT_READY, guard.cause.reason or "the arm is busy")
        self._announce()
        yield
        sight, seated, spots = yield from self._look()
        obstacles = Obstacles(self._arm, Space(self._arm, sight), seated, self._scalp)
        self.phase = Phase.PLANNING
        route = yield from self._plan(obstacles, spots, guard.q)
        yield from self._dialogue.finish_speaking()

        self.spot, self.phase = route.approach.spot, Phase.APPROACHING
        trip = Excursion(self._arm, self._ports, sight, route, gentle=self._scalp)
        try:
            yield from trip.play(route.knots)
            yield from self._land(trip, route.approach)
            self.phase = Phase.SCRATCHING
            yield from self._stroke(trip, route.approach)
        except GaveUp as error:
            self.phase = Phase.WITHDRAWING
            yield from trip.withdraw(error.cause)
            raise
        self.phase = Phase.WITHDRAWING
        yield from trip.withdraw(Cause())

    def choose_spots(self, sight: Sight, seated: Seated) -> list[Spot]:
        order = self.order
        return find_spots(sight, seated, order.part, order.wish, order.shift_m, self._forbidden)

    def choose_route(self, obstacles: Obstacles, spots: list[Spot], start: np.ndarray) -> Story[Route | None]:
        return find_route(self._arm, self._ports, obstacles, spots, start, from_above=self._scalp)

    def _announce(self) -> None:
        self._dialogue.say(f"Scratching your {spoken(self.order.part)}.")

    def _look(self) -> Story[tuple[Sight, Seated, list[Spot]]]:
        part, frames = self.order.part, deque[Frame](maxlen=_FRAMES_IN_A_LOOK)
        for count in range(1, _FRAMES_IN_A_LOOK + _LOOKS):
            while frames and fresh_frame(self._ports) is frames[-1]:
                yield
            frames.append(fresh_frame(self._ports))
            if count < _FRAMES_IN_A_LOOK:
                continue
            try:
                sight = look(self._arm, corrected(self._arm, steadied(frames)))
                labelled = seated = find_seated(sight)
                if part in LEG_PARTS and legs_crossed(seated):
                    seated = disentangled(sight, seated, part)
                spots = self.choose_spots(sight, seated)
                break
            except GaveUp:
                if count == _FRAMES_IN_A_LOOK + _LOOKS - 1:
                    raise
        if seated.crossed and labelled.regions.get(part, sight.on_arm)[seated.regions[part]].mean() < 0.5:
            yield from self._dialogue.confirm("Are your legs crossed?")
            self._announce()
        return sight, seated, self._rested(spots)

    def _rested(self, spots: list[Spot]) -> list[Spot]:
        """A place that was asked for is not swapped for another."""
        if self.order.wish is not None or self.order.shift_m:
            spots = [spot for spot in spots if np.linalg.norm(spot.point - spots[0].point) < _NEAR_WISH_M]
        if not (spots := [spot for spot in spots if self._dose.allows(self._ports.now_s(), spot)]):
            raise GaveUp(Code.SPOT_RESTING, "that spot needs a rest")
        return spots

    def _plan(self, obstacles: Obstacles, spots: list[Spot], start: np.ndarray) -> Story[Route]:
        yield
        if not obstacles.clear(start[None]).all():
            raise GaveUp(Code.IN_THE_WAY, "something is too close to the arm")
        began_at = time.monotonic()
        route = yield from self.choose_route(obstacles, spots, start)
        self.planning_s, self.plan = time.monotonic() - began_at, (obstacles, route)
        if route is None:
            raise GaveUp(Code.UNREACHABLE, f"I cannot reach your {spoken(self.order.part)} safely")
        thought_s = self._ports.now_s()
        while self._ports.now_s() < thought_s + 0.3:  # for the reports and pictures that came while thinking
            yield
        return route

    def _land(self, trip: Excursion, approach: Approach) -> Story[None]:
        trip.near_skin = True
        yield from trip.play(descent(self._arm, approach.q_standoff), until=self._touching)
        if not self._touching():
            raise GaveUp(Code.NO_CONTACT, f"I did not feel your {spoken(self.order.part)} where I saw it")

    def _stroke(self, trip: Excursion, approach: Approach) -> Story[None]:
        strokes = Strokes(self._arm, trip.last_queued, approach.spot, gentle=self._scalp)
        felt_s, share = self._ports.now_s(), limits.SCALP_SHARE if self._scalp else 1
        try:
            while not strokes.done:
                guard = fresh_guard(self._ports)
                felt_s = guard.time_s if guard.press_n > share * _TOUCH_N else felt_s
                if guard.time_s - felt_s > _LOST_TOUCH_S:
                    raise GaveUp(Code.NO_CONTACT, "I lost touch with your skin")
                yield from trip.play(strokes.next_knots(share * self.order.aim_n, guard))
        finally:
            self._dose.add(self._ports.now_s(), approach.spot, strokes.time_s)

    def _touching(self) -> bool:
        return fresh_guard(self._ports).press_n > _TOUCH_N
