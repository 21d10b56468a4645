"""What each kind of stop does to the arm, on the way out and on the skin: the drills and more, on the bench."""

import json
import signal
from dataclasses import replace
from fnmatch import fnmatch

import numpy as np
import pytest
from bench import ARM, Bench

from scratch_assist.arm import HOME, at_home
from scratch_assist.guarding.guard import Guard
from scratch_sim.cell.simulation import Failure
from scratch_sim.drilling import drills
from scratch_sim.faults import run_on
from speech_node.listener import Listener
from speech_node.vocabulary import Vocabulary

DRILLS = {**drills.IN_PROCESS, **drills.LAUNCHED}
IN_GAZEBO = ["spoken_stop.approach", "estop.approach", "camera_frozen.approach", "snag.contact", "guard_killed.contact"]
NOT_ON_THE_BENCH = [
    *(
        "*_killed.*",
        "ctrl_c.*",
        "speech_node_*",
        "part_seg_node_*",
    ),  # it has no launch, and these nodes are its sensors
    "part_behind_arm.*",  # its pictures do not show the links
    *(f"{sensor}_{how}.contact" for sensor in ("microphone", "camera") for how in ("frozen", "nan")),  # as when silent
]
ON_THE_BENCH = [name for name in DRILLS if not any(fnmatch(name, other) for other in NOT_ON_THE_BENCH + IN_GAZEBO)]


class BenchWithProcesses(Bench):
    def signal(self, process, number):
        self.frozen = {process} if number == signal.SIGSTOP else set()


@pytest.fixture(scope="module", autouse=True)
def gazebo_drills(request, root, start_for_module, tmp_path_factory):
    """They run beside this module's other tests, if their own has been selected."""
    if any(item.name.endswith("in_gazebo") for item in request.session.items):
        out = tmp_path_factory.mktemp("faults")
        return start_for_module(root / "run", "faults", "--out", out, *IN_GAZEBO), out


def under_way(phase):
    bench = Bench()
    bench.command("scratch", "left_lower_arm")
    bench.run_until(lambda: bench.status.phase == phase)
    bench.run_for(1.2)
    return bench


def settle(bench):
    bench.run_until(lambda: bench.physics.time_s > bench.simulation.controller.end_s + 0.5)


@pytest.mark.parametrize("name", ON_THE_BENCH)
def test_the_arm_keeps_to_the_stop_table(name):
    bench = BenchWithProcesses(listener=Listener(Vocabulary.load()) if name.startswith("spoken") else None)
    assert run_on(bench, name, DRILLS[name]).problems == []


def test_a_drill_fails_a_guard_that_ignores_the_emergency_stop(monkeypatch):
    bench = Bench()
    monkeypatch.setattr(Guard, "set_estop", lambda guard, now_s, _, heed=Guard.set_estop: heed(guard, now_s, False))
    problems = " ".join(run_on(bench, "estop.approach", DRILLS["estop.approach"]).problems)
    for words in ("went on for", "not so that the arm holds", "on to the skin", "reason", "not latched", "not called"):
        assert words in problems


def test_a_drill_fails_a_stop_that_is_a_little_late_and_a_force_that_is_too_large():
    late = replace(DRILLS["force_silent.approach"], within_s=0.1)
    assert "went on for" in run_on(Bench(), "force_silent.approach", late).problems[0]
    blow = replace(drills.jerk(40), begin=lambda bench: bench.physics.extra_force_n.put(2, -9))
    assert "the force reached 1" in run_on(Bench(), "blow.contact", blow).problems[0]


def test_after_a_stop_the_arm_takes_a_new_order():
    bench = under_way("approaching")
    bench.command("stop")
    assert bench.finish() == "STOPPED"
    bench.run_for(0.5)
    assert bench.scratch() == "NONE"


def test_after_a_fault_the_arm_takes_no_order_until_it_is_reset():
    bench = under_way("approaching")
    bench.simulation.failures["force"] = Failure.SILENT
    assert bench.finish() == "INPUT_LOST"
    assert "force sensor" in bench.the_guard.reset(bench.now_s())
    bench.simulation.failures.clear()
    bench.run_for(0.5)
    assert bench.scratch() == "NOT_READY"
    bench.reset()
    bench.run_for(0.1)
    assert bench.guard.state == "ready"


def test_a_pull_on_the_tip_is_a_snag():
    bench = under_way("scratching")
    bench.physics.extra_force_n[2] = 4
    bench.run_for(0.04)
    assert (bench.guard.state, bench.guard.cause.reason) == ("withdrawing", "the tip snagged")


def test_a_bump_on_the_way_backs_out_and_one_on_the_way_back_holds():
    bench = under_way("approaching")
    bench.physics.extra_force_n[0] = 2.5
    bench.run_for(0.1)
    assert bench.guard.state == "withdrawing"
    settle(bench)
    assert bench.guard.state == "holding"


def test_the_emergency_stop_holds_until_it_is_released_and_reset():
    bench = under_way("scratching")
    bench.simulation.estop_pressed = True
    bench.run_for(0.5)
    assert "still pressed" in bench.the_guard.reset(bench.now_s())
    bench.simulation.estop_pressed = False
    bench.run_for(0.5)
    assert bench.guard.state == "holding"
    bench.reset()
    settle(bench)
    assert at_home(bench.log[-1].q)


def test_an_arm_whose_joint_states_are_still_frozen_cannot_be_reset():
    """It would jump to where they say that it is."""
    bench = under_way("approaching")
    bench.simulation.failures["joints"] = Failure.FROZEN
    settle(bench)
    assert "joint states" in bench.the_guard.reset(bench.now_s())
    bench.simulation.failures.clear()
    bench.run_for(0.1)
    bench.reset()
    settle(bench)
    assert at_home(bench.log[-1].q)


def test_an_arm_that_does_not_follow_is_held():
    bench = under_way("approaching")
    bench.simulation.follow = lambda _: None
    bench.run_for(1)
    assert bench.guard.state == "holding"
    assert "does not follow" in bench.carer_calls[0]


def test_something_that_comes_between_the_arm_and_home_makes_it_hold():
    bench = under_way("scratching")
    bench.physics.move("board", ARM.tip(HOME)[0] + np.array([0, 0.1, 0.02]))
    assert bench.finish() == "IN_THE_WAY"
    assert bench.guard.state == "holding"
    assert bench.physics.from_skin_m > 0.03


def test_five_drills_pass_in_gazebo(gazebo_drills):
    faults, out = gazebo_drills
    assert faults.wait(900) == 0, faults.output
    findings = {finding["drill"]: finding for finding in json.loads((out / "faults.json").read_text())}
    assert findings.keys() == set(IN_GAZEBO)
    assert all(finding["reason"] and not finding["problems"] for finding in findings.values())
    assert 3 < findings["snag.contact"]["peak_force_n"] < 10
