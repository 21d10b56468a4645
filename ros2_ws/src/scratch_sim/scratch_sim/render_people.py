"""Training pictures of simulated people with exact part labels, as a plain folder dataset."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer
from rich.progress import track

from scratch_assist.arm import HOME, load_arm
from scratch_sim import gazebo
from scratch_sim.people.person import Person, draw_person
from scratch_sim.scenery import write_cell
from scratch_sim.truth import PartFinder
from scratch_sim.world import STEP_S, View, looking_at, robot_view, write_world
from upconv.geometry import transform_points
from upconv.pictures import write_picture
from upconv.taxonomy import PARTS

PEOPLE_PER_WORLD = 20
VIEWS_PER_PERSON = 4
_STEPS_PER_FRAME = 4
_TRAINING_STREAM = 1
"""Part of every seed here, so that no trial's person is ever a training person."""


def render_people(
    out: Annotated[Path, typer.Option(help="The dataset's folder.")],
    count: Annotated[int, typer.Option(min=2, help=f"People; each is seen {VIEWS_PER_PERSON} times.")] = 500,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Render people in wheelchairs in Gazebo. One in twenty goes to val.txt. Run it again to resume."""
    for name in ("images", "masks"):
        (out / name).mkdir(parents=True, exist_ok=True)
    (out / "classes.txt").write_text("\n".join(PARTS) + "\n")
    for first in track(range(0, count, PEOPLE_PER_WORLD), "Rendering"):
        people = range(first, min(count, first + PEOPLE_PER_WORLD))
        if not (out / "masks" / f"{_stems(seed, people[-1])[-1]}.png").exists():
            rng = np.random.default_rng([seed, first, _TRAINING_STREAM])
            persons = [draw_person(rng, gestures=rng.random() < 0.35) for _ in people]
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as fresh_process:
                fresh_process.submit(_render_world, out, persons, [_stems(seed, i) for i in people], rng).result()
    for split, held_out in (("train", False), ("val", True)):
        stems = [stem for person in range(count) if (person % 20 == 0) == held_out for stem in _stems(seed, person)]
        (out / f"{split}.txt").write_text("\n".join(stems) + "\n")


def _stems(seed: int, person: int) -> list[str]:
    return [f"{seed}_{person:05}_{view}" for view in range(VIEWS_PER_PERSON)]


def _render_world(out: Path, persons: list[Person], stems: list[list[str]], rng: np.random.Generator) -> None:
    view, reaching = robot_view(_STEPS_PER_FRAME * STEP_S), _reaching_poses(rng)
    with TemporaryDirectory() as name:
        cells = [write_cell(Path(name), person, rng, i, solid=False) for i, person in enumerate(persons)]
        world = gazebo.Gazebo(write_world(Path(name), cells, [view], rng), [view])
        world.advance(_STEPS_PER_FRAME - 1, lambda _: None)
        world.next_frame(view)  # the first one is black
        for cell, person in enumerate(persons):
            finder = PartFinder(person.body)
            for shot, stem in enumerate(stems[cell]):
                pose = _near_robot_camera(view, rng) if shot < 2 else _anywhere(rng)
                moved = replace(view, optical_to_world=pose + np.pad([[cells[cell].x_m]], ((0, 3), (3, 0))))
                frame = _shoot(world, moved, cell, HOME if shot % 2 == 0 else rng.choice(reaching))
                assert frame.depth_m is not None
                points = transform_points(pose, view.camera.back_project_image(np.minimum(frame.depth_m, 10)))
                labels = np.zeros(frame.depth_m.shape, np.uint8)
                near = (abs(points[..., 0] - 0.3) < 0.9) & (abs(points[..., 1]) < 1) & (points[..., 2] > 0.002)
                labels[near] = finder.at(points[near])
                write_picture(out / "images" / f"{stem}.jpg", frame.rgb)
                write_picture(out / "masks" / f"{stem}.png", labels)
        world.close()


def _shoot(world: gazebo.Gazebo, view: View, cell: int, q: np.ndarray) -> gazebo.Frame:
    def arrange(entities: Any) -> None:
        gazebo.move_camera(entities, view)
        for joint, angle in zip(gazebo.joints(entities, cell), q, strict=True):
            joint.reset_position(entities, [angle])

    world.advance(_STEPS_PER_FRAME, arrange)
    return world.next_frame(view)


def _reaching_poses(rng: np.random.Generator) -> np.ndarray:
    """Arm poses with the tool over the chair, pointing down more than up."""
    arm = load_arm()
    poses = rng.uniform(arm.lower_rad, arm.upper_rad, (20_000, len(HOME)))
    tips, directions = arm.tip(poses)
    over_chair = (abs(tips - [0.3, 0, 0.8]) < [0.3, 0.4, 0.25]).all(axis=1)
    return np.asarray(poses[over_chair & (directions[:, 2] < -0.3)])


def _near_robot_camera(view: View, rng: np.random.Generator) -> np.ndarray:
    eye, ahead = view.optical_to_world[:3, 3], view.optical_to_world[:3, 2]
    return looking_at(eye + rng.normal(0, 0.1, 3), eye + 1.8 * ahead + rng.normal(0, 0.05, 3))


def _anywhere(rng: np.random.Generator) -> np.ndarray:
    """Mostly from the front, 1.2 to 3 m away, from chest height to the ceiling."""
    bearing, distance_m = np.clip(rng.normal(-0.35, 0.7), -2, 2), rng.uniform(1.2, 3)
    eye = np.array([distance_m * np.cos(bearing), distance_m * np.sin(bearing), rng.triangular(0.7, 1.2, 2.6)])
    return looking_at(np.maximum(eye, [-0.6, -3, 0]), rng.normal([0.2, 0, 0.7], 0.1))


def main() -> None:
    typer.run(render_people)
