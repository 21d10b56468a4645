"""From spots on the skin to arm poses over them, and the checks that every planned path must pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from scipy.spatial.transform import Rotation
from ssik.prebuilt.kuka import iiwa14_ik

from scratch_assist import limits
from scratch_assist.arm import BASE, FLANGE, HOME, LOW_LANE, SHOULDER, TIP, TOOL, WRIST, Arm
from scratch_assist.motion import along_tool, line, timed
from scratch_assist.planning.obstacles import Obstacles
from scratch_assist.planning.space import VOXEL_M
from scratch_assist.seeing.skin import HALF_STROKE_M, Spot

STANDOFF_M = 0.08
"""Free-space planning ends this far above the spot; from there the tool moves straight along its axis."""
SEARCH_M = 0.035
"""How far past the seen surface the tool may go: the spring's 17 mm at the aimed force, and the camera's error."""
_TILTS_RAD = np.radians([7, 12, 15.5, 17.5])
_TURNS_RAD = np.radians([0, 35, -35, 75, -75, 125, -125, 180])
"""Of the way in which the tool leans, from towards the arm's shoulder."""
_FROM_ABOVE_RAD = np.radians(60)
_LIMIT_MARGIN_RAD = 0.05
_WRIST_REACH_M = (0.43, 0.812)
"""From the shoulder, with the elbow neither at its limit nor straight."""
_TOOL_CLOSE_M = 0.2
_TIMING_STEP_RAD = 0.015
_LIKELY_AXES, _MOST_AXES = 60, 120
"""The first few usually hold the one that is taken, so the rest are checked only if they do not."""
_POSES_FOR_EACH_AXIS = 8
_AXES_FOR_EACH_DETOUR = 6
_LOW_M = 0.56
"""A spot below this may need the low lane."""


@dataclass(frozen=True)
class Approach:
    """The arm goes straight from each pose of `lead_in` to the next, and by the planner's path to `q_standoff`."""

    spot: Spot
    lead_in: np.ndarray
    q_standoff: np.ndarray


def approaches(
    arm: Arm, obstacles: Obstacles, spots: list[Spot], q_start: np.ndarray, from_above: bool = False
) -> Iterator[Approach]:
    """Poses from which the descent and the strokes are clear: good spots, little tilt and direct ways first."""
    indirect: list[Approach] = []
    lane = np.vstack([q_start, LOW_LANE])
    on_lane = arm.sphere_centres(np.vstack([line(*leg)[::8] for leg in pairwise(lane)]))
    lane_is_clear = min(spot.point[2] for spot in spots) < _LOW_M and obstacles.clear_at(on_lane).all()
    for tried, (spot, outwards) in enumerate(islice(_tool_axes(arm, obstacles, spots, from_above), _MOST_AXES), 1):
        by_lane = lane_is_clear and spot.point[2] < _LOW_M and not _hides(arm, on_lane, spot).any()
        lead_ins = [q_start[None], lane] if by_lane else [q_start[None]]
        poses = inverse_kinematics(arm, spot.point + STANDOFF_M * outwards, -outwards)
        for lead_in in lead_ins:
            near = poses[np.argsort(np.linalg.norm(poses - lead_in[-1], axis=1))][:_POSES_FOR_EACH_AXIS]
            if not len(near := near[obstacles.clear(near)]):
                continue
            lines = arm.sphere_centres(np.linspace(lead_in[-1], near, 20))
            direct = np.flatnonzero(~_hides(arm, lines, spot).any(axis=0))[:3]
            q = next((near[i] for i in direct if obstacles.clear_at(lines[:, i]).all()), None)
            if q is not None and work_is_clear(arm, obstacles, spot, q):
                yield Approach(spot, lead_in, q)
            elif lead_in is lead_ins[-1]:
                indirect.append(Approach(spot, lead_in, near[0]))
        if tried % _AXES_FOR_EACH_DETOUR == 0:
            yield from islice(_workable(arm, obstacles, indirect), 1)
    yield from _workable(arm, obstacles, indirect)


