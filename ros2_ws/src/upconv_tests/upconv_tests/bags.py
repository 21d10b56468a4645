"""Playing the recorded bags. Topics under /truth are for the checks, and are never published."""

from collections import defaultdict
from importlib import import_module
from itertools import count
from typing import Any

from ament_index_python import get_package_share_path
from rclpy.serialization import deserialize_message
from rclpy.time import Time
from rosbags.rosbag2 import Reader

from upconv_ros.qos import LATCHED
from upconv_tests.probe import Probe

PERSON, ORDER, ROAD = "seated_person", "spoken_order", "country_road"
ORDERED_PART = "left_upper_leg"
QUIET_S = 1.0
"""The order's bag starts with this much of the room's noise alone."""

Moment = dict[str, Any]
"""The messages that were recorded at one time, by topic."""


def read(name: str) -> list[Moment]:
    moments: dict[int, Moment] = defaultdict(dict)
    with Reader(get_package_share_path("upconv_tests") / "bags" / name) as bag:
        for connection, time_ns, data in bag.messages():
            module, _, kind = connection.msgtype.replace("/", ".").rpartition(".")
            moments[time_ns][connection.topic] = deserialize_message(bytes(data), getattr(import_module(module), kind))
    return list(moments.values())


class Player:
    """Publishes moments under new stamps, so that a short bag can be played in a loop and at the nodes' own pace."""

    def __init__(self, probe: Probe, moments: list[Moment]) -> None:
        self._probe, self._seconds = probe, count(1)
        kinds = {topic: type(m) for moment in moments for topic, m in moment.items() if not topic.startswith("/truth")}
        self._publishers = {
            t: probe.publisher(kind, t, LATCHED if t == "/tf_static" else 100) for t, kind in kinds.items()
        }

    def play(self, moment: Moment, time_s: float) -> None:
        for topic in sorted(moment.keys() & self._publishers.keys()):
            if hasattr(message := moment[topic], "header"):
                message.header.stamp = Time(nanoseconds=round(time_s * 1e6) * 1000).to_msg()
            self._publishers[topic].publish(message)

    def answers(self, moment: Moment, *inboxes: list[Any]) -> list[Any]:
        """Each inbox's answer to the moment. It is played again and again, since discovery may lose the first."""
        first = next(self._seconds)

        def fresh() -> list[Any]:
            newest = [inbox[-1] for inbox in inboxes if inbox and inbox[-1].header.stamp.sec >= first]
            return newest if len(newest) == len(inboxes) else []

        self.play(moment, first)
        timer = self._probe.node.create_timer(1.0, lambda: self.play(moment, next(self._seconds)))
        answers = self._probe.until(fresh)
        self._probe.node.destroy_timer(timer)
        return answers
