"""MCAP bags that `ros2 bag` reads, written without it."""

from pathlib import Path
from typing import Any, Self

from ament_index_python import get_package_share_path
from rclpy.serialization import serialize_message
from rosbags.interfaces import Connection, Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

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


class BagWriter:
    """Use it in a `with` block. The folder must not exist yet."""

    def __init__(self, folder: Path) -> None:
        self._types, self._connections = get_typestore(Stores.ROS2_JAZZY), dict[str, Connection]()
        self._bag = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
        self._bag.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)

    def __enter__(self) -> Self:
        self._bag.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._bag.__exit__(*error)

    def add(self, topic: str, message: Any, time_ns: int, latched: bool = False) -> None:
        if topic not in self._connections:
            self._learn_package_of(kind := type_name(type(message)))
            self._connections[topic] = self._bag.add_connection(
                topic, kind, typestore=self._types, offered_qos_profiles=[_LATCHED] * latched
            )
        self._bag.write(self._connections[topic], time_ns, serialize_message(message))

    def _learn_package_of(self, kind: str) -> None:
        """rosbags knows only the common interfaces."""
        if kind not in self._types.types:
            package = kind.partition("/")[0]
            for file in get_package_share_path(package).glob("msg/*.msg"):
                self._types.register(get_types_from_msg(file.read_text(), f"{package}/msg/{file.stem}"))
