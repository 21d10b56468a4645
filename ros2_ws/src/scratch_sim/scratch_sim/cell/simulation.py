"""The cell as the stack meets it: a controller, a clock and noisy sensors, any of which can be made to fail."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from scratch_assist.arm import HOME
from scratch_assist.errors import Code
from scratch_assist.guarding.guard import GuardReport
from scratch_sim.cell import gazebo, noise
from scratch_sim.cell.controller import Controller, Trajectory, objection
from scratch_sim.cell.physics import TICK_S, Physics, Truth
from scratch_sim.cell.voice import BLOCK_S, Voice

_TICKS_FOR_EACH_BLOCK = round(BLOCK_S / TICK_S)


class Failure(StrEnum):
    SILENT = "silent"
    FROZEN = "frozen"
    NAN = "nan"


@dataclass(frozen=True)
class Tick:
    """What the sensors send at the end of a tick, if anything, and the `truth`, which only the referee gets."""

    truth: Truth
    clock_s: float
    joints: np.ndarray | None
    wrench: np.ndarray | None
    frame: gazebo.Frame | None
    audio: np.ndarray | None
    estop: bool | None


class Simulation:
    """`failures` may name the "joints", "force", "camera", "microphone" or "estop"."""

    def __init__(self, physics: Physics, seed: int) -> None:
        self.physics, self.controller, self.voice = physics, Controller(HOME), Voice(seed)
        self.failures: dict[str, Failure] = {}
        self.estop_pressed = self.clock_stopped = False
        self.goals_to_reject = 0
        self.clock_offset_s = 0.0
        self._rng, self._ticks, self._estop_tried = np.random.default_rng([seed, 3]), 0, False
        self._bias_n = self._rng.uniform(-noise.FORCE_BIAS_N, noise.FORCE_BIAS_N, 3)
        self._last: dict[str, Any] = {}

    @property
    def time_s(self) -> float:
        return self.physics.time_s

    def attend(self, guard: GuardReport) -> None:
        """The operator tries the emergency stop when the guard first asks."""
        if not self._estop_tried and guard.cause.code is Code.NOT_READY and "emergency stop" in guard.cause.reason:
            self._estop_tried = guard.cause.reason.startswith("release")
            self.estop_pressed = not self._estop_tried

    def vet(self, goal: Trajectory) -> str:
        """Why the controller rejects a goal, if it does. Its times are on the stack's clock."""
        if self.goals_to_reject:
            self.goals_to_reject -= 1
            return "it was told to"
        return objection(goal, self.time_s + self.clock_offset_s)

    def follow(self, goal: Trajectory) -> None:
        self.controller.follow(replace(goal, times_s=goal.times_s - self.clock_offset_s), self.time_s)

    def tick(self) -> Tick:
        truth, self._ticks = self.physics.step(self.controller), self._ticks + 1
        self.clock_offset_s -= TICK_S * self.clock_stopped
        wrench = truth.wrench + np.pad(self._bias_n + self._rng.normal(0, noise.FORCE_SIGMA_N, 3), (0, 3))
        frame = None
        if truth.frame and truth.frame.depth_m is not None:
            depth_m = self._sent("camera", noise.noisy_depth(truth.frame.depth_m, self._rng))
            if depth_m is not None:
                frame = gazebo.Frame(truth.frame.time_s + self.clock_offset_s, truth.frame.rgb, depth_m)
        block_ends = self._ticks % _TICKS_FOR_EACH_BLOCK == 0
        return Tick(
            truth,
            clock_s=truth.time_s + self.clock_offset_s,
            joints=self._sent("joints", truth.q + self._rng.normal(0, noise.JOINT_SIGMA_RAD, len(truth.q))),
            wrench=self._sent("force", wrench),
            frame=frame,
            audio=self._sent("microphone", self.voice.next_block()) if block_ends else None,
            estop=self._sent("estop", self.estop_pressed) if block_ends or self.estop_pressed else None,
        )

    def _sent(self, sensor: str, reading: Any) -> Any:
        match self.failures.get(sensor):
            case Failure.SILENT:
                return None
            case Failure.NAN:
                return reading * np.nan
            case None:
                self._last[sensor] = reading
        return self._last[sensor]
