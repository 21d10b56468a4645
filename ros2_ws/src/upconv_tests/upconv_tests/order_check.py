"""From a recorded voice and a recorded camera to a planned path, through every node of the stack."""

from itertools import chain, cycle, repeat, takewhile

import numpy as np
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer
from rosgraph_msgs.msg import Clock
from scipy.spatial import KDTree
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Header
from upconv_interfaces import msg

from scratch_assist import limits, wiring
from scratch_assist.arm import HOME, load_arm
from scratch_assist.planning.approach import STANDOFF_M
from scratch_assist.planning.planners import installed
from scratch_assist.settings import Hardware
from upconv.geometry import Camera, transform_points
from upconv.taxonomy import PARTS
from upconv_ros.images import from_image
from upconv_ros.stamps import stamp, stamp_s
from upconv_ros.transforms import from_transform
from upconv_tests import bags
from upconv_tests.camera_checks import mono, xyz
from upconv_tests.probe import Probe
from upconv_tests.rviz import Viewer

_TICKS_FOR_EACH_FRAME = 12
_PATIENCE_S = 30.0
"""On the played clock."""


def check_speech_to_plan(probe: Probe) -> None:
    viewer, frames = Viewer(probe, "scratch_assist", "scratch.rviz"), bags.read(bags.PERSON)
    commands, tasks = probe.listen(msg.Command, "/command"), probe.listen(msg.TaskStatus, wiring.TASK_STATUS)
    paths, targets = viewer.inboxes["Planned path"], viewer.inboxes["Target"]
    _play(probe, frames, tasks, paths)
    assert [each.part for each in commands if each.command == "scratch"] == [bags.ORDERED_PART]
    assert paths, tasks[-1].reason
    assert tasks[-1].planner == installed()[0]
    viewer.check()

    first = frames[0]
    points = Camera.from_info(first["/camera_info"]).back_project_image(from_image(first["/truth/depth"]))
    points = transform_points(from_transform(first["/truth/camera"].transform), points)
    labels = mono(first["/truth/labels"])
    person, target = KDTree(points[labels > 0]), xyz(targets[-1].pose.position)
    apart_m, nearest = person.query(target)
    assert PARTS[labels[labels > 0][nearest]] == bags.ORDERED_PART and apart_m < 0.02
    path = np.array([xyz(each.pose.position) for each in paths[-1].poses])
    assert np.linalg.norm(path[0] - load_arm().tip(HOME)[0]) < 0.005
    assert abs(np.linalg.norm(path[-1] - target) - STANDOFF_M) < 0.005
    assert person.query(path)[0].min() > limits.TOOL_CLEARANCE_M


def _play(probe: Probe, frames: list[bags.Moment], tasks: list[msg.TaskStatus], paths: list[object]) -> None:
    """The room's noise until the stack listens, then the order, until there is a path or an outcome.

    If the order is read back, it gets a yes.
    The clock waits for each node that has spoken, so that a loaded machine trips no deadline.
    """
    order = bags.read(bags.ORDER)
    player, clock = bags.Player(probe, frames + order), probe.publisher(Clock, "/clock")
    estop, guards = probe.publisher(Bool, wiring.ESTOP), probe.listen(msg.GuardStatus, wiring.GUARD_STATUS)
    beats, labels = probe.listen(Header, wiring.SPEECH_HEARTBEAT), probe.listen(Image, "/part_seg_node/labels")
    planners = probe.listen(msg.TaskStatus, wiring.PLANNER_HEARTBEAT)
    answers = probe.publisher(msg.Command, "/command")
    lags_s = [(guards, 0.0), (tasks, 0.04), (labels, 0.5), (planners, 0.6)]
    controller = ActionServer(probe.node, FollowJointTrajectory, Hardware.trajectory_action, lambda _: None)
    quiet, now_s = order[: round(bags.QUIET_S / limits.KNOT_S)], 0.0

    def caught_up() -> bool:
        heard = not beats or now_s - stamp_s(beats[-1]) < 0.15
        return heard and all(not inbox or now_s - stamp_s(inbox[-1]) < lag_s + 1e-4 for inbox, lag_s in lags_s)

    starting = takewhile(lambda _: not tasks or tasks[-1].phase == "starting", repeat(quiet))
    moments = chain(chain.from_iterable(starting), order, cycle(quiet))
    for tick, moment in enumerate(moments, 1):
        now_s = tick * limits.KNOT_S
        player.play(moment, now_s)
        if tick % _TICKS_FOR_EACH_FRAME == 0:
            player.play(frames[tick // _TICKS_FOR_EACH_FRAME % len(frames)], now_s)
        estop.publish(Bool(data=bool(guards) and guards[-1].reason.startswith("press the emergency stop")))
        if tasks and tasks[-1].phase == "asking":
            answers.publish(msg.Command(command="yes", sure=True))
        clock.publish(Clock(clock=stamp(now_s)))
        probe.spin()
        probe.until(caught_up)
        if paths or (tasks and (tasks[-1].outcome or now_s > _PATIENCE_S)):
            break
    controller.destroy()
