"""One seed's cell in Gazebo, advanced a control period at a time."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from scratch_assist.arm import HOME
from scratch_sim import gazebo
from scratch_sim.controller import Controller
from scratch_sim.noise import FORCE_SIGMA_N, noisy_depth
from scratch_sim.people.person import draw_person
from scratch_sim.scenery import write_cell
from scratch_sim.world import STEP_S, View, looking_at, robot_view, write_world

TICK_S = 0.02
FRAME_S = 0.25
FILM_FRAME_S = 0.125
_STEPS = round(TICK_S / STEP_S)
_CAMERA_DELAY_S = 0.1
"""From exposure to delivery. The picture is rendered meanwhile, beside the physics."""
_SERVO_GAIN_HZ = 20.0
_WRENCH_READINGS = 5
"""The last 10 ms."""


@dataclass(frozen=True)
class Tick:
    """The sensors' readings at the end of a tick, and the truth that only the referee gets."""

    time_s: float
    q: np.ndarray
    wrench: np.ndarray
    frame: gazebo.Frame | None
    film_frame: gazebo.Frame | None
    touches: list[gazebo.Touch]


class Simulation:
    def __init__(self, folder: Path, seed: int, filmed: bool) -> None:
        rng = np.random.default_rng(seed)
        self.person = draw_person(rng)
        self.view = robot_view(FRAME_S)
        self.controller = Controller(HOME)
        bystander = looking_at(np.array([1.3, -1.25, 1.4]), np.array([0.3, 0.1, 0.92]))
        self._film_view = View("film_camera", bystander, FILM_FRAME_S, False, np.radians(56)) if filmed else None
        views = [view for view in (self.view, self._film_view) if view]
        self._gazebo = gazebo.Gazebo(write_world(folder, [write_cell(folder, self.person, rng)], views, rng), views)
        self._force_rng, self._depth_rng = rng.spawn(2)
        self._joints: list[Any] = []
        self._error_rad = np.zeros_like(HOME)
        self._gazebo.advance(_STEPS, self._start_at_home)
        self._shot_s = {view.name: 0.0 for view in views}
        for view in views:
            self._gazebo.next_frame(view)  # the first one is black

    @property
    def time_s(self) -> float:
        return self._gazebo.time_s

    def tick(self) -> Tick:
        """The joints are stiff velocity servos that track the controller's desired position."""
        desired = self.controller.desired(self.time_s + STEP_S * np.arange(_STEPS + 1))
        speeds = (np.diff(desired, axis=0) / STEP_S + _SERVO_GAIN_HZ * self._error_rad)[..., None].tolist()
        q: list[float] = []

        def drive(entities: Any) -> None:
            for joint, speed in zip(self._joints, speeds.pop(0), strict=True):
                joint.set_velocity(entities, speed)
            if not speeds:
                q.extend(joint.position(entities)[0] for joint in self._joints)

        self._gazebo.advance(_STEPS, drive)
        self._error_rad = desired[-2] - q
        wrench = self._gazebo.wrenches()[-_WRENCH_READINGS:].mean(axis=0)
        wrench[:3] += self._force_rng.normal(0, FORCE_SIGMA_N, 3)
        frame = self._due_frame(self.view)
        if frame and frame.depth_m is not None:
            frame = replace(frame, depth_m=noisy_depth(frame.depth_m, self._depth_rng))
        film_frame = self._due_frame(self._film_view) if self._film_view else None
        return Tick(self.time_s, np.array(q), wrench, frame, film_frame, self._gazebo.touches())

    def close(self) -> None:
        self._gazebo.close()

    def _due_frame(self, view: View) -> gazebo.Frame | None:
        if self.time_s < self._shot_s[view.name] + view.period_s + _CAMERA_DELAY_S:
            return None
        self._shot_s[view.name] += view.period_s
        return self._gazebo.next_frame(view)

    def _start_at_home(self, entities: Any) -> None:
        self._joints = gazebo.joints(entities, 0)
        for joint, angle in zip(self._joints, HOME, strict=True):
            joint.enable_position_check(entities, True)
            joint.reset_position(entities, [angle])
            joint.set_velocity(entities, [0.0])
