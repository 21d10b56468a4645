"""The conversation: takes commands, asks when unsure, runs one scratch at a time and says how it went."""

from dataclasses import dataclass, field, replace

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import Arm
from scratch_assist.dialogue import Dialogue
from scratch_assist.dose import Dose
from scratch_assist.errors import ASKED_TO_STOP, Cause, Code, GaveUp
from scratch_assist.excursion import fresh_frame, fresh_guard, fresh_planner
from scratch_assist.guarding.guard import State
from scratch_assist.ports import Ports, Story
from scratch_assist.scratch import MOVING_PHASES, Order, Phase, Scratch
from scratch_assist.settings import Profile
from scratch_assist.words import spoken
from upconv.taxonomy import PARTS

_FORCE_STEPS_N = {"harder": 0.5, "softer": -0.5}
_HEIGHT_STEPS_M = {"higher": 0.04, "lower": -0.04}
_FARTHEST_SHIFT_M = 0.3
_CALLING = "I am calling your carer."
_FOLLOW_UP_S = 120.0
"""For how long "again" and its kin refer to the last scratch."""


@dataclass(frozen=True)
class Status:
    """Of the present order or else the last. `outcome` is empty until it is over."""

    phase: str = Phase.STARTING
    part: str = ""
    outcome: str = ""
    cause: Cause = field(default_factory=Cause)
    planning_s: float = 0.0


class Behaviour:
    """`hear` and `order` may be called at any time; `tick` must be called every few knots."""

    def __init__(self, arm: Arm, ports: Ports, profile: Profile, kind: type[Scratch] = Scratch) -> None:
        self._arm, self._ports, self._profile, self._kind = arm, ports, profile, kind
        self._dialogue, self._dose = Dialogue(ports), Dose(profile.seconds_on_one_spot)
        self._status = Status()
        self._story: Story[None] | None = None
        self._scratch: Scratch | None = None
        self._last: tuple[float, Order] | None = None
        self._was_latched = False
        self.latest: Scratch | None = None
        """The scratch under way, or else the last."""

    @property
    def status(self) -> Status:
        if self._dialogue.asking:
            return replace(self._status, phase=Phase.ASKING)
        if self._scratch:
            return replace(self._status, phase=self._scratch.phase, planning_s=self._scratch.planning_s)
        return self._status

    @property
    def busy(self) -> bool:
        return self._story is not None

    def order(self, part: str, force_n: float = 0.0, shift_m: float = 0.0, sure: bool = True) -> None:
        """Every order starts here, whether spoken or sent as a goal. No force means the profile's."""
        self._begin(Order(part, force_n or self._profile.force_n, None, shift_m), sure)

    def stop(self, cause: Cause) -> None:
        if self.busy and self.status.phase is not Phase.WITHDRAWING:
            self._resume(GaveUp.of(cause))

    def hear(self, command: str, part: str = "", sure: bool = True) -> None:
        if command in ("stop", "help"):
            if command == "help":
                self._call_carer("the person asked for help")
            self.stop(ASKED_TO_STOP)
        elif command in ("yes", "no"):
            self._dialogue.hear(command, sure)
        elif self._scratch and not self._dialogue.asking:
            if command == "softer" or (command == "harder" and sure):
                self._scratch.order = _adjusted(self._scratch.order, command)
        elif command == "scratch" and (self._dialogue.asking or not self.busy):
            self.order(part, sure=sure)
        elif command in ("again", *_FORCE_STEPS_N, *_HEIGHT_STEPS_M) and not self.busy:
            if self._last is None or self._ports.now_s() - self._last[0] > _FOLLOW_UP_S:
                self._ports.say("Tell me where to scratch.")
            else:
                self._begin(_adjusted(self._last[1], command), sure)

    def tick(self) -> None:
        guard = self._ports.guard
        if guard and guard.latched and not self._was_latched:
            self._ports.say(_CALLING)  # the guard makes that call
        self._was_latched = bool(guard and guard.latched)
        if self.busy:
            self._resume()
        elif self._status.phase is Phase.STARTING:
            missing = self._missing()
            self._status = Status(Phase.STARTING if missing else Phase.LISTENING, cause=missing)

    def _begin(self, order: Order, sure: bool) -> None:
        """An order that comes while a question is open replaces the one that was in question."""
        if self._story:
            self._story.close()
        self._status, self._scratch = Status(Phase.LOOKING, order.part), None
        self._story = self._serve(order, sure)
        self._resume()

    def _serve(self, order: Order, sure: bool) -> Story[None]:
        self._vet(order)
        after_no = "" if sure else "Which part shall I scratch?"
        if order.part == "head":
            yield from self._dialogue.confirm("Hold your head upright. Shall I scratch the top of your head?", after_no)
        elif not sure:
            yield from self._dialogue.confirm(f"Shall I scratch your {spoken(order.part)}?", after_no)
        forbidden = self._profile.forbidden_parts
        self._scratch = self.latest = self._kind(self._arm, self._ports, self._dialogue, self._dose, forbidden, order)
        yield from self._scratch.run()

    def _vet(self, order: Order) -> None:
        if order.part not in PARTS[1:]:
            raise GaveUp(Code.BAD_REQUEST, f"I know no body part called '{order.part[:40]}'")
        if order.part in self._profile.forbidden_parts:
            raise GaveUp(Code.FORBIDDEN, f"I am set never to touch your {spoken(order.part)}")
        if not limits.AIMS_N[0] <= order.aim_n <= limits.AIMS_N[1]:
            raise GaveUp(Code.BAD_REQUEST, "the force must be from {} to {} newtons".format(*limits.AIMS_N))
        if not abs(order.shift_m) <= _FARTHEST_SHIFT_M:
            raise GaveUp(Code.BAD_REQUEST, f"I move the spot by {_FARTHEST_SHIFT_M} metres at most")

    def _resume(self, interruption: GaveUp | None = None) -> None:
        assert self._story is not None
        try:
            if interruption:
                self._story.throw(interruption)
            else:
                next(self._story)
        except StopIteration:
            self._end(Cause())
        except GaveUp as error:
            self._end(error.cause)

    def _end(self, cause: Cause) -> None:
        status, scratch = self.status, self._scratch
        if scratch and scratch.spot and cause.code in (Code.NONE, Code.STOPPED):
            self._last = self._ports.now_s(), replace(scratch.order, wish=scratch.spot.point, shift_m=0.0)
        elif cause.code is not Code.SPOT_RESTING:
            self._last = None
        ending = "I stopped: {}." if status.phase in MOVING_PHASES else "Sorry, {}."
        self._ports.say(ending.format(cause.reason) if cause else "Done.")
        if cause.code.is_fault and not (self._ports.guard and self._ports.guard.latched):
            self._call_carer(cause.reason)
        self._story, self._scratch = None, None
        self._status = replace(status, phase=Phase.LISTENING, outcome=cause.code.outcome, cause=cause)

    def _missing(self) -> Cause:
        try:
            guard = fresh_guard(self._ports)
            fresh_frame(self._ports)
            fresh_planner(self._ports)
        except GaveUp as error:
            return error.cause
        return Cause() if guard.state is State.READY else Cause(Code.NOT_READY, guard.cause.reason)

    def _call_carer(self, reason: str) -> None:
        self._ports.call_carer(reason)
        self._ports.say(_CALLING)


def _adjusted(order: Order, command: str) -> Order:
    aim_n = float(np.clip(order.aim_n + _FORCE_STEPS_N.get(command, 0), *limits.AIMS_N))
    return replace(order, aim_n=aim_n, shift_m=_HEIGHT_STEPS_M.get(command, order.shift_m))
