"""A recording's frames, published as a camera with its calibration and its pose."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from upconv.sources.recording import Rig
from upconv_ros.images import to_camera_info, to_image
from upconv_ros.qos import LATCHED
from upconv_ros.transforms import to_transform

GROUND_FRAME = "base_footprint"


class Player:
    def __init__(self, node: Node, fixed_pose: bool) -> None:
        self.poses = node.create_publisher(TFMessage, *(("/tf_static", LATCHED) if fixed_pose else ("/tf", 100)))
        self.infos = node.create_publisher(CameraInfo, "camera_info", 5)
        self.images = node.create_publisher(Image, "image", 5)

    def messages(self, rgb: np.ndarray, rig: Rig, time_ns: int) -> Iterator[tuple[Publisher, Any]]:
        """What to publish for a frame, the image last. Without calibration, camera_info is all zeros."""
        header = Header(stamp=Time(nanoseconds=time_ns).to_msg(), frame_id=rig.frame_id)
        if rig.camera_to_ground is not None:
            pose = TransformStamped(child_frame_id=rig.frame_id, transform=to_transform(rig.camera_to_ground))
            pose.header = Header(stamp=header.stamp, frame_id=GROUND_FRAME)
            yield self.poses, TFMessage(transforms=[pose])
        yield self.infos, to_camera_info(rig.camera, header) if rig.camera else CameraInfo(header=header)
        yield self.images, to_image(rgb, "rgb8", header)
