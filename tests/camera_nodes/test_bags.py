import cv2
import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore
from toy_camera import CAMERA, COLOURS, person_labels, write_model

from upconv.batch.segment_files import Options, segment_files
from upconv.batch.workers import Workers
from upconv.errors import PictureError
from upconv.pictures import read_ids
from upconv.sources import find_inputs, open_as_one
from upconv.taxonomy import PARTS

SHIFTS = {"/cam/left/image_raw/compressed": 0, "/cam/right/image_raw": 100}


def write_bag(folder, ending):
    """Three frames at 20 Hz from a stereo camera with depth. Returns the bag's one data file."""
    ros1 = ending == ".bag"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)

    def make(kind, *fields):
        return store.types[f"sensor_msgs/msg/{kind}"](*fields)

    def messages(number):
        stamp = store.types["builtin_interfaces/msg/Time"](7, number * 50_000_000)
        header = store.types["std_msgs/msg/Header"](*[number] * ros1, stamp, "eye")
        left, right = (COLOURS[person_labels(shift + number)] for shift in SHIFTS.values())
        lens = "plumb_bob", np.zeros(5), CAMERA.matrix.ravel(), np.eye(3).ravel(), np.zeros(12)
        return {
            "/cam/aligned_depth": make("Image", header, 1, 1, "mono16", 0, 2, np.ones(2, np.uint8)),
            "/cam/right/image_raw": make("Image", header, 256, 320, "rgb8", 0, 960, right.ravel()),
            "/cam/left/image_raw/compressed": make(
                "CompressedImage", header, "png", cv2.imencode(".png", left[..., ::-1])[1].ravel()
            ),
            "/cam/left/camera_info": make(
                "CameraInfo", header, 256, 320, *lens, 0, 0, make("RegionOfInterest", 0, 0, 0, 0, False)
            ),
        }

    folder.mkdir()
    plugin = rosbag2.StoragePlugin.MCAP if ending == ".mcap" else rosbag2.StoragePlugin.SQLITE3
    bag = rosbag1.Writer(folder / "a.bag") if ros1 else rosbag2.Writer(folder / "a", version=8, storage_plugin=plugin)
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    with bag:
        topics = {name: bag.add_connection(name, m.__msgtype__, typestore=store) for name, m in messages(0).items()}
        for number in range(3):
            for name, message in messages(number).items():
                bag.write(topics[name], 10**10 + number, serialize(message, message.__msgtype__))
    return next(folder.rglob(f"*{ending}"))


@pytest.mark.parametrize("ending", [".bag", ".db3", ".mcap"])
def test_a_bag_gives_its_main_camera_whether_found_in_a_folder_or_oddly_named(tmp_path, ending):
    file = write_bag(tmp_path / "in", ending)
    lone = tmp_path / f"día #1 50%25?{ending.upper()}"
    lone.write_bytes(file.read_bytes())
    assert len(find_inputs(tmp_path / "in")) == 1
    for given in (tmp_path / "in", lone):
        recording = open_as_one(given)
        shots = list(recording.shots())
        assert (recording.count, recording.period_s) == (3, 0.05)
        assert [shot.time_ns for shot in shots] == [7_000_000_000, 7_050_000_000, 7_100_000_000]
        np.testing.assert_array_equal(shots[2].rgb(), COLOURS[person_labels(2)])
        assert (shots[0].rig((320, 256)).frame_id, shots[0].rig((320, 256)).camera) == ("eye", CAMERA)


@pytest.mark.parametrize("ending", [".bag", ".db3", ".mcap"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_cut_off_bag_is_refused_in_one_line(tmp_path, ending, share):
    file = write_bag(tmp_path / "in", ending)
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
    with pytest.raises(PictureError, match=r"^[^\n]*/a(.bag)?: is cut off, damaged or no bag[^\n]*$"):
        list(open_as_one(tmp_path / "in").shots())


def test_each_camera_of_a_bag_keeps_its_own_results_and_depth_is_no_camera(tmp_path):
    file, workers = write_bag(tmp_path / "in", ".bag"), Workers(write_model(tmp_path / "m.onnx", PARTS), 1, "cpu")
    for (topic, shift), name in zip(SHIFTS.items(), ("a", "a_2"), strict=True):
        assert segment_files(workers, [file], tmp_path / "out", Options(topic=topic)) == 0
        np.testing.assert_array_equal(read_ids(tmp_path / f"out/{name}/000001.png"), person_labels(shift + 1))
    assert next(open_as_one(file, "cam/right/image_raw").shots()).rig((320, 256)).camera is None
    with pytest.raises(PictureError, match=f"choose from {', '.join(SHIFTS)}$"):
        open_as_one(file, "/cam/aligned_depth")


@pytest.mark.parametrize(("name", "focal_px"), [("compressed", None), ("single_depth_color_640x480", 613)])
def test_real_bags_give_their_colour_camera(data, name, focal_px):
    (shot,) = open_as_one(data / f"cameras/bags/{name}.bag").shots()
    rgb = shot.rgb()
    camera = shot.rig(rgb.shape[1::-1]).camera
    assert (rgb[..., 0] != rgb[..., 2]).mean() > 0.5
    assert (camera and round(camera.fx)) == focal_px
