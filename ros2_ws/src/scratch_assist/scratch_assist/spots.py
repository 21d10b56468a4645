"""Where on a body part to scratch."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from scratch_assist.errors import NotSeen
from scratch_assist.sight import Sight
from scratch_assist.words import spoken
from upconv.taxonomy import PARTS, SIDES, mirrored

HALF_STROKE_M = 0.015
_MIN_CONFIDENCE = 0.6
_MIN_AREA_PX = 80
_SEAT_XY_M = np.array([0.25, 0.0])
_SEATED_M, _BYSTANDER_M = 0.7, 1.2
"""From the middle of the seat: where the seated person's parts can be, and where nobody else may stand."""
_PATCH_M = 0.025
_SMOOTH_RAD = np.radians(14)
_FROM_NEIGHBOURS_M = 0.03
_FROM_HEAD_M = 0.12
"""Keeps the tip off the face and the throat."""
_FROM_HIP_CREASE_M = 0.12
"""Keeps the tip off the groin, which lies where the thighs meet the torso."""


@dataclass(frozen=True)
class Spot:
    """A point on the skin, with unit directions: out of the skin, along it and up the limb, and to the camera."""

    point: np.ndarray
    normal: np.ndarray
    along: np.ndarray
    to_camera: np.ndarray
    bend_rad: float
    """The most that the skin's normal departs from `normal` within a stroke."""


def find_spots(sight: Sight, part: str, wish: np.ndarray | None = None) -> list[Spot]:
    """Spots surely on the part, with room for a stroke, best first: smooth, then central or near `wish`."""
    from_mark_m = np.linalg.norm(sight.points[..., :2] - _SEAT_XY_M, axis=-1)
    sure = sight.frame.confidence >= _MIN_CONFIDENCE
    if len(_areas(sight, "head", sure & (from_mark_m < _BYSTANDER_M))) > 1:
        raise NotSeen("I see someone else close to you")
    seated = sure & (from_mark_m < _SEATED_M)
    regions = {name: areas[0] for name in PARTS[1:] if (areas := _areas(sight, name, seated))}
    if part not in regions:
        raise NotSeen(f"I cannot see your {spoken(part)}")
    clouds = {name: sight.points[region & sight.measured] for name, region in regions.items()}
    for landmark in ("head", "torso"):
        if landmark not in clouds:
            raise NotSeen(f"I cannot see your {landmark}")
    _check_side(part, {name: np.median(cloud, axis=0) for name, cloud in clouds.items()})

    own = clouds[part]
    inside_px = cv2.distanceTransform(regions[part].view(np.uint8), cv2.DIST_L2, 3)[regions[part] & sight.measured]
    allowed = inside_px >= max(2, 0.5 * inside_px.max())
    for name, cloud in clouds.items():
        if name != part:
            gap_m = _gap_m(part, name)
            allowed[allowed] = np.isinf(KDTree(cloud[::3]).query(own[allowed], distance_upper_bound=gap_m)[0])
    aim = np.median(own, axis=0) if wish is None else wish
    cost_m = np.linalg.norm(own - aim, axis=1) + 0.05 * (1 - inside_px / inside_px.max())
    spots = list(
        _surveyed(
            own,
            own[allowed][np.argsort(cost_m[allowed])],
            sight.frame.camera_to_world[:3, 3],
            _up_the_limb(part, clouds),
        )
    )
    if not spots:
        raise NotSeen(f"I see no safe spot on your {spoken(part)}")
    return sorted(spots, key=lambda spot: max(spot.bend_rad, _SMOOTH_RAD))


def _areas(sight: Sight, name: str, within: np.ndarray) -> list[np.ndarray]:
    """The masks of a part's connected areas, largest first, without specks."""
    mask = (sight.frame.labels == PARTS.index(name)) & within
    _, components = cv2.connectedComponents(mask.view(np.uint8))
    sizes_px = np.bincount(components[mask & sight.measured], minlength=1)
    return [components == i for i in np.argsort(-sizes_px) if sizes_px[i] >= max(_MIN_AREA_PX, sizes_px.max() / 5)]


def _gap_m(part: str, other: str) -> float:
    if other == "head":
        return _FROM_HEAD_M
    kinds = {name.removeprefix("left_").removeprefix("right_") for name in (part, other)}
    return _FROM_HIP_CREASE_M if kinds == {"torso", "upper_leg"} else _FROM_NEIGHBOURS_M


def _check_side(part: str, centres: dict[str, np.ndarray]) -> None:
    """A seated person's legs point ahead, which fixes their left whatever the labels' sides say."""
    side = part.partition("_")[0]
    if side not in SIDES:
        return
    legs = [centre for name, centre in centres.items() if name.endswith("_leg")]
    if len(legs) < 2:
        raise NotSeen("I cannot tell which way you face")
    leftwards = np.cross([0, 0, 1], np.mean(legs, axis=0) - centres["torso"])
    to_left_m = (centres[part] - centres.get(mirrored(part), centres["torso"])) @ leftwards / np.linalg.norm(leftwards)
    if not (to_left_m if side == "left" else -to_left_m) > 0.04:
        raise NotSeen(f"I am not sure which is your {spoken(part)}")


def _up_the_limb(part: str, clouds: dict[str, np.ndarray]) -> np.ndarray:
    """The part's long axis, pointing towards the head."""
    own = clouds[part]
    if part == "torso":
        return np.array([0.0, 0.0, 1.0])
    axis = np.linalg.eigh(np.cov(own.T))[1][:, -1]
    return np.asarray(np.copysign(1, axis @ (clouds["head"].mean(axis=0) - own.mean(axis=0))) * axis)


def _surveyed(
    own: np.ndarray, candidates: np.ndarray, eye: np.ndarray, limb_axis: np.ndarray, most: int = 40
) -> Iterator[Spot]:
    """Well-spaced candidates, in order, with skin under the whole length of a stroke."""
    tree = KDTree(own)

    def normal_at(point: np.ndarray, radius_m: float) -> np.ndarray:
        patch = own[tree.query(point, k=max(12, tree.query_ball_point(point, radius_m, return_length=True)))[1]]
        normal = np.linalg.eigh(np.cov(patch.T))[1][:, 0]
        return np.asarray(np.copysign(1, normal @ (eye - point)) * normal)

    for _ in range(most):
        if not len(candidates):
            return
        seed, candidates = candidates[0], candidates[np.linalg.norm(candidates - candidates[0], axis=1) > 0.015]
        point = own[tree.query(seed, k=9)[1]].mean(axis=0)
        normal = normal_at(point, _PATCH_M)
        along = limb_axis - normal * (limb_axis @ normal)
        along /= np.linalg.norm(along)
        stroke = point + np.linspace(-1.3, 1.3, 5)[:, None] * HALF_STROKE_M * along
        if tree.query(stroke)[0].max() < 0.008:
            bend_rad = np.arccos(min(1, *(normal @ normal_at(step, _PATCH_M / 2) for step in stroke)))
            yield Spot(point, normal, along, (eye - point) / np.linalg.norm(eye - point), float(bend_rad))
