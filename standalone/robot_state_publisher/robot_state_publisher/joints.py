"""The joints of a URDF."""

import math
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from upconv.errors import UpconvError

_KINDS = ("revolute", "continuous", "prismatic", "fixed")


@dataclass(frozen=True)
class Joint:
    """A joint, reduced to what makes its pose a weighted sum: this runs for every joint of every message."""

    kind: str
    parent: str
    child: str
    origin_m: np.ndarray
    axis_in_parent: np.ndarray
    quaternion_at_zero: np.ndarray
    quaternion_at_half_turn: np.ndarray

    def pose(self, position: float) -> tuple[np.ndarray, np.ndarray]:
        """The child's translation and quaternion (x, y, z, w) in the parent."""
        if self.kind == "prismatic":
            return self.origin_m + position * self.axis_in_parent, self.quaternion_at_zero
        cosine, sine = math.cos(position / 2), math.sin(position / 2)
        return self.origin_m, cosine * self.quaternion_at_zero + sine * self.quaternion_at_half_turn


def read_joints(urdf: str) -> dict[str, Joint]:
    try:
        return {element.attrib["name"]: _joint(element) for element in ElementTree.fromstring(urdf).findall("joint")}
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise UpconvError(f"robot_description is not a usable URDF: {error}") from None


def _joint(element: ElementTree.Element) -> Joint:
    tags = {child.tag: child.attrib for child in element}
    kind = element.attrib["type"]
    if kind not in _KINDS or "mimic" in tags:
        raise ValueError(f"{element.attrib['name']} must be {', '.join(_KINDS)}, and mimic no other joint")

    def vector(tag: str, name: str, default: str) -> np.ndarray:
        return np.array(tags.get(tag, {}).get(name, default).split(), float).reshape(3)

    turn = Rotation.from_euler("xyz", vector("origin", "rpy", "0 0 0"))
    axis = np.array([1.0, 0, 0]) if kind == "fixed" else vector("axis", "xyz", "1 0 0")
    half_turn = Rotation.from_quat([*axis, 0])
    return Joint(
        kind,
        tags["parent"]["link"],
        tags["child"]["link"],
        vector("origin", "xyz", "0 0 0"),
        turn.apply(axis / np.linalg.norm(axis)),
        turn.as_quat(),
        (turn * half_turn).as_quat(),
    )
