"""One seed's person, dressed, in their wheelchair and placed in the cell."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from trimesh.remesh import subdivide_to_size
from trimesh.transformations import rotation_matrix, translation_matrix

from scratch_sim.people.body import Body, posed_body
from scratch_sim.people.outfit import Layer, dress
from scratch_sim.people.pose import UP, Skeleton, seat, stand
from scratch_sim.people.wheelchair import SEAT_HEIGHT_M, Wheelchair, wheelchair_for

MAX_OFFSET_M, MAX_TURN_RAD = 0.10, np.radians(15)
"""How far from its mark a carer may park the chair."""
_GRAIN_M = 0.008


@dataclass(frozen=True)
class Person:
    """In the world frame."""

    body: Body
    layers: list[Layer]
    wheelchair: Wheelchair


def draw_person(rng: np.random.Generator, gestures: bool = False, crossed: bool = False) -> Person:
    def pose(skeleton: Skeleton) -> None:
        seat(skeleton, rng, gestures, crossed)

    body, layers = dress(posed_body(rng, pose, settle=_lift_hands), rng)
    hips = body.joints["root"]
    under_hips = body.of("torso", "upper_leg") & (body.vertices[:, 0] < hips[0] + 0.2)
    sunk_m = 0.015
    lift = np.array([-hips[0], -hips[1], SEAT_HEIGHT_M - sunk_m - body.vertices[under_hips, 2].min()])
    body = _moved(body, 0.0, lift)
    wheelchair = wheelchair_for(body)

    turn, offset = rng.uniform(-MAX_TURN_RAD, MAX_TURN_RAD), np.append(rng.uniform(-MAX_OFFSET_M, MAX_OFFSET_M, 2), 0)
    for mesh in (wheelchair.frame, wheelchair.padding):
        mesh.apply_transform(translation_matrix(offset) @ rotation_matrix(turn, [0, 0, 1]))
    return Person(_moved(body, turn, offset), layers, wheelchair)


def draw_carer(rng: np.random.Generator, person: Person) -> tuple[Body, list[Layer]]:
    """Someone who stands facing the chair from its right, which is the side away from the arm."""
    body, layers = dress(posed_body(rng, lambda skeleton: stand(skeleton, rng, gestures=False)), rng)
    body = _moved(body, np.pi / 2 + rng.uniform(-0.4, 0.4), np.zeros(3))
    gap_m = person.wheelchair.frame.vertices[:, 1].min() - body.vertices[:, 1].max() - rng.uniform(0.1, 0.25)
    return _moved(body, 0.0, np.array([rng.uniform(-0.3, 0.3), gap_m, -body.vertices[:, 2].min()])), layers


def _lift_hands(skeleton: Skeleton, body: Body) -> None:
    """Raise each forearm at the elbow until its hand is on the thigh, not in it."""
    thighs = body.faces[body.of("upper_leg")[body.faces].all(axis=1)]
    vertices, faces = subdivide_to_size(body.vertices, thighs, _GRAIN_M)
    lap = vertices[np.unique(faces)]
    from_above = KDTree(lap[:, :2])
    for side, elbow in (("left", "lowerarm01.L"), ("right", "lowerarm01.R")):
        hand = body.vertices[body.of(f"{side}_hand")]
        tops_m = [lap[under, 2].max(initial=-np.inf) for under in from_above.query_ball_point(hand[:, :2], _GRAIN_M)]
        axles = np.cross(hand - skeleton.head(elbow), UP)
        angles_rad = (tops_m - hand[:, 2]) / np.linalg.norm(axles, axis=1)
        axle = axles[angles_rad.argmax()]
        skeleton.turn(elbow, Rotation.from_rotvec(max(angles_rad.max(), 0) * axle / np.linalg.norm(axle)))


def _moved(body: Body, turn_rad: float, offset_m: np.ndarray) -> Body:
    turn = Rotation.from_euler("z", turn_rad)
    joints = {name: turn.apply(head) + offset_m for name, head in body.joints.items()}
    return replace(body, vertices=turn.apply(body.vertices) + offset_m, joints=joints)
