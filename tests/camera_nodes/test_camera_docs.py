"""The tables of docs/camera_nodes.md and docs/files.md, held to the code."""

import re

import pytest
import rclpy

from launch_runner import description
from part_seg_node.node import PartSegNode
from road_seg_node.node import RoadSegNode
from upconv_ros.video_node import VideoNode

PROVIDED_BY_ROS = {"use_sim_time", "start_type_description_service", "/parameter_events", "~/transition_event"}


def table(rows, node="both"):
    """The cells of each row that applies to the node, by each name in its first cell."""
    rows = [row for row in rows if row[1] == node or row[1] not in ("part", "road")]
    return {name: row for row in rows for name in re.findall("`(.*?)`", row[0])}


@pytest.fixture(scope="module", params=[PartSegNode, RoadSegNode])
def node(request):
    rclpy.init()
    node = request.param()
    yield node
    node.destroy_node()
    rclpy.shutdown()


def documented(doc_rows, node, heading):
    return table(doc_rows("camera_nodes.md", heading), node.get_name().removesuffix("_seg_node"))


def test_the_topics_are_as_documented(doc_rows, node):
    published = {each.topic_name.replace(f"/{node.get_name()}/", "~/"): each.msg_type for each in node.publishers}
    types = {name: f"`{kind.__name__}`" for name, kind in published.items() if name not in PROVIDED_BY_ROS}
    assert {name: row[2].split(",")[0] for name, row in documented(doc_rows, node, "Outputs").items()} == types
    read = {each.topic_name for each in node.subscriptions}
    assert {node.resolve_topic_name(name) for name in documented(doc_rows, node, "Inputs")} == read


def test_the_parameters_are_described_and_as_documented(doc_rows, node):
    parameters = {name: each for name, each in node.get_parameters_by_prefix("").items() if name not in PROVIDED_BY_ROS}
    defaults = {name: row[2].strip("`") for name, row in documented(doc_rows, node, "Parameters").items()}
    assert defaults == {name: str(each.value).lower() for name, each in parameters.items()}
    for name, parameter in parameters.items():
        descriptor = node.describe_parameter(name)
        assert descriptor.description
        if type(parameter.value) in (int, float):
            assert descriptor.additional_constraints in documented(doc_rows, node, "Parameters")[name][3]
            assert descriptor.additional_constraints


def test_the_video_source_s_parameters_are_as_documented(doc_rows, node):
    source = VideoNode()  # `node` has started ROS
    defaults = {name: p.value for name, p in source.get_parameters_by_prefix("").items() if name not in PROVIDED_BY_ROS}
    source.destroy_node()
    documented = table(doc_rows("camera_nodes.md", "The video source"))
    assert {name: row[1].strip("`") for name, row in documented.items()} == defaults


def test_the_replay_s_arguments_are_as_documented(root, doc_rows):
    replay = description.read(root / "ros2_ws/src/road_seg_node/launch/kitti_replay.launch.yaml", {}).arguments
    common = description.read(root / "launch/camera_node.launch.yaml", {}).arguments
    own = {name: fields["default"] for name, fields in replay.items() if name not in common}
    assert {name: row[1] for name, row in table(doc_rows("files.md", "Replay")).items()} == own
