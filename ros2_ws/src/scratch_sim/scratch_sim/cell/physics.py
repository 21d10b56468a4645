"""One scene in Gazebo: the arm's servos, its wrist sensor, the cameras, and things that can be moved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from scratch_assist.arm import HOME, TIP
from scratch_sim.cell import gazebo
from scratch_sim.cell.controller import Controller
from scratch_sim.cell.scene import Scene
from scratch_sim.cell.scenery import write_box, write_cell, write_figure
from scratch_sim.cell.world import STEP_S, View, looking_at, robot_view, write_world

TICK_S = 0.02
FRAME_S = 0.25
FILM_FRAME_S = 0.125
STOWED_M = np.array([0.0, 0.0, 10.0])
"""Where the props wait, out of sight."""
BOARD_M = (0.3, 0.3, 0.02)
_STEPS = round(TICK_S / STEP_S)
_CAMERA_DELAY_S = 0.1
"""From exposure to delivery. The picture is rendered meanwhile, beside the physics."""
_SETTLING_S = 0.7
_SERVO_GAIN_HZ = 20.0
_WRENCH_READINGS = 5
"""The last 10 ms."""


@dataclass(frozen=True)
class Truth:
    """The end of a tick, without noise or faults."""

    time_s: float
    q: np.ndarray
    wrench: np.ndarray
    frame: gazebo.Frame | None
    film_frame: gazebo.Frame | None
    touches: list[gazebo.Touch]


@dataclass(frozen=True)
class Slide:
    start_m: np.ndarray
    end_m: np.ndarray
    start_s: float
    seconds: float

    def at(self, time_s: float) -> np.ndarray:
        """It eases in and out, as a limb does."""
        share = (1 - np.cos(np.pi * min((time_s - self.start_s) / self.seconds, 1))) / 2
        return np.asarray(self.start_m + share * (self.end_m - self.start_m))


class Physics:
    """With `props`, the person and the wheelchair can be moved, and a carer and a board wait at STOWED_M."""

    def __init__(
        self, folder: Path, scene: Scene, filmed: bool = False, props: bool = False, watched: bool = False
    ) -> None:
        rng, told = np.random.default_rng([scene.seed, 2]), robot_view(FRAME_S)
        self.body = scene.person.body
        self.view = replace(told, optical_to_world=told.optical_to_world @ scene.camera_error)
        self.tip_force_n: Callable[[np.ndarray], np.ndarray] | None = None
        """Something that pulls at the tip, by where the tip is."""
        bystander = looking_at(np.array([1.3, -1.25, 1.4]), np.array([0.3, 0.1, 0.92]))
        self._film_view = View("film_camera", bystander, FILM_FRAME_S, False, np.radians(56)) if filmed else None
        views = [view for view in (self.view, self._film_view) if view]
        cell = write_cell(folder, scene.person, rng)
        extras = [write_figure(folder, "carer", *scene.carer, rng)] if scene.carer else []
        things = cell.things + extras
        if props:
            things = [replace(thing, movable=thing.solid is not None) for thing in cell.things]
            extras.append(write_box(folder, "board", BOARD_M, rng))
            things += [replace(thing, movable=True, height_m=STOWED_M[2]) for thing in extras]
        self._gazebo = gazebo.Gazebo(write_world(folder, [replace(cell, things=things)], views, rng, watched), views)
        self._places_m = {thing.name: np.array([0, 0, thing.height_m]) for thing in things}
        self._slides: dict[str, Slide] = {}
        self._jumps: list[Callable[[Any], None]] = []
        self._joints: list[Any] = []
        self._error_rad = np.zeros_like(HOME)
        self._gazebo.advance(_STEPS, lambda entities: self._set_joints(entities, HOME))
        self._shot_s = {view.name: 0.0 for view in views}
        self._frames: dict[str, gazebo.Frame] = {}
        self._last: Truth | None = None
        self._skipped_s = self._stirred_s = 0.0
        self._watched = watched
        for view in views:
            self._gazebo.next_frame(view)  # the first one is black

    @property
    def time_s(self) -> float:
        return self._gazebo.time_s + self._skipped_s

    def move(self, name: str, offset_m: np.ndarray, seconds: float = 0.0) -> None:
        """Bring a thing to this offset from where it was drawn: over some time, or at once."""
        self._slides[name] = Slide(self._places_m[name] if seconds else offset_m, offset_m, self.time_s, seconds or 1)
        self._places_m[name] = offset_m
        if not seconds:
            self._jumps.append(lambda entities: gazebo.place(entities, f"{name}_0", offset_m))

    def put_arm(self, q: np.ndarray) -> None:
        self._jumps.append(lambda entities: self._set_joints(entities, q))

    def step(self, controller: Controller) -> Truth:
        """While nothing moves, Gazebo would only repeat itself, so its last readings and pictures are used again."""
        last = self._last
        if (
            self._slides
            or self._jumps
            or self.tip_force_n
            or not last
            or last.touches
            or controller.end_s > self.time_s
        ):
            self._stirred_s = self.time_s
        resting = self.time_s > self._stirred_s + _SETTLING_S and not self._watched  # a window is fed by steps
        if last and resting:
            self._skipped_s += TICK_S
            q, wrench, touches = last.q, last.wrench, last.touches
        else:
            q, wrench = self._advance(controller), self._gazebo.wrenches()[-_WRENCH_READINGS:].mean(axis=0)
            touches = [replace(touch, time_s=touch.time_s + self._skipped_s) for touch in self._gazebo.touches()]
        film_frame = self._due_frame(self._film_view, resting) if self._film_view else None
        self._last = Truth(self.time_s, q, wrench, self._due_frame(self.view, resting), film_frame, touches)
        return self._last

    def close(self) -> None:
        self._gazebo.close()

    def _advance(self, controller: Controller) -> np.ndarray:
        """The joints are stiff velocity servos that track the controller's desired position."""
        times_s = self.time_s + STEP_S * np.arange(_STEPS + 1)
        desired = controller.desired(times_s)
        speeds = (np.diff(desired, axis=0) / STEP_S + _SERVO_GAIN_HZ * self._error_rad)[..., None].tolist()
        q: list[float] = []

        def drive(entities: Any) -> None:
            self._meddle(entities, times_s[_STEPS - len(speeds)])
            for joint, speed in zip(self._joints, speeds.pop(0), strict=True):
                joint.set_velocity(entities, speed)
            if not speeds:
                q.extend(joint.position(entities)[0] for joint in self._joints)

        self._gazebo.advance(_STEPS, drive)
        self._error_rad = desired[-2] - q
        return np.array(q)

    def _meddle(self, entities: Any, time_s: float) -> None:
        while self._jumps:
            self._jumps.pop(0)(entities)
        for name, slide in list(self._slides.items()):
            gazebo.set_speed(entities, f"{name}_0", (slide.at(time_s + STEP_S) - slide.at(time_s)) / STEP_S)
            if time_s > slide.start_s + slide.seconds:
                del self._slides[name]
        if self.tip_force_n:
            gazebo.push(entities, "robot_0", TIP, self.tip_force_n)

    def _due_frame(self, view: View, resting: bool) -> gazebo.Frame | None:
        last = self._frames.get(view.name)
        if resting and last:
            if self.time_s < last.time_s + view.period_s + _CAMERA_DELAY_S:
                return None
            frame = replace(last, time_s=last.time_s + view.period_s)
        else:
            if self._gazebo.time_s < self._shot_s[view.name] + view.period_s + _CAMERA_DELAY_S:
                return None
            self._shot_s[view.name] += view.period_s
            frame = self._gazebo.next_frame(view)
            frame = replace(frame, time_s=frame.time_s + self._skipped_s)
        self._frames[view.name] = frame
        return frame

    def _set_joints(self, entities: Any, q: np.ndarray) -> None:
        self._joints = gazebo.joints(entities, 0)
        for joint, angle in zip(self._joints, q, strict=True):
            joint.enable_position_check(entities, True)
            joint.reset_position(entities, [angle])
            joint.set_velocity(entities, [0.0])
