"""The main function of every node."""

import os
import signal
import sys
from collections.abc import Callable

import rclpy
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from upconv.errors import UpconvError, one_line

SIGNAL_CHECK_S = 0.2


def run_node(factory: Callable[[], Node]) -> None:
    """Make a node and spin it until SIGINT or SIGTERM, then destroy it and return.

    A signal never cuts a callback short. A node that has work to finish defines `wind_down() -> bool`: after the
    signal it keeps spinning, and is asked between callbacks, until that returns True. ROS still works there and in
    `destroy_node`. An UpconvError, an OSError or a bad parameter ends the process with one line and status 1, and a
    SystemExit from a callback ends it with that status.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # such as a topic name that ROS does not allow
        sys.exit(" ".join(str(error).partition(", at /")[0].split()))
    try:
        _spin(factory(), signals)
    except (UpconvError, ParameterException) as error:
        sys.exit(str(error.args[0]))
    except OSError as error:
        sys.exit(one_line(error))
    finally:
        rclpy.try_shutdown()
    if signals and "UPCONV_REPORT_SIGNALS" in os.environ:  # so that ./run launch can tell killed from finished
        sys.exit(128 + signals[0])


def _spin(node: Node, signals: list[int]) -> None:
    wind_down = getattr(node, "wind_down", lambda: True)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        while rclpy.ok() and not (signals and wind_down()):
            executor.spin_once(SIGNAL_CHECK_S)
    finally:
        node.destroy_node()
