"""The tables of docs/nodes.md, held to the code."""

import re

import pytest
import rclpy
from rclpy.action import ActionClient, ActionServer

from scratch_assist.behaviour_node import BehaviourNode
from scratch_assist.guard_node import GuardNode
from scratch_assist.planner_node import PlannerNode

FROM_ROS = re.compile(r"parameter|type_description|use_sim_time")


@pytest.fixture
def rows(doc_rows):
    return lambda heading: [[cell.strip(" `") for cell in row] for row in doc_rows("nodes.md", heading)]


@pytest.fixture(scope="module", params=[BehaviourNode, GuardNode, PlannerNode])
def node(request):
    rclpy.init()
    node = request.param()
    yield node
    node.destroy_node()
    rclpy.shutdown()


def test_the_topics_services_and_actions_are_as_documented(rows, node):
    sides = (
        [(p.topic_name, p.msg_type) for p in node.publishers] + [(c.srv_name, c.srv_type) for c in node.clients],
        [(s.topic_name, s.msg_type) for s in node.subscriptions] + [(s.srv_name, s.srv_type) for s in node.services],
    )
    for column, side, action in zip((2, 3), sides, (ActionClient, ActionServer), strict=True):
        found = {(node.resolve_topic_name(name), kind.__name__) for name, kind in side if not FROM_ROS.search(name)}
        documented = {("/" + r[0].lstrip("/"), r[1]) for r in rows("Topics") if node.get_name() in r[column]}
        assert {(name, kind.partition("`")[0]) for name, kind in documented if "action" not in kind} == found
        actions = {each._action_type.__name__ for each in node.waitables if isinstance(each, action)}
        assert {kind.partition("`")[0] for _, kind in documented if "action" in kind} == actions


def test_the_parameters_are_described_and_as_documented(rows, node):
    values = {name: p.value for name, p in node.get_parameters_by_prefix("").items() if not FROM_ROS.search(name)}
    assert {row[0]: row[2] for row in rows("Parameters") if node.get_name() in row[1]} == values
    assert all(node.describe_parameter(name).description for name in values)
