"""What a replay leaves in its folder: a bag, a video, label images and centroids."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
from rclpy.serialization import serialize_message
from rosbags.interfaces import (
    Connection,
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from sensor_msgs.msg import Image

from upconv.centroids import find_parts
from upconv.errors import UpconvError
from upconv.files import atomic_folder
from upconv.results import RecordingResults, ResultPaths, json_line
from upconv.sources.recording import Shot
from upconv_ros.images import from_image
from upconv_ros.inputs import type_name

_NO_LIMIT = QosTime(0, 0)
_LATCHED = Qos(
    history=QosHistory.KEEP_LAST,
    depth=1,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.TRANSIENT_LOCAL,
    deadline=_NO_LIMIT,
    lifespan=_NO_LIMIT,
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=_NO_LIMIT,
    avoid_ros_namespace_conventions=False,
)
_TYPES_BEYOND_ROSBAGS = {
    "vision_msgs/msg/VisionClass": "uint16 class_id\nstring class_name",
    "vision_msgs/msg/LabelInfo": "std_msgs/Header header\nVisionClass[] class_map\nfloat32 threshold",
}


class Recorder:
    """Use it in a `with` block. The files appear when that ends without an error."""

    def __init__(self, out: Path, source: str, fps: float) -> None:
        bag, paths = out / "replay_bag", ResultPaths(out / "replay_labels", out / "replay.mp4", out / "replay.jsonl")
        for path in (bag, *paths.wanted()):
            if source and Path(source).resolve().is_relative_to(path.resolve()):
                raise UpconvError(f"{source}: would be replaced by the replay's results; give another out")
        self._source = source
        self._types = get_typestore(Stores.ROS2_JAZZY)
        for name, definition in _TYPES_BEYOND_ROSBAGS.items():
            self._types.register(get_types_from_msg(definition, name))
        self._connections: dict[str, Connection] = {}
        with ExitStack() as stack:
            bag_folder = stack.enter_context(atomic_folder(bag))
            self._results = stack.enter_context(RecordingResults(paths, fps))
            self._bag = Writer(bag_folder, version=8, storage_plugin=StoragePlugin.MCAP)
            self._bag.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            stack.enter_context(self._bag)
            self._open = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def add_message(self, topic: str, message: Any, time_ns: int, latched: bool = False) -> None:
        if topic not in self._connections:
            self._connections[topic] = self._bag.add_connection(
                topic, type_name(type(message)), typestore=self._types, offered_qos_profiles=[_LATCHED] * latched
            )
        self._bag.write(self._connections[topic], time_ns, serialize_message(message))

    def add_frame(self, shot: Shot, classes: Sequence[str], labels: Image, confidence: Image, overlay: Image) -> None:
        ids, levels = (np.reshape(image.data, (image.height, image.width)) for image in (labels, confidence))
        parts = find_parts(ids, levels / np.float32(255), classes)
        self._results.write_labels(shot.number, ids)
        self._results.append(from_image(overlay), json_line(self._source, parts, shot.number, shot.time_ns))
