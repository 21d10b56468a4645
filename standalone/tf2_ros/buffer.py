"""A history of transforms between frames."""

import threading
from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np
from geometry_msgs.msg import Transform, TransformStamped
from rclpy.duration import Duration
from rclpy.time import Time
from scipy.spatial.transform import Rotation

from upconv_ros.transforms import from_transform, to_transform


class TransformException(Exception):
    """Base of every failed lookup."""


class LookupException(TransformException):
    """A frame is unknown."""


class ConnectivityException(TransformException):
    """Two frames are not in one tree."""


class ExtrapolationException(TransformException):
    """A time lies outside what has been received."""


@dataclass
class _Link:
    """A frame's poses in its parent, oldest first."""

    parent: str
    static: bool
    times_ns: list[int] = field(default_factory=list)
    poses: list[Transform] = field(default_factory=list)

    def at(self, time_ns: int) -> np.ndarray:
        if self.static:
            return from_transform(self.poses[-1])
        if not self.times_ns[0] <= time_ns <= self.times_ns[-1]:
            first, last = self.times_ns[0] / 1e9, self.times_ns[-1] / 1e9
            raise ExtrapolationException(f"time {time_ns / 1e9:.3f} is outside the data, {first:.3f} to {last:.3f}")
        index = bisect_left(self.times_ns, time_ns)
        after = from_transform(self.poses[index])
        if self.times_ns[index] == time_ns:
            return after
        pose = from_transform(self.poses[index - 1])
        share = (time_ns - self.times_ns[index - 1]) / (self.times_ns[index] - self.times_ns[index - 1])
        turn = Rotation.from_matrix(pose[:3, :3].T @ after[:3, :3]).as_rotvec()
        pose[:3, :3] = pose[:3, :3] @ Rotation.from_rotvec(share * turn).as_matrix()
        pose[:3, 3] += share * (after[:3, 3] - pose[:3, 3])
        return pose


class Buffer:
    def __init__(self, cache_time: Duration | None = None) -> None:
        self._keep_ns = 10 * 10**9 if cache_time is None else cache_time.nanoseconds
        self._links: dict[str, _Link] = {}
        self._lock = threading.Lock()

    def set_transform(self, transform: TransformStamped, authority: str) -> None:
        self._store(transform, static=False)

    def set_transform_static(self, transform: TransformStamped, authority: str) -> None:
        self._store(transform, static=True)

    def clear(self) -> None:
        """Forget all but the static transforms."""
        with self._lock:
            self._links = {frame: link for frame, link in self._links.items() if link.static}

    def can_transform(self, target_frame: str, source_frame: str, time: Time) -> bool:
        try:
            self.lookup_transform(target_frame, source_frame, time)
        except TransformException:
            return False
        return True

    def lookup_transform(self, target_frame: str, source_frame: str, time: Time) -> TransformStamped:
        """The transform that takes points from the source frame to the target. Time 0 is the latest common time."""
        time_ns = (time if isinstance(time, Time) else Time.from_msg(time)).nanoseconds
        with self._lock:
            paths = self._paths_to_common_frame(target_frame, source_frame)
            newest = [link.times_ns[-1] for path in paths for link in path if not link.static]
            time_ns = time_ns or min(newest, default=0)
            target, source = np.eye(4), np.eye(4)
            for pose, path in zip((target, source), paths, strict=True):
                for link in path:
                    pose[:] = link.at(time_ns) @ pose
        result = TransformStamped(child_frame_id=source_frame, transform=to_transform(np.linalg.inv(target) @ source))
        result.header.frame_id, result.header.stamp = target_frame, Time(nanoseconds=time_ns).to_msg()
        return result

    def _store(self, message: TransformStamped, static: bool) -> None:
        child, parent = message.child_frame_id.lstrip("/"), message.header.frame_id.lstrip("/")
        shift, turn = message.transform.translation, message.transform.rotation
        length = turn.x**2 + turn.y**2 + turn.z**2 + turn.w**2
        if not (
            child and parent and child != parent and abs(length - 1) < 0.01 and abs(shift.x + shift.y + shift.z) >= 0
        ):
            return  # the original drops these too, NaN included
        time_ns = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
        with self._lock:
            link = self._links.get(child)
            if link is None or static or link.static or link.parent != parent:
                link = self._links[child] = _Link(parent, static)
            index = bisect_left(link.times_ns, time_ns)
            same = index + (link.times_ns[index : index + 1] == [time_ns])
            link.times_ns[index:same], link.poses[index:same] = [time_ns], [message.transform]
            old = bisect_left(link.times_ns, link.times_ns[-1] - self._keep_ns)
            del link.times_ns[:old], link.poses[:old]

    def _paths_to_common_frame(self, *frames: str) -> list[list[_Link]]:
        lines = [self._ancestry(frame) for frame in frames]
        common = next((frame for frame in lines[0] if frame in lines[1]), None)
        if common is None:
            raise ConnectivityException(f"'{frames[0]}' and '{frames[1]}' are not in one tree of frames")
        return [[self._links[frame] for frame in line[: line.index(common)]] for line in lines]

    def _ancestry(self, frame: str) -> list[str]:
        if frame not in self._links and all(link.parent != frame for link in self._links.values()):
            raise LookupException(f"the frame '{frame}' does not exist")
        line = [frame]
        while line[-1] in self._links:
            line.append(self._links[line[-1]].parent)
            if len(line) > len(self._links) + 1:
                raise LookupException(f"the frames above '{frame}' form a loop")
        return line
