"""Photographing people in Gazebo, with the exact part at every pixel."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from scratch_assist.arm import load_arm
from scratch_sim.cell import gazebo
from scratch_sim.cell.scenery import write_cell
from scratch_sim.cell.world import STEP_S, View, robot_view, write_world
from scratch_sim.judging.truth import PartFinder
from scratch_sim.people.person import Person
from upconv.files import write_text
from upconv.geometry import transform_points
from upconv.pictures import write_picture
from upconv.taxonomy import PARTS

PEOPLE_PER_WORLD = 20
_STEPS_PER_FRAME = 4
VIEW = robot_view(_STEPS_PER_FRAME * STEP_S)


@dataclass(frozen=True)
class Shot:
    stem: str
    optical_to_world: np.ndarray
    arm_rad: np.ndarray


Sitting = tuple[Person, Sequence[Shot]]
"""A person and the pictures to take of them. A person without layers is not there, and leaves an empty chair."""


def is_shot(out: Path, stem: str) -> bool:
    return (out / "masks" / f"{stem}.png").exists()


def shoot(out: Path, sittings: Sequence[Sitting], rng: np.random.Generator) -> None:
    """Add the pictures to the plain folder dataset `out`. They share one world, and so one light."""
    for name in ("images", "masks"):
        (out / name).mkdir(parents=True, exist_ok=True)
    write_text(out / "classes.txt", "\n".join(PARTS) + "\n")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as fresh_process:
        fresh_process.submit(_shoot_in_one_world, out, sittings, rng).result()


def reaching_poses(rng: np.random.Generator) -> np.ndarray:
    """Arm poses with the tool over the chair, pointing down more than up."""
    arm = load_arm()
    poses = rng.uniform(arm.lower_rad, arm.upper_rad, (20_000, len(arm.lower_rad)))
    tips, directions = arm.tip(poses)
    over_chair = (abs(tips - [0.3, 0, 0.8]) < [0.3, 0.4, 0.25]).all(axis=1)
    return np.asarray(poses[over_chair & (directions[:, 2] < -0.3)])


def _shoot_in_one_world(out: Path, sittings: Sequence[Sitting], rng: np.random.Generator) -> None:
    with TemporaryDirectory() as name:
        cells = [write_cell(Path(name), person, rng, i, solid=False) for i, (person, _) in enumerate(sittings)]
        world = gazebo.Gazebo(write_world(Path(name), cells, [VIEW], rng), [VIEW])
        world.advance(_STEPS_PER_FRAME - 1, lambda _: None)
        world.next_frame(VIEW)  # the first one is black
        for cell, (person, shots) in enumerate(sittings):
            finder = PartFinder(person.body)
            low, high = person.body.vertices.min(0) - 0.02, person.body.vertices.max(0) + 0.02
            for shot in shots:
                pose = shot.optical_to_world + np.pad([[cells[cell].x_m]], ((0, 3), (3, 0)))
                frame = _take(world, replace(VIEW, optical_to_world=pose), cell, shot.arm_rad)
                assert frame.depth_m is not None
                seen = VIEW.camera.back_project_image(frame.depth_m.clip(0, 20))
                points = transform_points(shot.optical_to_world, seen)
                near = ((points > low) & (points < high)).all(axis=2) & (points[..., 2] > 0.002) & bool(person.layers)
                labels = np.zeros(frame.depth_m.shape, np.uint8)
                labels[near] = finder.at(points[near])
                write_picture(out / "images" / f"{shot.stem}.jpg", frame.rgb)
                write_picture(out / "masks" / f"{shot.stem}.png", labels)
        world.close()


def _take(world: gazebo.Gazebo, view: View, cell: int, q: np.ndarray) -> gazebo.Frame:
    def arrange(entities: Any) -> None:
        gazebo.move_camera(entities, view)
        for joint, angle in zip(gazebo.joints(entities, cell), q, strict=True):
            joint.reset_position(entities, [angle])

    world.advance(_STEPS_PER_FRAME, arrange)
    return world.next_frame(view)
