"""A manual wheelchair of usual dimensions (24-inch wheels), with its rests fitted to the person."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import add

import numpy as np
from scipy.spatial.transform import Rotation
from trimesh import Trimesh, creation
from trimesh.transformations import rotation_matrix, translation_matrix

from scratch_sim.people.body import Body

SEAT_HEIGHT_M = 0.5
_WHEEL_RADIUS_M, _CASTER_RADIUS_M, _TUBE_RADIUS_M = 0.305, 0.08, 0.012
_LIFTED_M = 0.06


@dataclass(frozen=True)
class Wheelchair:
    frame: Trimesh
    padding: Trimesh


def wheelchair_for(body: Body) -> Wheelchair:
    """`body` already sits at SEAT_HEIGHT_M."""
    vertices = body.vertices
    half_width = max(0.21, abs(vertices[body.of("upper_leg"), 1]).max() + 0.015)
    back = vertices[body.of("torso"), 0].min() - 0.01
    front = body.joints["lowerleg01.L"][0] - 0.1
    back_top = body.joints["spine01"][2]
    frame, padding = (
        [],
        [
            creation.box(bounds=[[back, -half_width, SEAT_HEIGHT_M - 0.06], [front, half_width, SEAT_HEIGHT_M]]),
            creation.box(bounds=[[back - 0.03, -half_width, SEAT_HEIGHT_M], [back + 0.01, half_width, back_top]]),
        ],
    )
    feet = {side: vertices[body.of(f"{side}_foot")] for side in ("left", "right")}
    lowest = min(feet.values(), key=lambda foot: float(foot[:, 2].min()))
    for side, left in (("left", 1), ("right", -1)):
        y, rail = left * (half_width + _TUBE_RADIUS_M), SEAT_HEIGHT_M - 0.05
        rest = np.clip(vertices[body.of(f"{side}_lower_arm"), 2].min(), SEAT_HEIGHT_M + 0.1, SEAT_HEIGHT_M + 0.28)
        lifted = feet[side][:, 2].min() > lowest[:, 2].min() + _LIFTED_M
        foot = lowest if lifted else feet[side]  # a plate under a crossed leg's foot would cut through the other leg
        heel, sole = min(foot[:, 0].min(), front + 0.25), np.clip(foot[:, 2].min(), 0.04, 0.2)
        axle = np.array([back + 0.06, y + left * 0.05, _WHEEL_RADIUS_M])
        caster = np.array([front - 0.03, y, _CASTER_RADIUS_M])
        frame += _tubes(
            [back - 0.13, y, back_top + 0.04], [back - 0.02, y, back_top + 0.04], [back - 0.02, y, _WHEEL_RADIUS_M]
        )
        frame += _tubes([back, y, rail], [front, y, rail], [heel + 0.05, y, sole - 0.01])
        frame += _tubes(
            [back, y, rest - 0.04], [front - 0.06, y, rest - 0.04], [front - 0.03, y, rail], caster.tolist()
        )
        frame += [_ring(axle + np.array([0, left * 0.035, 0]), _WHEEL_RADIUS_M - 0.04, 0.009)]
        for spoke in Rotation.from_euler("y", np.arange(6)[:, None] * np.pi / 6).apply([_WHEEL_RADIUS_M - 0.02, 0, 0]):
            frame += [creation.cylinder(0.003, segment=[axle - spoke, axle + spoke], sections=4)]
        padding += [
            _ring(axle, _WHEEL_RADIUS_M - 0.016, 0.016),
            _ring(caster, _CASTER_RADIUS_M - 0.025, 0.025),
            creation.box(
                [front - back - 0.08, 0.06, 0.03],
                translation_matrix([(front + back) / 2 - 0.02, y + left * 0.015, rest - 0.017]),
            ),
            creation.box(
                [0.17, half_width, 0.012], translation_matrix([heel + 0.1, y / 2 + left * 0.006, sole - 0.006])
            ),
        ]
    return Wheelchair(frame=reduce(add, frame), padding=reduce(add, padding))


def _tubes(*corners: list[float]) -> list[Trimesh]:
    return [creation.cylinder(_TUBE_RADIUS_M, segment=ends, sections=8) for ends in pairwise(corners)]


def _ring(centre: np.ndarray, radius_m: float, thickness_m: float) -> Trimesh:
    upright = translation_matrix(centre) @ rotation_matrix(np.pi / 2, [1, 0, 0])
    return creation.torus(radius_m, thickness_m, major_sections=24, minor_sections=6, transform=upright)
