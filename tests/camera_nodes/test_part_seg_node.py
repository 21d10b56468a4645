"""part_seg_node in a process of its own. The tests share it, as cameras come and go in a robot's day."""

import signal

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CompressedImage, Image, PointCloud2
from toy_camera import BOXES, CAMERA, COLOURS, Driver, first_answers, header, write_model
from upconv_interfaces.msg import BodyParts
from vision_msgs.msg import LabelInfo
from visualization_msgs.msg import MarkerArray

from upconv.taxonomy import PARTS, ROAD
from upconv_ros.images import from_image, to_image

OUT = "/part_seg_node/"


@pytest.fixture(scope="module")
def node(start_for_module, tmp_path_factory):
    model = write_model(tmp_path_factory.mktemp("model") / "parts.onnx", PARTS)
    node = start_for_module("part_seg_node", "--ros-args", "-p", f"model:={model}", "-p", "use_sim_time:=true")
    yield node
    assert node.ctrl_c() == 0
    assert "Traceback" not in node.output


def test_outputs_are_right_and_stamped_like_the_input(node, probe):
    kinds = {"labels": Image, "confidence": Image, "overlay": Image, "points": PointCloud2, "body_parts": BodyParts}
    inboxes = [probe.listen(kind, OUT + topic) for topic, kind in kinds.items()]
    markers = probe.listen(MarkerArray, OUT + "markers")
    info = probe.listen(LabelInfo, OUT + "label_info", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
    driver = Driver(probe)
    labels, confidence, overlay, points, body = answers = first_answers(probe, driver.send, *inboxes)

    assert {answer.header.frame_id for answer in answers} == {"optical"}
    assert labels.encoding == "mono8"
    np.testing.assert_array_equal(from_image(labels)[..., 0], driver.labels)
    assert min(confidence.data) > 240
    assert (from_image(overlay)[driver.labels > 0] != COLOURS[driver.labels][driver.labels > 0]).any(axis=1).all()
    cloud = np.frombuffer(points.data, "<f4").reshape(points.height, points.width, 3)
    np.testing.assert_allclose(cloud[10, 300], [(300 - 159.5) / 150, (10 - 127.5) / 150, 2], rtol=1e-5)
    assert {part.name for part in body.parts} == BOXES.keys()
    for part in body.parts:
        left, top, right, bottom = BOXES[part.name]
        np.testing.assert_allclose(part.centroid_px, [100 + (left + right - 1) / 2, (top + bottom - 1) / 2])
        np.testing.assert_allclose(CAMERA.project([part.point.x, part.point.y, part.point.z]), part.inner_px)
        assert (part.has_surface, part.point.z, part.normal.z) == (True, pytest.approx(2), pytest.approx(-1))
    probe.until(lambda: info and any({marker.text for marker in each.markers} >= BOXES.keys() for each in markers))
    assert tuple(each.class_name for each in info[0].class_map) == PARTS


def test_a_simulator_that_waits_gets_every_frame_answered_with_depth_in_either_order(node, probe):
    answers, driver = probe.listen(BodyParts, OUT + "body_parts"), Driver(probe)
    first_answers(probe, driver.send, answers)
    for seconds in (3, 4, 5, 1, 2, 7):  # a bag that loops goes back in time
        for send in (driver.send_image, driver.send_depth)[:: 1 if seconds % 2 else -1]:
            send(seconds)
        probe.until(lambda seconds=seconds: answers[-1].header.stamp.sec == seconds)
        assert all(part.has_surface for part in answers[-1].parts)


def test_a_best_effort_camera_without_depth_or_calibration_gets_2d_outputs(node, probe):
    answers = probe.listen(BodyParts, OUT + "body_parts")
    (body,) = first_answers(probe, Driver(probe, info=None, depth=None, reliable=False).send, answers)
    assert [part.has_surface for part in body.parts] == [False] * len(BOXES)


def test_compressed_images_need_no_converter(node, probe):
    answers, publisher = probe.listen(Image, OUT + "labels"), probe.publisher(CompressedImage, "image")
    png = cv2.imencode(".png", COLOURS[Driver.labels][..., ::-1])[1].tobytes()
    (labels,) = first_answers(
        probe, lambda s: publisher.publish(CompressedImage(header=header(s), format="png", data=png)), answers
    )
    np.testing.assert_array_equal(from_image(labels)[..., 0], Driver.labels)


def test_depth_from_another_viewpoint_is_refused(node, probe):
    answers, driver = probe.listen(BodyParts, OUT + "body_parts"), Driver(probe)
    (body,) = first_answers(probe, lambda s: (driver.send_depth(s, "infrared"), driver.send_image(s)), answers)
    assert not any(part.has_surface for part in body.parts)


def test_a_burst_is_dropped_rather_than_queued(node, probe):
    answers, driver = probe.listen(Image, OUT + "overlay"), Driver(probe, depth=None)
    reports = probe.listen(DiagnosticArray, "/diagnostics")
    first_answers(probe, driver.send, answers)
    image = to_image(COLOURS[driver.labels], "rgb8", header(0))
    node.send_signal(signal.SIGSTOP)  # the node is as slow as can be
    for image.header.stamp.sec in range(10_000, 10_040):
        driver.images.publish(image)
    node.send_signal(signal.SIGCONT)
    probe.until(lambda: answers[-1].header.stamp.sec == 10_039)
    assert sum(answer.header.stamp.sec >= 10_000 for answer in answers) < 20
    probe.until(lambda: any(v.key == "dropped" and int(v.value) > 20 for r in reports for v in r.status[0].values))


def test_broken_frames_get_one_message_and_the_node_goes_on(node, probe):
    answers, driver = probe.listen(Image, OUT + "labels"), Driver(probe, depth=None)
    reports = probe.listen(DiagnosticArray, "/diagnostics")

    def reported():
        driver.images.publish(Image(height=10, width=10, step=30, encoding="rgb8", data=b"short"))
        status = reports and reports[-1].status[0]
        return status and status.level == DiagnosticStatus.WARN and int(status.values[-1].value) > 1

    probe.until(reported)
    first_answers(probe, driver.send, answers)
    assert node.output.count("/image: dropped a frame: 5 bytes in rows of 30 do not make a 10×10 rgb8 image") == 1


def test_nothing_is_computed_while_nobody_listens(node, probe):
    driver, reports = Driver(probe), probe.listen(DiagnosticArray, "/diagnostics")

    def idle_with_input():
        driver.send(40)
        values = {each.key: float(each.value) for each in reports[-1].status[0].values} if reports else {}
        return values.get("input_hz") and not values["rate_hz"] and "nobody listens" in reports[-1].status[0].message

    probe.until(idle_with_input)


def test_an_inactive_node_waits_and_an_impossible_transition_is_refused(node, probe):
    answers, driver = probe.listen(Image, OUT + "labels"), Driver(probe, depth=None)
    reports = probe.listen(DiagnosticArray, "/diagnostics")
    client = probe.node.create_client(ChangeState, OUT + "change_state")
    probe.until(client.service_is_ready)

    def change(transition):
        return probe.until(client.call_async(ChangeState.Request(transition=Transition(id=transition))).result).success

    assert not change(Transition.TRANSITION_CONFIGURE)
    assert change(Transition.TRANSITION_DEACTIVATE)
    probe.until(
        lambda: (
            driver.send(50)
            or any(r.status[0].values[0].value != "0.0" and "idle" in r.status[0].message for r in reports)
        )
    )
    assert 50 not in [answer.header.stamp.sec for answer in answers]
    assert change(Transition.TRANSITION_ACTIVATE)
    probe.until(lambda: answers and answers[-1].header.stamp.sec == 50)


@pytest.mark.parametrize(
    ("parameter", "message"),
    [
        ("threads:=0", "threads cannot be 0; give a value of type int from 1 to 256"),
        ("device:=gpu", "device cannot be 'gpu'; give one of cpu, cuda"),
        ("model:=road.onnx", "class head or torso"),
    ],
)
def test_a_bad_parameter_gets_one_line(start, tmp_path, parameter, message):
    write_model(tmp_path / "road.onnx", ROAD)
    process = start("part_seg_node", "--ros-args", "-r", "__ns:=/other", "-p", parameter, cwd=tmp_path)
    assert process.finish() == 1
    (line,) = process.output.splitlines()
    assert message in line
