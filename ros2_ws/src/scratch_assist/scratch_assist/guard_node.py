"""The guard's process: its inputs, and the only client of the arm's controller."""

import time
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import WrenchStamped
from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from upconv_interfaces import msg

from scratch_assist import wiring
from scratch_assist.arm import load_arm
from scratch_assist.course import Segment
from scratch_assist.guard import Guard, Halt
from scratch_assist.limits import KNOT_S
from scratch_assist.motion import Motion
from scratch_assist.wiring import seconds, stamp
from upconv_ros.spin import run_node

_CLOCK_PATIENCE_S = 30.0
"""On the steady clock. Long, because a loaded simulator pauses; each goal ends safely by itself meanwhile."""
_CLOCK_PATIENCE_AT_EXIT_S = 1.0


class GuardNode(Node):
    def __init__(self) -> None:
        super().__init__("guard")
        self._arm = load_arm()
        self._guard = Guard(self._arm, self._send)
        self._ticked_at = time.monotonic()
        self._controller = ActionClient(self, FollowJointTrajectory, wiring.TRAJECTORY_ACTION)
        self._status = self.create_publisher(msg.GuardStatus, wiring.GUARD_STATUS, 10)
        self.create_subscription(JointState, wiring.JOINT_STATES, self._on_joints, qos_profile_sensor_data)
        self.create_subscription(WrenchStamped, wiring.WRENCH, self._on_wrench, qos_profile_sensor_data)
        self.create_subscription(Header, wiring.SPEECH_HEARTBEAT, self._on_heartbeat, 10)
        self.create_subscription(Bool, "estop", self._on_estop, 10)
        self.create_subscription(msg.Command, "command", self._on_command, 10)
        self.create_subscription(msg.Segment, wiring.SEGMENT, self._on_segment, 10)
        self.create_subscription(msg.Halt, wiring.HALT, self._on_halt, 10)
        self.create_service(Trigger, "~/reset", self._on_reset)
        self.create_timer(KNOT_S, self._tick)
        self.create_timer(1.0, self._watch_clock, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def wind_down(self) -> bool:
        """On Ctrl-C, stay until the arm has backed out."""
        self._guard.halt(self._now_s(), Halt.STOP, "the program is ending")
        return not self._guard.active or time.monotonic() - self._ticked_at > _CLOCK_PATIENCE_AT_EXIT_S

    def _now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def _on_joints(self, message: JointState) -> None:
        angles = dict(zip(message.name, message.position, strict=False))
        self._guard.see_joints(
            seconds(message.header.stamp), np.array([angles.get(n, np.nan) for n in self._arm.joint_names])
        )

    def _on_wrench(self, message: WrenchStamped) -> None:
        force = message.wrench.force
        self._guard.feel(self._now_s(), seconds(message.header.stamp), np.array([force.x, force.y, force.z]))

    def _on_heartbeat(self, header: Header) -> None:
        self._guard.hear_microphone(seconds(header.stamp))

    def _on_estop(self, pressed: Bool) -> None:
        self._guard.set_estop(self._now_s(), pressed.data)

    def _on_command(self, message: msg.Command) -> None:
        if message.command in ("stop", "help"):
            self._guard.halt(self._now_s(), Halt.STOP, "you asked me to stop")

    def _on_segment(self, message: msg.Segment) -> None:
        motion = Motion(seconds(message.header.stamp), np.reshape(message.knots_rad, (-1, len(self._arm.joint_names))))
        self._guard.take(self._now_s(), Segment(message.motion, motion, message.near_skin))

    def _on_halt(self, message: msg.Halt) -> None:
        self._guard.halt(
            self._now_s(), Halt(message.kind) if message.kind in list(Halt) else Halt.FAULT, message.reason
        )

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.message = self._guard.reset(self._now_s())
        response.success = not response.message
        return response

    def _tick(self) -> None:
        guard, now_s, self._ticked_at = self._guard, self._now_s(), time.monotonic()
        guard.tick(now_s)
        self._status.publish(
            msg.GuardStatus(
                header=Header(stamp=stamp(now_s)),
                state=guard.state,
                latched=guard.latched,
                reason=guard.reason,
                motion=guard.motion_id,
                q_rad=guard.q.tolist(),
                force_n=guard.force.size_n,
                press_n=guard.force.press_n,
            )
        )

    def _watch_clock(self) -> None:
        if self._guard.active and time.monotonic() - self._ticked_at > _CLOCK_PATIENCE_S:
            self._guard.halt(self._now_s(), Halt.HOLD, "the clock has stopped")
            self.get_logger().error("The clock has stopped; the arm holds.")

    def _send(self, goal: Motion) -> None:
        points = [
            JointTrajectoryPoint(positions=q, velocities=velocity, time_from_start=stamp(i * KNOT_S, Duration))
            for i, (q, velocity) in enumerate(zip(goal.knots.tolist(), goal.velocities().tolist(), strict=True))
        ]
        trajectory = JointTrajectory(
            header=Header(stamp=stamp(goal.start_s)), joint_names=self._arm.joint_names, points=points
        )
        self._controller.send_goal_async(FollowJointTrajectory.Goal(trajectory=trajectory)).add_done_callback(
            self._on_reply
        )

    def _on_reply(self, reply: Any) -> None:
        if not reply.result().accepted and self._guard.active:
            self._guard.halt(self._now_s(), Halt.FAULT, "the arm's controller rejected a goal")


def main() -> None:
    run_node(GuardNode)
