"""The whole product in Gazebo, each node in its own process."""

import json
import os
import re
import signal

import av
import psutil
import pytest
from rcl_interfaces.srv import ListParameters
from rclpy.action import ActionClient
from std_srvs.srv import Trigger
from upconv_interfaces import action, msg

from launch_runner import description
from scratch_assist import wiring
from scratch_assist.arm import HOME, at_home
from scratch_assist.errors import Code
from scratch_assist.planning.planners import installed

FROM_ROS = re.compile(r"parameter_events|rosout|_action|type_description|use_sim_time")


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def check_demo(out, output):
    result = json.loads((out / "result.json").read_text())
    assert (result["seed"], result["part"], result["planner"]) == (3, "left_lower_arm", installed()[0])
    assert result["outcome"] == "success", output
    assert 1 < result["peak_force_n"] < 5
    assert result["contact_s"] >= 2
    assert result["order_to_contact_s"] > 0
    story = [output.find(words) for words in ("The person says", "Approaching", "Withdrawing", "Referee: success")]
    assert story == sorted(story)
    assert min(story) >= 0
    with av.open(out / "demo.mp4") as video:
        frames = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)][::20]
    assert len(frames) > 5
    for panel in (slice(0, 640), slice(640, 1280)):  # the arm moves in the scene and in the segmentation
        assert abs(frames[len(frames) // 2][:480, panel].astype(int) - frames[1][:480, panel]).mean() > 2


def check_the_simulators_page(root, doc_rows, probe):
    rows = [[cell.strip("`") for cell in row] for row in doc_rows("simulation.md", "The simulator's topics")]
    ends = {
        "out": probe.node.get_publisher_names_and_types_by_node("simulator", "/"),
        "in": probe.node.get_subscriber_names_and_types_by_node("simulator", "/"),
    }
    for direction, topics in ends.items():
        found = {(name[1:], kind.rpartition("/")[2]) for name, (kind,) in topics if not FROM_ROS.search(name)}
        assert {(row[0].lstrip("/"), row[1]) for row in rows if row[2] == direction} == found

    client = probe.node.create_client(ListParameters, "simulator/list_parameters")
    probe.until(client.service_is_ready)
    probe.until((answer := client.call_async(ListParameters.Request())).done)
    arguments = description.read(root / "ros2_ws/src/scratch_assist/launch/demo.launch.yaml", {}).arguments
    defaults = {name: arguments[name]["default"] for name in answer.result().result.names if not FROM_ROS.search(name)}
    rows = doc_rows("simulation.md", "The simulator's parameters")
    assert {row[0].strip("`"): row[1].strip("`") for row in rows} == defaults


def test_the_demo_scratches_the_part_and_sends_nothing_off_the_machine(request, root, start, tmp_path):
    command = root / "run", "demo", "--part", "left_lower_arm", "--seed", "3", "--out", tmp_path / "my démo"
    try:
        watch_network = request.getfixturevalue("watch_network")
    except pytest.skip.Exception:  # no network namespaces here; the privacy tests report that
        demo = start(*command)
        status, output = demo.wait(600), demo.output
    else:
        demo = watch_network(*command)
        status, output = demo.returncode, demo.stdout + demo.stderr
        assert demo.packets == []
    assert status == 0, output
    check_demo(tmp_path / "my démo", output)


def test_a_running_stack_obeys_stop_and_cancel_and_ends_when_a_node_dies(root, start, probe, doc_rows):
    launch = start(root / "run", "launch", "scratch_assist", "demo.launch.py", "part:=left_lower_arm")
    task = probe.listen(msg.TaskStatus, wiring.TASK_STATUS)
    guard = probe.listen(msg.GuardStatus, wiring.GUARD_STATUS)
    commands = probe.publisher(msg.Command, "command")

    probe.until(lambda: guard and task and task[-1].phase == "approaching" and not at_home(guard[-1].q_rad))
    commands.publish(msg.Command(command="stop", sure=True))
    probe.until(lambda: task[-1].outcome)
    assert "stop" in task[-1].reason
    assert at_home(guard[-1].q_rad)
    check_the_simulators_page(root, doc_rows, probe)

    scratch = ActionClient(probe.node, action.Scratch, "scratch")
    probe.until(scratch.server_is_ready)
    phases = []
    sent = scratch.send_goal_async(
        action.Scratch.Goal(part="left_upper_leg"), lambda m: phases.append(m.feedback.phase)
    )
    probe.until(lambda: sent.done() and not at_home(guard[-1].q_rad))
    second = scratch.send_goal_async(action.Scratch.Goal(part="torso"))
    probe.until(second.done)
    assert not second.result().accepted
    sent.result().cancel_goal_async()
    finished = sent.result().get_result_async()
    probe.until(finished.done)
    result = finished.result().result
    assert (result.outcome, result.error_code, result.reason) == ("declined", result.STOPPED, "you asked me to stop")
    assert {"approaching", "withdrawing"} <= set(phases)

    reset = probe.node.create_client(Trigger, "guard/reset")
    probe.until(reset.service_is_ready)
    answer = reset.call_async(Trigger.Request())
    probe.until(answer.done)
    assert answer.result().success

    processes = descendants(launch)
    commands.publish(msg.Command(command="scratch", part="left_upper_leg", sure=True))
    probe.until(lambda: abs(guard[-1].q_rad - HOME).max() > 0.2)
    os.kill(next(p.pid for p in processes if any(word.endswith("/guard") for word in p.cmdline())), signal.SIGINT)
    probe.until(lambda: launch.poll() is not None)
    assert at_home(guard[-1].q_rad)  # it backed out before it ended
    assert launch.returncode == 1
    assert "guard died" in launch.output.splitlines()[-1]
    assert not [process for process in processes if process.is_running()]


def test_ctrl_c_during_the_demo_leaves_no_process_and_no_result(root, start, until, tmp_path):
    (tmp_path / "result.json").write_text("{}")
    demo = start(root / "run", "demo", "--out", tmp_path)
    until(lambda: "Approaching" in demo.output)
    processes = descendants(demo)
    assert demo.ctrl_c() == 130
    assert "Traceback" not in demo.output
    assert not [process for process in processes if process.is_running()]
    assert not (tmp_path / "result.json").exists()


def test_the_actions_constants_are_the_error_codes():
    assert {code.name: getattr(action.Scratch.Result, code.name) for code in Code} == Code.__members__


def test_an_unknown_part_is_refused_with_the_choices(root, start, tmp_path):
    demo = start(root / "run", "demo", "--part", "elbow", "--out", tmp_path)
    assert demo.finish() == 1
    assert "no part 'elbow'; choose from head, torso" in demo.output
    assert "Traceback" not in demo.output
