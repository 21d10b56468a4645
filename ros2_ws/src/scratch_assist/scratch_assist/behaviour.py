"""The conversation: takes commands, asks when unsure, runs one scratch at a time and says how it went."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import Arm
from scratch_assist.errors import Declined, Fault, GaveUp
from scratch_assist.excursion import fresh_frame, fresh_guard
from scratch_assist.guard import State
from scratch_assist.ports import Ports, Story
from scratch_assist.scratch import Order, Phase, Scratch
from scratch_assist.words import spoken
from upconv.errors import UpconvError
from upconv.taxonomy import PARTS

_ANSWER_PATIENCE_S = 10.0
_FORCE_STEP_N = 0.5
_HEIGHT_STEP_M = 0.04
_FOLLOW_UP_S = 120.0
"""For how long "again" and its kin refer to the last scratch."""


class Behaviour:
    """`hear` takes commands at any time; `tick` must be called every few knots."""

    def __init__(self, arm: Arm, ports: Ports, forbidden_parts: Collection[str] = ()) -> None:
        if unknown := set(forbidden_parts) - set(PARTS[1:]):
            raise UpconvError(f"forbidden_parts: {', '.join(sorted(unknown))} is not one of {', '.join(PARTS[1:])}")
        self.part = self.outcome = self.reason = ""
        self._arm, self._ports, self._forbidden = arm, ports, forbidden_parts
        self._phase = Phase.STARTING
        self._story: Story[None] | None = None
        self._scratch: Scratch | None = None
        self._answer = ""
        self._last: tuple[float, Order, Scratch] | None = None
        self._carer_called = False

    @property
    def phase(self) -> Phase:
        return self._scratch.phase if self._scratch else self._phase

    @property
    def busy(self) -> bool:
        return self._story is not None

    def hear(self, command: str, part: str = "", sure: bool = True) -> None:
        if command in ("stop", "help"):
            if command == "help":
                self._call_carer("the person asked for help")
            if self.busy and self.phase is not Phase.WITHDRAWING:
                self._resume(Declined("you asked me to stop"))
        elif command in ("yes", "no"):
            self._answer = command if sure or command == "no" else ""
        elif self.busy and self.phase is not Phase.ASKING:
            return
        elif order := Order(part) if command == "scratch" else self._follow_up(command):
            self.part, self.outcome, self.reason = order.part, "", ""
            self._story = self._serve(order, sure)
            self._resume()

    def tick(self) -> None:
        guard = self._ports.guard
        if guard and guard.latched and not self._carer_called:
            self._call_carer(guard.reason)
        self._carer_called = bool(guard and guard.latched)
        if self.busy:
            self._resume()
        elif self._phase is Phase.STARTING:
            self.reason = self._missing()
            if not self.reason:
                self._phase = Phase.LISTENING

    def _serve(self, order: Order, sure: bool) -> Story[None]:
        if order.part not in PARTS[1:]:
            raise Declined(f"I know no body part called '{order.part}'")
        if order.part == "head":
            raise Declined("I cannot tell your scalp from your face, so I do not touch your head")
        if order.part in self._forbidden:
            raise Declined(f"I am set never to touch your {spoken(order.part)}")
        if not sure:
            yield from self._confirm(f"Shall I scratch your {spoken(order.part)}?")
        self._ports.say(f"Scratching your {spoken(order.part)}.")
        self._scratch = scratch = Scratch(self._arm, self._ports, order)
        yield
        yield from scratch.run()
        self._last = self._ports.now_s(), order, scratch

    def _confirm(self, question: str) -> Story[None]:
        self._phase, self._answer, asked_s = Phase.ASKING, "", self._ports.now_s()
        self._ports.say(question)
        while not self._answer and self._ports.now_s() - asked_s < _ANSWER_PATIENCE_S:
            yield
        if self._answer != "yes":
            raise Declined("I heard no yes")

    def _follow_up(self, command: str) -> Order | None:
        if command not in ("again", "harder", "softer", "higher", "lower"):
            return None
        if self._last is None or self._ports.now_s() - self._last[0] > _FOLLOW_UP_S:
            self._ports.say("Tell me where to scratch.")
            return None
        _, order, scratch = self._last
        assert scratch.spot is not None
        aim_n = order.aim_n + {"harder": _FORCE_STEP_N, "softer": -_FORCE_STEP_N}.get(command, 0)
        aim_n = float(np.clip(aim_n, limits.BAND_N[0] + _FORCE_STEP_N, limits.BAND_N[1] - _FORCE_STEP_N))
        shift_m = {"higher": _HEIGHT_STEP_M, "lower": -_HEIGHT_STEP_M}.get(command, 0)
        return replace(order, aim_n=aim_n, wish=scratch.spot.point + shift_m * scratch.spot.along)

    def _resume(self, interruption: GaveUp | None = None) -> None:
        assert self._story is not None
        try:
            if interruption:
                self._story.throw(interruption)
            else:
                next(self._story)
            return
        except StopIteration:
            self.outcome = "success"
            self._ports.say("Done.")
        except GaveUp as error:
            self.outcome, self.reason, self._last = error.outcome, str(error), None
            self._ports.say(f"I stopped: {error}." if self.phase is Phase.WITHDRAWING else f"Sorry, {error}.")
            if isinstance(error, Fault):
                self._call_carer(self.reason)
        self._story, self._scratch, self._phase = None, None, Phase.LISTENING

    def _missing(self) -> str:
        try:
            guard, _ = fresh_guard(self._ports), fresh_frame(self._ports)
        except GaveUp as error:
            return str(error)
        if guard.state is not State.READY:
            return guard.reason
        return "" if self._ports.planner_ready() else "the planner is not there"

    def _call_carer(self, reason: str) -> None:
        self._ports.call_carer(reason)
        self._ports.say("I am calling your carer.")
