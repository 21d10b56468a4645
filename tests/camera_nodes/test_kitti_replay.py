import json
import time
from unittest.mock import Mock

import av
import numpy as np
import psutil
import pytest
from nav_msgs.msg import OccupancyGrid
from rclpy.time import Time
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import CameraInfo, Image
from toy_camera import BOXES, CAMERA, COLOURS, person_labels, write_model

from road_seg_node.replay_node import ReplayNode
from road_seg_node.synthetic import FRAMES, LANE_M, SyntheticDrive
from upconv.errors import DatasetError
from upconv.pictures import read_ids, write_picture
from upconv.sources import find_inputs, open_as_one
from upconv.taxonomy import PARTS, ROAD
from upconv.video import VideoWriter
from upconv_ros.images import from_image

NUMBERS = (0, 1, 2, 7)
TIMES_NS = [1_317_042_145_000_000_001 + number * 10**8 for number in NUMBERS]
TIMESTAMPS = "".join(f"2011-09-26 13:02:25.{number}00000001\n" for number in range(10))
CAMERAS = """calib_time: 01-Jan-2012 12:00:00
R_rect_00: 1 0 0 0 1 0 0 0 1
S_rect_02: 3.2e+02 2.56e+02
P_rect_02: 300 0 159.5 18 0 300 127.5 0 0 0 1 0
"""
PROJECTION = "300 0 159.5 18 0 300 127.5 0 0 0 1 0"
POSE = [[0, 0, 1, 0.27], [-1, 0, 0, 0.06], [0, -1, 0, 1.65]]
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
    recording = open_as_one(drive / inside)
    shots = list(recording.shots())
    assert [(shot.number, shot.time_ns) for shot in shots] == list(zip(NUMBERS, TIMES_NS, strict=True))
    rig = shots[0].rig((320, 256))
    assert (recording.period_s, rig.camera) == (0.1, CAMERA)
    np.testing.assert_allclose(rig.camera_to_ground[:3], POSE)


def test_an_odometry_sequence_has_times_and_a_pose(tmp_path):
    for number in range(2):
        for camera in ("image_2", "image_3"):
            write_picture(tmp_path / f"sequences/04/{camera}/{number:06}.png", COLOURS[LABELS])
    (tmp_path / "sequences/04/times.txt").write_bytes(b"0.000000e+00\r\n\r\n1.04e-01\r\n2.08e-01\r\n")
    (tmp_path / "sequences/04/calib.txt").write_text(f"P2: {PROJECTION}\n\nTr: 0 -1 0 0 0 0 -1 -0.08 1 0 0 -0.27\n")
    shots = list(open_as_one(tmp_path).shots())
    assert [shot.time_ns for shot in shots] == [0, 104_000_000]
    assert shots[1].rig((320, 256)).camera == CAMERA
    np.testing.assert_allclose(shots[1].rig((320, 256)).camera_to_ground[:3], POSE)


def test_of_the_road_set_only_the_left_pictures_count_each_with_its_own_calibration(tmp_path):
    for name in ("image_2/um_000000", "image_2/uu_000001", "image_3/um_000000", "gt_image_2/um_road_000000"):
        write_picture(tmp_path / f"training/{name}.png", COLOURS[LABELS])
    (tmp_path / "training/calib").mkdir()
    (tmp_path / "training/calib/um_000000.txt").write_text(
        f"P2: {PROJECTION}\nR0_rect: 1 0 0 0 1 0 0 0 1\nTr_cam_to_road: 1 0 0 0 0 1 0 -1.65 0 0 1 0.27\n"
    )
    assert [path.parent.name for path in find_inputs(tmp_path)] == ["image_2"] * 2
    first, second = (shot.rig((320, 256)) for shot in open_as_one(tmp_path).shots())
    assert (first.camera, second.camera) == (CAMERA, None)
    np.testing.assert_allclose(first.camera_to_ground[:3], POSE)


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
        next(open_as_one(drive).shots()).rig((320, 256))


@pytest.mark.parametrize(("count", "line"), [(30, f"[{'#' * 10}{'-' * 20}] frame 10 of 30"), (None, "Frame 10")])
def test_progress_is_a_bar_where_the_length_is_known(count, line):
    node = Mock(_played=10, _answered=9, _loop=False, _recording=Mock(count=count))
    ReplayNode._report_progress(node)
    node.get_logger().info.assert_called_once_with(line)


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
    np.testing.assert_array_equal(read_ids(tmp_path / "2024/replay_labels/000007.png"), LABELS)

    with AnyReader([tmp_path / "2024/replay_bag"]) as bag:
        counts = {name: topic.msgcount for name, topic in bag.topics.items()}
        recorded = {each.topic: bag.deserialize(data, each.msgtype) for each, _, data in bag.messages()}
    assert counts["/road_seg_node/labels"] == counts["/kitti/camera_info"] == 4 and counts["/tf_static"] == 1
    assert recorded["/road_seg_node/road_mask"].data.tobytes() == roads[0].data.tobytes()
    assert tuple(each.class_name for each in recorded["/road_seg_node/label_info"].class_map) == ROAD
    again = list(open_as_one(tmp_path / "2024/replay_bag").shots())
    assert [shot.time_ns for shot in again] == TIMES_NS and again[0].rig((320, 256)).camera == CAMERA
    np.testing.assert_array_equal(again[0].rgb(), COLOURS[LABELS])


def test_a_folder_of_pictures_of_people_gives_centroids_and_a_bad_one_is_named(start, root, tmp_path):
    for number, shift in ((2, 0), (10, 100)):
        write_picture(tmp_path / f"in/frame{number}.PNG", COLOURS[person_labels(shift)])
    (tmp_path / "in/frame3.png").write_text("text")
    model = write_model(tmp_path / "parts.onnx", PARTS)
    arguments = "drive:=in", "out:=out", "node:=part_seg_node", f"model:={model}", "delay:=0.3"
    launch = replay(start, root, *arguments, cwd=tmp_path)
    assert launch.finish() == 1
    assert "in/frame3.png: is not a picture" in launch.output
    lines = [json.loads(line) for line in (tmp_path / "out/replay.jsonl").read_text().splitlines()]
    heads = [(line["frame"], line["parts"][0]["centroid_px"], len(line["parts"])) for line in lines]
    assert heads == [(0, [54.5, 34.5], len(BOXES)), (2, [154.5, 34.5], len(BOXES))]


def test_a_cut_off_video_ends_the_replay_and_leaves_earlier_results_alone(start, root, tmp_path):
    with VideoWriter(tmp_path / "whole.mp4", 50) as video:
        for shift in range(24):
            video.write(COLOURS[person_labels(shift * 9)])
    with av.open(tmp_path / "whole.mp4") as whole, av.open(tmp_path / "cut.mkv", "w") as copy:
        stream = copy.add_stream_from_template(whole.streams.video[0])
        for packet in list(whole.demux())[:-1]:
            packet.stream = stream
            copy.mux(packet)
    content = (tmp_path / "cut.mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(content[: len(content) * 3 // 4])
    (tmp_path / "out").mkdir()
    (tmp_path / "out/replay.mp4").write_text("earlier")
    model = write_model(tmp_path / "road.onnx", ROAD)
    launch = replay(start, root, "drive:=cut.mkv", "out:=out", f"model:={model}", "delay:=0.3", cwd=tmp_path)
    assert launch.finish() == 1
    assert "cut.mkv: is cut off after" in launch.output and "Traceback" not in launch.output
    assert [(path.name, path.read_text()) for path in (tmp_path / "out").iterdir()] == [("replay.mp4", "earlier")]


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
