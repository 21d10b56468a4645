"""The whole stack in the simulation's own process, without ROS. It is for drills that involve no process."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from scratch_assist.arm import load_arm
from scratch_assist.behaviour import Behaviour, Status
from scratch_assist.errors import ASKED_TO_STOP, Cause
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import CONTROLLER, MICROPHONE, Guard, GuardReport, Halt
from scratch_assist.limits import KNOT_S
from scratch_assist.motion import Motion
from scratch_assist.planning.planners import load_planner
from scratch_assist.planning.space import VOXEL_M
from scratch_assist.scratch import MOVING_PHASES, Phase, Scratch
from scratch_assist.seeing.sight import Frame
from scratch_assist.settings import Hardware, Profile
from scratch_sim.cell.controller import Trajectory
from scratch_sim.cell.physics import FRAME_S, TICK_S
from scratch_sim.cell.simulation import Simulation, Tick
from scratch_sim.cell.world import robot_view
from speech_node.audio import Liveness
from speech_node.conversation import Command
from speech_node.listener import Listener

_VIEW = robot_view(FRAME_S)
_STEADY_HASTE = 10
"""While the clock stands, the steady one runs this much faster than the physics, to spare the wait."""


class Stack:
    """Implements the behaviour's ports as the nodes do. `segment` turns an RGB picture into a Segmentation.

    Without a `listener`, the microphone is only watched for signs of life.
    A name in `frozen` holds up the "guard", the "behaviour" or the "planner".
    """

    def __init__(
        self,
        simulation: Simulation,
        segment: Callable[[np.ndarray], Any],
        listener: Listener | None,
        profile: Profile,
        kind: type[Scratch] = Scratch,
    ) -> None:
        arm = load_arm()
        self.simulation, self.frozen = simulation, set[str]()
        self.said, self.carer_calls = list[str](), list[str]()
        self.frame: Frame | None = None
        self.guard: GuardReport | None = None
        self.planner, self.planner_heard_s = load_planner(arm), -np.inf
        self.the_guard, self.behaviour = Guard(arm, Hardware(), self._send), Behaviour(arm, self, profile, kind)
        self._segment, self._listener, self._is_live = segment, listener, Liveness()
        self._reports: deque[GuardReport] = deque(maxlen=100)
        self._now_s, self._stood_s, self._rejected = 0.0, 0.0, False

    @property
    def status(self) -> Status:
        return self.behaviour.status

    def step(self) -> Tick:
        tick = self.simulation.tick()
        stands = abs(tick.clock_s - self._now_s) < TICK_S / 2
        self._now_s, self._stood_s = tick.clock_s, (self._stood_s + _STEADY_HASTE * TICK_S) * stands
        if tick.audio is not None:
            self._listen(tick.audio)
        if "guard" not in self.frozen:
            self._run_guard(tick, stands)
        if tick.frame and tick.frame.depth_m is not None and self._reports:
            seen, time_s = self._segment(tick.frame.rgb), tick.frame.time_s
            q = min(self._reports, key=lambda report: abs(report.time_s - time_s)).q
            frame = Frame(
                time_s, seen.labels, seen.confidence, tick.frame.depth_m, _VIEW.camera, _VIEW.optical_to_world, q
            )
            self.frame = frame if frame.is_news(self.frame) else self.frame
        if "planner" not in self.frozen:
            self.planner_heard_s = self._now_s
        if round(tick.truth.time_s / TICK_S) % 2 and not stands and "behaviour" not in self.frozen:
            self.behaviour.tick()
        return tick

    def command(self, command: str, part: str = "", sure: bool = True) -> None:
        if command in ("stop", "help"):
            self.halt(Halt.STOP, ASKED_TO_STOP)
        self.behaviour.hear(command, part, sure)

    def reset(self) -> None:
        self.the_guard.reset(self._now_s)

    def cancel(self) -> None:
        self.behaviour.hear("stop")

    def abort_goal(self) -> None:
        self.simulation.controller.hold(self.simulation.time_s)
        self.the_guard.goal_failed(self._now_s, "aborted")

    def now_s(self) -> float:
        return self._now_s

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray) -> Callable[[], np.ndarray | None]:
        path = None if "planner" in self.frozen else self.planner.plan(start, goal, voxels_m, VOXEL_M)
        return lambda: path

    def move(self, segment: Segment) -> None:
        if "guard" not in self.frozen:
            self.the_guard.take(self._now_s, segment)

    def halt(self, kind: Halt, cause: Cause) -> None:
        if "guard" not in self.frozen:
            self.the_guard.halt(self._now_s, kind, cause)

    def say(self, text: str) -> None:
        self.said.append(text)

    def call_carer(self, reason: str) -> None:
        self.carer_calls.append(reason)

    def _listen(self, audio: np.ndarray) -> None:
        if self._is_live(audio[:, None]):
            self.the_guard.hear(MICROPHONE, self._now_s)
        if (listener := self._listener) is None:
            return
        phase = self.status.phase
        listener.moving, listener.conversation.awaiting_answer = phase in MOVING_PHASES, phase == Phase.ASKING
        for event in listener.hear(np.nan_to_num(audio)):
            if isinstance(event.response, Command):
                self.command(event.response.command, event.response.part, event.response.sure)
            elif event.response.text:
                self.say(event.response.text)

    def _run_guard(self, tick: Tick, clock_stands: bool) -> None:
        guard, now_s = self.the_guard, self._now_s
        if tick.joints is not None:
            guard.see_joints(now_s, tick.joints)
        if tick.wrench is not None:
            guard.feel(now_s, now_s, tick.wrench[:3])
        if tick.estop is not None:
            guard.set_estop(now_s, tick.estop)
        guard.hear(CONTROLLER, now_s)
        if self._rejected:
            self._rejected = False
            guard.goal_failed(now_s, "rejected")
        if clock_stands:
            guard.watch_clock(self._stood_s)
        else:
            guard.tick(now_s)
        if guard.latched and not (self.guard and self.guard.latched):
            self.call_carer(guard.cause.reason)
        self.guard = guard.report(now_s)
        self._reports.append(self.guard)
        self.simulation.attend(self.guard)

    def _send(self, goal: Motion) -> None:
        times_s = (goal.start_s or self._now_s) + np.arange(len(goal.knots)) * KNOT_S
        trajectory = Trajectory(times_s, goal.knots, goal.velocities())
        if self.simulation.vet(trajectory):
            self._rejected = True
        else:
            self.simulation.follow(trajectory)
