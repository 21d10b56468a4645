"""Pictures for scoring the parts model under one condition at a time. Nobody in them is in a training picture."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from scratch_assist.arm import HOME
from scratch_sim.people.body import CHILDREN
from scratch_sim.people.person import Person, draw_person
from scratch_sim.studio import cameras, cast
from scratch_sim.studio.shooting import Shot, is_shot, reaching_poses, shoot
from upconv.files import write_text
from upconv.progress import track

DISTANCES_M = (0.8, 1.2, 1.6, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0)
_PEOPLE = 10
_SURVEY_STREAM = 2
_ELDERLY = (0.95, 1.0)
_SKINS = {"light": (246, 212, 194), "brown": (150, 104, 74), "dark": (62, 40, 30)}

Draw = Callable[[np.random.Generator], Person]
Views = dict[str, np.ndarray]
"""The camera's pose for each condition."""


def render_survey(out: Path) -> list[str]:
    """Make `out` a plain folder dataset with a split for each condition, unless it is one. Returns the conditions."""
    stems: dict[str, list[str]] = defaultdict(list)
    for number in track(range(_PEOPLE), "Rendering"):  # every condition is seen once in each world's light
        rng = np.random.default_rng([number, _SURVEY_STREAM])
        reaching, sittings = reaching_poses(rng), []
        for person, views in _sittings(number, rng):
            shots = [
                Shot(f"{name}_{number}", pose, rng.choice(reaching) if name == "seated_behind_the_arm" else HOME)
                for name, pose in views.items()
            ]
            sittings.append((person, shots))
            for name, shot in zip(views, shots, strict=True):
                stems[name].append(shot.stem)
        if not is_shot(out, sittings[-1][1][-1].stem):
            shoot(out, sittings, rng)
    for name, listed in stems.items():
        write_text(out / f"{name}.txt", "\n".join(listed) + "\n")
    return list(stems)


def _sittings(number: int, rng: np.random.Generator) -> Iterator[tuple[Person, Views]]:
    seated, robots = draw_person(rng), cameras.near_robots(rng)
    yield seated, {"seated": robots, "seated_behind_the_arm": robots} | _from_all_round("seated", seated, rng)
    for name, draw in (("legs_crossed", cast.cross_legged), ("crowd", cast.crowd), ("empty_wheelchair", cast.nobody)):
        yield draw(rng), {name: robots}
    lying = cast.lying(rng)
    yield lying, {"lying_from_above": cameras.around(lying, rng.uniform(0, 360), rng.uniform(50, 85), 2.2)}

    standing = cast.standing(rng)
    at_distances = {f"at_{metres}_m": cameras.around(standing, -25, 3, metres) for metres in DISTANCES_M}
    yield standing, {"standing": _facing(standing)} | _from_all_round("standing", standing, rng) | at_distances
    others: dict[str, Draw] = {
        "child": partial(cast.standing, ages=CHILDREN),
        "elderly": partial(cast.standing, ages=_ELDERLY),
        **{f"{name}_skin": partial(cast.standing, skin=np.array(rgb)) for name, rgb in _SKINS.items()},
    }
    for name, other in others.items():
        person = other(np.random.default_rng([number, _SURVEY_STREAM, 1]))  # one draw, so only the condition differs
        yield person, {name: _facing(person)}


def _facing(person: Person) -> np.ndarray:
    return cameras.around(person, -20, 10, 2.4)


def _from_all_round(name: str, person: Person, rng: np.random.Generator) -> Views:
    return {
        f"{name}_from_the_side": cameras.around(person, rng.choice([-80, 80]), 15, 2.2),
        f"{name}_from_behind": cameras.around(person, rng.uniform(150, 210), 30, 2.0),
        f"{name}_from_above": cameras.around(person, rng.uniform(-60, 60), 55, 2.0),
    }
