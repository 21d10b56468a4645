"""Training pictures of simulated people with exact part labels, as a plain folder dataset."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from scratch_assist.arm import HOME
from scratch_sim.people.body import CHILDREN
from scratch_sim.people.person import draw_person
from scratch_sim.studio import cameras, cast
from scratch_sim.studio.shooting import PEOPLE_PER_WORLD, Shot, Sitting, is_shot, reaching_poses, shoot
from upconv.command_line import application, run
from upconv.files import write_text
from upconv.progress import track

VIEWS_PER_PERSON = 4
_TRAINING_STREAM = 1
"""Part of every seed here, so that no trial's person is ever a training person."""

_VARIED_CAST = (
    *[cast.standing] * 5,
    *[cast.lying] * 4,
    *[cast.cross_legged] * 4,
    *[cast.crowd] * 2,
    *[lambda rng: draw_person(rng, gestures=True)] * 2,
    *[lambda rng: cast.standing(rng, CHILDREN)] * 2,
    cast.nobody,
)


def render_people(
    out: Annotated[Path, typer.Option(help="The dataset's folder.")],
    count: Annotated[int, typer.Option(min=2, help=f"People; each is seen {VIEWS_PER_PERSON} times.")] = 500,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    varied: Annotated[bool, typer.Option(help="Also standing, lying, young and in groups, from all round.")] = False,
) -> None:
    """Render people in wheelchairs in Gazebo. One in twenty goes to val.txt. Run it again to resume."""
    for first in track(range(0, count, PEOPLE_PER_WORLD), "Rendering"):
        people = range(first, min(count, first + PEOPLE_PER_WORLD))
        if not is_shot(out, _stems(seed, people[-1])[-1]):
            rng = np.random.default_rng([seed, first, _TRAINING_STREAM])
            reaching, sitting = reaching_poses(rng), _anyone if varied else _in_wheelchair
            shoot(out, [sitting(_stems(seed, person), reaching, rng) for person in people], rng)
    for split, held_out in (("train", False), ("val", True)):
        stems = [stem for person in range(count) if (person % 20 == 0) == held_out for stem in _stems(seed, person)]
        write_text(out / f"{split}.txt", "\n".join(stems) + "\n")


def _stems(seed: int, person: int) -> list[str]:
    return [f"{seed}_{person:05}_{view}" for view in range(VIEWS_PER_PERSON)]


def _in_wheelchair(stems: list[str], reaching: np.ndarray, rng: np.random.Generator) -> Sitting:
    poses = [cameras.near_robots(rng), cameras.near_robots(rng), cameras.before_chair(rng), cameras.before_chair(rng)]
    return draw_person(rng, gestures=rng.random() < 0.35), _shots(stems, poses, reaching, rng)


def _anyone(stems: list[str], reaching: np.ndarray, rng: np.random.Generator) -> Sitting:
    draw = _VARIED_CAST[rng.integers(len(_VARIED_CAST))]
    person, rises_deg = draw(rng), (35, 85) if draw is cast.lying else (-8, 45)
    poses = [cameras.around(person, *rng.uniform([0, rises_deg[0], 1.5], [360, rises_deg[1], 2.6])) for _ in stems]
    if draw in (cast.cross_legged, cast.crowd, cast.nobody):
        poses[:2] = cameras.near_robots(rng), cameras.near_robots(rng)
    return person, _shots(stems, poses, reaching, rng)


def _shots(stems: list[str], poses: list[np.ndarray], reaching: np.ndarray, rng: np.random.Generator) -> list[Shot]:
    """The robot reaches into every other picture."""
    return [Shot(stem, poses[i], rng.choice(reaching) if i % 2 else HOME) for i, stem in enumerate(stems)]


def main() -> None:
    run(application(render_people), "render_people")
