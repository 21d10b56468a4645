"""joint_states in; /tf, /tf_static and robot_description out."""

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from robot_state_publisher.joints import Joint, read_joints
from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster
from upconv_ros.spin import run_node


class RobotStatePublisher(Node):
    def __init__(self) -> None:
        super().__init__("robot_state_publisher")
        urdf = self.declare_parameter("robot_description", "").value
        self._period_ns = 1e9 / self.declare_parameter("publish_frequency", 20.0).value
        self._last_ns = -self._period_ns
        joints = read_joints(urdf)
        self._moving = {name: joint for name, joint in joints.items() if joint.kind != "fixed"}
        now = self.get_clock().now().to_msg()
        fixed = [_transform(joint, 0.0, now) for joint in joints.values() if joint.kind == "fixed"]
        StaticTransformBroadcaster(self).sendTransform(fixed)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_publisher(String, "robot_description", latched).publish(String(data=urdf))
        self._broadcaster = TransformBroadcaster(self)
        self.create_subscription(JointState, "joint_states", self._on_joint_state, qos_profile_sensor_data)

    def _on_joint_state(self, state: JointState) -> None:
        time_ns = state.header.stamp.sec * 10**9 + state.header.stamp.nanosec
        if 0 <= time_ns - self._last_ns < self._period_ns or len(state.name) != len(state.position):
            return
        self._last_ns = time_ns
        positions = dict(zip(state.name, state.position, strict=True))
        known = (name for name in self._moving if name in positions)
        self._broadcaster.sendTransform([_transform(self._moving[n], positions[n], state.header.stamp) for n in known])


def _transform(joint: Joint, position: float, stamp: Time) -> TransformStamped:
    message = TransformStamped(child_frame_id=joint.child)
    message.header.frame_id, message.header.stamp = joint.parent, stamp
    shift, turn = message.transform.translation, message.transform.rotation
    (shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w) = (part.tolist() for part in joint.pose(position))
    return message


def main() -> None:
    run_node(RobotStatePublisher)
