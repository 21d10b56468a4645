"""Records the bags afresh: python -m upconv_tests.record ros2_ws/src/upconv_tests/bags"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from geometry_msgs.msg import TransformStamped, WrenchStamped
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from upconv_interfaces.msg import Audio

from road_seg_node.synthetic import LANE_M, SyntheticDrive
from scratch_assist.arm import CAMERA, TOOL, WORLD, load_arm
from scratch_assist.settings import Hardware
from scratch_assist.words import spoken
from scratch_sim.cell.physics import TICK_S, Physics
from scratch_sim.cell.scene import draw_scene
from scratch_sim.cell.simulation import Simulation, Tick
from scratch_sim.judging.truth import PartFinder
from speech_node.features import RATE_HZ
from upconv.files import atomic_folder
from upconv.geometry import transform_points
from upconv.sources.kitti_calibration import CAMERA_FRAME, LEVEL_CAMERA_TO_GROUND
from upconv_ros.bag_writer import BagWriter
from upconv_ros.images import to_camera_info, to_image
from upconv_ros.player import GROUND_FRAME
from upconv_ros.stamps import stamp
from upconv_ros.transforms import to_transform
from upconv_tests import bags

_SEED, _FRAMES = 0, 3


def record_cell(out: Path) -> None:
    """Gazebo, with the arm at home. The truth holds for every frame, so it is recorded with the first."""
    with TemporaryDirectory() as folder, _bag(out / bags.PERSON) as person, _bag(out / bags.ORDER) as order:
        physics = Physics(Path(folder), draw_scene(_SEED))
        simulation, frames = Simulation(physics, _SEED), 0
        for tick in _ticks(simulation):
            _add_sensors(order, tick)
            if tick.frame and tick.frame.depth_m is not None and (frames := frames + 1) <= _FRAMES:
                header, time_ns = Header(stamp=stamp(tick.frame.time_s), frame_id=CAMERA), round(tick.clock_s * 1e9)
                person.add("/camera_info", to_camera_info(physics.view.camera, header), time_ns)
                person.add("/depth", _millimetres(tick.frame.depth_m, header), time_ns)
                person.add("/image", _jpeg(tick.frame.rgb, header), time_ns)
                if frames == 1:
                    _add_truth(person, physics, tick, header)
        physics.close()


def record_road(out: Path) -> None:
    drive = SyntheticDrive()
    pose = TransformStamped(child_frame_id=CAMERA_FRAME, transform=to_transform(LEVEL_CAMERA_TO_GROUND))
    pose.header.frame_id = GROUND_FRAME
    with _bag(out / bags.ROAD) as bag:
        bag.add("/tf_static", TFMessage(transforms=[pose]), 10**9, latched=True)
        for second in range(1, _FRAMES + 1):
            header, index = Header(stamp=stamp(second), frame_id=CAMERA_FRAME), round((second - 1) / drive.period_s)
            road = abs(drive.across_road_m(index)) < LANE_M
            road = np.pad(road, ((drive.camera.height - len(road), 0), (0, 0)))
            bag.add("/camera_info", to_camera_info(drive.camera, header), second * 10**9)
            bag.add("/image", _jpeg(drive.picture(index), header), second * 10**9)
            bag.add("/truth/road", to_image(road * 255, "mono8", header), second * 10**9)


def _ticks(simulation: Simulation) -> Iterator[Tick]:
    yield from (simulation.tick() for _ in range(round(bags.QUIET_S / TICK_S)))
    seconds = simulation.voice.say(f"Start, scratch my {spoken(bags.ORDERED_PART)}.") + 0.5
    yield from (simulation.tick() for _ in range(round(round(seconds, 1) / TICK_S)))


def _add_sensors(bag: BagWriter, tick: Tick) -> None:
    assert tick.joints is not None and tick.wrench is not None
    header, time_ns = Header(stamp=stamp(tick.clock_s), frame_id=TOOL), round(tick.clock_s * 1e9)
    joints = JointState(header=header, name=load_arm().joint_names, position=tick.joints.tolist())
    wrench = WrenchStamped(header=header)
    wrench.wrench.force.x, wrench.wrench.force.y, wrench.wrench.force.z = tick.wrench[:3].tolist()
    bag.add(Hardware.joint_states, joints, time_ns)
    bag.add(Hardware.wrench, wrench, time_ns)
    if tick.audio is not None:
        bag.add(
            "/audio", Audio(header=header, sample_rate_hz=RATE_HZ, channels=1, samples=tick.audio.tolist()), time_ns
        )


def _add_truth(bag: BagWriter, physics: Physics, tick: Tick, header: Header) -> None:
    assert tick.truth.frame and tick.truth.frame.depth_m is not None
    view, depth_m, time_ns = physics.view, tick.truth.frame.depth_m, round(tick.clock_s * 1e9)
    points = transform_points(view.optical_to_world, view.camera.back_project_image(np.nan_to_num(depth_m, posinf=0)))
    pose = TransformStamped(header=Header(frame_id=WORLD), transform=to_transform(view.optical_to_world))
    bag.add("/truth/camera", pose, time_ns)
    bag.add("/truth/depth", _millimetres(depth_m, header), time_ns)
    bag.add("/truth/labels", to_image(PartFinder(physics.body).at(points), "mono8", header), time_ns)


def _millimetres(depth_m: np.ndarray, header: Header) -> object:
    return to_image(np.rint(1000 * np.nan_to_num(depth_m, posinf=0, neginf=0)), "16UC1", header)


def _jpeg(rgb: np.ndarray, header: Header) -> CompressedImage:
    jpeg = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 92])[1]
    return CompressedImage(header=header, format="jpeg", data=jpeg.tobytes())


@contextmanager
def _bag(folder: Path) -> Iterator[BagWriter]:
    with atomic_folder(folder) as partial, BagWriter(partial) as bag:
        yield bag


if __name__ == "__main__":
    record_road(Path(sys.argv[1]))
    record_cell(Path(sys.argv[1]))
