"""Each camera's launch file, against a publisher with that driver's topics and habits."""

import functools
import http.server
import itertools
import threading

import cv2
import numpy as np
import psutil
import pytest
from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from toy_camera import CAMERA, COLOURS, Driver, header, write_model
from upconv_interfaces.msg import BodyParts
from vision_msgs.msg import LabelInfo

from launch_runner import description
from road_seg_node.synthetic import SyntheticDrive
from upconv import Segmenter
from upconv.errors import PictureError
from upconv.pictures import write_picture
from upconv.sources.live import Live, is_live
from upconv.taxonomy import PARTS, SCENE, UNLABELLED
from upconv.video import VideoWriter
from upconv_ros.images import from_image, to_camera_info, to_image

RGB = COLOURS[Driver.labels]


@pytest.fixture
def launch(start, root, tmp_path):
    model = write_model(tmp_path / "parts.onnx", PARTS)
    return lambda file, *arguments: start(root / "run", "launch", "upconv_ros", file, f"model:={model}", *arguments)


def stream(probe, messages, condition, reliable=()):
    """Publish the messages, by topic, with ever new stamps until the condition holds. The default is best effort."""
    publishers = [
        probe.node.create_publisher(type(message), topic, 1 if topic in reliable else qos_profile_sensor_data)
        for topic, message in messages.items()
    ]
    seconds = itertools.count(1)

    def send():
        now = next(seconds)
        for publisher, message in zip(publishers, messages.values(), strict=True):
            message.header.stamp.sec = now
            publisher.publish(message)

    timer = probe.node.create_timer(0.1, send)
    probe.until(condition)
    timer.cancel()


def with_surface(answers):
    return answers and answers[-1].parts and all(part.has_surface for part in answers[-1].parts)


def test_zed_with_alpha_and_half_size_millimetres_and_a_mask_file(launch, probe, tmp_path):
    mask = np.full((128, 160), 255, np.uint8)
    mask[110:] = 0
    write_picture(tmp_path / "mask.png", mask)
    launch("zed.launch.py", f"mask_file:={tmp_path / 'mask.png'}")
    labels, clouds = probe.listen(Image, "/part_seg_node/labels"), probe.listen(PointCloud2, "/part_seg_node/points")
    messages = {
        "/zed/zed_node/rgb/color/rect/image": to_image(cv2.cvtColor(RGB, cv2.COLOR_RGB2BGRA), "bgra8", header(0)),
        "/zed/zed_node/rgb/color/rect/camera_info": to_camera_info(CAMERA, header(0)),
        "/zed/zed_node/depth/depth_registered": to_image(np.full((128, 160), 1500), "mono16", header(0)),
    }
    stream(probe, messages, lambda: labels and clouds)
    found, depth_m = from_image(labels[0])[..., 0], np.frombuffer(clouds[0].data, "<f4").reshape(256, 320, 3)[..., 2]
    assert (found[:220] == Driver.labels[:220]).all() and (found[220:] == UNLABELLED).all()
    assert (depth_m[:220] == 1.5).all() and np.isnan(depth_m[220:]).all()


def test_the_scene_model_gives_19_classes_and_depth_through_an_older_zed(start, root, probe):
    start(root / "run", "launch", "upconv_ros", "zed.launch.py", "model:=scene", "old_names:=true")
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    names = probe.listen(LabelInfo, "/road_seg_node/label_info", latched)
    labels, depths = (probe.listen(Image, f"/road_seg_node/{topic}") for topic in ("labels", "depth"))
    clouds = probe.listen(PointCloud2, "/road_seg_node/points")
    drive = SyntheticDrive()
    rgb, camera = drive.picture(0), drive.camera
    messages = {
        "/zed/zed_node/rgb/image_rect_color": to_image(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA), "bgra8", header(0)),
        "/zed/zed_node/rgb/camera_info": to_camera_info(camera, header(0)),
    }
    stream(probe, messages, lambda: names and labels and depths and clouds)

    expected = Segmenter.load("scene", threads=1)(rgb)
    assert tuple(each.class_name for each in names[0].class_map) == SCENE
    assert (from_image(labels[0])[..., 0] == expected.labels).mean() > 0.999
    np.testing.assert_allclose(from_image(depths[0]), expected.depth_m(camera.fx), rtol=0.01)
    cloud = np.frombuffer(clouds[0].data, "<f4").reshape(camera.height, camera.width, 3)
    np.testing.assert_allclose(cloud, camera.back_project_image(expected.depth_m(camera.fx)), rtol=0.01)


@pytest.mark.parametrize(("model", "node"), [("", "part"), ("my.onnx", "part"), ("road", "road"), ("scene", "road")])
def test_the_node_follows_the_model(root, model, node):
    (process,) = description.read(root / "launch/zed.launch.yaml", {"model": model}).processes
    assert process.name == f"{node}_seg_node"


def test_bumblebee_s_bayer_pair_gives_3d_points(launch, probe):
    launch("bumblebee.launch.py")
    answers = probe.listen(BodyParts, "/part_seg_node/body_parts")
    speckle = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 40, (256, 320, 1)), (0, 0), 1)[..., None]
    messages = {}
    for side, disparity in [("left", 0), ("right", 18)]:
        rgb = np.roll(np.roll(RGB + speckle, 90, axis=1), -disparity, axis=1).clip(0, 255)
        mosaic = np.take_along_axis(rgb, np.tile([[1, 0], [2, 1]], (128, 160))[..., None], axis=2)
        info = to_camera_info(CAMERA, header(0, side))
        info.p[3] = -300 * 0.12 * (side == "right")
        messages[f"/stereo_camera/{side}/image_raw"] = to_image(mosaic, "bayer_grbg8", header(0, side))
        messages[f"/stereo_camera/{side}/camera_info"] = info
    stream(probe, messages, lambda: answers and any(part.has_surface for part in answers[-1].parts))
    (torso,) = (part for part in answers[-1].parts if part.name == "torso")
    assert torso.point.z == pytest.approx(300 * 0.12 / 18, rel=0.02)


