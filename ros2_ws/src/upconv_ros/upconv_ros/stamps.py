"""ROS times as seconds, and back."""

from typing import Any

from builtin_interfaces.msg import Time


def stamp(time_s: float, kind: Any = Time) -> Any:
    """A Time message, or a Duration."""
    sec, nanosec = divmod(round(time_s * 1e6) * 1000, 10**9)
    return kind(sec=sec, nanosec=nanosec)


def stamp_s(message: Any) -> float:
    """Of a Header, or of a message that has one."""
    time = getattr(message, "header", message).stamp
    return float(time.sec + time.nanosec / 1e9)


def clock_s(node: Any) -> float:
    return float(node.get_clock().now().nanoseconds * 1e-9)
