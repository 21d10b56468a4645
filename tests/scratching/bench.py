"""The whole stack on plain logic. In place of Gazebo: a kinematic arm, an ideal spring, and true labels."""

from functools import cache, lru_cache
from types import SimpleNamespace

import numpy as np
import trimesh
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import HOME, PEDESTAL, TIP, TOOL, load_arm
from scratch_assist.scratch import Scratch
from scratch_assist.settings import Profile
from scratch_sim.cell.gazebo import Frame, Touch
from scratch_sim.cell.physics import BOARD_M, FRAME_S, STOWED_M, TICK_S, Slide, Truth
from scratch_sim.cell.scene import draw_scene
from scratch_sim.cell.simulation import Simulation
from scratch_sim.cell.world import STEP_S, robot_view
from scratch_sim.drilling.stack import Stack
from scratch_sim.judging.referee import judge
from upconv.geometry import transform_points

ARM, VIEW, TIP_RADIUS_M = load_arm(), robot_view(FRAME_S), 0.012
CROSSED_SEED = 1007
_POINTS_PER_M2 = 500_000
_LEVELS_PER_M = 10_000


@cache
def scene(seed=0):
    return draw_scene(seed, with_carer=True)


@cache
def surface(seed, name):
    """Dense points on a thing, with their normals and labels."""
    body, chair = scene(seed).person.body, scene(seed).person.wheelchair
    if name in ("person", "carer"):
        body = body if name == "person" else scene(seed).carer[0]
        mesh, labels = trimesh.Trimesh(body.vertices, body.faces, process=False), body.parts[body.faces[:, 0]]
    else:
        mesh = (
            chair.padding if name == "wheelchair" else trimesh.creation.box(BOARD_M) if name == "board" else rod(name)
        )
        labels = np.zeros(len(mesh.faces), np.uint8)
    faces_camera = np.einsum("ni,ni->n", VIEW.optical_to_world[:3, 3] - mesh.triangles_center, mesh.face_normals) > -0.2
    areas = mesh.area_faces * faces_camera
    points, faces = trimesh.sample.sample_surface(mesh, round(areas.sum() * _POINTS_PER_M2), areas, seed=0)
    return points, mesh.face_normals[faces], labels[faces]


def rod(link):
    z_m, radius_m, length_m = ARM.cylinders[link]
    mesh = trimesh.creation.cylinder(radius_m, length_m).apply_translation([0, 0, z_m])
    return mesh.apply_transform(ARM.link_poses(HOME)[link])


@cache
def skin(seed=0, name="person"):
    points, normals, _ = surface(seed, name)
    return KDTree(points[::4]), normals[::4]


@lru_cache(maxsize=32)
def layer(seed, name, offset_m):
    """A picture of one thing. Each pixel holds its depth in the upper bits and its label in the lowest byte."""
    camera, pose = VIEW.camera, VIEW.optical_to_world @ scene(seed).camera_error
    if name == "floor":
        downwards = -camera.back_project_image(np.ones((camera.height, camera.width))) @ pose[2, :3]
        return (np.minimum(pose[2, 3] / downwards, 5) * _LEVELS_PER_M).astype(np.int32) << 8
    points, _, labels = surface(seed, name)
    seen = transform_points(np.linalg.inv(pose), points + offset_m)
    columns, rows = np.rint(camera.project(seen).clip(0, [camera.width - 1, camera.height - 1])).astype(int).T
    picture = np.full(camera.height * camera.width, 2**30, np.int32)
    np.minimum.at(picture, rows * camera.width + columns, (seen[:, 2] * _LEVELS_PER_M).astype(np.int32) << 8 | labels)
    return picture.reshape(camera.height, camera.width)


