"""Where on a body part to scratch."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from scratch_assist.errors import Code, GaveUp
from scratch_assist.seated import Seated
from scratch_assist.sides import on_its_side
from scratch_assist.sight import Sight
from scratch_assist.words import spoken

HALF_STROKE_M = 0.015
_UP = np.array([0.0, 0.0, 1.0])
_PATCH_M = 0.025
_SMOOTH_RAD, _ROUGHEST_RAD = np.radians(14), np.radians(40)
_FEWEST_SPOTS, _MOST_SPOTS = 3, 60
"""An area with room for fewer is as likely a mislabelled scrap of another part."""
_FROM_NEIGHBOURS_M = 0.025
_FROM_FORBIDDEN_M = 0.06
_FROM_HEAD_M = 0.12
"""Keeps the tip off the face and the throat."""
_FROM_HIP_CREASE_M = 0.12
"""Keeps the tip off the groin, which lies where the thighs meet the torso."""
_BELOW_CROWN_M = 0.025
_UPRIGHT_RAD = np.radians(30)
"""On a head that leans farther back from the chest, the highest part may be the forehead."""


@dataclass(frozen=True)
class Spot:
    """A point on the skin, with unit directions: out of the skin, along it and up the limb, and to the camera."""

    point: np.ndarray
    normal: np.ndarray
    along: np.ndarray
    to_camera: np.ndarray
    bend_rad: float
    """The most that the skin's normal departs from `normal` within a stroke."""


def find_spots(
    sight: Sight,
    seated: Seated,
    part: str,
    wish: np.ndarray | None = None,
    shift_m: float = 0.0,
    forbidden: Collection[str] = (),
) -> list[Spot]:
    """Spots surely on the part, with room for a stroke, best first: smooth, then near the aim.

    The aim is `shift_m` up the limb from `wish`, or without one from the middle of the part.
    """
    if part not in seated.clouds:
        raise GaveUp(Code.NOT_SEEN, f"I cannot see your {spoken(part)}")
    own, region, axis = seated.clouds[part], seated.regions[part], long_axis(seated, part)
    inside_px = cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, 3)[region & sight.measured]
    allowed = _scalp(seated) if part == "head" else inside_px >= max(2, min(0.4 * inside_px.max(), 6))
    if not (allowed := allowed & on_its_side(seated, part)).any():
        raise GaveUp(Code.UNSURE_OF_SIDE, f"I am not sure which is your {spoken(part)}")
    for name, cloud in seated.clouds.items():
        if name != part:
            gap_m = max(_gap_m(part, name), _FROM_FORBIDDEN_M * (name in forbidden))
            allowed[allowed] = np.isinf(KDTree(cloud[::3]).query(own[allowed], distance_upper_bound=gap_m)[0])

    middle = np.median(own[allowed] if part == "head" and allowed.any() else own, axis=0)
    aim = (middle if wish is None else wish) + shift_m * axis
    cost_m = np.linalg.norm(own - aim, axis=1) + 0.05 * (1 - inside_px / inside_px.max())
    spots = list(surveyed(sight, own, own[allowed][np.argsort(cost_m[allowed])], axis))
    if len(spots := [spot for spot in spots if spot.bend_rad < _ROUGHEST_RAD]) < _FEWEST_SPOTS:
        raise GaveUp(Code.NOT_SEEN, f"I see no safe spot on your {spoken(part)}")
    if wish is not None or shift_m:
        return spots
    return sorted(spots, key=lambda spot: max(spot.bend_rad, _SMOOTH_RAD))


def long_axis(seated: Seated, part: str) -> np.ndarray:
    """Along the limb towards the head. On the head it runs from side to side, so that strokes keep off the face."""
    own = seated.clouds[part]
    if part == "head":
        return np.array([0.0, 1.0, 0.0])
    if part == "torso":
        return _UP
    axis = np.linalg.eigh(np.cov(own.T))[1][:, -1]
    return np.asarray(np.copysign(1, axis @ (seated.clouds["head"].mean(axis=0) - own.mean(axis=0))) * axis)


def surveyed(sight: Sight, own: np.ndarray, candidates: np.ndarray, limb_axis: np.ndarray) -> Iterator[Spot]:
    """Well-spaced candidates, in order, with skin under the whole length of a stroke."""
    tree, eye = KDTree(own), sight.frame.camera_to_world[:3, 3]

    def normals_at(points: np.ndarray, radius_m: float) -> np.ndarray:
        apart_m, nearest = tree.query(points, k=min(len(own), round(2.5e5 * radius_m**2)))
        weights = ((apart_m < radius_m) | (np.arange(apart_m.shape[-1]) < 12))[..., None]
        patches = own[nearest] - (own[nearest] * weights).sum(-2, keepdims=True) / weights.sum(-2, keepdims=True)
        normals = np.linalg.eigh(np.swapaxes(patches * weights, -1, -2) @ patches)[1][..., 0]
        return np.asarray(normals * np.sign(((eye - points) * normals).sum(-1, keepdims=True)))

    seeds: list[np.ndarray] = []
    while len(candidates) and len(seeds) < _MOST_SPOTS:
        seeds.append(candidates[0])
        candidates = candidates[((candidates - candidates[0]) ** 2).sum(axis=1) > 0.014**2]
    if not seeds:
        return
    points = own[tree.query(seeds, k=9)[1]].mean(axis=1)
    normals = normals_at(points, _PATCH_M)
    alongs = limb_axis - normals * (normals @ limb_axis)[:, None]
    alongs /= np.linalg.norm(alongs, axis=1, keepdims=True)
    strokes = points[:, None] + np.linspace(-1.3, 1.3, 5)[:, None] * HALF_STROKE_M * alongs[:, None]
    bends_rad = np.arccos(np.einsum("nsi,ni->ns", normals_at(strokes, _PATCH_M / 2), normals).min(axis=1).clip(-1, 1))
    for i in np.flatnonzero(tree.query(strokes)[0].max(axis=1) < 0.008):
        to_camera = (eye - points[i]) / np.linalg.norm(eye - points[i])
        yield Spot(points[i], normals[i], alongs[i], to_camera, float(bends_rad[i]))


def _scalp(seated: Seated) -> np.ndarray:
    head, torso = seated.clouds["head"], seated.clouds["torso"]
    scalp = head[:, 2] > seated.crown_m - _BELOW_CROWN_M
    rise = head[scalp].mean(axis=0) - torso[torso[:, 2] > np.median(torso[:, 2])].mean(axis=0)
    if rise[2] < np.cos(_UPRIGHT_RAD) * np.linalg.norm(rise):
        raise GaveUp(Code.NOT_SEEN, "your head is not upright")
    return np.asarray(scalp)


def _gap_m(part: str, other: str) -> float:
    if other == "head":
        return _FROM_HEAD_M
    kinds = {name.removeprefix("left_").removeprefix("right_") for name in (part, other)}
    return _FROM_HIP_CREASE_M if kinds == {"torso", "upper_leg"} else _FROM_NEIGHBOURS_M
