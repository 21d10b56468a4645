"""Spots and tool axes against the true shape of the person."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from bench import ARM, CROSSED_SEED, Bench, scene, skin, surface
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import HOME
from scratch_assist.planning.approach import approaches
from scratch_assist.planning.obstacles import Obstacles
from scratch_assist.planning.space import Space
from scratch_assist.seeing.calibration import corrected
from scratch_assist.seeing.seated import find_seated
from scratch_assist.seeing.sides import legs_crossed
from scratch_assist.seeing.sight import look, steadied
from scratch_assist.seeing.skin import HALF_STROKE_M
from scratch_assist.seeing.spots import find_spots
from scratch_sim.judging.truth import PartFinder
from upconv.taxonomy import PARTS

LAP_SEED = 1016


@cache
def frames(seed):
    bench, seen = Bench(seed=seed), []
    while len(seen) < 5:
        seen.append(bench.frame)
        bench.run_until(lambda: bench.frame is not seen[-1])
    return seen


@cache
def view(seed):
    sight = look(ARM, corrected(ARM, steadied(frames(seed))))
    return sight, find_seated(sight), PartFinder(scene(seed).person.body)


def true_tilt_rad(finder, spot, outwards):
    stroke = spot.point + np.linspace(-1, 1, 7)[:, None] * HALF_STROKE_M * spot.along
    return np.arccos((finder.normals(stroke) @ outwards).min())


@pytest.mark.parametrize("seed", [0, CROSSED_SEED])
@pytest.mark.parametrize("part", ["head", "left_lower_arm", "right_hand"])
def test_the_true_tilt_at_every_spot_is_within_the_limit_and_near_its_bound(seed, part):
    sight, seated, finder = view(seed)
    for spot in find_spots(sight, seated, part):
        assert true_tilt_rad(finder, spot, spot.normal) <= min(spot.tilt_rad(spot.normal) + 0.05, limits.TILT_RAD)


def test_no_approach_to_a_foot_leans_past_the_limit():
    sight, seated, finder = view(0)
    spots = sorted(find_spots(sight, seated, "right_foot"), key=lambda spot: spot.tilt_rad(spot.normal))[-10:]
    found = list(approaches(ARM, Obstacles(ARM, Space(ARM, sight), seated), spots, HOME))
    assert found
    for approach in found:
        outwards = -ARM.tip(approach.q_standoff)[1]
        assert max(approach.spot.tilt_rad(outwards), true_tilt_rad(finder, approach.spot, outwards)) <= limits.TILT_RAD


@pytest.mark.parametrize("side", ["left", "right"])
def test_strokes_on_a_hand_keep_off_the_fingers(side):
    sight, seated, _ = view(0)
    wrist, knuckle = (scene().person.body.joints[f"{name}.{side[0].upper()}"] for name in ("wrist", "finger3-1"))
    for spot in find_spots(sight, seated, f"{side}_hand"):
        assert (spot.point - knuckle) @ (knuckle - wrist) < 0


def test_several_pictures_give_finer_depth_but_what_has_moved_is_not_blurred():
    first, *_, last = seen = frames(0)
    steady_m, single_m = steadied(seen[:2]).depth_m - steadied(seen[2:]).depth_m, first.depth_m - last.depth_m
    assert np.nanstd(steady_m[last.labels > 0]) < 0.8 * np.nanstd(single_m[last.labels > 0])
    nearer = replace(last, depth_m=last.depth_m - 0.1)
    assert np.nanmedian(abs(steadied([*seen[:-1], nearer]).depth_m - nearer.depth_m)) < 1e-6


def test_what_is_held_before_a_limb_gets_no_spot_though_it_has_the_limbs_label():
    frame = steadied(frames(0))
    rows, _ = np.indices(frame.labels.shape)
    thigh = frame.labels == PARTS.index("right_upper_leg")
    held = thigh & (rows > np.quantile(rows[thigh], 0.6))
    sight = look(ARM, corrected(ARM, replace(frame, depth_m=frame.depth_m - np.float32(0.15) * held)))
    points = np.array([spot.point for spot in find_spots(sight, find_seated(sight), "right_upper_leg")])
    assert view(0)[2].at(points).all()


def test_spots_on_a_thigh_keep_clear_of_the_hand_on_it():
    sight, seated, _ = view(LAP_SEED)
    body = scene(LAP_SEED).person.body
    points = [spot.point for spot in find_spots(sight, seated, "left_upper_leg")]
    assert KDTree(body.vertices[body.of("left_hand")]).query(points)[0].min() > 0.06


def test_a_hand_in_the_lap_lies_on_the_thigh_and_not_in_it():
    body = scene(LAP_SEED).person.body
    tree, normals = skin(LAP_SEED)
    on_thigh = np.flatnonzero(surface(LAP_SEED, "person")[2][::4] == PARTS.index("left_upper_leg"))
    hand = body.vertices[body.of("left_hand")]
    nearest = on_thigh[KDTree(tree.data[on_thigh]).query(hand)[1]]
    assert -0.01 < ((hand - tree.data[nearest]) * normals[nearest]).sum(axis=1).min() < 0.025


@pytest.mark.parametrize(("lift_m", "crossed"), [(0, False), (0.1, True)])
def test_knees_that_are_close_count_as_crossed_only_if_one_foot_hangs_higher(lift_m, crossed):
    _, seated, _ = view(0)
    assert not legs_crossed(seated)
    clouds = seated.clouds | {"left_foot": seated.clouds["left_foot"] + [0, 0, lift_m]}
    clouds["right_upper_leg"] = clouds["left_upper_leg"] - [0, 0.11, 0]
    assert legs_crossed(replace(seated, clouds=clouds)) == crossed
