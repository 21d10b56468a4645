"""The planning service as a process, and the figures that its back ends share."""

import signal
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from ament_index_python import get_package_prefix
from hypothesis import given
from hypothesis import strategies as st
from upconv_interfaces.srv import Plan

from scratch_assist import motion, wiring
from scratch_assist.arm import HOME, load_arm
from scratch_assist.planning import octree, planners
from scratch_assist.planning.collision_model import SRDF_PATH, unchecked_pairs
from upconv.errors import UpconvError


def test_the_service_refuses_bad_requests_answers_a_good_one_and_ends_cleanly(start, probe):
    node = start(f"{get_package_prefix('scratch_assist')}/lib/scratch_assist/planner")
    client, home, goal = probe.node.create_client(Plan, wiring.PLAN_SERVICE), HOME.tolist(), (HOME + 0.1).tolist()
    probe.until(client.service_is_ready)

    def ask(**fields):
        probe.until((answer := client.call_async(Plan.Request(**{"start_rad": home, "goal_rad": goal} | fields))).done)
        assert answer.result().planner == planners.installed()[0]
        return answer.result().path_rad.tolist()

    assert not ask(goal_rad=goal[1:])
    for voxels_m, voxel_m in ([5.0, 5.0], 0.02), ([5.0] * 3, 0.0), ([np.nan] * 3, 0.02), ([1e6] * 3, 0.02):
        assert not ask(voxels_m=voxels_m, voxel_m=voxel_m)
    assert probe.until(lambda: ask(voxels_m=[5.01] * 3, voxel_m=0.02)) == home + goal
    node.send_signal(signal.SIGTERM)
    assert node.finish() == 0
    assert f"Planning with {planners.installed()[0]}" in node.output


def test_a_back_end_that_is_missing_is_named_with_how_to_get_it(monkeypatch):
    monkeypatch.setattr(planners, "installed", lambda: ["roboplan"])
    with pytest.raises(UpconvError, match="for moveit, install ros-jazzy-moveit-py"):
        planners.load_planner(load_arm(), "moveit")


def test_moveit_s_configuration_agrees_with_the_arm():
    arm, limits = load_arm(), yaml.safe_load(SRDF_PATH.with_name("joint_limits.yaml").read_text())
    each = {"has_acceleration_limits": True, "max_acceleration": motion._ACCELERATION_RAD_S2}
    assert limits["joint_limits"] == dict.fromkeys(arm.joint_names, each)
    assert limits["default_velocity_scaling_factor"] == motion._SHARE_OF_JOINT_SPEED
    assert {link for pair in unchecked_pairs() for link in pair} == set(arm.sphere_links)
    assert set(ElementTree.parse(SRDF_PATH).find("group/chain").attrib.values()) <= arm.link_poses(HOME).keys()


@given(st.sets(st.tuples(*[st.integers(-150, 150)] * 3), min_size=1, max_size=30))
def test_an_octree_holds_just_its_voxels(cells):
    words = iter(np.frombuffer(octree.encode((np.array(list(cells)) + 0.5) * 0.02, 0.02), "<u2").tolist())

    def leaves(corner, half):
        word = next(words)
        for child in range(8):
            at = tuple(start + half * (child >> axis & 1) for axis, start in enumerate(corner))
            yield from {0: (), 2: [at], 3: leaves(at, half // 2)}[word >> 2 * child & 3]

    assert sorted(leaves((-(2**15),) * 3, 2**15)) == sorted(cells)
    assert next(words, None) is None
