"""Gazebo in this process, advanced step by step."""

import os
import queue
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gz import common, math, sim, transport
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.image_pb2 import Image
from gz.msgs.wrench_pb2 import Wrench

from scratch_assist.arm import load_arm
from scratch_sim.cell.world import STEP_S, View
from upconv.errors import UpconvError

_SENSOR_PATIENCE_S = 120


@dataclass(frozen=True)
class Frame:
    time_s: float
    rgb: np.ndarray
    depth_m: np.ndarray | None


@dataclass(frozen=True)
class Touch:
    """One contact between a robot link and the model named `other`."""

    time_s: float
    link: str
    other: str
    point: np.ndarray
    force_n: np.ndarray


class Gazebo:
    """One world. The renderer allows only one for the life of a process."""

    def __init__(self, world_file: Path, views: Sequence[View]) -> None:
        os.environ["GZ_PARTITION"] = f"upconv_{os.getpid()}"  # other simulators on this machine use the same topics
        os.environ["GZ_HOMEDIR"] = str(world_file.parent)
        os.environ["XDG_RUNTIME_DIR"] = str(world_file.parent)  # Mesa crashes if its own choice belongs to another user
        common.set_verbosity(1)
        self.steps = 0
        self._before_step: Callable[[Any], None] = lambda _: None
        self._fixture = sim.TestFixture(str(world_file))
        self._fixture.on_pre_update(lambda _, entities: self._before_step(entities))
        self._fixture.finalize()
        for number in (signal.SIGINT, signal.SIGTERM):  # Gazebo has just taken these from Python
            signal.signal(number, signal.getsignal(number))
        self._node = transport.Node()
        self._images = {
            topic: self._inbox(topic, Image)
            for view in views
            for topic in (f"/{view.name}/image", *[f"/{view.name}/depth_image"] * view.with_depth)
        }
        self._contacts = self._inbox("/contacts", Contacts)
        self._wrenches = self._inbox("/wrench", Wrench)

    def close(self) -> None:
        for topic in self._node.subscribed_topics():
            self._node.unsubscribe(topic)
        del self._fixture

    @property
    def time_s(self) -> float:
        return self.steps * STEP_S

    def advance(self, steps: int, before_step: Callable[[Any], None]) -> None:
        """`before_step` is given Gazebo's entity-component manager."""
        self._before_step = before_step
        self._fixture.server().run(True, steps, False)
        self.steps += steps

    def next_frame(self, view: View) -> Frame:
        """The oldest frame not yet taken, once it is rendered. Simulated time must have reached it."""
        image, depth_m = _take(self._images[f"/{view.name}/image"]), None
        if view.with_depth:
            depth_m = np.frombuffer(_take(self._images[f"/{view.name}/depth_image"]).data, np.float32)
            depth_m = depth_m.reshape(image.height, image.width)
        return Frame(_time_s(image), np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3), depth_m)

    def wrenches(self) -> np.ndarray:
        """The wrist sensor's readings since the last call, a row each: force (N), torque (Nm), in the tool's frame."""
        readings = [_take(self._wrenches)]
        while _time_s(readings[-1]) < self.time_s - 1.5 * STEP_S:
            readings.append(_take(self._wrenches))
        return np.array([_xyz(reading.force) + _xyz(reading.torque) for reading in readings])

    def touches(self) -> list[Touch]:
        """Every contact since the last call."""
        found = []
        while not self._contacts.empty():
            for contact in (message := self._contacts.get()).contact:
                other, robot = sorted(side.name.split("::") for side in (contact.collision1, contact.collision2))
                force_n = np.sum([_xyz(wrench.body_1_wrench.force) for wrench in contact.wrench], axis=0)
                point = np.mean([_xyz(position) for position in contact.position], axis=0)
                found.append(Touch(_time_s(message), robot[1], other[0], point, force_n))
        return found

    def _inbox(self, topic: str, kind: Any) -> "queue.SimpleQueue[Any]":
        inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._node.subscribe_raw(
            topic,
            lambda data, _: inbox.put(kind.FromString(data)),
            kind.DESCRIPTOR.full_name,
            transport.SubscribeOptions(),
        )
        return inbox


def model(entities: Any, name: str) -> Any:
    return sim.Model(sim.World(sim.world_entity(entities)).model_by_name(entities, name))


def joints(entities: Any, cell: int, names: Sequence[str] = ()) -> list[Any]:
    """A cell's joints by name; by default the arm's seven."""
    robot = model(entities, f"robot_{cell}")
    return [sim.Joint(robot.joint_by_name(entities, name)) for name in names or load_arm().joint_names]


def move_camera(entities: Any, view: View) -> None:
    *position, x, y, z, w = view.gazebo_pose
    model(entities, view.name).set_world_pose_cmd(entities, math.Pose3d(*position, w, x, y, z))


def place(entities: Any, name: str, position_m: np.ndarray) -> None:
    model(entities, name).set_world_pose_cmd(entities, math.Pose3d(*position_m, 0, 0, 0))


def set_speed(entities: Any, name: str, speed_m_s: np.ndarray) -> None:
    _link(entities, name, "link").set_linear_velocity(entities, math.Vector3d(*speed_m_s))


def push(entities: Any, name: str, link_name: str, force_n: Callable[[np.ndarray], np.ndarray]) -> None:
    """For one step, with a force that depends on where the link is."""
    link = _link(entities, name, link_name)
    at = link.world_pose(entities).pos()
    link.add_world_force(entities, math.Vector3d(*force_n(np.array([at.x(), at.y(), at.z()]))))


def _link(entities: Any, name: str, link_name: str) -> Any:
    return sim.Link(model(entities, name).link_by_name(entities, link_name))


def _take(inbox: "queue.SimpleQueue[Any]") -> Any:
    try:
        return inbox.get(timeout=_SENSOR_PATIENCE_S)
    except queue.Empty:
        raise UpconvError("a sensor in Gazebo is silent; Gazebo's messages above say why") from None


def _xyz(vector: Any) -> list[float]:
    return [vector.x, vector.y, vector.z]


def _time_s(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nsec * 1e-9)
