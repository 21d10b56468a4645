"""The robot as both planners see it, so that they keep the same distances."""

from pathlib import Path
from xml.etree import ElementTree

from scratch_assist.arm import URDF_PATH
from scratch_assist.planning.obstacles import padding_m

SRDF_PATH = Path(__file__).with_name("moveit") / "cell.srdf"
CHECK_STEP_RAD = 0.02
"""How densely a straight leg is checked."""


def padded_urdf() -> str:
    """With each shape's radius grown by its link's clearance."""
    robot = ElementTree.parse(URDF_PATH).getroot()
    for link in robot.findall("link"):
        for shape in link.findall("collision/geometry/*"):
            shape.set("radius", str(float(shape.attrib["radius"]) + padding_m(link.attrib["name"])))
    return ElementTree.tostring(robot, encoding="unicode")


def unchecked_pairs() -> list[tuple[str, str]]:
    """Links that are never checked against each other."""
    pairs = ElementTree.parse(SRDF_PATH).findall("disable_collisions")
    return [(pair.attrib["link1"], pair.attrib["link2"]) for pair in pairs]
