"""Orders and their outcomes, on the bench."""

from dataclasses import replace

import numpy as np
import pytest
from bench import ARM, Bench, subject

from scratch_assist import limits
from scratch_assist.arm import HOME, at_home
from scratch_sim.truth import PartFinder
from upconv.errors import UpconvError
from upconv.taxonomy import PARTS, mirrored


def touches(bench):
    return [sample for sample in bench.samples if sample.force_n > 0]


@pytest.mark.parametrize("part", ["left_lower_arm", "right_lower_arm", "left_upper_leg", "right_upper_leg"])
def test_a_scratch_lands_on_the_part_within_the_speed_and_force_limits(part):
    bench = Bench()
    assert bench.scratch(part) == "success"

    touched = PartFinder(subject().body).nearest(np.array([sample.tip for sample in touches(bench)]))
    assert {PARTS[i] for i in touched} == {part}
    forces_n = np.array([sample.force_n for sample in touches(bench)])
    assert forces_n.max() < limits.BAND_N[1]
    assert np.median(forces_n) == pytest.approx(limits.AIM_N, abs=0.3)

    speeds = np.linalg.norm(np.diff([sample.tip for sample in bench.samples], axis=0), axis=1) / limits.KNOT_S
    from_skin_m = np.array([sample.from_skin_m for sample in bench.samples[1:]])
    before_touch = np.arange(len(speeds)) < np.argmax(from_skin_m < 0)
    assert speeds.max() <= 0.25
    assert speeds[from_skin_m < 0.15].max() <= 0.1
    assert speeds[before_touch & (from_skin_m < 0.03)].max() <= 0.02
    assert at_home(bench.samples[-1].q)


@pytest.mark.parametrize(("answer", "outcome"), [("yes", "success"), ("no", "declined"), ("", "declined")])
def test_an_unsure_order_is_read_back_and_needs_a_yes(answer, outcome):
    bench = Bench()
    bench.behaviour.hear("yes")  # before the question, so it does not count
    bench.behaviour.hear("scratch", "left_lower_arm", sure=False)
    bench.run_for(2)
    assert bench.said == ["Shall I scratch your left forearm?"]
    assert not bench.goals
    bench.behaviour.hear(answer)
    assert bench.finish() == outcome
    assert bool(bench.goals) == (outcome == "success")


@pytest.mark.parametrize("part", ["head", "left_lower_arm", "tail", "background"])
def test_the_head_and_forbidden_or_unknown_parts_are_refused(part):
    bench = Bench(forbidden=["left_lower_arm"])
    assert bench.scratch(part) == "declined"
    assert not bench.goals


def test_a_misspelt_forbidden_part_is_refused_at_start_up():
    with pytest.raises(UpconvError, match="left_arm"):
        Bench(forbidden=["left_arm"])


def relabelled(names):
    return replace(
        subject().frame, labels=np.uint8([PARTS.index(names(name)) for name in PARTS])[subject().frame.labels]
    )


def with_second_head():
    frame = subject().frame
    head = frame.labels == PARTS.index("head")
    beside = np.roll(head, -120, axis=1)
    labels, depth_m = frame.labels.copy(), frame.depth_m.copy()
    labels[beside], depth_m[beside] = frame.labels[head], frame.depth_m[head]
    return replace(frame, labels=labels, depth_m=depth_m)


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (with_second_head, "someone else"),
        (lambda: relabelled(mirrored), "not sure which"),
        (lambda: relabelled(lambda name: name.replace("left_lower_arm", "background")), "cannot see your left forearm"),
        (lambda: relabelled(lambda name: name.replace("head", "background")), "cannot see your head"),
        (lambda: replace(subject().frame, confidence=subject().frame.confidence * 0.4), "cannot see"),
    ],
)
def test_a_doubtful_segmentation_never_moves_the_arm(picture, reason):
    bench = Bench()
    bench.picture = picture()
    bench.run_for(0.4)
    assert bench.scratch() == "segmentation_failed"
    assert reason in bench.behaviour.reason
    assert not bench.goals


def test_a_path_through_the_person_is_not_followed_whatever_the_planner_says():
    bench = Bench()
    poses = np.random.default_rng(0).uniform(ARM.lower_rad, ARM.upper_rad, (5000, len(HOME)))
    in_chest = poses[np.linalg.norm(ARM.tip(poses)[0] - subject().body.joints["spine02"], axis=1).argmin()]
    bench.plan = lambda start, goal, _: lambda: np.array([start, in_chest, goal])
    assert bench.scratch() == "motion_failed"
    assert not bench.goals


def test_a_silent_planner_ends_the_task():
    bench = Bench()
    bench.dead.add("planner")
    assert bench.scratch() == "motion_failed"
    assert "planner" in bench.behaviour.reason


def test_skin_that_is_not_where_it_was_seen_is_not_chased():
    bench = Bench()
    bench.skin_shift_m = np.array([0, 0, -0.2])
    assert bench.scratch() == "motion_failed"
    assert "did not feel" in bench.behaviour.reason
    assert at_home(bench.samples[-1].q)


def test_follow_ups_change_the_force_and_the_place_of_the_last_scratch():
    bench = Bench()
    bench.behaviour.hear("again")
    assert not bench.behaviour.busy
    bench.scratch("right_upper_leg")
    seen = [touches(bench)]
    for command in ("softer", "lower"):
        bench.samples.clear()
        bench.behaviour.hear(command)
        assert bench.finish() == "success"
        seen.append(touches(bench))
    last_stroke = slice(-110, -35)
    first_n, softer_n, _ = (np.mean([sample.force_n for sample in samples[last_stroke]]) for samples in seen)
    assert softer_n == pytest.approx(first_n - 0.5, abs=0.15)
    from_hip_m = [np.linalg.norm(samples[0].tip - subject().body.joints["upperleg01.R"]) for samples in seen]
    assert from_hip_m[2] > from_hip_m[1] + 0.015


def test_help_calls_the_carer():
    bench = Bench()
    bench.behaviour.hear("help")
    assert bench.carer_calls == ["the person asked for help"]
