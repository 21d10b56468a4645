"""What each kind of stop does to the arm, on the way out and on the skin."""

from dataclasses import replace

import numpy as np
import pytest
from bench import ARM, VIEW, Bench

from scratch_assist import limits
from scratch_assist.arm import HOME, at_home
from scratch_assist.course import Segment
from scratch_assist.motion import Motion
from upconv.geometry import transform_points
from upconv.taxonomy import PARTS


def under_way(phase):
    bench = Bench()
    bench.behaviour.hear("scratch", "left_lower_arm")
    bench.run_until(lambda: bench.behaviour.phase == phase)
    bench.run_for(1.2)
    assert (bench.samples[-1].force_n > 1) == (phase == "scratching")
    bench.samples = bench.samples[-1:]
    return bench


@pytest.fixture(params=["approaching", "scratching"])
def bench(request):
    return under_way(request.param)


def settle(bench):
    bench.run_until(lambda: bench.time_s > bench.controller.end_s + 0.5)
    assert max(sample.force_n for sample in bench.samples) < limits.BACK_OFF_N


def with_ball(picture, centre):
    """The picture with something the size of a fist in front."""
    in_camera = transform_points(np.linalg.inv(VIEW.optical_to_world), centre)
    column, row = VIEW.camera.project(in_camera).astype(int)
    depth_m = picture.depth_m.copy()
    depth_m[row - 14 : row + 14, column - 14 : column + 14] = in_camera[2]
    return replace(picture, depth_m=depth_m)


def test_stop_ends_the_advance_within_100_ms_backs_out_and_leaves_the_arm_ready(bench):
    bench.behaviour.hear("stop")
    assert bench.finish() == "declined"
    from_home = [np.linalg.norm(sample.q - HOME) for sample in bench.samples]
    assert max(from_home[5:]) <= from_home[5] + 1e-3 or bench.samples[0].force_n
    assert max(sample.force_n for sample in bench.samples[5:]) <= bench.samples[5].force_n + 0.02
    assert at_home(bench.samples[-1].q)
    assert not bench.carer_calls
    assert bench.scratch() == "success"


@pytest.mark.parametrize("lost", ["force", "frozen force", "microphone", "camera", "behaviour"])
def test_a_lost_sensor_or_process_backs_the_arm_out_and_latches(bench, lost):
    bench.dead.add(lost)
    settle(bench)
    assert at_home(bench.samples[-1].q)
    assert bench.guard.latched
    assert lost.split()[-1] in bench.guard.reason or lost == "frozen force"
    bench.dead.clear()
    bench.run_for(0.4)
    assert bench.carer_calls
    assert bench.scratch() == "motion_failed"
    assert not bench.the_guard.reset(bench.time_s)
    bench.run_for(0.1)
    assert bench.guard.state == "ready"


def test_the_guards_own_death_leaves_the_arm_at_rest_and_off_the_skin(bench):
    bench.dead.add("guard")
    settle(bench)
    assert bench.samples[-1].from_skin_m > 0.05
    assert "guard" in bench.behaviour.reason
    assert bench.carer_calls


@pytest.mark.parametrize(("force_n", "reason"), [([0, 0, -3.5], "force"), ([3.3, 0, 0], "snag"), ([0, 0, 4], "snag")])
def test_too_much_force_or_a_snag_turns_the_tool_back_within_50_ms(force_n, reason):
    bench = under_way("scratching")
    bench.extra_force_n = np.array(force_n)
    bench.run_for(0.1)
    bench.extra_force_n = np.zeros(3)
    settle(bench)
    assert max(sample.force_n for sample in bench.samples[3:]) <= bench.samples[3].force_n + 0.02
    assert reason in bench.guard.reason
    assert bench.guard.latched
    assert at_home(bench.samples[-1].q)


def test_a_bump_on_the_way_backs_out_and_one_on_the_way_back_holds():
    bench = under_way("approaching")
    bench.extra_force_n = np.array([2.5, 0, 0])
    bench.run_for(0.1)
    assert bench.guard.state == "withdrawing"
    settle(bench)
    assert bench.guard.state == "holding"


def test_the_emergency_stop_holds_until_it_is_released_and_reset(bench):
    bench.the_guard.set_estop(bench.time_s, True)
    bench.run_for(2)
    assert np.array_equal(bench.samples[5].q, bench.samples[-1].q)
    assert "emergency" in bench.carer_calls[0]
    assert "still pressed" in bench.the_guard.reset(bench.time_s)
    bench.the_guard.set_estop(bench.time_s, False)
    bench.run_for(1)
    assert bench.guard.state == "holding"
    assert not bench.the_guard.reset(bench.time_s)
    settle(bench)
    assert at_home(bench.samples[-1].q)


@pytest.mark.parametrize(("lost", "reason"), [("joints", "joint states"), ("controller", "does not follow")])
def test_an_arm_that_cannot_be_tracked_is_held(bench, lost, reason):
    bench.dead.add(lost)
    bench.run_for(3)
    assert bench.guard.state == "holding"
    assert reason in bench.carer_calls[0]


def test_a_clock_that_jumps_back_holds_the_arm(bench):
    bench.time_s -= 0.5
    bench.run_for(0.02)
    assert bench.guard.state == "holding"


def test_a_limb_that_moves_stops_the_scratch(bench):
    forearm = bench.picture.labels == PARTS.index("left_lower_arm")
    bench.picture = replace(bench.picture, depth_m=bench.picture.depth_m + np.float32(0.05) * forearm)
    assert bench.finish() == "motion_failed"
    assert bench.behaviour.reason == "you moved"
    assert at_home(bench.samples[-1].q)


def test_something_that_comes_between_the_arm_and_home_makes_it_hold():
    bench = under_way("scratching")
    bench.picture = with_ball(bench.picture, ARM.tip(HOME)[0] + [0, 0, 0.02])
    assert bench.finish() == "motion_failed"
    assert bench.guard.state == "holding"
    assert bench.samples[-1].from_skin_m > 0.03


@pytest.mark.parametrize(
    "knots",
    [
        HOME + np.linspace(0, 0.2, 13)[:, None] ** 2 * 5,
        np.tile(HOME + 0.1, (13, 1)),
        np.vstack([np.tile(HOME, (12, 1)), HOME * np.nan]),
        np.vstack([np.tile(HOME, (12, 1)), HOME * 2]),
        np.empty((0, 7)),
    ],
    ids=["too fast", "a jump", "not a number", "past the limits", "empty"],
)
def test_the_guard_refuses_a_bad_segment(knots):
    bench = Bench()
    bench.move(Segment(1, Motion(bench.time_s, knots), near_skin=False))
    bench.run_for(1)
    assert "refused" in bench.guard.reason
    assert all(np.allclose(sample.q, HOME) for sample in bench.samples)


def test_the_guard_takes_a_segment_from_a_clock_that_is_one_knot_ahead():
    bench = Bench()
    bench.move(Segment(1, Motion(bench.time_s + limits.KNOT_S + 1e-9, np.tile(HOME, (13, 1))), near_skin=False))
    assert bench.the_guard.state == "moving"


def test_the_guard_passes_on_only_a_quarter_second_of_a_long_segment():
    bench = Bench()
    knots = HOME + np.arange(200)[:, None] * 0.0005
    bench.move(Segment(1, Motion(bench.time_s, knots), near_skin=False))
    bench.dead.add("guard")
    bench.run_for(1)
    assert abs(bench.samples[-1].q - HOME).max() < 0.0005 * (0.25 / limits.KNOT_S + 2)
