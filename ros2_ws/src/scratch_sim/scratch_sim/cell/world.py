"""A Gazebo world file from cells, cameras and a light."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jinja2
import numpy as np
from scipy.spatial.transform import Rotation

from scratch_assist.arm import CAMERA, HOME, URDF_PATH, load_arm
from scratch_sim.cell.scenery import Cell
from upconv.geometry import Camera

STEP_S = 0.001
"""Longer physics steps make the wrist force read low."""

_TEMPLATE_FOLDER = Path(__file__).with_name("templates")
_GAZEBO_TO_OPTICAL = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])  # Gazebo's cameras look along x, with z up


@dataclass(frozen=True)
class View:
    """A simulated camera."""

    name: str
    optical_to_world: np.ndarray
    period_s: float
    with_depth: bool
    horizontal_fov_rad: float = np.radians(70)

    @property
    def camera(self) -> Camera:
        width, height = 640, 480
        focal_px = width / 2 / np.tan(self.horizontal_fov_rad / 2)
        return Camera(width, height, focal_px, focal_px, (width - 1) / 2, (height - 1) / 2)

    @property
    def gazebo_pose(self) -> list[float]:
        """x, y, z and the quaternion's x, y, z, w."""
        rotation = Rotation.from_matrix(self.optical_to_world[:3, :3] @ _GAZEBO_TO_OPTICAL)
        return [*self.optical_to_world[:3, 3].tolist(), *rotation.as_quat().tolist()]


@dataclass(frozen=True)
class Light:
    ambient: np.ndarray
    colour: np.ndarray
    direction: np.ndarray
    intensity: float


def robot_view(period_s: float) -> View:
    """The depth camera where the arm's description puts it."""
    return View("robot_camera", load_arm().link_poses(HOME)[CAMERA], period_s, with_depth=True)


def looking_at(eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The optical-to-world transform of a level camera."""
    pose = np.eye(4)
    turn, _ = Rotation.align_vectors([target - eye, [0, 0, -1]], [[0, 0, 1], [0, 1, 0]], [np.inf, 1])
    pose[:3, :3], pose[:3, 3] = turn.as_matrix(), eye
    return pose


def write_world(
    folder: Path, cells: Sequence[Cell], views: Sequence[View], rng: np.random.Generator, watched: bool = False
) -> Path:
    """Only a `watched` world can be shown in Gazebo's window."""
    light = Light(
        ambient=np.full(3, rng.uniform(0.35, 0.7)),
        colour=rng.uniform(0.8, 1, 3),
        direction=rng.uniform([-1, -1, -1.2], [0.2, 1, -0.5]),
        intensity=rng.uniform(0.5, 1.2),
    )
    robot, world = folder / "robot.urdf", folder / "world.sdf"
    _with_spring(ElementTree.parse(URDF_PATH)).write(robot)
    context = {"cells": cells, "views": views, "light": light, "robot": robot, "step_s": STEP_S, "watched": watched}
    world.write_text(jinja2.Template((_TEMPLATE_FOLDER / "world.sdf.j2").read_text(), autoescape=True).render(context))
    return world


def _with_spring(description: Any) -> Any:
    """Let the tool's tip slide on its spring, and keep the sensor's joint so that its wrench can be read."""
    additions = ElementTree.parse(_TEMPLATE_FOLDER / "physics.urdf").getroot()
    slider = description.find("joint[@name='tool_spring']")
    slider.set("type", "prismatic")
    slider.extend(additions.findall("joint/*"))
    description.getroot().extend(additions.findall("gazebo"))
    return description
