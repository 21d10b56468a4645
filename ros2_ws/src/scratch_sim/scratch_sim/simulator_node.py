"""The simulator's process: plays the arm, its sensors, the camera, the microphone and the clock to the stack."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header
from upconv_interfaces import msg

from scratch_assist import wiring
from scratch_assist.arm import CAMERA, TOOL, load_arm
from scratch_assist.wiring import seconds, stamp
from scratch_assist.words import spoken
from scratch_sim import film
from scratch_sim.controller_node import TrajectoryServer
from scratch_sim.pace import Pace
from scratch_sim.simulation import FILM_FRAME_S, FRAME_S, TICK_S, Simulation, Tick
from scratch_sim.trial import Result, Task, Trial
from scratch_sim.voice import BLOCK_S, RATE_HZ, Voice
from upconv.errors import UpconvError
from upconv.taxonomy import PARTS
from upconv.video import VideoWriter
from upconv_ros.images import from_image, to_camera_info, to_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node

_LAGS_S = {"guard": 0.0, "behaviour": 2 * TICK_S, "speech": 3 * BLOCK_S, "camera": FRAME_S + 0.4}


class SimulatorNode(Node):
    """With `out`, it gives one order, writes the result there and ends. Without, it runs on in real time."""

    def __init__(self) -> None:
        super().__init__("simulator")
        seed = declare(self, "seed", 0, "Draws the person, their pose and place, the room and the noise.", (0, 2**31))
        self._part = declare(self, "part", "", "The part that the person asks for.")
        out = declare(self, "out", "", "A folder for result.json and demo.mp4.")
        filmed = declare(self, "video", True, "Write demo.mp4.")
        if self._part not in PARTS[1:]:
            raise UpconvError(f"There is no part '{self._part}'; choose from {', '.join(PARTS[1:])}")
        self._order = f'"Start, scratch my {spoken(self._part)}"'
        self._out = _emptied(Path(out)) if out else None
        self._open = ExitStack()
        self._video = VideoWriter(self._out / "demo.mp4", 1 / FILM_FRAME_S) if self._out and filmed else None

        self._clock_out = self.create_publisher(Clock, "/clock", 10)
        self._joints_out = self.create_publisher(JointState, wiring.JOINT_STATES, 10)
        self._wrench_out = self.create_publisher(WrenchStamped, wiring.WRENCH, 10)
        self._audio_out = self.create_publisher(msg.Audio, "audio", 100)
        self._image_out, self._depth_out = (self.create_publisher(Image, topic, 5) for topic in ("image", "depth"))
        self._info_out = self.create_publisher(CameraInfo, "camera_info", 5)
        self.create_subscription(msg.GuardStatus, wiring.GUARD_STATUS, self._on_guard, 10)
        self.create_subscription(msg.TaskStatus, wiring.TASK_STATUS, self._on_task, 10)
        self.create_subscription(Header, wiring.SPEECH_HEARTBEAT, lambda m: self._heard("speech", m), 10)
        self.create_subscription(msg.BodyParts, "part_seg_node/body_parts", self._on_body_parts, 5)
        if self._video:
            self._open.enter_context(self._video)
            self.create_subscription(Image, "part_seg_node/overlay", self._on_overlay, 5)

        self.get_logger().info(f"Seating person {seed} in Gazebo")
        self._simulation = Simulation(Path(self._open.enter_context(TemporaryDirectory())), seed, bool(self._video))
        self._open.callback(self._simulation.close)
        self._server = TrajectoryServer(self, self._simulation)
        self._voice, self._pace = Voice(seed), Pace(_LAGS_S)
        self._trial: Trial | None = Trial(seed, self._part, self._simulation.person.body, self._voice)
        self._task, self._forces = Task(), list[tuple[float, float]]()
        self._overlay: np.ndarray | None = None
        self._audio_until_s = self._simulation.time_s
        self._caught_up = self.create_guard_condition(self._advance)
        self.create_timer(TICK_S, self._advance)

    def destroy_node(self) -> None:
        self._open.close()
        super().destroy_node()

    def _heard(self, follower: str, header: Header) -> None:
        self._pace.heard(follower, seconds(header.stamp))
        self._caught_up.trigger()

    def _on_guard(self, status: msg.GuardStatus) -> None:
        self._heard("guard", status.header)
        if self._video and self._task.phase != "starting":
            self._forces.append((seconds(status.header.stamp), status.force_n))

    def _on_task(self, status: msg.TaskStatus) -> None:
        self._heard("behaviour", status.header)
        self._task = Task(status.phase, status.part, status.planner, status.outcome, status.reason)

    def _on_body_parts(self, parts: msg.BodyParts) -> None:
        self._heard("camera", parts.header)

    def _on_overlay(self, image: Image) -> None:
        self._overlay = from_image(image)

    def _advance(self) -> None:
        hurry = self._out and self._task.phase not in ("starting", "planning")
        if not self._pace.may_advance(self._simulation.time_s, 0 if hurry else 0.9 * TICK_S):
            return
        tick = self._simulation.tick()
        self._publish(tick)
        self._server.tick()
        if self._video and tick.film_frame and self._forces:
            caption = f"{self._order}   {self._task.phase}"
            self._video.write(film.compose(tick.film_frame.rgb, self._overlay, caption, self._forces))
        if self._trial:
            silent = self._trial.ordered_s is None
            if result := self._trial.step(tick, self._task):
                self._finish(result)
            elif silent and self._trial.ordered_s is not None:
                self.get_logger().info(f"The person says {self._order}")

    def _publish(self, tick: Tick) -> None:
        now = stamp(tick.time_s)
        self._joints_out.publish(
            JointState(header=Header(stamp=now), name=load_arm().joint_names, position=tick.q.tolist())
        )
        wrench = Wrench(force=_vector(tick.wrench[:3]), torque=_vector(tick.wrench[3:]))
        self._wrench_out.publish(WrenchStamped(header=Header(stamp=now, frame_id=TOOL), wrench=wrench))
        self._clock_out.publish(Clock(clock=now))
        if tick.time_s > self._audio_until_s + BLOCK_S - TICK_S / 2:
            audio = msg.Audio(header=Header(stamp=stamp(self._audio_until_s)), sample_rate_hz=RATE_HZ, channels=1)
            audio.samples.frombytes(self._voice.next_block().tobytes())
            self._audio_out.publish(audio)
            self._audio_until_s += BLOCK_S
        if tick.frame and tick.frame.depth_m is not None:
            header = Header(stamp=stamp(tick.frame.time_s), frame_id=CAMERA)
            self._info_out.publish(to_camera_info(self._simulation.view.camera, header))
            self._depth_out.publish(to_image(tick.frame.depth_m, "32FC1", header))
            self._image_out.publish(to_image(tick.frame.rgb, "rgb8", header))

    def _finish(self, result: Result) -> None:
        self._trial = None
        self.get_logger().info(f"Referee: {result}")
        if self._out:
            self._open.close()
            result.write(self._out / "result.json")
            self.get_logger().info(f"Wrote result.json{' and demo.mp4' if self._video else ''} in {self._out}")
            raise SystemExit(0)


def _emptied(out: Path) -> Path:
    """Without an earlier run's files, which could pass for this one's."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out):
            for name in ("result.json", "demo.mp4"):
                (out / name).unlink(missing_ok=True)
    except OSError as error:
        raise UpconvError(f"Cannot write to {out}: {error.strerror}") from error
    return out


def _vector(values: Any) -> Vector3:
    return Vector3(**dict(zip("xyz", values.tolist(), strict=True)))


def main() -> None:
    run_node(SimulatorNode)
