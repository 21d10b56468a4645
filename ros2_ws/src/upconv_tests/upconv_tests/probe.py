"""A test's own ROS node, and waiting for conditions."""

import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
PATIENCE_S = 120
"""How long a condition may take on a loaded machine. A passing test never waits that long."""


def isolate() -> None:
    """Keep the topics of this process and its children away from a robot, or another test run."""
    os.environ.update(ROS_DOMAIN_ID=str(20 + os.getpid() % 80), UPCONV_NETWORK="local")


def until(condition: Callable[[], T], meanwhile: Callable[[], object] = lambda: time.sleep(0.02)) -> T:
    """Wait for a true value and return it."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        meanwhile()
    return result


class Probe:
    def __init__(self) -> None:
        import rclpy.executors

        self._context = rclpy.Context()
        self._context.init(initialize_logging=False)
        self.node = rclpy.create_node("probe", context=self._context, enable_rosout=False)
        self._executor = rclpy.executors.SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def until(self, condition: Callable[[], T]) -> T:
        return until(condition, self.spin)

    def spin(self) -> None:
        """Take one message, or wait a moment for one."""
        self._executor.spin_once(0.02)

    def listen(self, kind: Any, topic: str, qos: Any = 100, wait: bool = True) -> list[Any]:
        """A list that fills with the topic's messages during `until`."""
        messages: list[Any] = []
        subscription = self.node.create_subscription(kind, topic, messages.append, qos)
        self.until(lambda: not wait or subscription.get_publisher_count())
        return messages

    def publisher(self, kind: Any, topic: str, qos: Any = 10) -> Any:
        """A publisher that someone hears."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.until(publisher.get_subscription_count)
        return publisher

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()
