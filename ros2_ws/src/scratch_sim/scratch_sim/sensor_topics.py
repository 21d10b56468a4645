"""The simulated sensors and clock, on the topics that a real cell's drivers would use."""

from typing import Any

from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Bool, Header
from upconv_interfaces import msg

from scratch_assist import wiring
from scratch_assist.arm import CAMERA, TOOL, load_arm
from scratch_assist.settings import Hardware
from scratch_sim.cell.simulation import Tick
from speech_node.features import RATE_HZ
from upconv.geometry import Camera
from upconv_ros.images import to_camera_info, to_image
from upconv_ros.stamps import stamp


class SensorTopics:
    def __init__(self, node: Any) -> None:
        self._clock_out = node.create_publisher(Clock, "/clock", 10)
        self._joints_out = node.create_publisher(JointState, Hardware.joint_states, 10)
        self._wrench_out = node.create_publisher(WrenchStamped, Hardware.wrench, 10)
        self._estop_out = node.create_publisher(Bool, wiring.ESTOP, 10)
        self._audio_out = node.create_publisher(msg.Audio, "audio", 100)
        self._image_out, self._depth_out = (node.create_publisher(Image, topic, 5) for topic in ("image", "depth"))
        self._info_out = node.create_publisher(CameraInfo, "camera_info", 5)

    def publish(self, tick: Tick, camera: Camera) -> None:
        now = stamp(tick.clock_s)
        if tick.joints is not None:
            names = load_arm().joint_names
            self._joints_out.publish(JointState(header=Header(stamp=now), name=names, position=tick.joints.tolist()))
        if tick.wrench is not None:
            wrench = Wrench(force=_vector(tick.wrench[:3]), torque=_vector(tick.wrench[3:]))
            self._wrench_out.publish(WrenchStamped(header=Header(stamp=now, frame_id=TOOL), wrench=wrench))
        if tick.estop is not None:
            self._estop_out.publish(Bool(data=tick.estop))
        self._clock_out.publish(Clock(clock=now))
        if tick.audio is not None:
            header = Header(stamp=stamp(max(tick.clock_s - len(tick.audio) / RATE_HZ, 0)))
            audio = msg.Audio(header=header, sample_rate_hz=RATE_HZ, channels=1)
            audio.samples.frombytes(tick.audio.tobytes())
            self._audio_out.publish(audio)
        if tick.frame and tick.frame.depth_m is not None:
            header = Header(stamp=stamp(tick.frame.time_s), frame_id=CAMERA)
            self._info_out.publish(to_camera_info(camera, header))
            self._depth_out.publish(to_image(tick.frame.depth_m, "32FC1", header))
            self._image_out.publish(to_image(tick.frame.rgb, "rgb8", header))


def _vector(values: Any) -> Vector3:
    return Vector3(**dict(zip("xyz", values.tolist(), strict=True)))
