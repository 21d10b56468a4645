"""The arm's kinematics and shape, read from its URDF. Positions are in the world frame."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

URDF_PATH = Path(__file__).with_name("cell.urdf")
WORLD, BASE, FLANGE, TOOL, TIP, CAMERA = "world", "lbr_link_0", "lbr_link_ee", "tool", "tool_tip", "camera_optical"
PEDESTAL, SHOULDER, WRIST = "pedestal", "lbr_link_2", "lbr_link_6"
FIXED_LINKS = (PEDESTAL, BASE, "lbr_link_1")
"""Their shapes never move: the first link only spins about its own axis."""
REACH_M = 1.3
"""From the shoulder, with the tool and its clearance."""
HOME = np.array([-0.07, -1.94, -0.6, -1.64, -0.32, 1.69, 0.0])
"""The tool hangs beside the chair, and no link hides the person from the camera."""
LOW_LANE = np.array([[0.15, -2.03, 1.85, -1.76, 0.08, 1.9, 0.0], [-1.48, -2.02, 1.46, -1.47, -0.16, 1.42, 0.0]])
"""From home, by these two poses, the folded arm gets down to the shins without crossing the camera's view of them."""


@dataclass(frozen=True)
class Joint:
    """What carries `child`. A fixed joint has no `index` into the joint vector."""

    parent: str
    child: str
    child_to_parent: np.ndarray
    index: int | None
    axis: np.ndarray


