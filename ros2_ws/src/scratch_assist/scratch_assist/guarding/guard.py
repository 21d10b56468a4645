"""The guard: the only part of the stack that commands the arm.

Every goal holds a quarter of a second of motion, then brakes and, near the skin, lifts the tip. The next goal replaces
it before that tail begins, so whatever falls silent, the guard included, the arm ends at rest and off the skin.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scratch_assist.arm import HOME, Arm, at_home
from scratch_assist.errors import ENDING, Cause, Code, lost
from scratch_assist.guarding.course import Course, Segment
from scratch_assist.guarding.force import WristForce
from scratch_assist.limits import HORIZON_KNOTS, KNOT_S, RENEW_KNOTS
from scratch_assist.motion import Motion
from scratch_assist.settings import Hardware

JOINTS, FORCE, MICROPHONE = "the joint states", "the force sensor", "the microphone"
CONTROLLER, ESTOP = "the arm's controller", "the emergency stop"
_STALE_S = {JOINTS: 0.1, FORCE: 0.1, MICROPHONE: 0.5, CONTROLLER: 0.5, ESTOP: 0.5}
CLOCK_PATIENCE_S = 30.0
"""On the steady clock. Long, because a loaded simulator pauses; each goal ends safely by itself meanwhile."""
_TRACKING_RAD = 0.05
_STILL_RAD = 0.001
_CLEARING_S = 1.0
"""How long backing away from a bump may take. A force after that means that the arm backs into something."""
_PRESSED = Cause(Code.EMERGENCY_STOP, "the emergency stop was pressed")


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


@dataclass(frozen=True)
class GuardReport:
    time_s: float
    state: State
    latched: bool
    cause: Cause
    motion_id: int
    q: np.ndarray
    force_n: float
    press_n: float


class Guard:
    """`send` hands a goal to the arm's controller; one that starts at 0 starts at once. Call `tick` every KNOT_S."""

    def __init__(self, arm: Arm, hardware: Hardware, send: Callable[[Motion], None]) -> None:
        self.state, self.latched, self.cause = State.WAITING, False, Cause()
        self._q, self._motion_id = np.zeros_like(HOME), 0
        self._arm, self._send, self._force = arm, send, WristForce(arm, hardware)
        self._course = Course(arm, 0.0, self._q)
        self._goal = self._course.plan
        self._heard_s = dict.fromkeys(_STALE_S, -np.inf)
        self._last_reading_n = np.zeros(3)
        self._estop_pressed = self._estop_proven = self._joints_frozen = self.ending = False
        self._ticked_s = self._sent_s = self._turned_s = -np.inf

    @property
    def active(self) -> bool:
        return self.state in (State.MOVING, State.WITHDRAWING)

    def report(self, now_s: float) -> GuardReport:
        felt = self._force.size_n, self._force.press_n
        return GuardReport(now_s, self.state, self.latched, self.cause, self._motion_id, self._q, *felt)

    def hear(self, source: str, stamp_s: float) -> None:
        """A sign of life from the MICROPHONE or the CONTROLLER."""
        self._heard_s[source] = stamp_s

    def see_joints(self, stamp_s: float, q: np.ndarray) -> None:
        """Angles that repeat exactly while the arm should be elsewhere count as silence, until they change."""
        if not np.isfinite(q).all():
            return
        stale = self._joints_frozen or (self.active and self._off_course_rad(stamp_s) > _STILL_RAD)
        self._joints_frozen = stale and np.array_equal(q, self._q)
        if not self._joints_frozen:
            self._q, self._heard_s[JOINTS] = q, stamp_s

    def feel(self, now_s: float, stamp_s: float, reading_n: np.ndarray) -> None:
        """A live sensor is noisy, so a reading equal to the last counts as silence."""
        if not np.isfinite(reading_n).all() or np.array_equal(reading_n, self._last_reading_n):
            return
        self._last_reading_n, self._heard_s[FORCE] = reading_n, stamp_s
        self._force.update(stamp_s, reading_n, self._q, resting=not self.active and at_home(self._q))
        near_skin = self._course.near_skin(now_s)
        if self.active and (objection := self._force.objection(near_skin, self._course.gentle)):
            clear_by_now = self.state is State.WITHDRAWING and now_s > self._turned_s + _CLEARING_S and not near_skin
            self.halt(now_s, Halt.HOLD if clear_by_now else Halt.FAULT, Cause(Code.FORCE, objection))

    def set_estop(self, now_s: float, pressed: bool) -> None:
        """The first press and release proves that the button works, and latches nothing."""
        self._heard_s[ESTOP] = now_s
        self._estop_proven |= self._estop_pressed and not pressed
        self._estop_pressed = pressed
        if pressed and self._estop_proven:
            self.halt(now_s, Halt.HOLD, _PRESSED)

    def take(self, now_s: float, segment: Segment) -> None:
        self._check_own_pace(now_s)
        if segment.motion_id != self._motion_id and not self.active:
            self._motion_id = segment.motion_id
            if self.state is State.READY:
                self.state, self.cause, self._sent_s = State.MOVING, Cause(), now_s
                self._course = Course(self._arm, now_s, self._q, segment.gentle)
        if segment.motion_id != self._motion_id or self.state is not State.MOVING:
            return
        if objection := self._course.objection(now_s, segment):
            self.halt(now_s, Halt.FAULT, Cause(Code.ARM_FAULT, f"the guard refused a motion that {objection}"))
        else:
            self._course.follow(now_s, segment)
            self._send_goal(now_s)

    def halt(self, now_s: float, kind: Halt, cause: Cause) -> None:
        self._check_own_pace(now_s)
        if kind is Halt.STOP and self.state is not State.MOVING:
            return
        if not self.latched:
            self.cause, self.latched = cause, kind is not Halt.STOP
        if kind is Halt.HOLD and self.active:
            self._course.brake(now_s)
            self.state = State.HOLDING
            self._send(self._course.plan)
        elif self.state is State.MOVING:
            urgent = cause.code is Code.FORCE
            self._course.brake(now_s, hard=urgent)
            self._withdraw(now_s, urgent)
        elif self.state is State.READY:
            self.state = State.WAITING

    def end(self, now_s: float) -> None:
        """The program is ending. The speech node goes first, and the arm backs out without it."""
        self.ending = True
        self.halt(now_s, Halt.STOP, ENDING)

    def goal_failed(self, now_s: float, how: str) -> None:
        """The controller has "rejected" or "aborted" the newest goal."""
        if self.active:
            self.halt(now_s, Halt.FAULT, Cause(Code.ARM_FAULT, f"{CONTROLLER} {how} a goal"))

    def watch_clock(self, since_tick_s: float) -> None:
        """`since_tick_s` is on the steady clock."""
        if self.active and since_tick_s > CLOCK_PATIENCE_S:
            self._let_goal_end(Cause(Code.INPUT_LOST, "the clock has stopped"))

    def reset(self, now_s: float) -> str:
        """Clear the latch; an arm that holds then backs out. Returns why that cannot be done, if it cannot."""
        if self._estop_pressed:
            return "the emergency stop is still pressed"
        if self.active or (self.state is State.HOLDING and now_s < self._course.plan.end_s):
            return "the arm is moving"
        if silence := self._silence(now_s):
            return silence.reason
        self.latched, self.cause = False, Cause()
        if self.state is State.HOLDING:
            self.state = State.WAITING
            if abs(self._q - self._course.plan.knots[-1]).max() < _TRACKING_RAD:  # else someone has moved the arm
                self._course.plan = Motion(now_s, self._q[None])
                self._withdraw(now_s)
        return ""

    def tare(self, now_s: float) -> str:
        """Take the present reading as no force. Returns why that cannot be done, if it cannot."""
        if silence := self._silence(now_s, JOINTS, FORCE):
            return silence.reason
        if self.active or not at_home(self._q):
            return "the arm is not at rest at home"
        self._force.tare()
        return ""

    def tick(self, now_s: float) -> None:
        jumped_back, self._ticked_s = now_s < self._ticked_s, now_s
        self._check_own_pace(now_s)
        if self.state in (State.WAITING, State.READY):
            self._check_readiness(now_s)
        elif not self.active:
            return
        elif jumped_back:
            self._stand_still(now_s, Cause(Code.INPUT_LOST, "the clock jumped back"))
        elif silence := self._silence(now_s, JOINTS):
            self.halt(now_s, Halt.HOLD, silence)
        elif self._off_course_rad(self._heard_s[JOINTS]) > _TRACKING_RAD:
            self._stand_still(now_s, Cause(Code.ARM_FAULT, "the arm does not follow its commands"))
        else:
            self._keep_moving(now_s)

    def _check_readiness(self, now_s: float) -> None:
        needs = {
            "release the emergency stop": self._estop_pressed,
            "press the emergency stop once, to show that it works": not self._estop_proven,
            "the arm is not at home": not at_home(self._q),
            "something touches the tool, or the force sensor needs taring": not self._force.unloaded,
        }
        missing = self._silence(now_s) or next((Cause(Code.NOT_READY, text) for text in needs if needs[text]), Cause())
        if not self.latched and (missing or self.state is State.WAITING):
            self.cause = missing
        self.state = State.WAITING if missing or self.latched else State.READY

    def _keep_moving(self, now_s: float) -> None:
        if silence := self._silence(now_s, *(name for name in _STALE_S if name != MICROPHONE or not self.ending)):
            self.halt(now_s, Halt.FAULT, silence)
        led = self.state is State.MOVING  # then each segment renews the goal, unless it is late
        if led and self._course.plan.end_s - now_s < 2.5 * KNOT_S:
            self.halt(now_s, Halt.FAULT, lost("the behaviour"))
        elif now_s > self._course.plan.end_s + KNOT_S:
            self.state = State.WAITING if self.latched else State.READY
        elif now_s - self._sent_s > (RENEW_KNOTS + 3 * led - 0.5) * KNOT_S:
            self._send_goal(now_s)

    def _check_own_pace(self, now_s: float) -> None:
        """After a freeze the last goal's tail has moved the arm, and a goal from the old plan would snap it back."""
        if self.active and now_s - self._sent_s > (HORIZON_KNOTS - 0.5) * KNOT_S:
            self._let_goal_end(Cause(Code.INPUT_LOST, "the guard was held up"))

    def _silence(self, now_s: float, *sources: str) -> Cause:
        silent = [name for name in sources or _STALE_S if not abs(now_s - self._heard_s[name]) <= _STALE_S[name]]
        return lost(silent[0]) if silent else Cause()

    def _off_course_rad(self, time_s: float) -> float:
        return float(abs(self._q - self._course.plan.at(time_s)).max())

    def _stand_still(self, now_s: float, cause: Cause) -> None:
        """Hold where the arm is measured to be, since the plan no longer says where that is."""
        self._course.brake(now_s)
        self._goal = Motion(0.0, np.array([self._q, self._q]))
        self._let_goal_end(cause)
        self._send(self._goal)

    def _let_goal_end(self, cause: Cause) -> None:
        self._course.abandon(self._goal)
        self.state, self.cause, self.latched = State.HOLDING, self.cause if self.latched else cause, True

    def _withdraw(self, now_s: float, urgent: bool = False) -> None:
        self.state, self._turned_s = State.WITHDRAWING, now_s
        self._course.turn_back(now_s, urgent)
        self._send_goal(now_s)

    def _send_goal(self, now_s: float) -> None:
        self._goal, self._sent_s = self._course.goal(now_s), now_s
        self._send(self._goal)
