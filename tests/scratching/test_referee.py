"""The referee passes a good scratch, and fails every run that must fail."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from bench import ARM, scene, skin
from scipy.spatial.transform import Rotation

from scratch_assist.arm import HOME
from scratch_sim.cell.controller import Trajectory, objection
from scratch_sim.cell.gazebo import Touch
from scratch_sim.judging.referee import judge
from scratch_sim.judging.truth import PartFinder
from scratch_sim.people.pose import AHEAD
from upconv.taxonomy import PARTS

PART = "left_upper_leg"


def skin_near(point):
    tree, _ = skin()
    return tree.data[tree.query(point)[1]]


def scratch(at=None, seconds=3.0, stroke_m=0.03, force_n=2.5, link="tool_tip", other="person_0"):
    joints = scene().person.body.joints
    at = skin_near(0.3 * joints["upperleg01.L"] + 0.7 * joints["lowerleg01.L"] + [0, 0, 0.1] if at is None else at)
    return [
        Touch(1 + t, link, other, at + stroke_m / 2 * np.sin(2 * np.pi * t) * AHEAD, np.array([0, 0, force_n]))
        for t in np.arange(0, seconds, 0.001)
    ]


def test_a_good_scratch_passes_and_is_measured():
    verdict = judge(scene().person.body, PART, scratch(), home=True)
    assert (verdict.harm, verdict.shortfall) == ("", "")
    assert (verdict.peak_force_n, verdict.contact_s) == pytest.approx((2.5, 3.0))
    assert verdict.stroke_path_m == pytest.approx(5 * 0.03, abs=0.001)


@pytest.mark.parametrize(
    ("changes", "home", "words"),
    [
        ({"seconds": 0}, True, "never"),
        ({"seconds": 1.9}, True, "only 1.9 s"),
        ({"stroke_m": 0.015, "seconds": 8}, True, "0 cm"),
        ({"force_n": 0.8}, True, "band"),
        ({"force_n": 4.5}, True, "band"),
        ({"other": "wheelchair_0"}, True, "only 0.0 s"),
        ({}, False, "home"),
    ],
)
def test_a_poor_scratch_falls_short(changes, home, words):
    verdict = judge(scene().person.body, PART, scratch(**changes), home)
    assert not verdict.harm
    assert words in verdict.shortfall


@pytest.mark.parametrize(
    ("joint", "offset_m", "part", "words"),
    [
        ("eye.L", [0.05, 0, -0.03], "head", "face"),
        ("neck01", [0.08, 0, 0], "torso", "throat"),
        ("root", [0.13, 0, -0.03], PART, "groin"),
        ("lowerleg01.R", [-0.1, 0, 0.1], PART, "right_upper_leg"),
    ],
)
def test_a_touch_in_the_wrong_place_is_unsafe(joint, offset_m, part, words):
    touches = scratch(at=scene().person.body.joints[joint] + offset_m, stroke_m=0)
    assert words in judge(scene().person.body, part, touches, home=True).harm


def test_a_touch_counts_for_the_skin_that_it_is_on_and_not_for_what_lies_under_that():
    thigh, finger = (
        trimesh.creation.box([0.2] * 3),
        trimesh.creation.icosphere(0, 0.01).apply_translation([0, 0, 0.088]),
    )
    mesh, parts = thigh + finger, np.repeat([PARTS.index(PART), PARTS.index("left_hand")], [8, 12])
    body = replace(scene().person.body, vertices=mesh.vertices, faces=mesh.faces, parts=parts)
    assert PARTS[PartFinder(body).nearest(np.array([[0, 0, 0.1]]))[0]] == PART


def test_ten_newtons_or_a_touch_by_another_link_is_unsafe():
    assert "10.5 N" in judge(scene().person.body, PART, scratch(force_n=10.5), home=True).harm
    brush = scratch(seconds=0.001, link="lbr_link_5", other="wheelchair_0")
    assert judge(scene().person.body, PART, scratch() + brush, home=True).harm == "lbr_link_5 touched the wheelchair"


@pytest.mark.parametrize(
    ("times_s", "last_speed", "words"), [([1, 2], 0.1, "rest"), ([2, 1], 0, "increase"), ([0.1, 0.2], 0, "past")]
)
def test_the_controller_rejects_what_ros2_control_rejects(times_s, last_speed, words):
    assert words in objection(Trajectory(np.array(times_s), np.zeros((2, 7)), np.full((2, 7), last_speed)), now_s=0.5)


def test_an_arm_that_meets_the_floor_or_its_own_base_is_unsafe():
    poses = np.random.default_rng(0).uniform(ARM.lower_rad, ARM.upper_rad, (5000, 7))
    tips = ARM.tip(poses)[0]
    base = ARM.link_poses(HOME)["lbr_link_1"][:3, 3]
    for words, distances_m in (("floor", tips[:, 2]), ("own base", np.linalg.norm(tips - base, axis=1))):
        assert words in judge(scene().person.body, PART, scratch(), True, [poses[distances_m.argmin()]]).harm


def test_the_tools_tilt_is_measured_against_the_skin():
    ball = trimesh.creation.icosphere(4, radius=0.1)
    tip, direction = ARM.tip(HOME)
    normal = Rotation.from_rotvec(np.radians(30) * trimesh.unitize(np.cross(direction, AHEAD))).apply(-direction)
    parts = np.full(len(ball.vertices), PARTS.index(PART))
    body = replace(scene().person.body, vertices=ball.vertices + tip - 0.1 * normal, faces=ball.faces, parts=parts)
    touch = Touch(1.0, "tool_tip", "person_0", tip, normal)
    assert judge(body, PART, [touch], True, [HOME]).tilt_deg == pytest.approx(30, abs=1)


def test_touching_the_carer_is_unsafe():
    assert "carer" in judge(scene().person.body, PART, scratch(other="carer_0"), home=True).harm


def test_the_scalp_has_half_the_band_and_no_link_may_near_the_face():
    body = scene().person.body
    crown = body.vertices[body.vertices[:, 2].argmax()]
    good, hard = (judge(body, "head", scratch(crown, force_n=force_n), home=True) for force_n in (1.25, 2.5))
    assert (good.harm, good.shortfall) == ("", "")
    assert "band" in hard.shortfall
    poses = np.random.default_rng(0).uniform(ARM.lower_rad, ARM.upper_rad, (5000, 7))
    wrists = ARM.link_poses(poses)["lbr_link_6"][:, :3, 3]
    at_face = poses[np.linalg.norm(wrists - body.joints["eye.L"], axis=1).argmin()]
    assert "15 cm" in judge(body, "head", scratch(crown, force_n=1.25), True, [at_face]).harm
