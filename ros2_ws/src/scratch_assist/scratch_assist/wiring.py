"""The topics that join this package's nodes to each other, and their messages. All are remappable."""

from typing import Any

import numpy as np
from std_msgs.msg import Header
from upconv_interfaces import msg

from scratch_assist.errors import Cause, Code
from scratch_assist.guarding.guard import GuardReport, State
from upconv_ros.stamps import stamp, stamp_s

GUARD_STATUS, SEGMENT, HALT, TASK_STATUS = "guard/status", "guard/segment", "guard/halt", "behaviour/status"
PLAN_SERVICE, PLANNER_HEARTBEAT = "planner/plan", "planner/heartbeat"
SPEECH_HEARTBEAT = "speech_node/heartbeat"
ESTOP, CALL_CARER = "estop", "call_carer"
PLANNER_BEAT_S = 0.2
CLOCK_PATIENCE_AT_EXIT_S = 10.0
"""How long a node that is seeing the arm home waits, on the steady clock, for a clock that has stopped."""


def drop_qos_warnings(node: Any, *but: Any) -> None:
    """rclpy polls two events for each topic at every wake-up, which takes half of a fast node's CPU time.

    They only warn of a mismatched QoS, so they are kept for the topics in `but`, which other people's nodes write.
    """
    for topic in (*node.publishers, *node.subscriptions):
        while topic not in but and topic.event_handlers:
            node.remove_waitable(event := topic.event_handlers.pop())
            event.destroy()


def cause_in(message: Any) -> Cause:
    """Of a Halt, a GuardStatus or a TaskStatus."""
    return Cause(Code(message.error_code) if message.error_code in list(Code) else Code.ARM_FAULT, message.reason)


def to_guard_status(report: GuardReport) -> msg.GuardStatus:
    return msg.GuardStatus(
        header=Header(stamp=stamp(report.time_s)),
        state=report.state,
        latched=report.latched,
        error_code=report.cause.code,
        reason=report.cause.reason,
        motion=report.motion_id,
        q_rad=report.q.tolist(),
        force_n=report.force_n,
        press_n=report.press_n,
    )


def from_guard_status(m: msg.GuardStatus) -> GuardReport:
    return GuardReport(
        stamp_s(m), State(m.state), m.latched, cause_in(m), m.motion, np.array(m.q_rad), m.force_n, m.press_n
    )
