"""The guard's process: its inputs, and the only client of the arm's controller."""

import time
from functools import partial
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import WrenchStamped
from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header, String
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from upconv_interfaces import msg

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.errors import ASKED_TO_STOP, ENDING, Cause
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import CONTROLLER, MICROPHONE, Guard, Halt
from scratch_assist.limits import KNOT_S
from scratch_assist.motion import Motion
from scratch_assist.settings import Hardware, load
from upconv.errors import UpconvError
from upconv_ros.parameters import declare
from upconv_ros.qos import LATCHED
from upconv_ros.spin import run_node
from upconv_ros.stamps import clock_s, stamp, stamp_s

_FAILED = GoalStatus.STATUS_ABORTED, GoalStatus.STATUS_CANCELED


class GuardNode(Node):
    def __init__(self) -> None:
        super().__init__("guard")
        hardware = load(Hardware, declare(self, "config", "", "The hardware's config file."))
        self._arm = load_arm()
        self._guard = Guard(self._arm, hardware, self._send)
        self._ticked_at, self._goals_sent, self._told = time.monotonic(), 0, (False, Cause())
        try:
            self._controller = ActionClient(self, FollowJointTrajectory, hardware.trajectory_action)
            self.create_subscription(JointState, hardware.joint_states, self._on_joints, qos_profile_sensor_data)
            self.create_subscription(WrenchStamped, hardware.wrench, self._on_wrench, qos_profile_sensor_data)
        except (ValueError, NameValidationException) as error:
            raise UpconvError(f"config: {' '.join(str(error).split())}") from error
        self._status = self.create_publisher(msg.GuardStatus, wiring.GUARD_STATUS, 10)
        self._carer = self.create_publisher(String, wiring.CALL_CARER, LATCHED)
        self.create_subscription(Header, wiring.SPEECH_HEARTBEAT, self._on_heartbeat, 10)
        estop = self.create_subscription(Bool, wiring.ESTOP, self._on_estop, 10)
        commands = self.create_subscription(msg.Command, "command", self._on_command, 10)
        self.create_subscription(msg.Segment, wiring.SEGMENT, self._on_segment, 10)
        self.create_subscription(msg.Halt, wiring.HALT, self._on_halt, 10)
        self.create_service(Trigger, "~/reset", lambda _, reply: _answered(reply, self._guard.reset(clock_s(self))))
        self.create_service(Trigger, "~/tare", lambda _, reply: _answered(reply, self._guard.tare(clock_s(self))))
        self.create_timer(KNOT_S, self._tick)
        self.create_timer(1.0, self._watch_clock, clock=Clock(clock_type=ClockType.STEADY_TIME))
        wiring.drop_qos_warnings(self, estop, commands)

    def wind_down(self) -> bool:
        """Stay until the arm has backed out. Ctrl-C looks just like another node's death, so the carer is called."""
        if self._guard.active and not self._guard.ending:
            self._carer.publish(String(data=ENDING.reason))
        self._guard.end(clock_s(self))
        return not self._guard.active or time.monotonic() - self._ticked_at > wiring.CLOCK_PATIENCE_AT_EXIT_S

    def _on_joints(self, message: JointState) -> None:
        angles = dict(zip(message.name, message.position, strict=False))
        self._guard.see_joints(stamp_s(message), np.array([angles.get(n, np.nan) for n in self._arm.joint_names]))

    def _on_wrench(self, message: WrenchStamped) -> None:
        force = message.wrench.force
        self._guard.feel(clock_s(self), stamp_s(message), np.array([force.x, force.y, force.z]))

    def _on_heartbeat(self, header: Header) -> None:
        self._guard.hear(MICROPHONE, stamp_s(header))

    def _on_estop(self, pressed: Bool) -> None:
        self._guard.set_estop(clock_s(self), pressed.data)

    def _on_command(self, message: msg.Command) -> None:
        if message.command in ("stop", "help"):
            self._guard.halt(clock_s(self), Halt.STOP, ASKED_TO_STOP)

    def _on_segment(self, message: msg.Segment) -> None:
        joints = len(self._arm.joint_names)
        knots = np.reshape([] if len(message.knots_rad) % joints else message.knots_rad, (-1, joints))
        motion = Motion(stamp_s(message), knots)
        self._guard.take(clock_s(self), Segment(message.motion, motion, message.near_skin, message.gentle))

    def _on_halt(self, message: msg.Halt) -> None:
        kind = Halt(message.kind) if message.kind in list(Halt) else Halt.FAULT
        self._guard.halt(clock_s(self), kind, wiring.cause_in(message))

    def _tick(self) -> None:
        guard, now_s, self._ticked_at = self._guard, clock_s(self), time.monotonic()
        if not guard.active and self._controller.server_is_ready():
            guard.hear(CONTROLLER, now_s)
        guard.tick(now_s)
        self._report(now_s)

    def _watch_clock(self) -> None:
        self._guard.watch_clock(time.monotonic() - self._ticked_at)
        if self._told != (self._guard.latched, self._guard.cause):
            self._report(clock_s(self))

    def _report(self, now_s: float) -> None:
        """The guard calls the carer itself, since the behaviour may be what has failed."""
        guard = self._guard
        if guard.latched and not self._told[0]:
            self.get_logger().error(f"Latched: {guard.cause.reason}")
            self._carer.publish(String(data=guard.cause.reason))
        self._told = guard.latched, guard.cause
        self._status.publish(wiring.to_guard_status(guard.report(now_s)))

    def _send(self, goal: Motion) -> None:
        points = [
            JointTrajectoryPoint(positions=q, velocities=velocity, time_from_start=stamp(i * KNOT_S, Duration))
            for i, (q, velocity) in enumerate(zip(goal.knots.tolist(), goal.velocities().tolist(), strict=True))
        ]
        trajectory = JointTrajectory(
            header=Header(stamp=stamp(goal.start_s)), joint_names=self._arm.joint_names, points=points
        )
        self._goals_sent += 1
        reply = self._controller.send_goal_async(FollowJointTrajectory.Goal(trajectory=trajectory))
        reply.add_done_callback(partial(self._on_reply, self._goals_sent))

    def _on_reply(self, number: int, reply: Any) -> None:
        self._guard.hear(CONTROLLER, clock_s(self))
        if reply.result().accepted:
            reply.result().get_result_async().add_done_callback(partial(self._on_result, number))
        else:
            self._guard.goal_failed(clock_s(self), "rejected")

    def _on_result(self, number: int, result: Any) -> None:
        """A goal that has been replaced ends badly as a matter of course."""
        if number == self._goals_sent and result.result().status in _FAILED:
            self._guard.goal_failed(clock_s(self), "aborted")


def _answered(reply: Trigger.Response, objection: str) -> Trigger.Response:
    reply.success, reply.message = not objection, objection
    return reply


def main() -> None:
    run_node(GuardNode)
