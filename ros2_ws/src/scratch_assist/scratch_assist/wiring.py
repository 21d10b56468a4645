"""The topics that join this package's nodes to each other and to the arm. All are remappable."""

from typing import Any

from builtin_interfaces.msg import Time

TRAJECTORY_ACTION = "/lbr/joint_trajectory_controller/follow_joint_trajectory"
JOINT_STATES = "/lbr/joint_states"
WRENCH = "/lbr/wrist/wrench"
GUARD_STATUS, SEGMENT, HALT, TASK_STATUS = "guard/status", "guard/segment", "guard/halt", "behaviour/status"
PLAN_SERVICE = "planner/plan"
SPEECH_HEARTBEAT = "speech_node/heartbeat"


def seconds(time: Any) -> float:
    """Of a Time or Duration message."""
    return float(time.sec + time.nanosec * 1e-9)


def stamp(time_s: float, kind: Any = Time) -> Any:
    """A Time message, or a Duration."""
    sec, nanosec = divmod(round(time_s * 1e6) * 1000, 10**9)
    return kind(sec=sec, nanosec=nanosec)
