"""The simulator's process: plays the arm, its sensors, the camera, the microphone and the clock to the stack."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rclpy.node import Node
from rclpy.parameter_service import ParameterService
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from upconv_interfaces import msg

from scratch_assist import wiring
from scratch_assist.behaviour import Status
from scratch_assist.guarding.guard import GuardReport
from scratch_assist.scratch import Phase
from scratch_sim.cell import film
from scratch_sim.cell.live_voice import LiveVoice
from scratch_sim.cell.pace import Pace
from scratch_sim.cell.physics import FILM_FRAME_S, FRAME_S, TICK_S, Physics, Truth
from scratch_sim.cell.scene import Scene, draw_scene
from scratch_sim.cell.simulation import Simulation
from scratch_sim.cell.voice import BLOCK_S
from scratch_sim.cell.window import gazebo_window
from scratch_sim.controller_node import TrajectoryServer
from scratch_sim.drill_node import LaunchedCell, drill_names
from scratch_sim.judging.trial import Result, Trial
from scratch_sim.sensor_topics import SensorTopics
from speech_node.errors import AudioError
from upconv.errors import UpconvError
from upconv.taxonomy import PARTS
from upconv.video import VideoWriter
from upconv_ros.images import from_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node
from upconv_ros.stamps import stamp_s

_IDLE_POLL_S = 0.25
_LAGS_S = {
    "guard": 0.0,
    "behaviour": 2 * TICK_S,
    "speech_node": BLOCK_S + TICK_S,
    "part_seg_node": FRAME_S + 0.4,
    "planner": 3 * wiring.PLANNER_BEAT_S,
}


class SimulatorNode(Node):
    """With `out`, it gives one order or runs drills, writes the result there and ends. Without, it runs on."""

    def __init__(self) -> None:
        super().__init__("simulator", start_parameter_services=False)
        seed = declare(self, "seed", 0, "Draws the person, their pose and place, the room and the noise.", (0, 2**31))
        part = declare(self, "part", "", "The part that the person asks for.")
        out = declare(self, "out", "", "A folder for result.json and demo.mp4.")
        filmed = declare(self, "video", True, "Write demo.mp4.")
        carer = declare(self, "carer", False, "A carer stands beside the chair.")
        drills = drill_names(declare(self, "drills", "", "Drills to run instead of the order."))
        gui = declare(self, "gui", False, "Open Gazebo's window.")
        microphone = declare(self, "microphone", "false", "true, or part of a microphone's name, to hear real orders.")
        drawn = declare(self, "scene", "", "A pickled scene to use instead of the seed's.")
        if not out:
            ParameterService(self)  # six more things to poll at every tick, which a single order does without
        if part not in PARTS[1:]:
            raise UpconvError(f"There is no part '{part}'; choose from {', '.join(PARTS[1:])}")
        self._out = _emptied(Path(out)) if out else None
        self._open = ExitStack()
        self._video = VideoWriter(self._out / "demo.mp4", 1 / FILM_FRAME_S) if self._out and filmed else None
        self._connect()

        scene = Scene.read(Path(drawn)) if drawn else draw_scene(seed, carer)
        self.get_logger().info(f"Seating person {scene.seed} in Gazebo")
        physics = Physics(Path(self._open.enter_context(TemporaryDirectory())), scene, bool(self._video), watched=gui)
        self._open.callback(physics.close)
        self._simulation, self._pace = Simulation(physics, scene.seed), Pace(_LAGS_S)
        self._server = TrajectoryServer(self, self._simulation)
        self._trial = Trial(scene, part, self._simulation.voice)
        if gui:
            self._open.enter_context(gazebo_window())
        self._live = None if out or microphone.lower() in ("false", "0") else self._live_voice(microphone)
        self._judging, self._ending = not (drills or self._live), False
        self._cell = LaunchedCell(self, self._simulation, self._server, self._pace) if drills else None
        self._drills = self._cell and self._cell.run(drills, Path(out, "drills.json"))
        if self._drills:
            next(self._drills)
        self._guard: GuardReport | None = None
        self._status, self._planner, self._forces = Status(), "", list[tuple[float, float]]()
        self._overlay: np.ndarray | None = None
        self._caught_up = self.create_guard_condition(self._advance)
        self._timer = self.create_timer(TICK_S, self._advance)
        wiring.drop_qos_warnings(self)

    def wind_down(self) -> bool:
        """On Ctrl-C, run on while the arm backs out."""
        self._judging, self._ending = False, True
        self._pace.wind_down("guard", "behaviour")
        moving = self._simulation.time_s < self._simulation.controller.end_s + 0.2
        return not (moving or (self._cell and self._cell.launch_ended))

    def destroy_node(self) -> None:
        self._open.close()
        super().destroy_node()

    def _live_voice(self, device: str) -> LiveVoice | None:
        try:
            voice = self._open.enter_context(closing(LiveVoice("" if device.lower() in ("true", "1") else device)))
        except AudioError as error:
            self.get_logger().warning(f"{str(error).partition('. Plug')[0]}, so the simulated person gives the order.")
            return None
        self.get_logger().info('Once it is listening, say: "Start, scratch my left forearm."')
        return voice

    def _connect(self) -> None:
        self._sensors = SensorTopics(self)
        self.create_subscription(msg.GuardStatus, wiring.GUARD_STATUS, self._on_guard, 10)
        self.create_subscription(msg.TaskStatus, wiring.TASK_STATUS, self._on_task, 10)
        self.create_subscription(Header, wiring.SPEECH_HEARTBEAT, self._on_heartbeat, 10)
        self._said = self.create_subscription(String, "said", self._on_said, 10)
        self.create_subscription(msg.TaskStatus, wiring.PLANNER_HEARTBEAT, self._on_planner, 5)
        self.create_subscription(Image, "part_seg_node/labels", lambda m: self._heard("part_seg_node", stamp_s(m)), 5)
        if self._video:
            self._open.enter_context(self._video)
            self.create_subscription(Image, "part_seg_node/overlay", self._on_overlay, 5)

    def _heard(self, follower: str, time_s: float) -> None:
        self._pace.heard(follower, time_s)
        self._caught_up.trigger()

    def _on_guard(self, status: msg.GuardStatus) -> None:
        self._guard = guard = wiring.from_guard_status(status)
        self._heard("guard", guard.time_s)
        self._simulation.attend(guard)
        if self._video and self._status.phase != Phase.STARTING:
            self._forces.append((guard.time_s, guard.force_n))

    def _on_task(self, m: msg.TaskStatus) -> None:
        self._heard("behaviour", stamp_s(m))
        self._status, self._planner = Status(m.phase, m.part, m.outcome, wiring.cause_in(m), m.planning_s), m.planner

    def _on_planner(self, echo: msg.TaskStatus) -> None:
        self._heard("planner", stamp_s(echo))

    def _on_heartbeat(self, header: Header) -> None:
        self._heard("speech_node", stamp_s(header))

    def _on_said(self, text: String) -> None:
        self._trial.sitter.hear(self._simulation.time_s, text.data)

    def _on_overlay(self, image: Image) -> None:
        self._overlay = from_image(image)

    def _advance(self) -> None:
        if self._cell and self._cell.launch_ended and not self._ending:
            return  # how soon the launch passes the end on depends on the machine's load, so time waits for it
        hurry = (self._out or self._ending) and self._status.phase not in (Phase.STARTING, Phase.PLANNING)
        if not self._pace.may_advance(self._simulation.time_s, 0 if hurry else 0.9 * TICK_S):
            return
        led = hurry and self._judging  # then the guard's answer brings on each tick, and polling would only cost time
        self._timer.timer_period_ns = round(1e9 * (_IDLE_POLL_S if led else TICK_S))
        tick = self._simulation.tick()
        if self._live and tick.audio is not None:
            tick = replace(tick, audio=self._live.next_block())
        self._sensors.publish(tick, self._simulation.physics.view.camera)
        self._server.tick()
        if self._video and tick.truth.film_frame and self._forces:
            caption = f'"{self._trial.sitter.order}"   {self._status.phase}'
            self._video.write(film.compose(tick.truth.film_frame.rgb, self._overlay, caption, self._forces))
        if self._drills:
            self._drill(tick.truth)
        elif self._judging and self._said.get_publisher_count():
            silent = self._trial.sitter.ordered_s is None
            if result := self._trial.step(tick.truth, self._status, self._planner):
                self._finish(result)
            elif silent and self._trial.sitter.ordered_s is not None:
                self.get_logger().info(f'The person says "{self._trial.sitter.order}"')

    def _drill(self, truth: Truth) -> None:
        assert self._cell and self._drills
        self._cell.guard, self._cell.status = self._guard, self._status
        try:
            self._drills.send(truth)
        except StopIteration:
            raise SystemExit(0) from None

    def _finish(self, result: Result) -> None:
        self._judging = False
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
            for name in ("result.json", "demo.mp4", "drills.json"):
                (out / name).unlink(missing_ok=True)
    except OSError as error:
        raise UpconvError(f"Cannot write to {out}: {error.strerror}") from error
    return out


def main() -> None:
    run_node(SimulatorNode)
