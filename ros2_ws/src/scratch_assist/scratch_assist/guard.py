"""The guard: the only part of the stack that commands the arm.

Every goal holds a quarter of a second of motion, then brakes and, near the skin, lifts the tip. The next goal replaces
it before that tail begins, so whatever falls silent, the guard included, the arm ends at rest and off the skin.
"""

from collections.abc import Callable
from enum import StrEnum

import numpy as np

from scratch_assist.arm import HOME, Arm, at_home
from scratch_assist.course import Course, Segment
from scratch_assist.force import WristForce
from scratch_assist.limits import KNOT_S, RENEW_KNOTS
from scratch_assist.motion import Motion

JOINTS, FORCE, MICROPHONE = "the joint states", "the force sensor", "the microphone"
_STALE_S = {JOINTS: 0.1, FORCE: 0.1, MICROPHONE: 0.5}
_TRACKING_RAD = 0.05
_CLEARING_S = 1.0
"""How long backing away from a bump may take. A force after that means that the arm backs into something."""


class State(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    MOVING = "moving"
    WITHDRAWING = "withdrawing"
    HOLDING = "holding"


class Halt(StrEnum):
    """A stop backs out the way the arm came. A fault does too, and latches. A hold stays in place, and latches."""

    STOP = "stop"
    FAULT = "fault"
    HOLD = "hold"


class Guard:
    """`send` hands a goal to the arm's controller. `tick` must be called every KNOT_S."""

    def __init__(self, arm: Arm, send: Callable[[Motion], None]) -> None:
        self.state, self.latched, self.reason, self.motion_id = State.WAITING, False, "", 0
        self.q = np.zeros_like(HOME)
        self.force = WristForce(arm)
        self._arm, self._send = arm, send
        self._course = Course(arm, 0.0, self.q)
        self._heard_s = dict.fromkeys(_STALE_S, -np.inf)
        self._last_reading_n = np.zeros(3)
        self._estop_pressed = False
        self._ticked_s = self._sent_s = self._turned_s = -np.inf

    @property
    def active(self) -> bool:
        return self.state in (State.MOVING, State.WITHDRAWING)

    def see_joints(self, stamp_s: float, q: np.ndarray) -> None:
        if np.isfinite(q).all():
            self.q, self._heard_s[JOINTS] = q, stamp_s

    def feel(self, now_s: float, stamp_s: float, reading_n: np.ndarray) -> None:
        """A live sensor is noisy, so a reading equal to the last counts as silence."""
        if not np.isfinite(reading_n).all() or np.array_equal(reading_n, self._last_reading_n):
            return
        self._last_reading_n, self._heard_s[FORCE] = reading_n, stamp_s
        self.force.update(reading_n, self.q, untouched=not self.active and at_home(self.q))
        near_skin = self._course.near_skin(now_s)
        if self.active and (objection := self.force.objection(near_skin)):
            clear_by_now = self.state is State.WITHDRAWING and now_s > self._turned_s + _CLEARING_S and not near_skin
            self.halt(now_s, Halt.HOLD if clear_by_now else Halt.FAULT, objection)

    def hear_microphone(self, stamp_s: float) -> None:
        self._heard_s[MICROPHONE] = stamp_s

    def set_estop(self, now_s: float, pressed: bool) -> None:
        self._estop_pressed = pressed
        if pressed:
            self.halt(now_s, Halt.HOLD, "the emergency stop was pressed")

    def take(self, now_s: float, segment: Segment) -> None:
        if segment.motion_id != self.motion_id and not self.active:
            self.motion_id = segment.motion_id
            if self.state is State.READY:
                self.state, self.reason, self._course = State.MOVING, "", Course(self._arm, now_s, self.q)
        if segment.motion_id != self.motion_id or self.state is not State.MOVING:
            return
        if objection := self._course.objection(now_s, segment):
            self.halt(now_s, Halt.FAULT, f"the guard refused a motion that {objection}")
        else:
            self._course.follow(now_s, segment)
            self._send_goal(now_s)

    def halt(self, now_s: float, kind: Halt, reason: str) -> None:
        if kind is Halt.STOP and self.state is not State.MOVING:
            return
        if not self.latched:
            self.reason, self.latched = reason, kind is not Halt.STOP
        if kind is Halt.HOLD and self.active:
            self._course.brake(now_s)
            self._hold(self._course.plan)
        elif self.state is State.MOVING:
            self._course.brake(now_s)
            self._withdraw(now_s)
        elif self.state is State.READY:
            self.state = State.WAITING

    def reset(self, now_s: float) -> str:
        """Clear the latch; an arm that holds then backs out. Returns why that cannot be done, if it cannot."""
        if self._estop_pressed:
            return "the emergency stop is still pressed"
        if self.active:
            return "the arm is moving"
        if silence := self._silence(now_s):
            return silence
        self.latched, self.reason = False, ""
        if self.state is State.HOLDING:
            self.state = State.WAITING
            if abs(self.q - self._course.plan.knots[-1]).max() < _TRACKING_RAD:  # else someone has moved the arm
                self._course.plan = Motion(now_s, self.q[None])
                self._withdraw(now_s)
        return ""

    def tick(self, now_s: float) -> None:
        jumped_back, self._ticked_s = now_s < self._ticked_s, now_s
        if self.state in (State.WAITING, State.READY):
            self._check_readiness(now_s)
        elif not self.active:
            return
        elif jumped_back:
            self._stand_still(now_s, "the clock jumped back")
        elif silence := self._silence(now_s, JOINTS):
            self.halt(now_s, Halt.HOLD, silence)
        elif abs(self.q - self._course.plan.at(self._heard_s[JOINTS])).max() > _TRACKING_RAD:
            self._stand_still(now_s, "the arm does not follow its commands")
        else:
            self._keep_moving(now_s)

    def _check_readiness(self, now_s: float) -> None:
        missing = self._silence(now_s) or ("" if at_home(self.q) and self.force.tared else "the arm is not at home")
        if not self.latched and (missing or self.state is State.WAITING):
            self.reason = missing
        self.state = State.WAITING if missing or self.latched else State.READY

    def _keep_moving(self, now_s: float) -> None:
        if silence := self._silence(now_s):
            self.halt(now_s, Halt.FAULT, silence)
        if self.state is State.MOVING:
            if self._course.plan.end_s - now_s < 2.5 * KNOT_S:
                self.halt(now_s, Halt.FAULT, "nothing comes from the behaviour")
        elif now_s > self._course.plan.end_s + KNOT_S:
            self.state = State.WAITING if self.latched else State.READY
        elif now_s - self._sent_s > (RENEW_KNOTS - 0.5) * KNOT_S:
            self._send_goal(now_s)

    def _silence(self, now_s: float, *sources: str) -> str:
        silent = [name for name in sources or _STALE_S if abs(now_s - self._heard_s[name]) > _STALE_S[name]]
        return f"nothing comes from {silent[0]}" if silent else ""

    def _stand_still(self, now_s: float, reason: str) -> None:
        """Hold where the arm is measured to be, since the plan no longer says where that is."""
        self._course.brake(now_s)
        self._course.plan = Motion(now_s, np.array([self.q, self.q]))
        self.latched, self.reason = True, reason
        self._hold(self._course.plan)

    def _hold(self, goal: Motion) -> None:
        self.state = State.HOLDING
        self._send(goal)

    def _withdraw(self, now_s: float) -> None:
        self.state, self._turned_s = State.WITHDRAWING, now_s
        self._course.turn_back(now_s)
        self._send_goal(now_s)

    def _send_goal(self, now_s: float) -> None:
        self._send(self._course.goal(now_s))
        self._sent_s = now_s
