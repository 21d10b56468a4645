import time

import av
import numpy as np
import psutil
import pytest
from nav_msgs.msg import OccupancyGrid
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from toy_camera import CAMERA, COLOURS, write_model

from road_seg_node.synthetic import FRAMES, LANE_M, SyntheticDrive
from upconv.errors import DatasetError
from upconv.kitti_raw import read_drive
from upconv.pictures import write_picture
from upconv.taxonomy import ROAD
from upconv_ros.images import from_image

NUMBERS = (0, 1, 2, 7)
TIMES_NS = [1_317_042_145_000_000_001 + number * 10**8 for number in NUMBERS]
TIMESTAMPS = "".join(f"2011-09-26 13:02:25.{number}00000001\n" for number in range(10))
CAMERAS = """calib_time: 01-Jan-2012 12:00:00
R_rect_00: 1 0 0 0 1 0 0 0 1
S_rect_02: 3.2e+02 2.56e+02
P_rect_02: 300 0 159.5 18 0 300 127.5 0 0 0 1 0
"""
LABELS = np.zeros((256, 320), np.uint8)
LABELS[140:, :160], LABELS[140:, 100:160] = 1, 2


@pytest.fixture
def drive(tmp_path):
    folder = tmp_path / "día 1: $(x)/drive_sync"
    for number in NUMBERS:
        write_picture(folder / f"image_02/data/{number:010}.png", COLOURS[LABELS])
    (folder / "image_02/data/._0000000000.png").touch()
    (folder / "image_02/timestamps.txt").write_text(TIMESTAMPS)
    (folder.parent / "calib_cam_to_cam.txt").write_text(CAMERAS)
    (folder.parent / "calib_velo_to_cam.txt").write_text("R: 0 -1 0 0 0 -1 1 0 0\nT: 0 -0.08 -0.27\n")
    return folder


@pytest.mark.parametrize("inside", [".", "..", "../..", "image_02", "image_02/data"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", " \r\n\r\n"])
def test_a_drive_is_read_as_people_have_it(drive, inside, newline):
    for file in drive.parent.rglob("*.txt"):
        file.write_bytes(file.read_text().replace("\n", newline).encode("utf-8-sig"))
    read = read_drive(drive / inside)
    assert (read.times_ns, read.period_s, read.camera) == (TIMES_NS, 0.1, CAMERA)
    np.testing.assert_allclose(read.camera_to_ground[:3], [[0, 0, 1, 0.27], [-1, 0, 0, 0.06], [0, -1, 0, 1.65]])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("image_02/timestamps.txt", TIMESTAMPS[:90], "has 3 times, but there is a frame number 7"),
        ("image_02/timestamps.txt", TIMESTAMPS + "noon", "'noon' is not a time"),
        ("image_02/timestamps.txt", TIMESTAMPS * 2, "is not later than the line before"),
        ("../calib_cam_to_cam.txt", CAMERAS[:-4], "'P_rect_02:' with 12 numbers"),
        ("../calib_cam_to_cam.txt", None, "unzip the day's calibration"),
    ],
)
def test_a_damaged_drive_is_refused_with_the_cause(drive, file, text, message):
    (drive / file).write_text(text) if text else (drive / file).unlink()
    with pytest.raises(DatasetError, match=message):
        read_drive(drive)


def replay(start, root, *arguments, **options):
    return start(root / "run", "launch", "road_seg_node", "kitti_replay.launch.py", *arguments, **options)


def stamps(messages):
    return [Time.from_msg(message.header.stamp).nanoseconds for message in messages]


def count_frames(path):
    with av.open(str(path)) as video:
        return sum(1 for _ in video.decode(video=0))


def test_every_frame_gets_its_masks_even_from_a_node_that_stalls(start, root, probe, drive, tmp_path):
    topics = {"/road_seg_node/road_mask": Image, "/road_seg_node/lane_mask": Image}
    topics |= {"/road_seg_node/ground_grid": OccupancyGrid, "/kitti/camera_info": CameraInfo}
    roads, lanes, grids, infos = (probe.listen(kind, topic, wait=False) for topic, kind in topics.items())
    model = write_model(tmp_path / "road.onnx", ROAD)
    launch = replay(start, root, f"drive:={drive}", f"model:={model}", "out:=2024", "rate:=4", "delay:=6", cwd=tmp_path)
    probe.until(lambda: infos)
    (node,) = [p for p in psutil.Process(launch.pid).children(True) if p.cmdline()[1].endswith("/road_seg_node")]
    node.suspend()
    time.sleep(0.3)  # the fault itself: longer than the rest of the drive takes
    node.resume()
    probe.until(lambda: launch.poll() is not None and len(roads) == len(lanes) == 4 and grids)

    assert launch.returncode == 0
    assert stamps(roads) == stamps(lanes) == stamps(infos) == TIMES_NS
    np.testing.assert_array_equal(from_image(roads[0])[..., 0], 255 * (LABELS > 0))
    np.testing.assert_array_equal(from_image(lanes[0])[..., 0], 255 * (LABELS == 2))
    info, cells = grids[-1].info, np.reshape(grids[-1].data, (grids[-1].info.height, -1))
    column = int((10 - info.origin.position.x) / info.resolution)
    assert [cells[int((y - info.origin.position.y) / info.resolution), column] for y in (2, -2, 20)] == [0, 100, -1]
    assert count_frames(tmp_path / "2024/replay.mp4") == 4


def test_the_shipped_model_finds_the_synthetic_road_and_ctrl_c_keeps_the_video(start, root, probe, tmp_path):
    masks = probe.listen(Image, "/road_seg_node/road_mask", wait=False)
    launch = replay(start, root, "loop:=true", "rate:=10", f"out:={tmp_path}")
    probe.until(lambda: len(masks) > FRAMES)
    assert launch.ctrl_c() == 130
    assert "cvlibs.net" in launch.output
    assert count_frames(tmp_path / "replay.mp4") == FRAMES
    truth = np.abs(SyntheticDrive().across_road_m(0)) < LANE_M
    found = from_image(masks[0])[-len(truth) :, :, 0] > 0
    assert (truth & found).sum() / (truth | found).sum() > 0.7


def test_a_real_drive_is_replayed_with_its_own_times(start, root, probe, data):
    masks = probe.listen(Image, "/road_seg_node/road_mask", wait=False)
    folder = data / "kitti_raw/2011_09_26/2011_09_26_drive_0001_sync"
    launch = replay(start, root, f"drive:={folder}", "rate:=10", "delay:=6")
    probe.until(lambda: launch.poll() is not None and len(masks) == 10)
    assert launch.returncode == 0
    lines = (folder / "image_02/timestamps.txt").read_text().split()[1::2]
    numbers = sorted(int(file.stem) for file in folder.glob("image_02/data/*"))
    assert [mask.header.stamp.nanosec for mask in masks] == [int(lines[number][-9:]) for number in numbers]
    assert all((mask.width, mask.height) == (1242, 375) and 0.05 < np.mean(mask.data) / 255 < 0.5 for mask in masks)