def test_bumblebee_x_s_images_get_the_latched_calibration_s_frame_and_a_terminated_node_is_named(launch, probe):
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    infos = probe.node.create_publisher(CameraInfo, "/Bumblebee_X/serial_24012345/left_camera_info", latched)
    infos.publish(to_camera_info(CAMERA, header(0, "left")))
    process = launch("bumblebee_x.launch.py", "serial:=24012345")
    answers = probe.listen(BodyParts, "/part_seg_node/body_parts")
    messages = {
        "/Bumblebee_X/serial_24012345/rectified_left_image": to_image(RGB, "rgb8", header(0, "")),
        "/Bumblebee_X/serial_24012345/depth_image": to_image(np.full((256, 320), 2.0), "32FC1", header(0, "left")),
    }
    stream(probe, messages, lambda: with_surface(answers))
    assert answers[-1].header.frame_id == "left"

    psutil.Process(process.pid).children(recursive=True)[-1].terminate()
    assert process.finish() == 1
    assert "part_seg_node died" in process.output


def test_an_uncalibrated_gopro_gives_2d_outputs_after_silence_has_been_explained(launch, probe, tmp_path):
    (tmp_path / "quick.yaml").write_text("/**: {ros__parameters: {silence_s: 1}}")
    other = probe.node.create_publisher(Image, "/camera/image_raw", 1)
    process = launch("gopro.launch.py", f"params_file:={tmp_path / 'quick.yaml'}", "use_sim_time:=true")
    answers = probe.listen(BodyParts, "/part_seg_node/body_parts")
    clock, seconds = probe.publisher(Clock, "/clock"), itertools.count(1)  # time passes only once the node knows us
    probe.node.create_timer(0.1, lambda: clock.publish(Clock(clock=Time(sec=next(seconds)))))
    probe.until(lambda: "no image on /image_raw: nobody publishes it" in process.output)
    assert f"perhaps you meant {other.topic_name}" in process.output
    yuyv = to_image(cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_YUY2), "yuv422_yuy2", header(0))
    stream(probe, {"/image_raw": yuyv, "/camera_info": CameraInfo()}, lambda: answers)
    assert {part.name for part in answers[0].parts} >= {"head", "torso"}


def test_a_tello_s_reliable_images_meet_its_best_effort_calibration(launch, probe, tmp_path):
    launch("gopro.launch.py", f"model:={write_model(tmp_path / 'scene.onnx', SCENE, 0.02)}", "node:=road_seg_node")
    depths = probe.listen(Image, "/road_seg_node/depth")
    messages = {
        "/image_raw": to_image(RGB[..., ::-1], "bgr8", header(0)),
        "/camera_info": to_camera_info(CAMERA, header(0)),
    }
    stream(probe, messages, lambda: depths, reliable=["/image_raw"])
    np.testing.assert_allclose(from_image(depths[0]), 0.02 * CAMERA.fx, rtol=0.02)


def test_a_video_file_is_published_as_a_camera(start, probe, tmp_path):
    with VideoWriter(tmp_path / "vol à 2.MP4", fps=10) as video:
        for _ in range(8):
            video.write(RGB)
    images = probe.listen(Image, "/image", wait=False)
    process = start("video_source", "--ros-args", "-p", "source:=vol à 2.MP4", cwd=tmp_path)
    probe.until(lambda: images and process.poll() is not None)
    assert process.returncode == 0 and np.abs(from_image(images[-1]).astype(int) - RGB).mean() < 3


def test_a_device_that_is_no_camera_is_named():
    assert is_live("/dev/null")
    with pytest.raises(PictureError, match=r"^/dev/null: cannot be opened as a video$"):
        Live("/dev/null")


def test_a_video_is_played_from_a_url_and_the_launch_ends_with_it(launch, probe, tmp_path):
    with VideoWriter(tmp_path / "flight.mp4", fps=2) as video:  # outlasts a slow discovery of the probe
        for _ in range(24):
            video.write(RGB)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        labels = probe.listen(Image, "/part_seg_node/labels", wait=False)
        process = launch("gopro.launch.py", f"source:=http://127.0.0.1:{server.server_port}/flight.mp4")
        probe.until(lambda: labels and process.poll() is not None)
        server.shutdown()
    assert process.returncode == 0
    assert (from_image(labels[0])[..., 0] == Driver.labels).mean() > 0.97


def test_a_live_stream_sets_its_own_pace_and_its_end_is_reported_without_the_password():
    class Mjpeg(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", RGB[..., ::-1])[1].tobytes()
            self.wfile.write(
                b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg) * 5
            )

    with http.server.HTTPServer(("127.0.0.1", 0), Mjpeg) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        live, frames = Live(f"http://pilot:secret@127.0.0.1:{server.server_port}/video"), []
        with pytest.raises(PictureError, match=r"^http://127.0.0.1:\d+/video: has stopped sending"):
            for rgb in live:
                frames.append(rgb)
    assert (live.period_s, len(frames)) == (None, 5)
    assert np.abs(frames[-1].astype(int) - RGB).mean() < 3
