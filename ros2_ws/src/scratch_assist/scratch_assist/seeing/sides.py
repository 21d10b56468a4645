"""Checking left and right against the body's own axes. The thighs point ahead, which fixes the person's left."""

from dataclasses import replace

import numpy as np

from scratch_assist.errors import Code, GaveUp
from scratch_assist.seeing.seated import Seated
from scratch_assist.seeing.sight import Sight
from scratch_assist.words import spoken
from upconv.taxonomy import SIDES, both_sides, mirrored

LEG_PARTS = both_sides("upper_leg", "lower_leg", "foot")
_ONE_KNEE_M, _TWO_KNEES_M = 0.18, 0.25
"""Knees that together are narrower than the first lie one on the other. Up to the second, the feet decide."""
_KNEE_DEPTH_M = 0.13
_CALF_M = 0.12
"""This near to the line of the upper shin, a point may be on its calf."""


def on_its_side(seated: Seated, part: str) -> np.ndarray:
    """Which of a part's points lie on the side that its name says."""
    own, side = seated.clouds[part], part.partition("_")[0]
    if side not in SIDES or (seated.crossed and part in LEG_PARTS):
        return np.ones(len(own), dtype=bool)
    to_body = _BodyAxes(seated)
    sign = 1 if side == "left" else -1
    out_m = sign * to_body(own)[:, 1]
    if not part.endswith(("lower_leg", "foot")):
        return np.asarray(out_m > (0.02 if part in LEG_PARTS else 0.04))
    twin = seated.clouds.get(mirrored(part))
    if twin is None:
        return np.asarray(out_m > 0.06)
    return np.asarray(out_m > max(np.median(sign * to_body(twin)[:, 1]) + 0.07, np.median(out_m) - 0.07))


def legs_crossed(seated: Seated) -> bool:
    to_body = _BodyAxes(seated)
    width_m = np.ptp(np.quantile(_knees(to_body.lap)[:, 1], [0.02, 0.98]))
    return bool(width_m < (_TWO_KNEES_M if _uneven_feet(seated, to_body) else _ONE_KNEE_M))


def disentangled(sight: Sight, seated: Seated, part: str) -> Seated:
    """Crossed legs with their sides taken from their shape: the upper leg's foot hangs high, on the far side."""
    to_body = _BodyAxes(seated)
    if not (feet := _uneven_feet(seated, to_body)):
        raise GaveUp(Code.UNSURE_OF_SIDE, f"I am not sure which is your {spoken(part)}")
    leftwards = np.sign(feet[1][1] - feet[0][1])
    upper, lower = SIDES if leftwards > 0 else SIDES[::-1]
    if part == f"{lower}_upper_leg":  # all that shows of it is a corner by the groin
        raise GaveUp(Code.NOT_SEEN, f"your {spoken(part)} is under the other one")
    knee = np.median(_knees(to_body.lap), axis=0)
    knee[2] = np.quantile(to_body.lap[:, 2], 0.95)

    regions = {name: region for name, region in seated.regions.items() if name not in LEG_PARTS}
    for kind in ("upper_leg", "lower_leg", "foot"):
        both = np.any([seated.regions.get(name, sight.measured & False) for name in both_sides(kind)], axis=0)
        points = to_body(sight.points[both])
        if kind == "upper_leg":
            below_ridge_m = _ridge_m(points) - points[:, 2]
            sure = below_ridge_m < 0.035, (below_ridge_m > 0.06) & (points[:, 1] * leftwards < -0.03)
        else:
            from_upper_m = _from_line_m(points, knee, feet[0])
            lead_m = _from_line_m(points, knee - [0, 0, _KNEE_DEPTH_M], feet[1]) - from_upper_m
            sure = lead_m > 0.04, (lead_m < -0.04) & (from_upper_m > _CALF_M)
        for side, chosen in zip((upper, lower), sure, strict=True):
            regions[f"{side}_{kind}"] = both.copy()
            regions[f"{side}_{kind}"][both] = chosen
    return replace(Seated.of(sight, regions, seated.others), crossed=True)


class _BodyAxes:
    """Called with points in the world, gives them from the trunk: ahead, to the person's left, and up."""

    def __init__(self, seated: Seated) -> None:
        thighs = [cloud for name, cloud in seated.clouds.items() if name.endswith("upper_leg")]
        if not thighs:
            raise GaveUp(Code.UNSURE_OF_SIDE, "I cannot tell which way you face")
        self._trunk, lap = np.median(seated.clouds["torso"], axis=0), np.vstack(thighs)
        ahead = (np.mean([thigh.mean(axis=0) for thigh in thighs], axis=0) - self._trunk) * [1, 1, 0]
        ahead /= np.linalg.norm(ahead)
        self._axes = np.column_stack([ahead, np.cross([0, 0, 1], ahead), [0, 0, 1]])
        self.lap = self(lap)

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return np.asarray((points - self._trunk) @ self._axes)


def _uneven_feet(seated: Seated, to_body: _BodyAxes) -> list[np.ndarray]:
    """The middles of the high foot and the low one, if one hangs higher and they are apart."""
    clouds = [to_body(cloud) for name, cloud in seated.clouds.items() if name.endswith("foot")]
    clouds.sort(key=lambda cloud: -np.quantile(cloud[:, 2], 0.1))
    feet, soles_m = [np.median(cloud, axis=0) for cloud in clouds], [np.quantile(cloud[:, 2], 0.1) for cloud in clouds]
    return feet if len(feet) == 2 and soles_m[0] - soles_m[1] >= 0.03 and abs(feet[0][1] - feet[1][1]) >= 0.08 else []


def _knees(lap: np.ndarray) -> np.ndarray:
    return np.asarray(lap[lap[:, 0] > np.quantile(lap[:, 0], 0.98) - 0.08])


def _ridge_m(points: np.ndarray) -> np.ndarray:
    """For each point, the height of the highest one that is as far ahead."""
    _, slices = np.unique(np.floor(points[:, 0] / 0.03), return_inverse=True)
    heights_m = np.full(len(points), -np.inf)
    np.maximum.at(heights_m, slices, points[:, 2])
    return np.asarray(heights_m[slices])


def _from_line_m(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(np.cross(points - start, end - start), axis=1) / np.linalg.norm(end - start))
