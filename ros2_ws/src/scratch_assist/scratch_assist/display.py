"""What the behaviour shows in RViz. Nothing is made for a topic that nobody reads."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped, TransformStamped, Vector3
from nav_msgs.msg import Path
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import ColorRGBA, Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from scratch_assist import limits
from scratch_assist.arm import WORLD, Arm
from scratch_assist.behaviour import Status
from scratch_assist.guarding.guard import GuardReport
from scratch_assist.scratch import Scratch
from scratch_assist.words import spoken
from upconv_ros.images import to_point_cloud
from upconv_ros.qos import LATCHED
from upconv_ros.transforms import to_transform

_HEADER = Header(frame_id=WORLD)
"""Without a stamp, RViz takes the newest transform, whichever clock it follows."""
_PATH_POINTS = 60
_ARROW_M_PER_N = 0.06
_CAPTION_AT = Point(x=0.2, y=0.0, z=1.75)
_WHITE, _GREEN, _RED = (
    ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in ((1.0, 1.0, 1.0), (0.2, 0.9, 0.3), (1.0, 0.2, 0.2))
)


class Display:
    """The obstacles, the target and the path are those of the last plan."""

    def __init__(self, node: Any, arm: Arm) -> None:
        self._arm, self._shown = arm, dict[Any, object]()
        self._obstacles = node.create_publisher(PointCloud2, "~/obstacles", LATCHED)
        self._target = node.create_publisher(PoseStamped, "~/target", LATCHED)
        self._path = node.create_publisher(Path, "~/path", LATCHED)
        self._camera = node.create_publisher(TFMessage, "~/tf_static", LATCHED)
        self._markers = node.create_publisher(MarkerArray, "~/markers", 1)

    def show(self, camera_frame: str, camera_to_world: np.ndarray, scratch: Scratch | None) -> None:
        """The camera's pose is for a view that cannot use the drivers' own frames."""
        if camera_frame and self._is_due(self._camera, self):
            pose = TransformStamped(
                header=_HEADER, child_frame_id=camera_frame, transform=to_transform(camera_to_world)
            )
            self._camera.publish(TFMessage(transforms=[pose]))
        obstacles, route = (scratch and scratch.plan) or (None, None)
        if obstacles and self._is_due(self._obstacles, obstacles):
            self._obstacles.publish(to_point_cloud(obstacles.voxels_m[None], _HEADER))
        if route and self._is_due(self._target, route):
            self._target.publish(_pose(route.approach.spot.point, route.approach.spot.normal))
        if route and self._is_due(self._path, route):
            knots = route.knots[np.linspace(0, len(route.knots) - 1, _PATH_POINTS).astype(int)]
            self._path.publish(Path(header=_HEADER, poses=list(map(_pose, *self._arm.tip(knots)))))

    def show_state(self, status: Status, guard: GuardReport | None) -> None:
        if not (guard and self._markers.get_subscription_count()):
            return
        cause = guard.cause if guard.latched else status.cause
        words = status.phase.capitalize(), status.part and spoken(status.part), cause.reason, f"{guard.force_n:.1f}N"
        alarming = guard.latched or guard.force_n > limits.BAND_N[1]
        caption = Marker(header=_HEADER, ns="status", type=Marker.TEXT_VIEW_FACING, pose=Pose(position=_CAPTION_AT))
        caption.text = "\n".join(filter(None, words)).replace(" ", "_")  # RViz draws a space half a metre wide
        caption.scale.z, caption.color = 0.07, _RED if alarming else _WHITE
        arrow = Marker(header=_HEADER, ns="force", type=Marker.ARROW, action=Marker.DELETE)
        if guard.press_n > limits.BAND_N[0] / 2:
            tip, direction = self._arm.tip(guard.q)
            arrow.action, arrow.scale, arrow.color = Marker.ADD, Vector3(x=0.03, y=0.06), _RED if alarming else _GREEN
            arrow.points = [_point(tip - _ARROW_M_PER_N * guard.press_n * direction), _point(tip)]
        self._markers.publish(MarkerArray(markers=[caption, arrow]))

    def _is_due(self, publisher: Any, subject: object) -> bool:
        if self._shown.get(publisher) is subject or not publisher.get_subscription_count():
            return False
        self._shown[publisher] = subject
        return True


def _point(xyz: np.ndarray) -> Point:
    return Point(**dict(zip("xyz", xyz.tolist(), strict=True)))


def _pose(point: np.ndarray, direction: np.ndarray) -> PoseStamped:
    """Its x axis, which RViz draws as the arrow, is the direction."""
    pose = PoseStamped(header=_HEADER, pose=Pose(position=_point(point)))
    turn = pose.pose.orientation
    turn.x, turn.y, turn.z, turn.w = Rotation.align_vectors([direction], [[1, 0, 0]])[0].as_quat().tolist()
    return pose