class Arm:
    """Forward and differential kinematics. Methods take one joint vector or a stack of them, unless they say not."""

    def __init__(self, urdf_path: Path) -> None:
        robot = ElementTree.parse(urdf_path).getroot()
        moving = robot.findall("joint[@type='revolute']")
        self.joint_names = [joint.attrib["name"] for joint in moving]
        self.lower_rad, self.upper_rad, self.max_speed_rad_s = (
            np.array([_numbers(joint, "limit", key)[0] for joint in moving]) for key in ("lower", "upper", "velocity")
        )
        self._joints = [
            Joint(
                parent=joint.findall("parent")[0].attrib["link"],
                child=joint.findall("child")[0].attrib["link"],
                child_to_parent=_origin(joint),
                index=moving.index(joint) if joint in moving else None,
                axis=_numbers(joint, "axis", "xyz"),
            )
            for joint in robot.findall("joint")
        ]
        crosses = [np.cross(np.eye(3), joint.axis) for joint in self._joints if joint.index is not None]
        self._crosses = np.pad(crosses, ((0, 0), (0, 1), (0, 1)))
        links = {link.attrib["name"]: link for link in robot.findall("link")}
        self.tool_mass_kg = sum(float(_numbers(links[name], "inertial/mass", "value")[0]) for name in (TOOL, TIP))
        spheres = [(name, *s) for name, link in links.items() for c in link.findall("collision") for s in _cover(c)]
        self.sphere_links, z_m, self.sphere_radii_m = map(np.array, zip(*spheres, strict=True))
        self._shaped_links = list(dict.fromkeys(self.sphere_links.tolist()))
        carries = self.sphere_links[:, None] == self._shaped_links
        self._sphere_weights = np.stack([carries * z_m[:, None], carries], axis=-1).reshape(len(z_m), -1)
        rods = {name: link.find("collision/geometry/cylinder/../..") for name, link in links.items()}
        self.cylinders = {name: _size(rod) for name, rod in rods.items() if rod is not None}
        """Of each link's first cylinder: its centre's z, its radius and its length."""

    def link_poses(self, q: np.ndarray) -> dict[str, np.ndarray]:
        """Each link's 4×4 transform to the world."""
        poses = {WORLD: np.broadcast_to(np.eye(4), (*q.shape[:-1], 4, 4))}
        angles = q[..., None, None]  # Rodrigues' formula: this runs too often for SciPy's overhead
        turns = np.eye(4) + np.sin(angles) * self._crosses + (1 - np.cos(angles)) * (self._crosses @ self._crosses)
        for joint in self._joints:
            pose = (poses[joint.parent].reshape(-1, 4) @ joint.child_to_parent).reshape(poses[WORLD].shape)
            poses[joint.child] = pose if joint.index is None else pose @ turns[..., joint.index, :, :]
        return poses

    def tip(self, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tool's end with its spring at rest, and the direction in which the tool points."""
        pose = self.link_poses(q)[TIP]
        return pose[..., :3, 3], pose[..., :3, 2]

    def sphere_centres(self, q: np.ndarray) -> np.ndarray:
        """Centres of the spheres that together enclose the pedestal, the arm and the tool."""
        poses = self.link_poses(q)
        axes_and_origins = np.concatenate([poses[link][..., :3, 2:] for link in self._shaped_links], axis=-1)
        return np.asarray(self._sphere_weights @ np.swapaxes(axes_and_origins, -1, -2))

    def within_limits(self, q: np.ndarray, margin_rad: float = 0.0) -> bool:
        return bool(np.all((q >= self.lower_rad + margin_rad) & (q <= self.upper_rad - margin_rad)))

    def shifted(self, q: np.ndarray, shifts_m: np.ndarray) -> np.ndarray:
        """For one `q` and N shifts of up to a few centimetres: N joint vectors that move the tip so, without tilt."""
        start, direction = self.tip(q)
        result = np.tile(q, (len(shifts_m), 1))
        moving = [joint for joint in self._joints if joint.index is not None]
        for _ in range(4):  # damped Gauss-Newton; the tool is round, so its roll is left free
            poses = self.link_poses(result)
            point, pointing = poses[TIP][:, :3, 3], poses[TIP][:, :3, 2]
            axes = np.stack([poses[joint.child][:, :3, :3] @ joint.axis for joint in moving], axis=1)
            levers = np.stack([point - poses[joint.child][:, :3, 3] for joint in moving], axis=1)
            columns = np.concatenate([np.cross(axes, levers), np.cross(axes, pointing[:, None])], axis=2)
            error = np.concatenate([start + shifts_m - point, direction - pointing], axis=1)
            normal = columns @ columns.transpose(0, 2, 1) + 1e-4 * np.eye(len(q))
            result += np.linalg.solve(normal, columns @ error[..., None])[..., 0]
        return result


def at_home(q: np.ndarray) -> bool:
    return bool(abs(q - HOME).max() < 0.02)


@cache
def load_arm() -> Arm:
    return Arm(URDF_PATH)


def _numbers(parent: ElementTree.Element, path: str, key: str) -> np.ndarray:
    """An attribute's numbers; URDF lets a missing vector stand for zeros."""
    element = parent.find(path)
    return np.array(("0 0 0" if element is None else element.get(key, "0 0 0")).split(), dtype=float)


def _origin(element: ElementTree.Element) -> np.ndarray:
    transform = np.eye(4)
    transform[:3, :3] = Rotation.from_euler("xyz", _numbers(element, "origin", "rpy")).as_matrix()
    transform[:3, 3] = _numbers(element, "origin", "xyz")
    return transform


def _size(collision: ElementTree.Element) -> tuple[float, float, float]:
    """A shape's z, radius and length; a sphere has no length."""
    radius, length = _numbers(collision, "geometry/*", "radius"), _numbers(collision, "geometry/cylinder", "length")
    return _numbers(collision, "origin", "xyz")[2], radius[0], length[0]


def _cover(collision: ElementTree.Element) -> list[tuple[float, float]]:
    """(z, radius) of spheres on the link's z axis that enclose one collision shape."""
    z, radius, length = _size(collision)
    count = max(1, int(np.ceil(length / max(radius, 0.015))))
    step = length / count
    return [(z - length / 2 + (i + 0.5) * step, float(np.hypot(radius, step / 2))) for i in range(count)]
