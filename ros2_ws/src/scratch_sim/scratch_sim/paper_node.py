"""The behaviour with the paper's method. It is part of the simulator's package, and runs only on simulated time."""

from scratch_assist.behaviour_node import BehaviourNode
from scratch_sim.paper import PaperScratch
from upconv.errors import UpconvError
from upconv_ros.spin import run_node


def _node() -> BehaviourNode:
    node = BehaviourNode(PaperScratch)
    if not node.get_parameter("use_sim_time").value:
        raise UpconvError("The paper's method may aim at the face, so it runs only in simulation.")
    return node


def main() -> None:
    run_node(_node)
