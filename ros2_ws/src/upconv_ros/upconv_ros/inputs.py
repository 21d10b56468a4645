"""A subscription that fits itself to whoever publishes."""

from collections.abc import Callable
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo


def type_name(kind: type) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


class Input:
    """Hands on the newest message of a topic, of whichever of `kinds` is published there.

    It is reliable unless a publisher is not: a reliable subscription hears no best-effort publisher, and a
    best-effort one can lose a frame that a simulator is waiting on.
    """

    def __init__(self, node: Node, topic: str, kinds: tuple[type, ...], callback: Callable[[Any], None]) -> None:
        self.topic = node.resolve_topic_name(topic)
        self.sent = 0
        """How many messages were published since the first that arrived, overwritten ones included."""
        self._node, self._name, self._kinds, self._callback = node, topic, kinds, callback
        self._fit = kinds[0], True, False
        self._subscription: Any = None
        self._last_number = 0
        self.refit()

    @property
    def has_publisher(self) -> bool:
        return self._node.count_publishers(self.topic) > 0

    def refit(self) -> None:
        """Call this now and then."""
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        fit = self._fit
        for kind in reversed(self._kinds):
            if offers := [each.qos_profile for each in publishers if each.topic_type == type_name(kind)]:
                reliable = all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
                latched = all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
                fit = kind, reliable, latched and kind is CameraInfo  # a calibration may be sent only once
        if self._subscription is not None:
            if fit == self._fit:
                return
            self._node.destroy_subscription(self._subscription)
        self._fit = kind, reliable, latched = fit
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        profile = QoSProfile(
            depth=1,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        callback: Any = self._on_message  # rclpy's annotation does not know of its two-argument callbacks
        self._subscription = self._node.create_subscription(kind, self._name, callback, profile, event_callbacks=quiet)

    def explain_silence(self) -> str:
        topics = dict(self._node.get_topic_names_and_types())
        usable = {type_name(kind) for kind in self._kinds}
        offered = {each.topic_type for each in self._node.get_publishers_info_by_topic(self.topic)}
        if offered & usable:
            return "its publisher is paused or has no camera"
        if offered:
            return f"it carries {min(offered)}, not {' or '.join(sorted(usable))}"
        own = self._node.get_fully_qualified_name() + "/"
        others = [name for name, types in topics.items() if usable & set(types) and not name.startswith(own)]
        if published := [name for name in others if self._node.count_publishers(name)]:
            return f"nobody publishes it; perhaps you meant {' or '.join(published[:4])}"
        return "nobody publishes it; start the camera's driver on this machine, with the same ROS_DOMAIN_ID"

    def _on_message(self, message: Any, info: dict[str, Any]) -> None:
        number = info["publication_sequence_number"] or 0
        self.sent += number - self._last_number if 0 < self._last_number < number else 1
        self._last_number = number
        self._callback(message)