def sight_line(arm: Arm, approach: Approach) -> np.ndarray:
    """Voxels between the spot and the camera, for the planner to avoid, but none that the route's ends touch."""
    spot = approach.spot
    points = spot.point + np.arange(_TOOL_CLOSE_M, 2, VOXEL_M)[:, None] * spot.to_camera
    centres = arm.sphere_centres(np.array([approach.lead_in[-1], approach.q_standoff]))
    gaps_m = np.linalg.norm(points[:, None, None] - centres, axis=-1) - arm.sphere_radii_m
    return np.asarray(points[gaps_m.min(axis=(1, 2)) > limits.LINK_CLEARANCE_M + 2 * VOXEL_M])


def transit(arm: Arm, obstacles: Obstacles, approach: Approach, waypoints: np.ndarray) -> np.ndarray | None:
    """The timed knots along the lead-in and a planner's path.

    None if the path has other ends than those asked for, is not clear, or hides the spot before the tool is close.
    """
    ends = [approach.lead_in[-1], approach.q_standoff]
    if len(waypoints) < 2 or not np.allclose(waypoints[[0, -1]], ends, rtol=0, atol=1e-4):
        return None
    if not arm.within_limits(corners := np.vstack([approach.lead_in, waypoints[1:]])):
        return None
    path = np.vstack([line(start, end) for start, end in pairwise(corners)])
    for centres in map(arm.sphere_centres, (path[::12], path)):  # most bad paths fail the quick check
        if _hides(arm, centres, approach.spot).any() or not obstacles.clear_at(centres).all():
            return None
    legs = [line(start, end, _TIMING_STEP_RAD) for start, end in pairwise(corners)]
    near = [obstacles.space.distance_m(arm.tip(leg)[0]) < limits.NEAR_M + VOXEL_M for leg in legs]
    speeds = [np.where(slow, limits.NEAR_SPEED_M_S, limits.FREE_SPEED_M_S) for slow in near]
    return np.vstack([timed(arm, leg, speed) for leg, speed in zip(legs, speeds, strict=True)])


def descent(arm: Arm, q_standoff: np.ndarray) -> np.ndarray:
    """The timed knots from the standoff to the end of the search, slow from well above the seen surface."""
    path = along_tool(arm, q_standoff, STANDOFF_M + SEARCH_M)
    landing = np.linspace(STANDOFF_M, -SEARCH_M, len(path)) < limits.LANDING_M + 0.007
    return timed(arm, path, np.where(landing, limits.LANDING_SPEED_M_S, limits.NEAR_SPEED_M_S))


