"""Against programs that only a full ROS 2 has. Each test is skipped where its program is missing."""

import json
import os
import signal
import subprocess
from importlib.util import find_spec

import cv2
import numpy as np
import pytest
from ament_index_python import get_package_share_path
from std_msgs.msg import Header

from upconv.ros_images import decode_depth, decode_rgb, pixel_layout
from upconv_ros.images import to_image
from upconv_tests import bags

COLOURS = [f"{order}{bits}" for order in ("rgb", "bgr", "rgba", "bgra", "mono") for bits in (8, 16)]
COLOURS += [f"bayer_{pattern}8" for pattern in ("rggb", "bggr", "gbrg", "grbg")] + ["yuv422", "yuv422_yuy2"]
PACKAGES = "upconv_ros", "part_seg_node", "road_seg_node", "speech_node", "scratch_assist"
LAUNCH_FILES = [(p, file.name) for p in PACKAGES for file in sorted(get_package_share_path(p).glob("launch/*.py"))]


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"needs ROS 2's {module}; see docs/ros2.md")


def ros2(*words):
    return subprocess.run(["ros2", *map(str, words)], capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def bridge():
    if not find_spec("cv_bridge") or not np.__version__.startswith("1."):
        pytest.skip("needs ROS 2's cv_bridge, and the NumPy 1 that it works with")
    import cv_bridge

    return cv_bridge.CvBridge()


def pixels(encoding):
    dtype, channels = pixel_layout(encoding)
    values = np.random.default_rng(0).integers(1, 256, (10, 14, channels)) * (257 if dtype.itemsize == 2 else 1)
    return values.astype(dtype).squeeze()


@pytest.mark.parametrize("encoding", [*COLOURS, "16UC1", "32FC1"])
def test_cv_bridge_reads_our_images(bridge, encoding):
    np.testing.assert_array_equal(
        bridge.imgmsg_to_cv2(to_image(pixels(encoding), encoding, Header())), pixels(encoding)
    )


@pytest.mark.parametrize("encoding", COLOURS)
def test_we_read_cv_bridge_s_images_in_its_colours(bridge, encoding):
    message = bridge.cv2_to_imgmsg(pixels(encoding), encoding)
    np.testing.assert_allclose(decode_rgb(message), bridge.imgmsg_to_cv2(message, "rgb8").astype(int), atol=1)


@pytest.mark.parametrize(("encoding", "unit_m"), [("16UC1", 0.001), ("32FC1", 1)])
def test_we_read_cv_bridge_s_depth(bridge, encoding, unit_m):
    np.testing.assert_allclose(decode_depth(bridge.cv2_to_imgmsg(pixels(encoding))), pixels(encoding) * unit_m, 1e-6)


@pytest.mark.parametrize("kind", ["png", "jpg"])
def test_we_read_cv_bridge_s_compressed_images(bridge, kind):
    message = bridge.cv2_to_compressed_imgmsg(pixels("bgr8"), kind)
    expected = cv2.cvtColor(bridge.compressed_imgmsg_to_cv2(message), cv2.COLOR_BGR2RGB)
    np.testing.assert_array_equal(decode_rgb(message), expected)


@needs("rosbag2_py")
@pytest.mark.parametrize("name", [bags.PERSON, bags.ORDER, bags.ROAD])
def test_ros2_bag_reads_every_message(name):
    import rosbag2_py

    folder, count = get_package_share_path("upconv_tests") / "bags" / name, sum(map(len, bags.read(name)))
    assert f"Messages: {count}" in " ".join(ros2("bag", "info", folder).stdout.split())
    reader = rosbag2_py.SequentialReader()
    reader.open(rosbag2_py.StorageOptions(str(folder), "mcap"), rosbag2_py.ConverterOptions("", ""))
    assert len([reader.read_next() for _ in iter(reader.has_next, False)]) == count


@needs("ros2launch")
@pytest.mark.parametrize(("package", "file"), LAUNCH_FILES)
def test_ros2_launch_describes_every_argument(package, file):
    shown = ros2("launch", package, file, "--show-args")
    assert shown.returncode == 0, shown.stderr
    assert "'network':" in shown.stdout and "no description" not in shown.stdout


@needs("ros2launch")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scratch_assist demo.launch.py prat:=head", "there is no argument 'prat'"),
        ("scratch_assist demo.launch.py planner:=ompl", "planner"),
        ("upconv_ros iiwa.launch.py", "config"),
        ("upconv_ros zed.launch.py model:=absent.onnx", "absent.onnx"),
        ("road_seg_node kitti_replay.launch.py rate:=fast", "fast"),
        ("road_seg_node kitti_replay.launch.py drive:=absent", "absent"),
    ],
)
def test_ros2_launch_fails_on_a_bad_argument_names_it_and_leaves_no_process(start, arguments, cause):
    launch = start("ros2", "launch", *arguments.split(), stdin=subprocess.DEVNULL)
    assert launch.finish() == 1
    assert cause in launch.output and "Traceback" not in launch.output
    with pytest.raises(ProcessLookupError):
        os.killpg(launch.pid, signal.SIGKILL)


@needs("ros2launch")
def test_ros2_launch_replays_a_drive_to_its_end(tmp_path):
    launch = ros2("launch", "road_seg_node", "kitti_replay.launch.py", "rate:=10", f"out:={tmp_path / 'é: 1'}")
    assert launch.returncode == 0, launch.stdout
    assert len([json.loads(line) for line in (tmp_path / "é: 1/replay.jsonl").read_text().splitlines()]) == 30
