"""The behaviour, guard, planner and controller in one process: a kinematic arm, an ideal spring, true labels."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import trimesh
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import HOME, TOOL, load_arm
from scratch_assist.behaviour import Behaviour
from scratch_assist.guard import Guard
from scratch_assist.obstacles import VOXEL_M
from scratch_assist.ports import GuardReport
from scratch_assist.roboplan_planner import RoboplanPlanner
from scratch_assist.sight import Frame
from scratch_sim.controller import Controller, Trajectory, objection
from scratch_sim.people.person import draw_person
from scratch_sim.world import robot_view
from upconv.geometry import transform_points

ARM, VIEW, TIP_RADIUS_M = load_arm(), robot_view(0.2), 0.012


@dataclass(frozen=True)
class Subject:
    body: object
    skin: KDTree
    normals: np.ndarray
    frame: Frame


@cache
def subject(seed=0):
    """A person, and their picture made by splatting points of the skin over a bare floor."""
    body = draw_person(np.random.default_rng(seed)).body
    mesh = trimesh.Trimesh(body.vertices, body.faces, process=False)
    points, faces = trimesh.sample.sample_surface(mesh, 1_000_000, seed=0)
    camera, pose = VIEW.camera, VIEW.optical_to_world
    downwards = -camera.back_project_image(np.ones((camera.height, camera.width))) @ pose[2, :3]
    depth_m = np.minimum(pose[2, 3] / downwards, 5).astype(np.float32)
    labels = np.zeros(depth_m.shape, np.uint8)
    seen = transform_points(np.linalg.inv(pose), points)
    far_first = np.argsort(-seen[:, 2])
    columns, rows = np.rint(camera.project(seen[far_first]).clip(0, [639, 479])).astype(int).T
    depth_m[rows, columns], labels[rows, columns] = seen[far_first, 2], body.parts[body.faces[faces[far_first], 0]]
    frame = Frame(0.0, labels, np.ones_like(depth_m), depth_m, camera, pose, HOME)
    return Subject(body, KDTree(points[::5]), mesh.face_normals[faces[::5]], frame)


@dataclass(frozen=True)
class Sample:
    time_s: float
    q: np.ndarray
    tip: np.ndarray
    force_n: float
    from_skin_m: float


class Bench:
    """Implements the behaviour's ports. Put a name in `dead` to silence that process or sensor."""

    def __init__(self, forbidden=()):
        self.subject, self.picture = subject(), subject().frame
        self.time_s, self.frame, self.guard = 1.0, None, None
        self.dead, self.extra_force_n, self.skin_shift_m = set(), np.zeros(3), np.zeros(3)
        self.said, self.carer_calls, self.goals, self.samples = [], [], [], []
        self.controller, self.planner = Controller(HOME), RoboplanPlanner(ARM)
        self.the_guard, self.behaviour = Guard(ARM, self._send), Behaviour(ARM, self, forbidden)
        self._rng = np.random.default_rng(0)
        self.run_until(lambda: self.behaviour.phase == "listening")

    def now_s(self):
        return self.time_s

    def planner_ready(self):
        return True

    def plan(self, start, goal, voxels_m):
        path = None if "planner" in self.dead else self.planner.plan(start, goal, voxels_m.astype(float), VOXEL_M)
        return lambda: path

    def move(self, segment):
        if "guard" not in self.dead:
            self.the_guard.take(self.time_s, segment)

    def halt(self, kind, reason):
        if "guard" not in self.dead:
            self.the_guard.halt(self.time_s, kind, reason)

    def say(self, text):
        self.said.append(text)

    def call_carer(self, reason):
        self.carer_calls.append(reason)

    def scratch(self, part="left_lower_arm"):
        self.behaviour.hear("scratch", part)
        return self.finish()

    def finish(self):
        self.run_until(lambda: not self.behaviour.busy)
        return self.behaviour.outcome

    def run_for(self, seconds):
        end_s = self.time_s + seconds
        self.run_until(lambda: self.time_s >= end_s - 1e-6)

    def run_until(self, done):
        end_s = self.time_s + 60
        while not done():
            assert self.time_s < end_s, self.said
            self._tick()

    def _send(self, goal):
        times_s = goal.start_s + np.arange(len(goal.knots)) * limits.KNOT_S
        trajectory = Trajectory(times_s, goal.knots, goal.velocities())
        assert not objection(trajectory, self.time_s)
        self.goals.append(goal)
        if "controller" not in self.dead:
            self.controller.follow(trajectory, self.time_s)

    def _tick(self):
        tick = round(self.time_s / limits.KNOT_S) + 1
        self.time_s = now_s = tick * limits.KNOT_S
        q, guard = self.controller.desired(now_s), self.the_guard
        tip, direction = ARM.tip(q)
        distance_m, nearest = self.subject.skin.query(centre := tip - TIP_RADIUS_M * direction - self.skin_shift_m)
        normal = self.subject.normals[nearest]
        from_skin_m = np.copysign(distance_m, (centre - self.subject.skin.data[nearest]) @ normal) - TIP_RADIUS_M
        press_n = max(0, -from_skin_m) * limits.SPRING_N_PER_M
        self.samples.append(Sample(now_s, q, tip, press_n, from_skin_m))
        weight_n = np.array([0, 0, -9.81 * ARM.tool_mass_kg]) @ ARM.link_poses(q)[TOOL][:3, :3]
        reading_n = weight_n + np.array([1.5, -2, 3 - press_n]) + self.extra_force_n + self._rng.normal(0, 0.02, 3)

        if "guard" not in self.dead:
            if "joints" not in self.dead:
                guard.see_joints(now_s, q)
            if "force" not in self.dead:
                guard.feel(now_s, now_s, np.ones(3) if "frozen force" in self.dead else reading_n)
            if "microphone" not in self.dead:
                guard.hear_microphone(now_s)
            guard.tick(now_s)
            self.guard = GuardReport(
                now_s,
                guard.state,
                guard.latched,
                guard.reason,
                guard.motion_id,
                guard.q,
                guard.force.size_n,
                guard.force.press_n,
            )
        if tick % 10 == 0 and "camera" not in self.dead:
            self.frame = replace(self.picture, time_s=now_s, q=q)
        if tick % 2 == 0 and "behaviour" not in self.dead:
            self.behaviour.tick()
