"""Transforms to and from /tf and /tf_static."""

from typing import TypeAlias

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from tf2_ros.buffer import Buffer

_DEPTH = 100
Transforms: TypeAlias = TransformStamped | list[TransformStamped]


def _as_list(transforms: Transforms) -> list[TransformStamped]:
    return transforms if isinstance(transforms, list) else [transforms]


class TransformListener:
    def __init__(self, buffer: Buffer, node: Node) -> None:
        self.buffer = buffer
        latched = QoSProfile(depth=_DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(TFMessage, "/tf", self.callback, _DEPTH)
        node.create_subscription(TFMessage, "/tf_static", self.static_callback, latched)

    def callback(self, message: TFMessage) -> None:
        for transform in message.transforms:
            self.buffer.set_transform(transform, "/tf")

    def static_callback(self, message: TFMessage) -> None:
        for transform in message.transforms:
            self.buffer.set_transform_static(transform, "/tf_static")


class TransformBroadcaster:
    def __init__(self, node: Node) -> None:
        self.pub_tf = node.create_publisher(TFMessage, "/tf", _DEPTH)

    def sendTransform(self, transform: Transforms) -> None:
        self.pub_tf.publish(TFMessage(transforms=_as_list(transform)))


class StaticTransformBroadcaster:
    def __init__(self, node: Node) -> None:
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.pub_tf = node.create_publisher(TFMessage, "/tf_static", latched)
        self._sent: dict[str, TransformStamped] = {}

    def sendTransform(self, transform: Transforms) -> None:
        """Like Jazzy's, this keeps the first transform that it was given for a child frame."""
        for each in _as_list(transform):
            self._sent.setdefault(each.child_frame_id, each)
        self.pub_tf.publish(TFMessage(transforms=list(self._sent.values())))
