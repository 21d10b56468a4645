"""What part_seg_node and road_seg_node have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from lifecycle_msgs.srv import ChangeState
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.publisher import Publisher
from sensor_msgs.msg import Image, PointCloud2
from vision_msgs.msg import LabelInfo, VisionClass

from upconv.errors import UpconvError
from upconv.inference.runtimes import DEVICES
from upconv.inference.segmenter import Segmenter
from upconv.overlay import annotated
from upconv.pictures import read_picture
from upconv_ros.analysis import Analysis
from upconv_ros.health import Health
from upconv_ros.images import to_image
from upconv_ros.intake import Intake
from upconv_ros.parameters import declare, declare_choice
from upconv_ros.qos import LATCHED

OUTPUT_QUEUE = 5
REFIT_INTERVAL_S = 0.25


@dataclass(frozen=True)
class Output:
    """A topic, and how to make its message; None means that this frame has none."""

    topic: str
    kind: type
    make: Callable[[Analysis], Any]
    uses_camera: bool = False
    uses_depth: bool = False


class CameraNode(LifecycleNode):
    """Segments the newest frame whenever someone listens. A subclass declares its parameters, then calls `start`."""

    def __init__(self, name: str, default_model: str) -> None:
        super().__init__(name)
        model = declare(self, "model", "", f"A shipped model or an ONNX file; empty for {default_model}.")
        threads = declare(self, "threads", 1, "Threads for the network and for OpenCV.", (1, 256))
        device = declare_choice(self, "device", DEVICES, "Where the network runs.")
        mask_file = declare(self, "mask_file", "", "A picture that is black where the robot sees its own body.")
        self._autostart = declare(self, "autostart", True, "Become active without a lifecycle manager.")
        self._mask = read_picture(Path(mask_file).expanduser()).max(axis=2) if mask_file else None
        self._hidden = lru_cache(maxsize=1)(self._hidden_at)
        self._active = False
        cv2.setNumThreads(threads)
        self.segmenter = Segmenter.load(model or default_model, threads, device)
        # rclpy lets a request for an impossible transition end the process.
        service = next(service for service in self.services if service.srv_type is ChangeState)
        service.callback = _refusing_instead_of_raising(service.callback)

    def start(self, *outputs: Output) -> None:
        """Advertise the common outputs and these, then subscribe."""
        quiet = PublisherEventCallbacks(use_default_callbacks=False)  # the executor would poll each for every frame
        self._outputs = {
            output: self.create_publisher(output.kind, output.topic, OUTPUT_QUEUE, event_callbacks=quiet)
            for output in (
                Output("~/labels", Image, Analysis.labels_image),
                Output("~/confidence", Image, Analysis.confidence_image),
                *outputs,
                Output("~/points", PointCloud2, Analysis.point_cloud, uses_depth=True),
                Output("~/overlay", Image, lambda seen: to_image(self.draw(seen), "rgb8", seen.frame.header)),
            )
        }
        classes = [VisionClass(class_id=index, class_name=name) for index, name in enumerate(self.segmenter.classes)]
        self.create_publisher(LabelInfo, "~/label_info", LATCHED).publish(LabelInfo(class_map=classes))
        self.intake = Intake(self, self._work)
        health = self._health = Health(self, self.intake)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(REFIT_INTERVAL_S, self._refit, clock=steady)
        self.create_timer(1.0, lambda: health.report(bool(self._wanted())), clock=steady)
        if self._autostart:
            self.trigger_configure()
            self.trigger_activate()

    def draw(self, analysis: Analysis) -> np.ndarray:
        return annotated(analysis.frame.rgb, analysis.labels, self.segmenter.classes)

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = True
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = False
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_deactivate

    def destroy_node(self) -> None:
        for publisher in self._wanted().values():  # a slow listener still gets the last frame's messages
            publisher.wait_for_all_acked(Duration(seconds=0.5))
        super().destroy_node()

    def _wanted(self) -> dict[Output, Publisher]:
        return {output: p for output, p in self._outputs.items() if self._active and p.get_subscription_count()}

    def _refit(self) -> None:
        for source in self.intake.inputs.values():
            source.refit()
        self._work()  # a frame may have been waiting for a listener, or for depth that never came

    def _work(self) -> None:
        if not (wanted := self._wanted()):
            return
        wants_depth = any(output.uses_depth for output in wanted)
        frame = self.intake.take(wants_depth or any(output.uses_camera for output in wanted), wants_depth)
        if frame is None:
            return
        analysis = Analysis(frame, self.segmenter, self._hidden(frame.size))
        for output, publisher in self._outputs.items():
            if publisher.get_subscription_count() and (message := output.make(analysis)) is not None:
                publisher.publish(message)
        self._health.count(frame)

    def _hidden_at(self, size: tuple[int, int]) -> np.ndarray | None:
        return None if self._mask is None else cv2.resize(self._mask, size, interpolation=cv2.INTER_AREA) < 128

    def require_classes(self, *names: str) -> None:
        if not set(names) & set(self.segmenter.classes):
            found = ", ".join(self.segmenter.classes)
            raise UpconvError(f"this node needs a model with the class {' or '.join(names)}, not one with {found}")


def _refusing_instead_of_raising(change_state: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def answer(request: ChangeState.Request, response: ChangeState.Response) -> ChangeState.Response:
        try:
            return change_state(request, response)
        except rclpy_implementation.RCLError:
            return ChangeState.Response(success=False)

    return answer
