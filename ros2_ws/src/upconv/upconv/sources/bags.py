"""One camera of a ROS 1 or ROS 2 bag. Needs no ROS."""

import itertools
import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from upconv.errors import PictureError, UpconvError
from upconv.geometry import CalibrationError, Camera, is_rectified
from upconv.ros_images import decode_rgb, encoding_of, is_depth
from upconv.sources.recording import Recording, Rig, Shot

_PICTURES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_CALIBRATION = "sensor_msgs/msg/CameraInfo"
_SAMPLE = 5

_log = logging.getLogger(__name__)


def open_bag(path: Path, topic: str | None) -> Recording:
    """Without a topic it takes the likeliest main camera: colour before grey, left before right, then the longest."""
    with _opened(path) as bag:
        counts = bag.counts(*_PICTURES)
        firsts = {name: message for name in counts for _, message in itertools.islice(bag.messages(name), 1)}
        cameras = [name for name, first in firsts.items() if not _is_depth(name, first)]
        cameras.sort(key=lambda name: (_is_grey(firsts[name]), "right" in name, -counts[name], name))
        if not cameras:
            raise PictureError(f"{path}: holds no camera pictures" + (", only depth" if firsts else ""))
        chosen = next((name for name in cameras if not topic or name.strip("/") == topic.strip("/")), None)
        if chosen is None:
            raise PictureError(f"{path}: has no pictures on {topic}; choose from {', '.join(cameras)}")
        if len(cameras) > 1 and not topic:
            _log.warning("%s: using the topic %s, not %s", path, chosen, " or ".join(cameras[1:]))
        steps_ns = np.diff([_time_ns(*entry) for entry in itertools.islice(bag.messages(chosen), _SAMPLE)])
        period_s = float(np.clip(np.median(steps_ns) / 1e9, 1 / 240, 1)) if steps_ns.size else 0.1
        rig = _rig(bag, chosen, firsts[chosen].header.frame_id)
    return Recording(partial(_shots, path, chosen, rig), counts[chosen], period_s)


def _shots(path: Path, topic: str, rig: Rig) -> Iterator[Shot]:
    with _opened(path) as bag:
        for number, (logged_ns, message) in enumerate(bag.messages(topic)):
            yield Shot(number, _time_ns(logged_ns, message), partial(_decode, path, number, message), lambda _: rig)


def _decode(path: Path, number: int, message: Any) -> np.ndarray:
    try:
        return decode_rgb(message)
    except PictureError as error:
        raise PictureError(f"{path}: frame {number}: {error}") from error


def _time_ns(logged_ns: int, message: Any) -> int:
    return max(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec, 0) or logged_ns


def _is_depth(topic: str, message: Any) -> bool:
    return is_depth(message) or (encoding_of(message) == "mono16" and "depth" in topic.lower())


def _is_grey(message: Any) -> bool:
    return encoding_of(message).startswith(("mono", "8UC1"))


def _rig(bag: "_Bag", topic: str, frame_id: str) -> Rig:
    """With the calibration that lies nearest to the topic, if only one does and it is no other camera's."""
    frame_id, camera = frame_id.lstrip("/"), None
    for folder in list(Path(topic).parents)[:2]:
        near = [name for name in bag.counts(_CALIBRATION) if Path(name).parent in (folder, folder / "info")]
        infos = [message for name in near for _, message in itertools.islice(bag.messages(name), 1)]
        infos = [info for info in infos if not frame_id or info.header.frame_id.lstrip("/") in (frame_id, "")]
        if len(infos) == 1:
            fields = SimpleNamespace(**{name.lower(): value for name, value in vars(infos[0]).items()})  # ROS 1 has K
            try:
                camera = Camera.from_info(fields, is_rectified(topic))
            except CalibrationError:
                camera = None
            return Rig(frame_id or fields.header.frame_id.lstrip("/") or Rig.frame_id, camera)
    return Rig(frame_id or Rig.frame_id)


class _Bag:
    """Reads only the types that it is asked for, so that a robot's own messages cannot get in the way."""

    def __init__(self, reader: rosbag1.Reader | rosbag2.Reader) -> None:
        self._reader, self._is_ros1 = reader, isinstance(reader, rosbag1.Reader)
        self._types = get_typestore(Stores.EMPTY if self._is_ros1 else Stores.ROS2_JAZZY)

    def counts(self, *types: str) -> dict[str, int]:
        return {name: topic.msgcount for name, topic in self._reader.topics.items() if topic.msgtype in types}

    def messages(self, topic: str) -> Iterator[tuple[int, Any]]:
        connections = [each for each in self._reader.connections if each.topic == topic]
        if self._is_ros1 and connections[0].msgtype not in self._types.types:  # RealSense's Image has another field
            self._types.register(get_types_from_msg(connections[0].msgdef.data, connections[0].msgtype))
        deserialize = self._types.deserialize_ros1 if self._is_ros1 else self._types.deserialize_cdr
        for connection, logged_ns, data in self._reader.messages(connections):
            yield logged_ns, deserialize(data, connection.msgtype)


@contextmanager
def _opened(path: Path) -> Iterator[_Bag]:
    # rosbags goes by lower-case endings, and puts the path into a URI as it is; so it gets a plainly named link.
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "bag" if path.is_dir() else f"bag{path.suffix.lower()}")
        link.symlink_to(path.absolute())
        try:
            with (rosbag1 if link.suffix == ".bag" else rosbag2).Reader(link) as reader:
                yield _Bag(reader)
        except UpconvError:
            raise
        except Exception as error:  # rosbags passes on those of SQLite, zstd, lz4, bz2 and struct, which share no base
            cause = " ".join(str(error).replace(str(link), str(path)).split())[:200].rstrip(".")
            raise PictureError(f"{path}: is cut off, damaged or no bag ({cause})") from error
