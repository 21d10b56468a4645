"""How a node's process ends."""

import signal
import sys

import pytest

NODE = """
import sys
from rclpy.node import Node
from upconv.errors import UpconvError
from upconv_ros.spin import run_node

class Toy(Node):
    def __init__(self):
        super().__init__("toy")
        self.steps_back = 0
        self.create_timer(0.01, self.tick)
        print("up", flush=True)

    def tick(self):
        {tick}

    def wind_down(self):
        self.steps_back += 1
        return self.steps_back == 3

    def destroy_node(self):
        print("steps back:", self.steps_back)
        super().destroy_node()

run_node(Toy)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_lets_the_node_wind_down_and_end_quietly(start, until, number):
    node = start(sys.executable, "-c", NODE.format(tick="pass"))
    until(lambda: node.output)
    node.send_signal(number)
    assert (node.finish(), node.output) == (0, "up\nsteps back: 3\n")


@pytest.mark.parametrize(
    ("tick", "status", "lines"), [("raise UpconvError('no camera')", 1, {"no camera"}), ("sys.exit(4)", 4, set())]
)
def test_a_callback_can_end_the_process_without_a_traceback(start, tick, status, lines):
    node = start(sys.executable, "-c", NODE.format(tick=tick))
    assert node.finish() == status
    assert set(node.output.splitlines()) == {"up", "steps back: 0", *lines}
