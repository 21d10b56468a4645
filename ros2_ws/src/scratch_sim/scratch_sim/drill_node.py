"""Drills on the stack's real processes, run from the simulator's node."""

import signal
from collections.abc import Generator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from std_srvs.srv import Trigger
from upconv_interfaces import action

from scratch_assist import wiring
from scratch_assist.behaviour import Status
from scratch_assist.guarding.guard import GuardReport
from scratch_sim.cell.pace import Pace
from scratch_sim.cell.physics import Truth
from scratch_sim.cell.simulation import Simulation
from scratch_sim.controller_node import TrajectoryServer
from scratch_sim.drilling import drill, drills
from upconv.errors import UpconvError
from upconv.files import write_json


class LaunchedCell:
    """The node keeps `guard` and `status` up to date. Orders go in as goals of the Scratch action."""

    def __init__(self, node: Node, simulation: Simulation, server: TrajectoryServer, pace: Pace) -> None:
        self.simulation, self.abort_goal, self._pace = simulation, server.abort, pace
        self.guard: GuardReport | None = None
        self.status, self.carer_calls = Status(), list[str]()
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._calls = node.create_subscription(String, wiring.CALL_CARER, self._on_call, latched)
        self._scratch = ActionClient(node, action.Scratch, "scratch")
        self._reset = node.create_client(Trigger, "guard/reset")
        self._sent: Any = None
        self.launch_ended = False
        """By a drill, which has yet to see how the arm ends."""

    @property
    def connected(self) -> bool:
        return (
            self._scratch.server_is_ready() and self._reset.service_is_ready() and self._calls.get_publisher_count() > 1
        )

    def run(self, names: list[str], file: Path) -> Generator[None, Truth, None]:
        """The file is complete after every drill."""
        while not self.connected:
            yield
        findings = []
        for name in names:
            findings.append(asdict((yield from drill.run(self, name, drills.LAUNCHED[name]))))
            write_json(file, findings)

    def command(self, command: str, part: str = "", sure: bool = True) -> None:
        self._sent = self._scratch.send_goal_async(action.Scratch.Goal(part=part))

    def cancel(self) -> None:
        self._sent.result().cancel_goal_async()

    def reset(self) -> None:
        self._reset.call_async(Trigger.Request())

    def signal(self, name: str, number: int) -> None:
        """To the launch that started this process, or to one of its other nodes."""
        launch = psutil.Process().parent()
        nodes = {Path(word).name: child for child in launch.children() for word in child.cmdline()[:2]}
        (launch if name == "launch" else nodes[name]).send_signal(number)
        self.launch_ended = number in (signal.SIGINT, signal.SIGKILL) and name != "planner"  # it respawns
        (self._pace.ignored.discard if number == signal.SIGCONT else self._pace.ignored.add)(name)

    def _on_call(self, reason: String) -> None:
        self.carer_calls.append(reason.data)


def drill_names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if unknown := [name for name in names if name not in drills.LAUNCHED]:
        raise UpconvError(f"There is no drill '{unknown[0]}' for a launch; ./run faults --list names the drills.")
    return names
