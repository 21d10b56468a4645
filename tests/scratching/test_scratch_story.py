"""Orders and their outcomes, on the bench."""

from dataclasses import replace

import numpy as np
import pytest
from bench import ARM, CROSSED_SEED, VIEW, Bench, scene

from scratch_assist import limits
from scratch_assist.arm import HOME, at_home
from scratch_assist.dialogue import Dialogue
from scratch_assist.dose import Dose
from scratch_assist.scratch import Order, Scratch
from scratch_assist.settings import Profile
from scratch_sim.judging.sitter import Sitter
from scratch_sim.judging.trial import Trial
from scratch_sim.judging.truth import PartFinder
from scratch_sim.paper import PaperScratch
from speech_node.listener import Listener
from speech_node.vocabulary import Vocabulary
from upconv.taxonomy import PARTS, mirrored


def answered(bench, answer):
    bench.run_until(lambda: bench.status.phase == "asking")
    assert not bench.moved
    bench.command(answer)
    return bench.finish()


def renaming(names):
    return np.uint8([PARTS.index(names(name)) for name in PARTS]).take


def held_force_n(verdict):
    """After the first stroke, which is lighter."""
    return np.median(verdict.trace_n[len(verdict.trace_n) // 2 :])


def first_touch(bench, command, *part):
    bench.log.clear()
    bench.command(command, *part)
    assert bench.finish() == "NONE"
    bench.run_for(0.5)
    return bench.touches[0].point


@pytest.mark.parametrize("part", PARTS[2:])
def test_the_arm_finds_a_way_to_each_part(part):
    bench = Bench()
    scratch = Scratch(ARM, bench, Dialogue(bench), Dose(30), frozenset(), Order(part, limits.AIM_N))
    for _ in scratch.run():
        if scratch.spot:
            break
        bench.step()
    assert PARTS[PartFinder(bench.physics.body).nearest(scratch.spot.point[None])[0]] == part


@pytest.mark.parametrize("part", ["head", "right_foot"])
def test_a_scratch_keeps_within_the_speed_and_force_limits(part):
    bench = Bench()
    bench.command("scratch", part)
    assert (answered(bench, "yes") if part == "head" else bench.finish()) == "NONE"
    verdict = bench.verdict(part)
    assert (verdict.harm, verdict.shortfall) == ("", "")
    assert verdict.tilt_deg <= 25
    assert held_force_n(verdict) == pytest.approx(1.25 if part == "head" else 2.5, abs=0.3)

    tips = ARM.tip(np.array([truth.q for truth in bench.log]))[0]
    speeds, from_skin_m = np.linalg.norm(np.diff(tips, axis=0), axis=1) / limits.KNOT_S, np.array(bench.from_skin_m[1:])
    before_touch = np.arange(len(speeds)) < np.argmax(from_skin_m < 0)
    assert speeds.max() <= 0.25
    assert speeds[from_skin_m < 0.15].max() <= 0.1
    assert speeds[before_touch & (from_skin_m < 0.03)].max() <= 0.02


def test_a_spoken_order_for_the_head_is_asked_about_answered_and_announced():
    bench = Bench(listener=Listener(Vocabulary.load()))
    trial, result = Trial(scene(), "head", bench.simulation.voice), None
    while not result:
        heard = len(bench.said)
        truth = bench.step().truth
        for text in bench.said[heard:]:
            assert not (text == "Scratching your head." and bench.moved)
            trial.sitter.hear(truth.time_s, text)
        result = trial.step(truth, bench.status, "roboplan")
    assert result.outcome == "success", bench.said
    assert bench.said[-2:] == ["Scratching your head.", "Done."]
    assert result.acknowledged_s < 1
    assert 3 < result.questions_s < result.order_to_contact_s


def test_a_misheard_order_is_put_right_without_saying_it_all_again():
    bench = Bench(listener=Listener(Vocabulary.load()))
    sitter, heard = Sitter(0, "right_upper_leg", False, bench.simulation.voice), 0
    sitter.ordered_s = 0.0
    bench.command("scratch", "right_hand", False)
    while bench.behaviour.busy and bench.status.phase != "planning":
        for text in bench.said[heard:]:
            sitter.hear(bench.physics.time_s, text)
        heard = len(bench.said)
        sitter.tick(bench.step().truth.time_s)
    assert bench.said == [
        "Shall I scratch your right hand?",
        "Which part shall I scratch?",
        "Shall I scratch your right thigh?",
        "Scratching your right thigh.",
    ]


def test_a_yes_after_a_no_confirms_nothing():
    bench = Bench()
    bench.command("scratch", "right_hand", False)
    bench.command("no")
    bench.run_until(lambda: "Which part" in bench.said[-1])
    assert answered(bench, "yes") == "NOT_CONFIRMED"
    assert not bench.moved


@pytest.mark.parametrize(("part", "sure"), [("left_lower_arm", False), ("head", True)])
@pytest.mark.parametrize("answer", ["no", ""])
def test_an_unsure_order_or_one_for_the_head_needs_a_yes(part, sure, answer):
    bench = Bench()
    bench.command("yes")  # before the question, so it does not count
    bench.command("scratch", part, sure)
    assert answered(bench, answer) == "NOT_CONFIRMED"
    assert "Shall I scratch" in bench.said[0]
    assert not bench.moved


@pytest.mark.parametrize(
    ("order", "code"),
    [
        (["left_hand"], "FORBIDDEN"),
        (["tail"], "BAD_REQUEST"),
        (["background"], "BAD_REQUEST"),
        (["torso", 5.0], "BAD_REQUEST"),
        (["torso", np.nan], "BAD_REQUEST"),
        (["torso", 0, np.nan], "BAD_REQUEST"),
    ],
)
def test_a_forbidden_or_impossible_order_is_refused(order, code):
    bench = Bench(Profile().forbidding("left hand"))
    bench.behaviour.order(*order)
    assert bench.finish() == code
    assert not bench.moved


@pytest.mark.parametrize(
    ("relabel", "confidence", "reason"),
    [
        (renaming(mirrored), 1, "not sure which"),
        (renaming(lambda name: name.replace("left_lower_arm", "background")), 1, "cannot see your left forearm"),
        (renaming(lambda name: name.replace("head", "background")), 1, "cannot see your head"),
        (
            renaming(lambda name: name.replace("right_hand", "head").replace("right_lower_arm", "head")),
            1,
            "someone else",
        ),
        (renaming(str), 0.4, "nobody"),
    ],
)
def test_a_doubtful_segmentation_never_moves_the_arm(relabel, confidence, reason):
    bench = Bench()
    bench.relabel, bench.confidence = relabel, confidence
    bench.run_for(0.3)
    bench.scratch()
    assert bench.status.outcome == "segmentation_failed"
    assert reason in bench.status.cause.reason
    assert not bench.moved


def test_crossed_legs_get_their_sides_from_their_shape_after_a_question():
    assert scene(CROSSED_SEED).crossed_legs
    bench = Bench(seed=CROSSED_SEED)
    bench.relabel = renaming(lambda name: mirrored(name) if name.endswith(("lower_leg", "foot")) else name)
    bench.run_for(0.3)
    knees = bench.physics.body.joints
    under = "left" if knees["lowerleg01.L"][2] < knees["lowerleg01.R"][2] else "right"
    assert bench.scratch(f"{under}_upper_leg") == "NOT_SEEN"
    assert "under the other" in bench.said[-1]
    bench.command("scratch", "left_lower_leg")
    assert answered(bench, "yes") == "NONE"
    assert "Are your legs crossed?" in bench.said
    assert (bench.verdict("left_lower_leg").harm, bench.verdict("left_lower_leg").shortfall) == ("", "")


def test_a_camera_that_has_been_knocked_is_noticed(monkeypatch):
    told = VIEW.optical_to_world.copy()
    told[1, 3] += 0.08
    monkeypatch.setattr("scratch_sim.drilling.stack._VIEW", replace(VIEW, optical_to_world=told))
    bench = Bench()
    assert bench.scratch() == "MISCALIBRATED"
    assert not bench.moved


def test_a_path_through_the_person_is_not_followed_whatever_the_planner_says():
    bench = Bench()
    poses = np.random.default_rng(0).uniform(ARM.lower_rad, ARM.upper_rad, (5000, len(HOME)))
    in_chest = poses[np.linalg.norm(ARM.tip(poses)[0] - bench.physics.body.joints["spine02"], axis=1).argmin()]
    bench.plan = lambda start, goal, _: lambda: np.array([start, in_chest, goal])
    assert bench.scratch() == "UNREACHABLE"
    assert not bench.moved


def test_a_silent_planner_ends_the_task():
    bench = Bench()
    bench.frozen.add("planner")
    assert bench.scratch() == "INPUT_LOST"
    assert "planner" in bench.carer_calls[0]


def test_skin_that_is_not_where_it_was_seen_is_not_chased():
    bench = Bench()
    bench.physics.unfelt.add("person")
    assert bench.scratch() == "NO_CONTACT"
    assert at_home(bench.log[-1].q)


def test_follow_ups_change_the_force_and_the_place_of_the_last_scratch():
    bench = Bench(Profile(force_n=2.0))
    bench.command("again")
    assert not bench.behaviour.busy
    first, elbow = first_touch(bench, "scratch", "left_lower_arm"), bench.physics.body.joints["lowerarm01.L"]
    assert np.linalg.norm(first_touch(bench, "softer") - first) < 0.02
    assert held_force_n(bench.verdict("left_lower_arm")) == pytest.approx(1.5, abs=0.15)
    assert np.linalg.norm(first_touch(bench, "lower") - elbow) > np.linalg.norm(first - elbow) + 0.015


def test_a_spot_that_has_had_its_time_is_left_to_rest():
    bench = Bench(Profile(seconds_on_one_spot=5))
    first_touch(bench, "scratch", "left_lower_arm")
    bench.command("again")
    assert bench.finish() == "SPOT_RESTING"


def test_the_papers_method_aims_at_the_mean_pixel_once():
    bench, asked = Bench(kind=PaperScratch), []
    bench.plan = lambda start, goal, _: asked.append(goal) or (lambda: np.empty((0, len(start))))
    assert bench.scratch("left_upper_leg") == "UNREACHABLE"
    ((tip, direction),) = map(ARM.tip, asked)
    (column, row), _ = bench.frame.pixels_and_depths(tip + 0.08 * direction)
    mean = np.argwhere(bench.frame.labels == PARTS.index("left_upper_leg")).mean(axis=0)
    assert np.linalg.norm([row, column] - mean) < 6


def test_help_calls_the_carer():
    bench = Bench()
    bench.command("help")
    assert bench.carer_calls == ["the person asked for help"]
