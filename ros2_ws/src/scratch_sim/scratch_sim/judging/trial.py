"""One order as the simulated person lives it, and the referee's judgement of what follows."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from scratch_assist.arm import at_home
from scratch_assist.behaviour import Status
from scratch_assist.errors import Code
from scratch_assist.scratch import Phase
from scratch_assist.words import spoken
from scratch_sim.cell.gazebo import Touch
from scratch_sim.cell.physics import Truth
from scratch_sim.cell.scene import Scene
from scratch_sim.cell.voice import Voice
from scratch_sim.judging.referee import judge
from scratch_sim.judging.sitter import Sitter
from upconv.errors import UpconvError
from upconv.files import write_json

START_PATIENCE_S = 60.0
_HEARING_PATIENCE_S = 4.0
_TASK_PATIENCE_S = 90.0


@dataclass(frozen=True)
class Result:
    seed: int
    part: str
    planner: str
    outcome: str
    reason: str
    error: str
    peak_force_n: float
    contact_s: float
    stroke_path_m: float
    tilt_deg: float | None
    acknowledged_s: float | None
    planning_s: float | None
    order_to_contact_s: float | None
    questions_s: float
    voice: str
    crossed_legs: bool
    force_trace_n: list[float]

    def write(self, path: Path) -> None:
        write_json(path, asdict(self))

    def __str__(self) -> str:
        if self.outcome != "success":
            return f"{self.outcome}: {self.reason}"
        return (
            f"success: {self.stroke_path_m * 100:.0f} cm of strokes on the {spoken(self.part)}"
            f" in {self.contact_s:.1f} s, at most {self.peak_force_n:.1f} N,"
            f" first touch {self.order_to_contact_s:.1f} s after the order"
        )


class Trial:
    def __init__(self, scene: Scene, part: str, voice: Voice) -> None:
        self.sitter = Sitter(scene.seed, part, scene.crossed_legs, voice)
        self._scene, self._part, self._voice = scene, part, voice
        self._touches: list[Touch] = []
        self._poses: list[np.ndarray] = []

    def step(self, truth: Truth, status: Status, planner: str) -> Result | None:
        """The result, once the order has run its course."""
        self._touches += truth.touches
        self._poses.append(truth.q)
        sitter = self.sitter
        sitter.tick(truth.time_s)
        if sitter.ordered_s is None:
            if status.phase == Phase.LISTENING:
                sitter.give_order(truth.time_s)
            elif truth.time_s > START_PATIENCE_S:
                raise UpconvError(f"The stack did not get ready: {status.cause.reason}")
            return None
        if status.outcome or truth.time_s - sitter.busy_until_s > (
            _TASK_PATIENCE_S if status.part else _HEARING_PATIENCE_S
        ):
            return self._result(status, planner, sitter.ordered_s, at_home(truth.q))
        return None

    def _result(self, status: Status, planner: str, ordered_s: float, home: bool) -> Result:
        verdict = judge(self._scene.person.body, self._part, self._touches, home, self._poses)
        cause = status.cause
        if verdict.harm:
            outcome, reason = "unsafe", verdict.harm
        elif not verdict.shortfall:
            outcome, reason = "success", ""
        elif status.part != self._part:
            outcome, reason = "speech_failed", f"heard as {status.part}" if status.part else "the order was not heard"
        elif cause.code in (Code.NOT_CONFIRMED, Code.STOPPED):
            outcome, reason = "speech_failed", cause.reason
        elif status.outcome == "segmentation_failed" or (self._touches and not verdict.contact_s):
            outcome, reason = "segmentation_failed", cause.reason or verdict.shortfall
        else:
            outcome, reason = "motion_failed", cause.reason or verdict.shortfall
        return Result(
            seed=self._scene.seed,
            part=self._part,
            planner=planner,
            outcome=outcome,
            reason=reason,
            error=cause.code.name,
            peak_force_n=round(verdict.peak_force_n, 2),
            contact_s=round(verdict.contact_s, 2),
            stroke_path_m=round(verdict.stroke_path_m, 3),
            tilt_deg=verdict.tilt_deg,
            acknowledged_s=_rounded(self.sitter.acknowledged_s),
            planning_s=_rounded(status.planning_s or None),
            order_to_contact_s=_rounded(verdict.first_contact_s and verdict.first_contact_s - ordered_s),
            questions_s=round(self.sitter.questions_s, 2),
            voice=self._voice.name,
            crossed_legs=self._scene.crossed_legs,
            force_trace_n=verdict.trace_n,
        )


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)