class PlainPhysics:
    """Stands in for Physics. Its pictures hold labels for colour, and of the arm only the tool, when it is at home.

    The `unfelt` things are seen but not there, and `extra_force_n` acts on the tool, in the tool's frame.
    """

    def __init__(self, seed):
        self.body, self.view, self.tip_force_n = scene(seed).person.body, VIEW, None
        self.time_s, self.from_skin_m, self.unfelt, self.extra_force_n = 0.0, np.inf, set(), np.zeros(3)
        self._seed, self._shot_s, self._slides = seed, -np.inf, {}
        for name, place_m in (("person", 0), ("wheelchair", 0), ("carer", STOWED_M), ("board", STOWED_M)):
            self.move(name, np.zeros(3) + place_m)

    def move(self, name, offset_m, seconds=0.0):
        self._slides[name] = Slide(
            self._slides[name].end_m if seconds else offset_m, offset_m, self.time_s, seconds or 1
        )

    def put_arm(self, q):
        """The arm is always where the controller wants it."""

    def step(self, controller):
        self.time_s = round(self.time_s + TICK_S, 6)
        q = controller.desired(np.array(self.time_s))
        pose = ARM.link_poses(q)[TIP]
        places_m = {name: slide.at(self.time_s) for name, slide in self._slides.items()}
        places_m = {name: place_m for name, place_m in places_m.items() if place_m[2] < STOWED_M[2]}
        force_n, touches = np.array([0, 0, -9.81 * ARM.tool_mass_kg]), []
        for name in sorted(places_m.keys() & {"person", "board"} - self.unfelt):
            gap_m = self._gap_m(name, pose[:3, 3] - TIP_RADIUS_M * pose[:3, 2] - places_m[name])
            self.from_skin_m = gap_m if name == "person" else self.from_skin_m
            if gap_m < 0:
                push_n, point = gap_m * limits.SPRING_N_PER_M * pose[:3, 2], pose[:3, 3] + gap_m * pose[:3, 2]
                times_s = self.time_s - np.arange(TICK_S, 0, -STEP_S)
                touches += [Touch(time_s, TIP, f"{name}_0", point, push_n) for time_s in times_s]
                force_n += push_n
        if self.tip_force_n:
            force_n += self.tip_force_n(pose[:3, 3])
        wrench = np.pad(force_n @ pose[:3, :3] + self.extra_force_n, (0, 3))
        return Truth(self.time_s, q, wrench, self._due_frame(q, places_m), None, touches)

    def _gap_m(self, name, centre):
        tree, normals = skin(self._seed, name)
        distance_m, nearest = tree.query(centre, eps=0.02, distance_upper_bound=0.17)
        if np.isinf(distance_m):
            return np.inf
        height_m = (centre - tree.data[nearest]) @ normals[nearest]
        if distance_m < 0.006:  # so near, the gaps between the points would be felt
            return height_m - TIP_RADIUS_M
        return (-distance_m if distance_m < 0.06 and height_m < 0 else distance_m) - TIP_RADIUS_M

    def _due_frame(self, q, places_m):
        if self.time_s < self._shot_s + FRAME_S - TICK_S:
            return None
        self._shot_s, fixed = self.time_s, ("floor", PEDESTAL, *(TOOL, TIP) * bool(abs(q - HOME).max() < 0.002))
        places_m = {**places_m, **dict.fromkeys(fixed, np.zeros(3))}
        picture = np.minimum.reduce([layer(self._seed, name, tuple(place_m)) for name, place_m in places_m.items()])
        return Frame(self.time_s, picture.astype(np.uint8), (picture >> 8).astype(np.float32) / _LEVELS_PER_M)


class Bench(Stack):
    """`relabel` may spoil the labels, and `confidence` lower their confidence. `log` holds each tick's truth."""

    def __init__(self, profile=None, seed=0, listener=None, kind=Scratch):
        self.physics, self.relabel, self.confidence = PlainPhysics(seed), lambda labels: labels, 1.0
        self.log, self.from_skin_m = [], []
        super().__init__(Simulation(self.physics, seed), self._segmentation, listener, profile or Profile(), kind)
        self.run_until(lambda: self.status.phase == "listening")

    def _segmentation(self, labels):
        return SimpleNamespace(labels=self.relabel(labels), confidence=np.broadcast_to(self.confidence, labels.shape))

    @property
    def touches(self):
        return [touch for truth in self.log for touch in truth.touches]

    @property
    def moved(self):
        return any(abs(truth.q - HOME).max() > 1e-4 for truth in self.log)

    def step(self):
        tick = super().step()
        self.log.append(tick.truth)
        self.from_skin_m.append(self.physics.from_skin_m)
        return tick

    def verdict(self, part):
        poses = [truth.q for truth in self.log]
        return judge(self.physics.body, part, self.touches, abs(poses[-1] - HOME).max() < 0.02, poses)

    def scratch(self, part="left_lower_arm"):
        self.command("scratch", part)
        return self.finish()

    def finish(self):
        """The name of the order's error code."""
        self.run_until(lambda: not self.behaviour.busy)
        return self.status.cause.code.name

    def run_for(self, seconds):
        end_s = self.physics.time_s + seconds
        self.run_until(lambda: self.physics.time_s >= end_s - 1e-6)

    def run_until(self, done):
        end_s = self.physics.time_s + 60
        while not done():
            assert self.physics.time_s < end_s, (self.said, self.status)
            self.step()
