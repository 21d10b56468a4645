"""From spots on the skin to arm poses over them, and the checks that every planned path must pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation
from ssik.prebuilt.kuka import iiwa14_ik

from scratch_assist import limits
from scratch_assist.arm import BASE, FLANGE, HOME, TIP, Arm
from scratch_assist.motion import along_tool, line, timed
from scratch_assist.obstacles import Obstacles
from scratch_assist.spots import HALF_STROKE_M, Spot

STANDOFF_M = 0.10
"""Free-space planning ends this far above the spot; from there the tool moves straight along its axis."""
SEARCH_M = 0.04
"""How far past the seen surface the tool may go: the spring's 17 mm at the aimed force, and the camera's error."""
_TILT_RAD = np.radians(13)
"""Leaves room, within the 25° allowed, for an error in the normal."""
_LIMIT_MARGIN_RAD = 0.05
_TOOL_CLOSE_M = 0.2
_HIDING_COST_RAD = 3.0
"""A pose whose direct line would hide the spot ranks as if it were this much farther away."""


@dataclass(frozen=True)
class Approach:
    spot: Spot
    q_standoff: np.ndarray


def approaches(arm: Arm, obstacles: Obstacles, spots: list[Spot], q_start: np.ndarray) -> Iterator[Approach]:
    """Poses from which the descent and the strokes are clear: best spot, least tilt and nearest pose first."""
    shoulder = arm.link_poses(q_start)["lbr_link_2"][:3, 3]
    for spot in spots:
        for outwards in _tool_axes(spot, shoulder):
            poses = _inverse_kinematics(arm, spot.point + STANDOFF_M * outwards, -outwards)
            hiding = _hides(arm, np.linspace(q_start, poses, 16), spot).any(axis=0)
            nearest = poses[np.argsort(np.linalg.norm(poses - q_start, axis=1) + _HIDING_COST_RAD * hiding)]
            workable = (q for q in nearest[obstacles.clear(nearest)][:3] if _work_is_clear(arm, obstacles, spot, q))
            if (q := next(workable, None)) is not None:
                yield Approach(spot, q)


def transit(
    arm: Arm, obstacles: Obstacles, q_start: np.ndarray, waypoints: np.ndarray, approach: Approach
) -> np.ndarray | None:
    """The timed knots along a planner's path.

    None if the path has other ends than those asked for, is not clear, or hides the spot before the tool is close.
    """
    if len(waypoints) < 2 or not np.allclose(waypoints[[0, -1]], [q_start, approach.q_standoff], rtol=0, atol=1e-4):
        return None
    spot, knots = approach.spot, []
    for start, end in pairwise(waypoints):
        path = line(start, end)
        tips = arm.tip(path)[0]
        if not arm.within_limits(path) or not obstacles.clear(path).all() or _hides(arm, path, spot).any():
            return None
        near = obstacles.from_person_m(tips) < limits.NEAR_M + 0.02
        knots.append(timed(arm, path, np.where(near, limits.NEAR_SPEED_M_S, limits.FREE_SPEED_M_S)))
    return np.vstack(knots)


def descent(arm: Arm, q_standoff: np.ndarray) -> np.ndarray:
    """The timed knots from the standoff to the end of the search, slow from well above the seen surface."""
    path = along_tool(arm, q_standoff, STANDOFF_M + SEARCH_M)
    landing = np.linspace(STANDOFF_M, -SEARCH_M, len(path)) < limits.LANDING_M + 0.008
    return timed(arm, path, np.where(landing, limits.LANDING_SPEED_M_S, limits.NEAR_SPEED_M_S))


def _tool_axes(spot: Spot, shoulder: np.ndarray) -> list[np.ndarray]:
    """Directions out of the skin: its normal, then leaning towards the arm's shoulder, to either side, and away."""
    aside = np.cross(spot.normal, shoulder - spot.point)
    aside /= np.linalg.norm(aside)
    nearer = np.cross(aside, spot.normal)
    leans = (nearer, aside, -aside, -nearer)
    return [spot.normal, *(spot.normal * np.cos(_TILT_RAD) + lean * np.sin(_TILT_RAD) for lean in leans)]


def _inverse_kinematics(arm: Arm, tip: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Joint vectors over all branches and a range of elbow angles. The tool is round, so the last joint stays put."""
    poses = arm.link_poses(HOME)
    tip_to_world = np.eye(4)
    tip_to_world[:3, :3], tip_to_world[:3, 3] = Rotation.align_vectors([direction], [[0, 0, 1]])[0].as_matrix(), tip
    flange_to_base = np.linalg.inv(poses[BASE]) @ tip_to_world @ np.linalg.inv(poses[TIP]) @ poses[FLANGE]
    solutions = iiwa14_ik.solve(flange_to_base, respect_limits="wrap", allow_rescue=False)
    found = np.array([solution.q for solution in solutions]).reshape(-1, len(HOME))
    found[:, -1] = HOME[-1]
    return found[[arm.within_limits(q, _LIMIT_MARGIN_RAD) for q in found]] if len(found) else found


def _work_is_clear(arm: Arm, obstacles: Obstacles, spot: Spot, q: np.ndarray) -> bool:
    """Over all the space that the descent, the strokes and the lift may use, and away from singular poses."""
    tip, direction = arm.tip(q)
    depths_m = np.linspace(0, STANDOFF_M + SEARCH_M, 8).repeat(3)
    shifts_m = depths_m[:, None] * direction + np.tile([-1, 0, 1], 8)[:, None] * HALF_STROKE_M * spot.along
    poses = arm.shifted(q, shifts_m)
    above_skin = depths_m < STANDOFF_M - 0.05
    return bool(
        abs(arm.tip(poses)[0] - tip - shifts_m).max() < 0.0005
        and abs(poses - q).max() < 0.6
        and arm.within_limits(poses, _LIMIT_MARGIN_RAD)
        and obstacles.clear(poses, tip_may_touch=True).all()
        and obstacles.clear(poses[above_skin]).all()
    )


def _hides(arm: Arm, poses: np.ndarray, spot: Spot) -> np.ndarray:
    """For each pose, whether a link is between the spot and the camera while the tool is still far."""
    offsets = arm.sphere_centres(poses) - spot.point
    along_m = offsets @ spot.to_camera
    between = ((offsets**2).sum(axis=-1) - along_m**2 < arm.sphere_radii_m**2) & (along_m > 0)
    far = np.linalg.norm(offsets[..., arm.sphere_links == TIP, :], axis=-1).min(axis=-1) > _TOOL_CLOSE_M
    return np.asarray(between.any(axis=-1) & far)
