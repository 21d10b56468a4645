"""The guard's rules hold whatever happens to it, in whatever order."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scratch_assist import limits
from scratch_assist.arm import HOME, TOOL, at_home, load_arm
from scratch_assist.errors import ASKED_TO_STOP
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import CONTROLLER, ESTOP, FORCE, JOINTS, MICROPHONE, Guard, Halt
from scratch_assist.limits import KNOT_S
from scratch_assist.motion import Motion, along_tool, timed
from scratch_assist.settings import Hardware
from scratch_sim.cell.controller import Controller, Trajectory, objection

ARM = load_arm()
SOURCES = (JOINTS, FORCE, MICROPHONE, CONTROLLER, ESTOP)
seeded = settings(max_examples=15)


@cache
def way_down(speed_m_s):
    return np.vstack([np.tile(HOME, (8, 1)), timed(ARM, along_tool(ARM, HOME, 0.15), speed_m_s)])


class Rig:
    """The guard, an ideal arm, and a behaviour that moves the tool along its axis. Any of SOURCES may be `silent`."""

    def __init__(self, proven=True, hardware=None):
        self.now_s, self.silent, self.pressed, self.force_n = 1.0, set(), False, np.zeros(3)
        self.controller, self.guard = Controller(HOME), Guard(ARM, hardware or Hardware(), self._send)
        self.poses, self._motion, self._rng = [HOME], None, np.random.default_rng(0)
        self.guard.set_estop(self.now_s, proven)
        self.run(2)

    @property
    def report(self):
        return self.guard.report(self.now_s)

    def order(self, near_skin=False, gentle=False):
        if not self.guard.active:
            knots = way_down(limits.NEAR_SPEED_M_S if near_skin else limits.FREE_SPEED_M_S)
            self._motion = round(self.now_s / KNOT_S), Motion(self.now_s, knots), near_skin, gentle
            self._feed()

    def run(self, ticks):
        for _ in range(ticks):
            self.now_s += KNOT_S
            self.poses.append(self.controller.desired(np.array(self.now_s)))
            if "guard" not in self.silent:
                self._sense(self.poses[-1])
                self.guard.tick(self.now_s)
                if self._motion and "behaviour" not in self.silent and len(self.poses) % limits.RENEW_KNOTS == 0:
                    self._feed()

    def _feed(self):
        number, motion, *flags = self._motion
        self.guard.take(self.now_s, Segment(number, motion.window(self.now_s, limits.HORIZON_KNOTS), *flags))

    def _sense(self, q):
        weight_n = np.array([0, 0, -9.81 * ARM.tool_mass_kg]) @ ARM.link_poses(q)[TOOL][:3, :3]
        senders = {
            JOINTS: lambda: self.guard.see_joints(self.now_s, q),
            FORCE: lambda: self.guard.feel(
                self.now_s, self.now_s, weight_n + self.force_n + self._rng.normal(0, 1e-3, 3)
            ),
            MICROPHONE: lambda: self.guard.hear(MICROPHONE, self.now_s),
            CONTROLLER: lambda: self.guard.hear(CONTROLLER, self.now_s),
            ESTOP: lambda: self.guard.set_estop(self.now_s, self.pressed),
        }
        for source in SOURCES:
            if source not in self.silent:
                senders[source]()

    def _send(self, goal):
        times_s = (goal.start_s or self.now_s) + np.arange(len(goal.knots)) * KNOT_S
        trajectory = Trajectory(times_s, goal.knots, goal.velocities())
        assert not objection(trajectory, self.now_s)
        self.controller.follow(trajectory, self.now_s)


def depths_m(poses):
    tip, direction = ARM.tip(HOME)
    return (ARM.tip(np.array(poses))[0] - tip) @ direction


EVENTS = {
    "order": lambda rig: rig.order(),
    "order near the skin": lambda rig: rig.order(near_skin=True),
    "stop": lambda rig: rig.guard.halt(rig.now_s, Halt.STOP, ASKED_TO_STOP),
    "press": lambda rig: setattr(rig, "pressed", True),
    "push": lambda rig: rig.force_n.put(2, -6),
    "rejection": lambda rig: rig.guard.goal_failed(rig.now_s, "rejected"),
    "mend": lambda rig: (rig.silent.clear(), rig.force_n.fill(0), setattr(rig, "pressed", False)),
    "reset": lambda rig: rig.guard.reset(rig.now_s),
    **{name: lambda rig, name=name: rig.silent.add(name) for name in (*SOURCES, "behaviour", "guard")},
}
histories = st.lists(st.tuples(st.sampled_from([*EVENTS, "mend", "reset"]), st.integers(1, 20)), max_size=8)


def after(history, near_skin):
    """A rig that was under way and has lived through these events, which only a reset may have unlatched."""
    rig = Rig()
    rig.order(near_skin)
    rig.run(20)
    for event, ticks in history:
        latched = rig.guard.latched
        if "guard" not in rig.silent or event == "mend":
            EVENTS[event](rig)
        rig.run(ticks)
        if latched and event != "reset":
            assert rig.guard.latched
            assert rig.report.cause.reason
            assert rig.report.state not in ("ready", "moving")
    return rig


@settings(max_examples=50)
@given(histories, st.booleans())
def test_the_arm_never_jumps_and_if_the_guard_dies_it_rests_within_a_goal(history, near_skin):
    rig = after(history, near_skin)
    died = len(rig.poses) - 1
    rig.silent.add("guard")
    rig.run(max(0, round((rig.controller.end_s - rig.now_s) / KNOT_S)) + 1)
    depths = depths_m(rig.poses)
    assert abs(np.diff(depths)).max() <= limits.FREE_SPEED_M_S * KNOT_S
    assert depths[died:].max() <= depths[died : died + 16].max() + 1e-5  # 240 ms, and braking


@seeded
@given(histories, st.booleans())
def test_nothing_moves_the_arm_100_ms_after_the_emergency_stop(history, near_skin):
    unheeded = ("mend", ESTOP, "guard")
    rig = after([("press", 5), *(entry for entry in history if entry[0] not in unheeded), ("reset", 5)], near_skin)
    assert np.ptp(rig.poses[1 + 2 + 20 + 4 :], axis=0).max() < 1e-9
    assert rig.guard.latched


@seeded
@given(
    st.integers(10, 60), st.sampled_from(["stop", "push", "rejection", "behaviour", "guard", FORCE, MICROPHONE, ESTOP])
)
def test_near_the_skin_every_stop_but_a_hold_lifts_the_tip_clear(ticks, event):
    rig = Rig()
    rig.order(near_skin=True)
    rig.run(ticks)
    EVENTS[event](rig)
    rig.run(3)
    rig.force_n.fill(0)
    while rig.now_s < rig.controller.end_s:
        rig.run(5)
    assert depths_m(rig.poses)[-1] < 0.001


@seeded
@given(st.tuples(*[st.floats(-6, 6)] * 3).map(np.array), st.booleans())
def test_a_force_ends_the_advance_within_50_ms_exactly_if_it_breaks_a_limit(force_n, gentle):
    rig = Rig()
    rig.order(near_skin=True, gentle=gentle)
    rig.run(25)
    rig.force_n = force_n
    rig.run(6)
    excess_n = max(np.linalg.norm(force_n) - (2.5 if gentle else 5), np.hypot(*force_n[:2]) - 3, force_n[2] - 1)
    if abs(excess_n) > 0.02:
        assert rig.guard.latched == (excess_n > 0)
        assert (np.diff(depths_m(rig.poses[-4:])).max() <= 1e-6) == (excess_n > 0)  # from 40 ms after it is felt


@pytest.mark.parametrize(("presses_n", "jerk"), [([1.8, 2.1, 2.4], False), ([3, 1.5], False), ([2, 2.5], True)])
def test_a_press_that_keeps_rising_quickly_within_the_band_is_a_jerk(presses_n, jerk):
    rig = Rig()
    rig.order(near_skin=True)
    rig.run(25)
    for press_n in [1.5] * 4 + presses_n:
        rig.force_n[2] = -press_n
        rig.run(1)
    assert (rig.guard.latched, "suddenly" in rig.report.cause.reason) == (jerk, jerk)


@seeded
@given(
    st.lists(st.tuples(st.sampled_from([name for name in EVENTS if name != "press"]), st.integers(1, 6)), max_size=6)
)
def test_the_arm_never_moves_before_the_emergency_stop_has_been_pressed_once(history):
    rig = Rig(proven=False)
    assert "press the emergency stop once" in rig.report.cause.reason
    for event, ticks in [*history, ("mend", 2), ("order", 15)]:
        EVENTS[event](rig)
        rig.run(ticks)
    assert np.allclose(rig.poses, HOME)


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
def test_a_bad_segment_is_refused(knots):
    rig = Rig()
    rig.guard.take(rig.now_s, Segment(1, Motion(rig.now_s, knots), near_skin=False))
    rig.run(20)
    assert "refused" in rig.report.cause.reason
    assert np.allclose(rig.poses, HOME)


def test_a_segment_from_a_clock_that_is_one_knot_ahead_is_taken():
    rig = Rig()
    rig.guard.take(rig.now_s, Segment(1, Motion(rig.now_s + KNOT_S + 1e-9, np.tile(HOME, (13, 1))), near_skin=False))
    assert rig.report.state == "moving"


def test_only_a_quarter_second_of_a_long_segment_is_passed_on():
    rig = Rig()
    rig.guard.take(rig.now_s, Segment(1, Motion(rig.now_s, HOME + np.arange(200)[:, None] * 0.0005), near_skin=False))
    rig.silent.add("guard")
    rig.run(50)
    assert 0 < abs(rig.poses[-1] - HOME).max() < 0.0005 * (0.25 / KNOT_S + 2)


def test_when_the_program_ends_the_arm_backs_out_without_the_speech_node():
    rig = Rig()
    rig.order()
    rig.run(45)
    rig.guard.end(rig.now_s)
    rig.silent.add(MICROPHONE)
    rig.run(30)
    assert (rig.report.state, rig.report.cause.reason) == ("withdrawing", "the program is ending")
    assert not rig.guard.latched


def test_a_large_reading_at_rest_is_tared_only_on_request():
    rig = Rig()
    rig.force_n = np.array([4.0, -2, 3])
    rig.run(50)
    assert "needs taring" in rig.report.cause.reason
    assert not rig.guard.tare(rig.now_s)
    rig.run(1)
    assert (rig.report.state, round(rig.report.force_n, 1)) == ("ready", 0)
    rig.order()
    rig.run(30)
    assert not at_home(rig.poses[-1])
    assert "not at rest" in rig.guard.tare(rig.now_s)


def test_the_configured_tool_mass_is_what_is_subtracted():
    assert Rig(hardware=Hardware(tool_mass_kg=0.4)).report.force_n == pytest.approx(0.15 * 9.81, abs=0.01)
