"""The two files that a lab writes: a profile for each person, and the config of its hardware.

Neither can loosen a safety rule. An unknown key, a repeated key or a value out of range is refused.
"""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import yaml
from scipy.spatial.transform import Rotation

from scratch_assist import limits
from scratch_assist.words import spoken
from upconv.errors import UpconvError
from upconv.taxonomy import PARTS
from upconv.yaml_files import read_yaml

_VERSION = "1"


def _number(default: Any, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Profile:
    forbidden_parts: frozenset[str] = frozenset()
    force_n: float = _number(limits.AIM_N, *limits.AIMS_N)
    seconds_on_one_spot: float = _number(30.0, 5, 60)
    """Within any ten minutes."""

    def forbidding(self, parts: Any) -> "Profile":
        return replace(self, forbidden_parts=self.forbidden_parts | _parts(parts))


@dataclass(frozen=True)
class Hardware:
    """Without a camera pose, TF gives it. Without a tool mass, the arm's description does."""

    trajectory_action: str = "/lbr/joint_trajectory_controller/follow_joint_trajectory"
    joint_states: str = "/lbr/joint_states"
    wrench: str = "/lbr/wrist/wrench"
    tool_mass_kg: float | None = _number(None, 0.05, 0.4)
    sensor_yaw_deg: float = _number(0.0, -360, 360)
    camera_xyz_m: tuple[float, ...] = _number((), -3, 3)
    camera_rpy_deg: tuple[float, ...] = _number((), -360, 360)

    def __post_init__(self) -> None:
        if bool(self.camera_xyz_m) != bool(self.camera_rpy_deg):
            raise ValueError("camera_xyz_m and camera_rpy_deg go together")

    @property
    def camera_to_world(self) -> np.ndarray | None:
        if not self.camera_xyz_m:
            return None
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = Rotation.from_euler("xyz", self.camera_rpy_deg, True).as_matrix(), self.camera_xyz_m
        return pose


Settings = TypeVar("Settings", Profile, Hardware)


def load(kind: type[Settings], path: str) -> Settings:
    """The defaults if `path` is empty."""
    if not path:
        return kind()
    known = {entry.name: entry for entry in fields(kind)}
    try:
        given = _mapping(Path(path).expanduser())
        if unknown := sorted(given.keys() - known.keys(), key=str):
            raise ValueError(f"there is no setting '{unknown[0]}'; there are {', '.join(known)}")
        return kind(**{name: _checked(known[name], value) for name, value in given.items()})
    except OSError as error:
        raise UpconvError(f"{path}: {error.strerror}") from error
    except (ValueError, yaml.YAMLError, UpconvError) as error:
        raise UpconvError(f"{path}: {' '.join(str(error).split())}") from error


def _mapping(path: Path) -> dict[Any, Any]:
    given = read_yaml(path)
    if not isinstance(given, dict) or str(given.pop("version", None)) != _VERSION:
        raise ValueError(f"it must be a YAML mapping with the line 'version: {_VERSION}'")
    return given


def _checked(entry: Any, value: Any) -> Any:
    if isinstance(entry.default, frozenset):
        return _parts(value)
    if isinstance(entry.default, str):
        if not isinstance(value, str) or not value:
            raise ValueError(f"{entry.name} must be a ROS name")
        return value
    (low, high), three = entry.metadata["range"], isinstance(entry.default, tuple)
    numbers = value if three and isinstance(value, list) else [value]
    if len(numbers) != (3 if three else 1) or not all(type(n) in (int, float) and low <= n <= high for n in numbers):
        wanted = "a list of three numbers" if three else "a number"
        raise ValueError(f"{entry.name} cannot be {value!r}; give {wanted} from {low} to {high}")
    return tuple(map(float, numbers)) if three else float(value)


def _parts(value: Any) -> frozenset[str]:
    """From a list, or from text with commas. A part may be written as it is said: "left forearm"."""
    by_name = {name: part for part in PARTS[1:] for name in (part, part.replace("_", " "), spoken(part))}
    items = map(str, value if isinstance(value, list) else [] if value is None else [value])
    names = [" ".join(name.lower().split()) for item in items for name in item.split(",")]
    names = [word for name in names for word in ([name] if name in by_name else name.split())]
    if unknown := [name for name in names if name not in by_name]:
        raise UpconvError(f"forbidden_parts: '{' '.join(unknown)}' is not one of {', '.join(PARTS[1:])}")
    return frozenset(by_name[name] for name in names)
