"""The behaviour's process: implements its ports on ROS, and offers the Scratch action."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header, String
from upconv_interfaces import action, msg, srv

import message_filters
import tf2_ros
from scratch_assist import wiring
from scratch_assist.arm import WORLD, load_arm
from scratch_assist.behaviour import Behaviour
from scratch_assist.display import Display
from scratch_assist.errors import ENDING, Cause, Code
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import GuardReport, Halt
from scratch_assist.limits import KNOT_S
from scratch_assist.planning.space import VOXEL_M
from scratch_assist.scratch import MOVING_PHASES, Phase, Scratch
from scratch_assist.seeing.sight import Frame
from scratch_assist.settings import Hardware, Profile, load
from upconv.errors import UpconvError
from upconv.geometry import Camera
from upconv_ros.images import from_image
from upconv_ros.parameters import declare
from upconv_ros.qos import LATCHED
from upconv_ros.spin import run_node
from upconv_ros.stamps import clock_s, stamp, stamp_s
from upconv_ros.transforms import from_transform

TICK_S = 2 * KNOT_S


class BehaviourNode(Node):
    def __init__(self, kind: type[Scratch] = Scratch) -> None:
        super().__init__("behaviour")
        self.frame: Frame | None = None
        self.guard: GuardReport | None = None
        self.planner_heard_s, self._ticked_at = -np.inf, time.monotonic()
        profile = load(Profile, declare(self, "profile", "", "The person's profile file."))
        forbidden = declare(self, "forbidden_parts", "", "More parts never to touch, separated by commas.")
        self._mount = load(Hardware, declare(self, "config", "", "The hardware's config file.")).camera_to_world
        self._behaviour = Behaviour(load_arm(), self, profile.forbidding(forbidden), kind)
        self._reports: deque[GuardReport] = deque(maxlen=100)
        self._info: CameraInfo | None = None
        self._planner_name = ""
        self._shown: tuple[str, str, str] | None = None
        self._goal: tuple[Any, Future] | None = None

        self._tf = tf2_ros.Buffer()
        self._tf_listener = tf2_ros.TransformListener(self._tf, self)
        images = [message_filters.Subscriber(self, Image, f"part_seg_node/{name}") for name in ("labels", "confidence")]
        images.append(message_filters.Subscriber(self, Image, "depth", qos_profile=qos_profile_sensor_data))
        self._images = message_filters.TimeSynchronizer(images, 10)
        self._images.registerCallback(self._on_images)
        self.create_subscription(CameraInfo, "camera_info", self._on_info, qos_profile_sensor_data)
        self.create_subscription(msg.GuardStatus, wiring.GUARD_STATUS, self._on_guard, 10)
        self.create_subscription(msg.TaskStatus, wiring.PLANNER_HEARTBEAT, self._on_planner, 10)
        self.create_subscription(msg.Command, "command", self._on_command, 10)
        self._segments = self.create_publisher(msg.Segment, wiring.SEGMENT, 10)
        self._halts = self.create_publisher(msg.Halt, wiring.HALT, 10)
        self._status = self.create_publisher(msg.TaskStatus, wiring.TASK_STATUS, 10)
        self._dialogue = self.create_publisher(msg.Dialogue, "dialogue", LATCHED)
        self._speech = self.create_publisher(String, "say", 10)
        self._carer = self.create_publisher(String, wiring.CALL_CARER, LATCHED)
        self._display = Display(self, load_arm())
        self._planner = self.create_client(srv.Plan, wiring.PLAN_SERVICE)
        self._action = ActionServer(
            self,
            action.Scratch,
            "scratch",
            self._execute,
            goal_callback=lambda _: GoalResponse.REJECT if self._behaviour.busy else GoalResponse.ACCEPT,
            cancel_callback=self._on_cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        self.create_timer(TICK_S, self._tick)
        wiring.drop_qos_warnings(self)

    def wind_down(self) -> bool:
        """On Ctrl-C, watch the arm's way home."""
        self._behaviour.stop(ENDING)
        return not self._behaviour.busy or time.monotonic() - self._ticked_at > wiring.CLOCK_PATIENCE_AT_EXIT_S

    def now_s(self) -> float:
        return clock_s(self)

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray) -> Callable[[], np.ndarray | None]:
        request = srv.Plan.Request(start_rad=start.tolist(), goal_rad=goal.tolist(), voxel_m=VOXEL_M)
        request.voxels_m.frombytes(voxels_m.astype(np.float32).tobytes())
        future = self._planner.call_async(request)
        future.add_done_callback(lambda _: self._behaviour.tick())
        return lambda: np.reshape(future.result().path_rad, (-1, len(start))) if future.done() else None

    def move(self, segment: Segment) -> None:
        self._segments.publish(
            msg.Segment(
                header=Header(stamp=stamp(segment.motion.start_s)),
                motion=segment.motion_id,
                knots_rad=segment.motion.knots.ravel().tolist(),
                near_skin=segment.near_skin,
                gentle=segment.gentle,
            )
        )

    def halt(self, kind: Halt, cause: Cause) -> None:
        self._halts.publish(msg.Halt(kind=kind, error_code=cause.code, reason=cause.reason))

    def say(self, text: str) -> None:
        self.get_logger().info(f'"{text}"')
        self._speech.publish(String(data=text))

    def call_carer(self, reason: str) -> None:
        self.get_logger().error(f"Calling the carer: {reason}")
        self._carer.publish(String(data=reason))

    def _on_command(self, command: msg.Command) -> None:
        if command.command == "scratch" and self._behaviour.status.phase == Phase.ASKING:
            self._conclude(Cause(Code.NOT_CONFIRMED, "another order took its place"))
        self._behaviour.hear(command.command, command.part, command.sure)
        self._conclude()

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info

    def _on_guard(self, status: msg.GuardStatus) -> None:
        self.guard = wiring.from_guard_status(status)
        self._reports.append(self.guard)

    def _on_planner(self, echo: msg.TaskStatus) -> None:
        if self._planner.service_is_ready():
            self.planner_heard_s, self._planner_name = stamp_s(echo), echo.planner

    def _on_images(self, labels: Image, confidence: Image, depth: Image) -> None:
        """A frame that cannot be used is dropped, and the task ends when the last good one grows stale."""
        if self._info is None or not self._reports:
            return
        try:
            if (depth.width, depth.height) != (labels.width, labels.height):
                raise UpconvError("the depth image must have the colour image's size")
            camera = Camera.from_info(self._info).resized(labels.width, labels.height)
            mount = self._camera_to_world(labels.header.frame_id)
            images = _mono(labels), _mono(confidence) / np.float32(255), from_image(depth)
        except (UpconvError, tf2_ros.TransformException) as error:
            if self._behaviour.status.phase != Phase.STARTING or self.now_s() - self._reports[0].time_s > 1:
                self.get_logger().warning(f"Dropping a camera frame: {error}", throttle_duration_sec=5)
            return
        q = min(self._reports, key=lambda report: abs(report.time_s - stamp_s(labels))).q
        if (frame := Frame(stamp_s(labels), *images, camera, mount, q)).is_news(self.frame):
            self.frame = frame
        self._display.show(labels.header.frame_id, mount, self._behaviour.latest)

    def _camera_to_world(self, frame_id: str) -> np.ndarray:
        if self._mount is not None:
            return self._mount
        return from_transform(self._tf.lookup_transform(WORLD, frame_id, Time()).transform)

    def _tick(self) -> None:
        self._behaviour.tick()
        status, self._ticked_at = self._behaviour.status, time.monotonic()
        phase, cause = status.phase, status.cause
        waits_for = cause.reason if phase == Phase.STARTING and cause.code is Code.NOT_READY else ""
        if self._shown != (phase, status.part, waits_for):
            self._shown = phase, status.part, waits_for
            self._dialogue.publish(msg.Dialogue(moving=phase in MOVING_PHASES, awaiting_answer=phase == Phase.ASKING))
            self.get_logger().info(f"{phase.capitalize()}: {waits_for}" if waits_for else phase.capitalize())
            if self._goal:
                self._goal[0].publish_feedback(action.Scratch.Feedback(phase=phase))
        self._conclude()
        self._display.show_state(status, self.guard)
        self._status.publish(
            msg.TaskStatus(
                header=Header(stamp=stamp(self.now_s())),
                phase=phase,
                part=status.part,
                planner=self._planner_name,
                planning_s=status.planning_s,
                outcome=status.outcome,
                error_code=cause.code,
                reason=cause.reason,
            )
        )

    async def _execute(self, goal: Any) -> action.Scratch.Result:
        if self._behaviour.busy or self._goal:
            goal.abort()
            return _result(Cause(Code.BUSY, "another order came first"))
        finished = Future(executor=self.executor)
        self._goal = goal, finished
        self._behaviour.order(goal.request.part, goal.request.force_n, goal.request.shift_m)
        self._conclude()
        result = await finished
        (goal.succeed if result.outcome == "success" else goal.canceled if goal.is_cancel_requested else goal.abort)()
        return result

    def _conclude(self, cause: Cause | None = None) -> None:
        """Give the goal its result if its order is over, or has been replaced for that `cause`."""
        if self._goal and (cause or not self._behaviour.busy):
            self._goal[1].set_result(_result(cause or self._behaviour.status.cause))
            self._goal = None

    def _on_cancel(self, goal: Any) -> CancelResponse:
        if self._goal and self._goal[0] is goal:
            self._behaviour.hear("stop")
        return CancelResponse.ACCEPT


def _result(cause: Cause) -> action.Scratch.Result:
    return action.Scratch.Result(outcome=cause.code.outcome, error_code=cause.code, reason=cause.reason)


def _mono(image: Image) -> np.ndarray:
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)[:, : image.width]


def main() -> None:
    run_node(BehaviourNode)
