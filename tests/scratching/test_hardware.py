"""The launch file for a real arm, against a mock of its driver."""

import os

import numpy as np
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rclpy.action import ActionServer
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger
from upconv_interfaces.msg import GuardStatus

from scratch_assist import wiring
from scratch_assist.arm import HOME, load_arm

CONFIG = """version: 1
trajectory_action: /cell/follow
joint_states: /cell/joints
wrench: /cell/wrench
"""


def launch(root, start, folder, config):
    """With a fake sound card. The command is what ./run launch runs; ./run itself would drop PYTHONPATH."""
    (folder / "cell.yaml").write_text(config)
    path = f"{root / 'tests/speech/fake_devices'}:{os.environ['PYTHONPATH']}"
    command = "python", "-m", "launch_runner", "upconv_ros", "iiwa.launch.py", f"config:={folder / 'cell.yaml'}"
    return start(*command, env=os.environ | {"PYTHONPATH": path, "FAKE_DEVICES": str(folder)})


def test_the_guard_is_ready_only_after_the_emergency_stop_is_tried_and_the_sensor_tared(root, start, probe, tmp_path):
    stack, node = launch(root, start, tmp_path, CONFIG), probe.node
    guard, rng, estop = probe.listen(GuardStatus, wiring.GUARD_STATUS), np.random.default_rng(0), Bool()
    kinds = {"/cell/joints": JointState, "/cell/wrench": WrenchStamped, wiring.ESTOP: Bool}
    joints, wrench, button = (probe.publisher(kind, topic) for topic, kind in kinds.items())
    controller = ActionServer(node, FollowJointTrajectory, "/cell/follow", lambda _: FollowJointTrajectory.Result())

    def drive():
        header = Header(stamp=node.get_clock().now().to_msg())
        joints.publish(JointState(header=header, name=load_arm().joint_names[::-1], position=HOME[::-1].tolist()))
        wrench.publish(WrenchStamped(header=header, wrench=Wrench(force=Vector3(z=rng.normal(12, 0.01)))))
        button.publish(estop)

    node.create_timer(0.01, drive)
    for pressed, demand in ((False, "press the emergency stop once"), (True, "release"), (False, "needs taring")):
        estop.data = pressed
        probe.until(lambda demand=demand: guard and demand in guard[-1].reason)
    assert all(status.state == "waiting" for status in guard)
    tare = node.create_client(Trigger, "guard/tare")

    def tared():  # it is refused while the mock's readings are late
        probe.until((answer := tare.call_async(Trigger.Request())).done)
        return answer.result().success

    probe.until(tare.service_is_ready)
    probe.until(tared)
    probe.until(lambda: guard[-1].state == "ready")
    assert guard[-1].force_n < 0.25
    controller.destroy()
    assert stack.ctrl_c() == 130


def test_a_config_that_would_loosen_a_rule_ends_the_launch(root, start, tmp_path):
    stack = launch(root, start, tmp_path, CONFIG + "max_force_n: 20\n")
    assert stack.finish() == 1
    assert "there is no setting 'max_force_n'" in stack.output
    assert "Traceback" not in stack.output
