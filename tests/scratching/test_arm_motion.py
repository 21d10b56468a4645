"""Kinematics and timing, checked against other libraries and by their invariants."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from roboplan import core
from ssik.prebuilt.kuka import iiwa14_ik

from scratch_assist.arm import BASE, FLANGE, HOME, TIP, URDF_PATH, load_arm
from scratch_assist.limits import KNOT_S
from scratch_assist.motion import Motion, braked, line, timed

ARM = load_arm()
SCENE = core.Scene("cell", core.loadUrdfSceneDescriptionFromXml(URDF_PATH.read_text()))
poses = st.tuples(*(st.floats(low, high) for low, high in zip(ARM.lower_rad, ARM.upper_rad, strict=True))).map(np.array)
seeded = settings(max_examples=40)


@seeded
@given(poses)
def test_forward_kinematics_agree_with_roboplan_and_with_the_published_iiwa(q):
    links = ARM.link_poses(q)
    np.testing.assert_allclose(links[TIP], SCENE.forwardKinematics(q, TIP), atol=1e-9)
    np.testing.assert_allclose(np.linalg.inv(links[BASE]) @ links[FLANGE], iiwa14_ik.fk(q), atol=1e-6)


@seeded
@given(st.tuples(*[st.floats(-0.05, 0.05)] * 3).map(np.array))
def test_a_shift_moves_the_tip_without_tilting_the_tool(shift_m):
    (tip, direction), (moved, pointing) = ARM.tip(HOME), ARM.tip(ARM.shifted(HOME, shift_m[None])[0])
    np.testing.assert_allclose(moved - tip, shift_m, atol=1e-4)
    np.testing.assert_allclose(pointing, direction, atol=1e-3)


@seeded
@given(poses, st.floats(0.02, 0.25), st.sampled_from([0, 1e-6, 0.01, 0.5]))
def test_a_timed_path_goes_from_rest_to_rest_within_its_limits(towards, speed_m_s, share):
    goal = HOME + share * (towards - HOME)
    knots = np.vstack([HOME, HOME, timed(ARM, line(HOME, goal), speed_m_s), goal])
    np.testing.assert_allclose(knots[-2], goal, atol=1e-8)
    assert np.linalg.norm(np.diff(ARM.tip(knots)[0], axis=0), axis=1).max() <= speed_m_s * KNOT_S
    assert (abs(np.diff(knots, axis=0)) <= ARM.max_speed_rad_s * KNOT_S).all()
    assert np.linalg.norm(np.diff(knots, 2, axis=0), axis=1).max() <= 2.1 * KNOT_S**2


def test_braking_slows_evenly_to_rest():
    motion = braked(Motion(0.0, HOME + np.arange(3)[:, None] * 0.006), 3)
    np.testing.assert_allclose(np.diff(motion.knots[:, 0]), [0.006, 0.006, 0.005, 0.003, 0.001])
    assert not motion.velocities()[-1].any()
