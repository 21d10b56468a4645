"""Where on a body part to scratch."""

from collections.abc import Collection

import cv2
import numpy as np
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import HOME, SHOULDER, load_arm
from scratch_assist.errors import Code, GaveUp
from scratch_assist.seeing.seated import Seated
from scratch_assist.seeing.sides import on_its_side
from scratch_assist.seeing.sight import Sight
from scratch_assist.seeing.skin import HALF_STROKE_M, Spot, surveyed
from scratch_assist.words import spoken

_UP = np.array([0.0, 0.0, 1.0])
_SPACING_M = 0.009
_SMOOTH_RAD = np.radians(15)
_LEVEL_RAD = np.radians(8)
"""A foot's top slopes. What is more level than this is the footrest, which a dark shoe can pass its label to."""
_DIGITS_SHARE = {"hand": 0.55, "foot": 0.35}
"""This much of the part, from its far end, is fingers or toes, between which the tip would snag."""
_HALF_HAND_M = 0.1
"""What lies farther from a hand's middle is seen through the gap beside the thumb."""
_LEEWAY_M, _FROM_RIDGES_M = 0.001, 0.006
"""Hands and shoes have sharp ridges, which the depth shows rounded, so strokes on them get a wider berth."""
_FEWEST_SPOTS, _MOST_SPOTS = 3, 60
"""An area with room for fewer is as likely a mislabelled scrap of another part."""
_BREAK_M = 0.05
_FROM_NEIGHBOURS_M = 0.025
_FROM_FORBIDDEN_M = 0.06
_FROM_HAND_M = 0.075
"""Fingers that lie flat on a thigh often take its label."""
_FROM_HEAD_M = 0.12
"""Keeps the tip off the face and the throat."""
_FROM_HIP_CREASE_M = 0.12
"""Keeps the tip off the groin, which lies where the thighs meet the torso."""
_BELOW_CROWN_M = 0.03
"""No part of a stroke on the scalp goes lower."""
_UPRIGHT_RAD = np.radians(30)
"""On a head that leans farther back from the chest, the highest part may be the forehead."""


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
    own, region, axis = seated.clouds[part], seated.regions[part], long_axis(sight, seated, part)
    inside_px = cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, 3)[region & sight.measured]
    inner = inside_px >= max(2, min(0.4 * inside_px.max(), 6))
    allowed = _scalp(seated) if part == "head" else inner & _main_surface(sight, region)
    if not (allowed := allowed & on_its_side(seated, part)).any():
        raise GaveUp(Code.UNSURE_OF_SIDE, f"I am not sure which is your {spoken(part)}")
    kind = part.rpartition("_")[2]
    allowed &= own @ axis >= np.quantile(own @ axis, _DIGITS_SHARE.get(kind, 0))
    if kind == "hand":
        allowed &= np.linalg.norm(own - np.median(own, axis=0), axis=1) < _HALF_HAND_M
    for name, cloud in seated.clouds.items():
        if name != part:
            gap_m = max(_gap_m(part, name), _FROM_FORBIDDEN_M * (name in forbidden))
            allowed[allowed] = np.isinf(KDTree(cloud[::3]).query(own[allowed], distance_upper_bound=gap_m)[0])

    middle = np.median(own[allowed] if part == "head" and allowed.any() else own, axis=0)
    aim = (middle if wish is None else wish) + shift_m * axis
    cost_m = np.linalg.norm(own - aim, axis=1) + 0.05 * (1 - inside_px / inside_px.max())
    seeds = _spaced(own[allowed][np.argsort(cost_m[allowed])])
    spots = surveyed(sight, seeds, axis, _FROM_RIDGES_M if kind in _DIGITS_SHARE else _LEEWAY_M) if len(seeds) else []
    if part == "head":
        lowest_m = seated.crown_m - _BELOW_CROWN_M
        spots = [spot for spot in spots if spot.point[2] - HALF_STROKE_M * abs(spot.along[2]) > lowest_m]
    if kind == "foot":
        spots = [spot for spot in spots if spot.normal[2] < np.cos(_LEVEL_RAD)]
    if len(spots := [spot for spot in spots if spot.tilt_rad(spot.normal) < limits.TILT_RAD]) < _FEWEST_SPOTS:
        raise GaveUp(Code.NOT_SEEN, f"I see no safe spot on your {spoken(part)}")
    if wish is not None or shift_m:
        return spots
    return sorted(spots, key=lambda spot: max(float(spot.tilt_rad(spot.normal)), _SMOOTH_RAD))


def long_axis(sight: Sight, seated: Seated, part: str) -> np.ndarray:
    """Along the limb towards the head.

    On the head it runs across the way to the arm, about from ear to ear, so the tool may lean farthest towards the arm.
    """
    own = seated.clouds[part]
    if part == "head":
        across = np.cross(_UP, load_arm().link_poses(HOME)[SHOULDER][:3, 3] - own.mean(axis=0))
        return np.asarray(across / np.linalg.norm(across))
    if part == "torso":
        return _UP
    if part.endswith("hand") and (forearm := seated.clouds.get(part.replace("hand", "lower_arm"))) is not None:
        axis = np.median(forearm, axis=0) - np.median(own, axis=0)  # spread fingers make a hand as wide as it is long
        return np.asarray(axis / np.linalg.norm(axis))
    inner = cv2.erode(seated.regions[part].view(np.uint8), None, iterations=3).view(bool) & sight.measured
    core = sight.points[inner] if np.count_nonzero(inner) > len(own) / 5 else own  # a mask's rim may lie far behind
    axis = np.linalg.eigh(np.cov(core.T))[1][:, -1]
    return np.asarray(np.copysign(1, axis @ (seated.clouds["head"].mean(axis=0) - own.mean(axis=0))) * axis)


def _spaced(candidates: np.ndarray) -> np.ndarray:
    """In order, without those that are near an earlier one. The first lie close, and the rest cover the whole part."""
    seeds: list[np.ndarray] = []
    while len(candidates) and len(seeds) < _MOST_SPOTS:
        seeds.append(candidates[0])
        squared = ((candidates - candidates[0]) ** 2).sum(axis=1)
        share = len(candidates) // (_MOST_SPOTS - len(seeds) + 2) if len(seeds) > _MOST_SPOTS / 3 else 0
        candidates = candidates[squared > max(_SPACING_M**2, np.partition(squared, share)[share])]
    return np.array(seeds)


def _main_surface(sight: Sight, region: np.ndarray) -> np.ndarray:
    """Which of a region's points are on its largest unbroken surface. A hand in front of a limb can take its label."""
    steps_m = cv2.morphologyEx(sight.depth_m, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    surfaces = cv2.connectedComponents((region & (steps_m < _BREAK_M)).view(np.uint8))[1][region & sight.measured]
    return np.asarray(surfaces == 1 + np.bincount(surfaces, minlength=2)[1:].argmax())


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
    if part.endswith("upper_leg") and other.endswith("hand"):
        return _FROM_HAND_M
    kinds = {name.removeprefix("left_").removeprefix("right_") for name in (part, other)}
    return _FROM_HIP_CREASE_M if kinds == {"torso", "upper_leg"} else _FROM_NEIGHBOURS_M
