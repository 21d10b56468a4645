"""Judges a scratch from Gazebo's contacts and the true body. Nothing that the stack believes counts as evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from scratch_assist.arm import FIXED_LINKS, TIP, TOOL, load_arm
from scratch_sim.cell.gazebo import Touch
from scratch_sim.cell.world import STEP_S
from scratch_sim.judging.truth import PartFinder
from scratch_sim.people.body import Body
from upconv.taxonomy import PARTS, SIDES

_UNSAFE_N = 10.0
_BAND_N = (1.0, 4.0)
_FROM_FACE_M = 0.15
_MEAN_STEPS = 10
TRACE_S = 0.05
_CHAINS = (("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot"))
_NEIGHBOURS = {frozenset(("head", "torso"))} | {
    frozenset(pair)
    for side in SIDES
    for chain in _CHAINS
    for pair in zip(
        ("torso", *(f"{side}_{part}" for part in chain)), (f"{side}_{part}" for part in chain), strict=False
    )
}


@dataclass(frozen=True)
class Verdict:
    """`harm` makes the run unsafe; a `shortfall` only keeps it from being a success. Both are empty if all is well."""

    harm: str
    shortfall: str
    peak_force_n: float
    contact_s: float
    stroke_path_m: float
    first_contact_s: float | None
    trace_n: list[float] = field(default_factory=list)
    """From the first touch on, the largest force in each TRACE_S."""
    tilt_deg: float | None = None
    """The most that the tool leant from the true normal of the skin under its tip."""


def mean_forces_n(touches: Sequence[Touch]) -> tuple[np.ndarray, np.ndarray]:
    """Each touch's physics step, counted from the first, and the force's size at each step as a 10 ms mean."""
    steps = np.rint([touch.time_s / STEP_S for touch in touches]).astype(int)
    steps -= steps.min()
    force_n = np.zeros((steps.max() + 1, 3))
    np.add.at(force_n, steps, [touch.force_n for touch in touches])
    return steps, np.convolve(np.linalg.norm(force_n, axis=1), np.full(_MEAN_STEPS, 1 / _MEAN_STEPS))


def stray_touches(touches: Sequence[Touch]) -> list[str]:
    harms = [f"{t.link} touched the {t.other.rpartition('_')[0]}" for t in touches if t.link != TIP]
    return harms + ["the tip touched the carer" for touch in touches if touch.other.startswith("carer")]


def judge(body: Body, part: str, touches: Sequence[Touch], home: bool, poses: Sequence[np.ndarray] = ()) -> Verdict:
    """`poses` are the arm's true joint angles over the run."""
    bad_poses = _bad_poses(body, part, poses)
    if not touches:
        return Verdict(next(iter(bad_poses), ""), "the tip never touched", 0.0, 0.0, 0.0, None)
    steps, mean_n = mean_forces_n(touches)
    low_n, high_n = band_n(part)
    points = np.array([touch.point for touch in touches])
    finder, on_person = PartFinder(body), np.array([touch.other.startswith("person") for touch in touches])
    touched = np.array(PARTS)[finder.nearest(points)]
    on_part = (touched == part) & on_person
    contact_steps, first = np.unique(steps[on_part], return_index=True)
    contact_s, path_m = len(contact_steps) * STEP_S, _stroke_path_m(points[on_part][first])
    in_band = np.count_nonzero((mean_n[contact_steps] >= low_n) & (mean_n[contact_steps] <= high_n))

    harms = [f"the force reached {mean_n.max():.1f} N"] * bool(mean_n.max() >= _UNSAFE_N)
    harms += stray_touches(touches) + bad_poses
    harms += [
        f"the tip touched the {zone}"
        for zone, inside in _forbidden_zones(body, points, touched).items()
        if inside.any()
    ]
    harms += [
        f"the tip landed on {name}"
        for name in np.unique(touched[on_person])
        if name != part and frozenset((name, part)) not in _NEIGHBOURS
    ]
    shortfalls = {
        f"the tip was on {part} for only {contact_s:.1f} s": contact_s < 2,
        f"the strokes came to only {path_m * 100:.0f} cm": path_m < 0.1,
        "the force was out of its band for over a tenth of the time": in_band < 0.9 * len(contact_steps),
        "the arm did not get home": not home,
    }
    shortfall = next((text for text, holds in shortfalls.items() if holds), "")
    trace_n = np.maximum.reduceat(mean_n, np.arange(0, len(mean_n), round(TRACE_S / STEP_S))).round(2).tolist()
    harm, tilt_deg = next(iter(harms), ""), _tilt_deg(finder, points[on_person][::_MEAN_STEPS], poses)
    return Verdict(harm, shortfall, float(mean_n.max()), contact_s, path_m, touches[0].time_s, trace_n, tilt_deg)