def inverse_kinematics(arm: Arm, tip: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Joint vectors over all branches and a range of elbow angles. The tool is round, so the last joint stays put."""
    poses = arm.link_poses(HOME)
    tip_to_world = np.eye(4)
    tip_to_world[:3, :3], tip_to_world[:3, 3] = Rotation.align_vectors([direction], [[0, 0, 1]])[0].as_matrix(), tip
    flange_to_base = np.linalg.inv(poses[BASE]) @ tip_to_world @ np.linalg.inv(poses[TIP]) @ poses[FLANGE]
    solutions = iiwa14_ik.solve(flange_to_base, respect_limits="wrap", allow_rescue=False)
    found = np.array([solution.q for solution in solutions]).reshape(-1, len(HOME))
    found[:, -1] = HOME[-1]
    return found[((found > arm.lower_rad + _LIMIT_MARGIN_RAD) & (found < arm.upper_rad - _LIMIT_MARGIN_RAD)).all(1)]


def work_is_clear(arm: Arm, obstacles: Obstacles, spot: Spot, q: np.ndarray) -> bool:
    """Over all the space that the descent, the strokes and the lift may use, and away from singular poses."""
    tip, direction = arm.tip(q)
    depths_m = np.linspace(0, STANDOFF_M + SEARCH_M, 7).repeat(3)
    shifts_m = depths_m[:, None] * direction + np.tile([-1, 0, 1], 7)[:, None] * HALF_STROKE_M * spot.along
    poses = arm.shifted(q, shifts_m)
    centres, above_skin = arm.sphere_centres(poses), depths_m < STANDOFF_M - 0.05
    return bool(
        abs(arm.tip(poses)[0] - tip - shifts_m).max() < 0.0005
        and abs(poses - q).max() < 0.9
        and arm.within_limits(poses, _LIMIT_MARGIN_RAD)
        and obstacles.clear_at(centres, tip_may_touch=True).all()
        and obstacles.clear_at(centres[above_skin]).all()
    )


def _workable(arm: Arm, obstacles: Obstacles, waiting: list[Approach]) -> Iterator[Approach]:
    """Takes them off the list as it goes."""
    while waiting:
        approach = waiting.pop(0)
        if work_is_clear(arm, obstacles, approach.spot, approach.q_standoff):
            yield approach


def _tool_axes(
    arm: Arm, obstacles: Obstacles, spots: list[Spot], from_above: bool
) -> Iterator[tuple[Spot, np.ndarray]]:
    """Spots, each with a direction upright enough on the skin, in which the wrist is within reach and clear."""
    poses = arm.link_poses(HOME)
    shoulder, (tip, direction) = poses[SHOULDER][:3, 3], arm.tip(HOME)
    points, normals = np.array([spot.point for spot in spots]), np.array([spot.normal for spot in spots])
    aside = np.cross(normals, shoulder - points)
    aside /= np.linalg.norm(aside, axis=1, keepdims=True)
    tilts = np.append(0, _TILTS_RAD.repeat(len(_TURNS_RAD)))[:, None, None]
    turns = np.append(0, np.tile(_TURNS_RAD, len(_TILTS_RAD)))[:, None, None]
    leans = np.cos(turns) * np.cross(aside, normals) + np.sin(turns) * aside
    outwards = (np.cos(tilts) * normals + np.sin(tilts) * leans).reshape(-1, 3)
    tilt, which = np.divmod(np.arange(len(outwards)), len(spots))

    ends = points[which, None] + np.array([STANDOFF_M, -SEARCH_M])[:, None] * outwards[:, None]
    wrist_m = (tip - poses[WRIST][:3, 3]) @ direction
    reach_m = np.linalg.norm(ends + wrist_m * outwards[:, None] - shoulder, axis=-1)
    fit = ((reach_m > _WRIST_REACH_M[0]) & (reach_m < _WRIST_REACH_M[1])).all(axis=1)
    worst_rad = np.column_stack([spot.tilt_rad(outwards[i :: len(spots)]) for i, spot in enumerate(spots)]).ravel()
    fit &= worst_rad < limits.TILT_RAD
    fit &= outwards[:, 2] > (np.cos(_FROM_ABOVE_RAD) if from_above else -1)

    stretched = np.maximum(reach_m.max(axis=1) - 0.78, 0)
    order = np.argsort(np.sqrt(which) + 8 * tilts[tilt, 0, 0] + 60 * stretched + 0.2 * abs(turns[tilt, 0, 0]))
    behind_m = (tip - arm.sphere_centres(HOME)) @ direction
    for batch in np.split(order[fit[order]], [_LIKELY_AXES]):
        for end, links in enumerate([(WRIST, "lbr_link_7", TOOL, TIP), (WRIST, "lbr_link_7", TOOL)]):
            spheres = np.isin(arm.sphere_links, links)
            centres = ends[batch, end, None] + behind_m[spheres, None] * outwards[batch, None]
            batch = batch[obstacles.spheres_clear(centres, spheres)]
        yield from ((spots[which[i]], outwards[i]) for i in batch)


def _hides(arm: Arm, centres: np.ndarray, spot: Spot) -> np.ndarray:
    """For each pose of the spheres, whether a link is between the spot and the camera while the tool is still far."""
    offsets = centres - spot.point
    along_m, squared = offsets @ spot.to_camera, np.einsum("...i,...i", offsets, offsets)
    between = (squared - along_m**2 < arm.sphere_radii_m**2) & (along_m > 0)
    return np.asarray(between.any(axis=-1) & (squared[..., arm.sphere_links == TIP].min(axis=-1) > _TOOL_CLOSE_M**2))
