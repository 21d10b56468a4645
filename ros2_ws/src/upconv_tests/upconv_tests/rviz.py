"""Subscribes as RViz would with a config, to show that all which the config names is there."""

from typing import Any
from xml.etree import ElementTree

import yaml
from ament_index_python import get_package_share_path
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

import tf2_ros
from upconv_tests.probe import Probe

_KINDS = {
    "Grid": None,
    "Image": Image,
    "Map": OccupancyGrid,
    "MarkerArray": MarkerArray,
    "Path": Path,
    "PointCloud2": PointCloud2,
    "Pose": PoseStamped,
    "RobotModel": String,
}


class Viewer:
    """`inboxes` holds each display's messages, by the display's name."""

    def __init__(self, probe: Probe, package: str, config: str) -> None:
        text = (get_package_share_path(package) / "rviz" / config).read_text()
        manager = yaml.safe_load(text)["Visualization Manager"]
        self._probe, self._fixed_frame = probe, manager["Global Options"]["Fixed Frame"]
        self._transforms = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(self._transforms, probe.node)
        self.inboxes: dict[str, list[Any]] = {}
        for display in manager["Displays"]:
            if kind := _KINDS[display["Class"].removeprefix("rviz_default_plugins/")]:
                topic = display["Description Topic" if kind is String else "Topic"]
                self.inboxes[display["Name"]] = probe.listen(kind, topic["Value"], _qos(topic))

    def check(self) -> None:
        """Every display has a message, whose frames are all joined to the fixed frame."""
        self._probe.until(lambda: all(self.inboxes.values()))
        frames = {frame for inbox in self.inboxes.values() for frame in _frames(inbox[-1])}
        assert frames
        for frame in frames - {self._fixed_frame}:
            self._probe.until(lambda: self._transforms.can_transform(self._fixed_frame, frame, Time()))  # noqa: B023


def _qos(topic: dict[str, Any]) -> QoSProfile:
    names = {key: topic[f"{key} Policy"].upper().replace(" ", "_") for key in ("History", "Reliability", "Durability")}
    return QoSProfile(
        depth=topic["Depth"],
        history=HistoryPolicy[names["History"]],
        reliability=ReliabilityPolicy[names["Reliability"]],
        durability=DurabilityPolicy[names["Durability"]],
    )


def _frames(message: Any) -> list[str]:
    if isinstance(message, String):
        return [link.attrib["name"] for link in ElementTree.fromstring(message.data).findall("link")]
    return [each.header.frame_id for each in getattr(message, "markers", [message])]
