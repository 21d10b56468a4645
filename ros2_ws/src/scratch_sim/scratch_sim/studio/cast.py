"""People whom no trial has: standing, lying, young, in groups. Each comes with a wheelchair, in use or not."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation
from trimesh.transformations import translation_matrix

from scratch_sim.people.body import ADULTS, Body, posed_body
from scratch_sim.people.outfit import dress
from scratch_sim.people.person import Person, draw_person
from scratch_sim.people.pose import Skeleton, cross_legs, seat, stand
from scratch_sim.people.wheelchair import SEAT_HEIGHT_M, wheelchair_for

_PARKED_M = np.array([-0.7, -1.3, 0.0])


def standing(rng: np.random.Generator, ages: tuple[float, float] = ADULTS, skin: np.ndarray | None = None) -> Person:
    """At the cell's origin, facing along x."""
    return _on_floor(rng, Rotation.identity(), ages, skin)


def lying(rng: np.random.Generator) -> Person:
    """On the floor: on the back, the front or one side."""
    roll_deg = rng.choice([0, 0, 180, 70, -70]) + rng.uniform(-15, 15)
    turn = Rotation.from_euler("zyz", [roll_deg, -90, rng.uniform(0, 360)], degrees=True)
    return _on_floor(rng, turn, ADULTS, None)


def cross_legged(rng: np.random.Generator) -> Person:
    def pose(skeleton: Skeleton) -> None:
        seat(skeleton, rng, gestures=False)
        cross_legs(skeleton, rng)

    body, layers = dress(posed_body(rng, pose), rng)
    lift = np.append(-body.joints["root"][:2], SEAT_HEIGHT_M - body.vertices[body.of("torso"), 2].min())
    body = _placed(body, Rotation.identity(), lift)
    return Person(body, layers, wheelchair_for(body))


def nobody(rng: np.random.Generator) -> Person:
    return replace(draw_person(rng), layers=[])


def crowd(rng: np.random.Generator) -> Person:
    """Someone seated, with two people standing close by, as one body."""
    group = draw_person(rng, gestures=True)
    for index, left in enumerate((1, -1)):
        other = standing(rng)
        place = np.array([rng.uniform(-0.9, -0.4), left * rng.uniform(0.3, 0.8), 0])
        ours, theirs = group.body, _placed(other.body, Rotation.from_euler("z", rng.normal(0, 1)), place)
        count = len(ours.vertices)
        body = replace(
            ours,
            vertices=np.vstack([ours.vertices, theirs.vertices]),
            rest_vertices=np.vstack([ours.rest_vertices, theirs.rest_vertices]),
            faces=np.vstack([ours.faces, theirs.faces + count]),
            parts=np.concatenate([ours.parts, theirs.parts]),
        )
        layers = [replace(layer, name=f"{layer.name}{index}", faces=layer.faces + count) for layer in other.layers]
        group = replace(group, body=body, layers=group.layers + layers)
    return group


def _on_floor(rng: np.random.Generator, turn: Rotation, ages: tuple[float, float], skin: np.ndarray | None) -> Person:
    body, layers = dress(posed_body(rng, lambda skeleton: stand(skeleton, rng, gestures=True), ages), rng, skin)
    turned = turn.apply(body.vertices)
    body = _placed(body, turn, -np.append(turn.apply(body.joints["root"])[:2], np.quantile(turned[:, 2], 0.01)))
    chair = draw_person(rng).wheelchair
    for mesh in (chair.frame, chair.padding):
        mesh.apply_transform(translation_matrix(_PARKED_M))
    return Person(body, layers, chair)


def _placed(body: Body, turn: Rotation, offset_m: np.ndarray) -> Body:
    joints = {name: turn.apply(head) + offset_m for name, head in body.joints.items()}
    return replace(body, vertices=turn.apply(body.vertices) + offset_m, joints=joints)