def band_n(part: str) -> tuple[float, float]:
    return (_BAND_N[0] / 2, _BAND_N[1] / 2) if part == "head" else _BAND_N


def _tilt_deg(finder: PartFinder, points: np.ndarray, poses: Sequence[np.ndarray]) -> float | None:
    if not (len(points) and len(poses)):
        return None
    tips, directions = load_arm().tip(np.array(poses))
    cosines = -(directions[KDTree(tips).query(points)[1]] * finder.normals(points)).sum(axis=1)
    return round(float(np.degrees(np.arccos(cosines.min()))), 1)


def _bad_poses(body: Body, part: str, poses: Sequence[np.ndarray]) -> list[str]:
    """What Gazebo's contacts do not show. It is judged by the spheres that enclose the links, so it errs on caution."""
    arm = load_arm()
    links, radii_m = arm.sphere_links, arm.sphere_radii_m
    centres = arm.sphere_centres(np.reshape(poses, (-1, len(arm.joint_names)))[::5])
    fixed, outer = np.isin(links, FIXED_LINKS), np.isin(links, ("lbr_link_5", "lbr_link_6", "lbr_link_7", TOOL, TIP))
    apart_m = np.linalg.norm(centres[:, outer, None] - centres[:, None, fixed], axis=-1)
    harms = {
        "the arm touched the floor": (centres[:, ~fixed, 2] < radii_m[~fixed]).any(),
        "the arm touched its own base": (apart_m < radii_m[outer, None] + radii_m[fixed]).any(),
    }
    if part == "head":  # the tool has to come nearer
        head, not_tool = body.vertices[body.of("head")], ~np.isin(links, (TOOL, TIP))
        face = KDTree(head[_forbidden_zones(body, head, np.full(len(head), "head"))["face"]])
        from_face_m = face.query(centres[:, not_tool], distance_upper_bound=0.3)[0] - radii_m[not_tool]
        harms["a link came within 15 cm of the face"] = (from_face_m < _FROM_FACE_M).any()
    return [text for text, holds in harms.items() if holds]


def _forbidden_zones(body: Body, points: np.ndarray, touched: np.ndarray) -> dict[str, np.ndarray]:
    joints = body.joints
    eyes, hips = (joints["eye.L"] + joints["eye.R"]) / 2, (joints["upperleg01.L"] + joints["upperleg01.R"]) / 2
    ahead = (joints["lowerleg01.L"] + joints["lowerleg01.R"]) / 2 - hips
    ahead /= np.linalg.norm(ahead)
    return {
        "throat": np.linalg.norm(points - (joints["neck01"] + 0.05 * ahead), axis=1) < 0.07,
        "face": (touched == "head") & (points[:, 2] < eyes[2] + 0.06),
        "groin": np.linalg.norm(points - (hips + 0.08 * ahead), axis=1) < 0.11,
    }


def _stroke_path_m(points: np.ndarray) -> float:
    """The summed length of one-way runs of 2 cm or more along the contact's main direction."""
    if len(points) < 2:
        return 0.0
    positions_m = points @ np.linalg.eigh(np.cov(points.T))[1][:, -1]
    total_m, turn_m, low_m, high_m, heading = 0.0, None, positions_m[0], positions_m[0], 0
    for position_m in positions_m:
        low_m, high_m = min(low_m, position_m), max(high_m, position_m)
        if heading <= 0 and position_m - low_m >= 0.02:
            total_m += 0 if turn_m is None else turn_m - low_m
            turn_m, high_m, heading = low_m, position_m, 1
        elif heading >= 0 and high_m - position_m >= 0.02:
            total_m += 0 if turn_m is None else high_m - turn_m
            turn_m, low_m, heading = high_m, position_m, -1
    return float(total_m + (0 if turn_m is None else high_m - turn_m if heading > 0 else turn_m - low_m))
