"""The behaviour's process: implements its ports on ROS, and offers the Scratch action."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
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
from scratch_assist.course import Segment
from scratch_assist.guard import Halt, State
from scratch_assist.limits import KNOT_S
from scratch_assist.obstacles import VOXEL_M
from scratch_assist.ports import GuardReport
from scratch_assist.scratch import MOVING_PHASES, Phase
from scratch_assist.sight import Frame
from scratch_assist.wiring import seconds, stamp
from upconv.errors import UpconvError
from upconv.geometry import Camera
from upconv_ros.images import from_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node
from upconv_ros.transforms import from_transform

TICK_S = 2 * KNOT_S
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class BehaviourNode(Node):
    def __init__(self) -> None:
        super().__init__("behaviour")
        self.frame: Frame | None = None
        self.guard: GuardReport | None = None
        forbidden = declare(self, "forbidden_parts", "", "Parts never to touch, separated by commas.")
        self._behaviour = Behaviour(load_arm(), self, forbidden.replace(",", " ").split())
        self._reports: deque[GuardReport] = deque(maxlen=100)
        self._info: CameraInfo | None = None
        self._planner_name = ""
        self._shown: tuple[Phase, str] | None = None
        self._goal: tuple[Any, Future] | None = None

        self._tf = tf2_ros.Buffer()
        self._tf_listener = tf2_ros.TransformListener(self._tf, self)
        images = [message_filters.Subscriber(self, Image, f"part_seg_node/{name}") for name in ("labels", "confidence")]
        images.append(message_filters.Subscriber(self, Image, "depth", qos_profile=qos_profile_sensor_data))
        self._images = message_filters.TimeSynchronizer(images, 10)
        self._images.registerCallback(self._on_images)
        self.create_subscription(CameraInfo, "camera_info", self._on_info, qos_profile_sensor_data)
        self.create_subscription(msg.GuardStatus, wiring.GUARD_STATUS, self._on_guard, 10)
        self.create_subscription(msg.Command, "command", self._on_command, 10)
        self._segments = self.create_publisher(msg.Segment, wiring.SEGMENT, 10)
        self._halts = self.create_publisher(msg.Halt, wiring.HALT, 10)
        self._status = self.create_publisher(msg.TaskStatus, wiring.TASK_STATUS, 10)
        self._dialogue = self.create_publisher(msg.Dialogue, "dialogue", _LATCHED)
        self._speech = self.create_publisher(String, "say", 10)
        self._carer = self.create_publisher(String, "call_carer", _LATCHED)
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

    def now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def planner_ready(self) -> bool:
        return bool(self._planner.service_is_ready())

    def plan(self, start: np.ndarray, goal: np.ndarray, voxels_m: np.ndarray) -> Callable[[], np.ndarray | None]:
        request = srv.Plan.Request(start_rad=start.tolist(), goal_rad=goal.tolist(), voxel_m=VOXEL_M)
        request.voxels_m.frombytes(voxels_m.astype(np.float32).tobytes())
        future = self._planner.call_async(request)

        def answer() -> np.ndarray | None:
            if not future.done():
                return None
            self._planner_name = future.result().planner
            return np.reshape(future.result().path_rad, (-1, len(start)))

        return answer

    def move(self, segment: Segment) -> None:
        header, knots = Header(stamp=stamp(segment.motion.start_s)), segment.motion.knots.ravel().tolist()
        self._segments.publish(
            msg.Segment(header=header, motion=segment.motion_id, knots_rad=knots, near_skin=segment.near_skin)
        )

    def halt(self, kind: Halt, reason: str) -> None:
        self._halts.publish(msg.Halt(kind=kind, reason=reason))

    def say(self, text: str) -> None:
        self.get_logger().info(f'"{text}"')
        self._speech.publish(String(data=text))

    def call_carer(self, reason: str) -> None:
        self.get_logger().error(f"Calling the carer: {reason}")
        self._carer.publish(String(data=reason))

    def _on_command(self, command: msg.Command) -> None:
        self._behaviour.hear(command.command, command.part, command.sure)

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info

    def _on_guard(self, m: msg.GuardStatus) -> None:
        self.guard = GuardReport(
            seconds(m.header.stamp),
            State(m.state),
            m.latched,
            m.reason,
            m.motion,
            np.array(m.q_rad),
            m.force_n,
            m.press_n,
        )
        self._reports.append(self.guard)

    def _on_images(self, labels: Image, confidence: Image, depth: Image) -> None:
        """A frame that cannot be used is dropped, and the task ends when the last good one grows stale."""
        if self._info is None or not self._reports:
            return
        try:
            if (depth.width, depth.height) != (labels.width, labels.height):
                raise UpconvError("the depth image must have the colour image's size")
            camera = Camera.from_info(self._info).resized(labels.width, labels.height)
            mount = self._tf.lookup_transform(WORLD, labels.header.frame_id, Time())
            images = _mono(labels), _mono(confidence) / np.float32(255), from_image(depth)
        except (UpconvError, tf2_ros.TransformException) as error:
            if self._behaviour.phase is not Phase.STARTING or self.now_s() - self._reports[0].time_s > 1:
                self.get_logger().warning(f"Dropping a camera frame: {error}", throttle_duration_sec=5)
            return
        time_s = seconds(labels.header.stamp)
        q = min(self._reports, key=lambda report: abs(report.time_s - time_s)).q
        if np.isfinite(images[2]).mean() > 0.5:
            self.frame = Frame(time_s, *images, camera, from_transform(mount.transform), q)

    def _tick(self) -> None:
        behaviour = self._behaviour
        behaviour.tick()
        phase = behaviour.phase
        if self._shown != (phase, behaviour.part):
            self._shown = phase, behaviour.part
            self._dialogue.publish(msg.Dialogue(moving=phase in MOVING_PHASES, awaiting_answer=phase is Phase.ASKING))
            self.get_logger().info(phase.capitalize())
            if self._goal:
                self._goal[0].publish_feedback(action.Scratch.Feedback(phase=phase))
        if self._goal and not behaviour.busy:
            self._goal[1].set_result(action.Scratch.Result(outcome=behaviour.outcome, reason=behaviour.reason))
            self._goal = None
        self._status.publish(
            msg.TaskStatus(
                header=Header(stamp=stamp(self.now_s())),
                phase=phase,
                part=behaviour.part,
                planner=self._planner_name,
                outcome=behaviour.outcome,
                reason=behaviour.reason,
            )
        )

    async def _execute(self, goal: Any) -> action.Scratch.Result:
        if self._behaviour.busy or self._goal:
            goal.abort()
            return action.Scratch.Result(outcome="declined", reason="another order came first")
        finished = Future(executor=self.executor)
        self._goal = goal, finished
        self._behaviour.hear("scratch", goal.request.part)
        result = await finished
        (goal.succeed if result.outcome == "success" else goal.canceled if goal.is_cancel_requested else goal.abort)()
        return result

    def _on_cancel(self, _: Any) -> CancelResponse:
        self._behaviour.hear("stop")
        return CancelResponse.ACCEPT


def _mono(image: Image) -> np.ndarray:
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)[:, : image.width]


def main() -> None:
    run_node(BehaviourNode)
