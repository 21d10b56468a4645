"""Stand-in for the part of message_filters that Upconv uses: joining messages that have equal stamps."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node


class SimpleFilter:
    def __init__(self) -> None:
        self._callbacks: list[tuple[Callable[..., None], tuple]] = []

    def registerCallback(self, callback: Callable[..., None], *extra: Any) -> None:
        self._callbacks.append((callback, extra))

    def signalMessage(self, *messages: Any) -> None:
        for callback, extra in self._callbacks:
            callback(*messages, *extra)


class Subscriber(SimpleFilter):
    def __init__(self, node: Node, kind: type, topic: str, qos_profile: Any = 10) -> None:
        super().__init__()
        self.sub = node.create_subscription(kind, topic, self.signalMessage, qos_profile)


class TimeSynchronizer(SimpleFilter):
    def __init__(self, filters: Sequence[SimpleFilter], queue_size: int) -> None:
        super().__init__()
        self._queue_size = queue_size
        self._queues: list[dict[tuple[int, int], Any]] = [{} for _ in filters]
        for source, queue in zip(filters, self._queues, strict=True):
            source.registerCallback(self._add, queue)

    def _add(self, message: Any, queue: dict[tuple[int, int], Any]) -> None:
        stamp = message.header.stamp.sec, message.header.stamp.nanosec
        queue[stamp] = message
        if len(queue) > self._queue_size:
            del queue[min(queue)]
        if all(stamp in each for each in self._queues):
            self.signalMessage(*(each.pop(stamp) for each in self._queues))
