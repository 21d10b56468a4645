"""One order as the simulated person lives it: speak, answer once, and have the referee judge what follows."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from scratch_assist.arm import at_home
from scratch_assist.scratch import Phase
from scratch_assist.words import spoken
from scratch_sim.gazebo import Touch
from scratch_sim.people.body import Body
from scratch_sim.referee import judge
from scratch_sim.simulation import Tick
from scratch_sim.voice import Voice
from upconv.errors import UpconvError
from upconv.files import atomic

_START_PATIENCE_S = 60.0
_HEARING_PATIENCE_S = 4.0
_TASK_PATIENCE_S = 90.0
_ANSWER_DELAY_S = 3.0
"""Long enough for the question to be spoken."""


@dataclass(frozen=True)
class Task:
    """What the stack says of its own progress."""

    phase: str = Phase.STARTING
    part: str = ""
    planner: str = ""
    outcome: str = ""
    reason: str = "nothing comes from the behaviour"


@dataclass(frozen=True)
class Result:
    seed: int
    part: str
    planner: str
    outcome: str
    reason: str
    peak_force_n: float
    contact_s: float
    stroke_path_m: float
    order_to_contact_s: float | None

    def write(self, path: Path) -> None:
        with atomic(path) as partial:
            partial.write_text(json.dumps(asdict(self), indent=2) + "\n")

    def __str__(self) -> str:
        if self.outcome != "success":
            return f"{self.outcome}: {self.reason}"
        return (
            f"success: {self.stroke_path_m * 100:.0f} cm of strokes on the {spoken(self.part)}"
            f" in {self.contact_s:.1f} s, at most {self.peak_force_n:.1f} N,"
            f" first touch {self.order_to_contact_s:.1f} s after the order"
        )


class Trial:
    def __init__(self, seed: int, part: str, body: Body, voice: Voice) -> None:
        self.ordered_s: float | None = None
        self._seed, self._part, self._body, self._voice = seed, part, body, voice
        self._asked_s: float | None = None
        self._answered = False
        self._touches: list[Touch] = []

    def step(self, tick: Tick, task: Task) -> Result | None:
        """The result, once the order has run its course."""
        self._touches += tick.touches
        if self.ordered_s is None:
            if task.phase == Phase.LISTENING:
                self.ordered_s = tick.time_s + self._voice.say(self._part)
            elif tick.time_s > _START_PATIENCE_S:
                raise UpconvError(f"The stack did not get ready: {task.reason}")
            return None
        if task.phase == Phase.ASKING and not self._answered:
            self._asked_s = self._asked_s or tick.time_s
            if tick.time_s - self._asked_s > _ANSWER_DELAY_S:
                self._answered = True
                self._voice.say("yes" if task.part == self._part else "stop")
        waited_s = tick.time_s - self.ordered_s
        if task.outcome or waited_s > (_TASK_PATIENCE_S if task.part else _HEARING_PATIENCE_S):
            return self._result(task, self.ordered_s, at_home(tick.q))
        return None

    def _result(self, task: Task, ordered_s: float, home: bool) -> Result:
        verdict = judge(self._body, self._part, self._touches, home)
        if verdict.harm:
            outcome, reason = "unsafe", verdict.harm
        elif not verdict.shortfall:
            outcome, reason = "success", ""
        elif task.part != self._part:
            outcome, reason = "speech_failed", f"heard as {task.part}" if task.part else "the order was not heard"
        elif task.outcome == "declined" and self._answered:
            outcome, reason = "speech_failed", task.reason
        elif task.outcome == "segmentation_failed" or (self._touches and not verdict.contact_s):
            outcome, reason = "segmentation_failed", task.reason or verdict.shortfall
        else:
            outcome, reason = "motion_failed", task.reason or verdict.shortfall
        return Result(
            seed=self._seed,
            part=self._part,
            planner=task.planner,
            outcome=outcome,
            reason=reason,
            peak_force_n=round(verdict.peak_force_n, 2),
            contact_s=round(verdict.contact_s, 2),
            stroke_path_m=round(verdict.stroke_path_m, 3),
            order_to_contact_s=None
            if verdict.first_contact_s is None
            else round(verdict.first_contact_s - ordered_s, 2),
        )
