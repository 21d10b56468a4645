"""The stand-ins, through the API of the originals, so that these tests run against either."""

import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from ament_index_python import get_package_prefix
from geometry_msgs.msg import PointStamped, TransformStamped
from hypothesis import given
from hypothesis import strategies as st
from rclpy.time import Time
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState

import message_filters
import tf2_ros
from upconv_ros.transforms import from_transform, to_transform

URDF = """<robot name="toy">
  <link name="base"/><link name="mount"/><link name="arm"/><link name="tip"/>
  <joint name="bolt" type="fixed"><parent link="base"/><child link="mount"/>
    <origin xyz="0 0 1" rpy="0.1 0.2 0.3"/></joint>
  <joint name="elbow" type="revolute"><parent link="mount"/><child link="arm"/>
    <origin xyz="0.2 0 0" rpy="1 0 -0.5"/><axis xyz="0 -1 0"/>
    <limit lower="-2" upper="2" effort="1" velocity="1"/></joint>
  <joint name="spring" type="prismatic"><parent link="arm"/><child link="tip"/>
    <origin rpy="0 0.7 0"/><axis xyz="0 0 1"/><limit lower="0" upper="1" effort="1" velocity="1"/></joint>
</robot>"""


def pose(xyz=(0, 0, 0), rpy=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("xyz", rpy).as_matrix(), xyz
    return matrix


def stamped(parent, child, matrix, seconds=0):
    message = TransformStamped(child_frame_id=child, transform=to_transform(matrix))
    message.header.frame_id, message.header.stamp.sec = parent, seconds
    return message


def look_up(buffer, target, source, seconds=0):
    return from_transform(buffer.lookup_transform(target, source, Time(seconds=seconds)).transform)


triples = st.tuples(*[st.floats(-3, 3)] * 3)
poses = st.builds(pose, triples, triples)


@given(poses, poses, poses)
def test_a_lookup_goes_up_one_branch_and_down_another(camera, base, tool):
    buffer = tf2_ros.Buffer()
    buffer.set_transform_static(stamped("world", "camera", camera), "test")
    buffer.set_transform_static(stamped("world", "base", base), "test")
    buffer.set_transform(stamped("base", "tool", tool, 5), "test")
    np.testing.assert_allclose(camera @ look_up(buffer, "camera", "tool"), base @ tool, atol=1e-9)


@pytest.fixture
def turning():
    buffer = tf2_ros.Buffer()
    buffer.set_transform(stamped("a", "b", pose((4, 0, 0), (0, 0, math.radians(-170))), 5), "test")
    buffer.set_transform(stamped("a", "b", pose((0, 0, 0), (0, 0, math.radians(170))), 1), "test")
    buffer.set_transform(stamped("b", "c", pose(), 1), "test")
    buffer.set_transform(stamped("b", "c", pose(), 4), "test")
    buffer.set_transform_static(stamped("far", "away", pose()), "test")
    return buffer


def test_poses_are_interpolated_the_short_way_round(turning):
    np.testing.assert_allclose(look_up(turning, "a", "b", 2), pose((1, 0, 0), (0, 0, math.radians(175))), atol=1e-9)


def test_time_zero_is_the_latest_that_every_link_has(turning):
    assert turning.lookup_transform("a", "c", Time()).header.stamp.sec == 4


@pytest.mark.parametrize(
    ("source", "seconds", "error"),
    [
        ("b", 6, "ExtrapolationException"),
        ("b", 0.5, "ExtrapolationException"),
        ("x", 0, "LookupException"),
        ("away", 0, "ConnectivityException"),
    ],
)
def test_an_impossible_lookup_says_why(turning, source, seconds, error):
    assert not turning.can_transform("a", source, Time(seconds=seconds))
    with pytest.raises(getattr(tf2_ros, error)):
        look_up(turning, "a", source, seconds)


def test_a_pose_with_nan_is_ignored(turning):
    turning.set_transform(stamped("a", "b", pose((math.nan, 0, 0)), 6), "test")
    assert look_up(turning, "a", "b")[0, 3] == 4


def test_only_messages_with_equal_stamps_are_joined():
    inputs, joined = [message_filters.SimpleFilter() for _ in range(2)], []
    message_filters.TimeSynchronizer(inputs, 5).registerCallback(lambda *pair: joined.append(pair))
    for side, seconds in [(0, 1), (0, 2), (1, 2), (1, 3)]:
        message = PointStamped()
        message.header.stamp.sec, message.point.x = seconds, float(side)
        inputs[side].signalMessage(message)
    assert [[(each.header.stamp.sec, each.point.x) for each in pair] for pair in joined] == [[(2, 0), (2, 1)]]


def test_robot_state_publisher_turns_joint_states_into_transforms(start, probe, tmp_path):
    (tmp_path / "urdf.yaml").write_text(yaml.safe_dump({"/**": {"ros__parameters": {"robot_description": URDF}}}))
    executable = Path(get_package_prefix("robot_state_publisher"), "lib/robot_state_publisher/robot_state_publisher")
    node = start(executable, "--ros-args", "--params-file", tmp_path / "urdf.yaml")
    buffer = tf2_ros.Buffer()
    _listener = tf2_ros.TransformListener(buffer, probe.node)
    publisher, state = (
        probe.publisher(JointState, "joint_states"),
        JointState(name=["spring", "elbow"], position=[0.07, 0.9]),
    )

    def publish_and_ask():
        state.header.stamp.sec += 1
        publisher.publish(state)
        return buffer.can_transform("base", "tip", Time())

    probe.until(publish_and_ask)
    mount, elbow = pose((0, 0, 1), (0.1, 0.2, 0.3)), pose((0.2, 0, 0), (1, 0, -0.5)) @ pose(rpy=(0, -0.9, 0))
    expected = mount @ elbow @ pose(rpy=(0, 0.7, 0)) @ pose((0, 0, 0.07))
    np.testing.assert_allclose(look_up(buffer, "base", "tip"), expected, atol=1e-9)
    assert node.ctrl_c() == 0
