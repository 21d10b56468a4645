"""A model that reads classes from colours, pictures for it, and a camera driver: so that every answer is known."""

import itertools

import numpy as np
import onnx
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from upconv.geometry import Camera
from upconv.inference.model_file import METADATA_KEY, ModelInfo
from upconv.taxonomy import PARTS
from upconv_ros.images import to_camera_info, to_image

COLOURS = np.array(list(itertools.product((0, 128, 255), repeat=3)), np.uint8)
CAMERA = Camera(320, 256, fx=300.0, fy=300.0, cx=159.5, cy=127.5)
BOXES = {  # left, top, right, bottom
    "head": (40, 20, 70, 50),
    "torso": (30, 50, 80, 130),
    "left_upper_arm": (80, 50, 98, 100),
    "right_upper_arm": (12, 50, 30, 100),
    "left_upper_leg": (56, 130, 80, 200),
    "right_upper_leg": (30, 130, 54, 200),
}
_stamps = itertools.count(100)


def write_model(path, classes, metres_per_pixel=None):
    colours = COLOURS[: len(classes)] / 255
    weights = {"w": 80 * colours[..., None, None] / 255, "b": -40 * (colours**2).sum(1)}
    graph = onnx.parser.parse_model(f"""<ir_version: 8, opset_import: ["": 17]>
        toy (uint8[1, H, W, 3] rgb) => (float[1, {len(classes)}, H, W] probabilities) {{
            numbers = Cast<to = 1>(rgb)
            planes = Transpose<perm = [0, 3, 1, 2]>(numbers)
            nearness = Conv(planes, w, b)
            probabilities = Softmax<axis = 1>(nearness)
        }}""")
    graph.graph.initializer.extend(onnx.numpy_helper.from_array(np.float32(v), k) for k, v in weights.items())
    if metres_per_pixel:  # the largest probability is all but 1
        graph.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(metres_per_pixel), "scale"))
        graph.graph.node.append(onnx.helper.make_node("ReduceMax", ["probabilities"], ["one"], axes=[1]))
        graph.graph.node.append(onnx.helper.make_node("Mul", ["one", "scale"], ["metres_per_pixel"]))
        graph.graph.output.append(onnx.helper.make_tensor_value_info("metres_per_pixel", 1, [1, 1, "H", "W"]))
    onnx.helper.set_model_props(graph, {METADATA_KEY: ModelInfo(classes, (CAMERA.width, CAMERA.height)).to_json()})
    onnx.save(graph, path)
    return path


def person_labels(*shifts):
    labels = np.zeros((CAMERA.height, CAMERA.width), np.uint8)
    for shift, (name, (left, top, right, bottom)) in itertools.product(shifts, BOXES.items()):
        labels[top:bottom, left + shift : right + shift] = PARTS.index(name)
    return labels


def header(seconds, frame_id="optical"):
    made = Header(frame_id=frame_id)
    made.stamp.sec = seconds
    return made


def first_answers(probe, send, *inboxes):
    """Send new frames until one is answered in every inbox; discovery may lose the first."""
    sent = set()

    def answered():
        by_stamp = [{message.header.stamp.sec: message for message in inbox} for inbox in inboxes]
        if common := sent.intersection(*by_stamp):
            return [each[min(common)] for each in by_stamp]
        sent.add(seconds := next(_stamps))
        send(seconds)

    return probe.until(answered)


class Driver:
    """Publishes a person who stands 2 m away."""

    labels = person_labels(100)

    def __init__(self, probe, image="image", info="camera_info", depth="depth", reliable=True):
        qos = 10 if reliable else qos_profile_sensor_data
        self.images = probe.publisher(Image, image, qos)
        self.infos = info and probe.publisher(CameraInfo, info, qos)
        self.depths = depth and probe.publisher(Image, depth, qos)

    def send_image(self, seconds, frame_id="optical"):
        if self.infos:
            self.infos.publish(to_camera_info(CAMERA, header(seconds)))
        self.images.publish(to_image(COLOURS[self.labels], "rgb8", header(seconds, frame_id)))

    def send_depth(self, seconds, frame_id="optical"):
        self.depths.publish(to_image(np.full(self.labels.shape, 2.0), "32FC1", header(seconds, frame_id)))

    def send(self, seconds):
        self.send_image(seconds)
        if self.depths:
            self.send_depth(seconds)
