"""A camera's images in; the drivable road out, as masks and from above."""

from functools import lru_cache

import numpy as np
from nav_msgs.msg import OccupancyGrid
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from road_seg_node.ground import GroundView
from tf2_ros import Buffer, TransformException, TransformListener
from upconv.errors import UpconvError
from upconv.geometry import Camera
from upconv_ros.analysis import Analysis
from upconv_ros.camera_node import CameraNode, Output
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node
from upconv_ros.transforms import from_transform

MAX_CELLS_ACROSS = 2000
MAX_POSE_AGE_S = 0.2
LOOPED_S = 5.0
"""A pose that is this much newer than the image is from before a bag looped or a simulation was reset."""


class RoadSegNode(CameraNode):
    def __init__(self) -> None:
        super().__init__("road_seg_node", default_model="road")
        self.require_classes("road")
        self._ground_frame = declare(self, "ground_frame", "base_footprint", "A frame whose z = 0 is the ground.")
        self._cell_m = declare(self, "cell_m", 0.2, "The side of a cell of the ground grid.", (0.01, 5.0))
        self._range_m = declare(self, "range_m", 40.0, "How far the grid reaches from the camera.", (5.0, 500.0))
        if 2 * self._range_m / self._cell_m > MAX_CELLS_ACROSS:
            raise UpconvError(f"the grid would be over {MAX_CELLS_ACROSS} cells across; raise cell_m or lower range_m")
        self._transforms = Buffer()
        self._listener = TransformListener(self._transforms, self)
        masks = {"~/road_mask": "road", "~/lane_mask": "ego_lane"}
        self.start(
            *(_mask_output(topic, name) for topic, name in masks.items() if name in self.segmenter.classes),
            Output("~/ground_grid", OccupancyGrid, self._ground_grid, uses_camera=True),
            Output("~/depth", Image, Analysis.depth_image, uses_camera=True),
        )

    def _ground_grid(self, analysis: Analysis) -> OccupancyGrid | None:
        frame = analysis.frame
        if frame.camera is None or (pose := self._camera_pose(frame.header)) is None:
            return None
        view = _ground_view(frame.camera, tuple(pose.ravel()), self._cell_m, self._range_m)
        cells = view.occupancy(_mask(analysis, "road"), analysis.hidden)
        grid = OccupancyGrid()
        grid.header.stamp, grid.header.frame_id = frame.header.stamp, self._ground_frame
        grid.info.resolution, (grid.info.height, grid.info.width) = self._cell_m, cells.shape
        grid.info.origin.position.x, grid.info.origin.position.y = view.corner_m.tolist()
        grid.data.frombytes(cells.tobytes())
        return grid

    def _camera_pose(self, header: Header) -> np.ndarray | None:
        """The pose at the image's time or, since poses often trail images, a little before."""
        frame_id, time = header.frame_id.lstrip("/"), Time.from_msg(header.stamp)
        try:
            found = self._transforms.lookup_transform(self._ground_frame, frame_id, Time())
            age_s = (time.nanoseconds - Time.from_msg(found.header.stamp).nanoseconds) / 1e9
            if age_s < -LOOPED_S:
                self._transforms.clear()  # it would refuse every new pose as too old
                raise TransformException(f"the newest was {-age_s:.0f} s later than the image")
            if not 0 <= age_s <= MAX_POSE_AGE_S:
                found = self._transforms.lookup_transform(self._ground_frame, frame_id, time)
        except TransformException as error:
            self.intake.complain(
                "/tf", f"no ground grid without a pose of '{frame_id}' in '{self._ground_frame}': {error}"
            )
            return None
        if found.transform.translation.z <= 0:
            self.intake.complain("/tf", f"no ground grid, because '{frame_id}' is not above '{self._ground_frame}'")
            return None
        return from_transform(found.transform)


@lru_cache(maxsize=2)
def _mask(analysis: Analysis, name: str) -> np.ndarray:
    return analysis.blanked(analysis.segmentation.probability(name) > 0.5, False)


def _mask_output(topic: str, name: str) -> Output:
    return Output(topic, Image, lambda analysis: analysis.mono(_mask(analysis, name) * np.uint8(255)))


@lru_cache(maxsize=1)
def _ground_view(camera: Camera, pose: tuple[float, ...], cell_m: float, range_m: float) -> GroundView:
    return GroundView.of(camera, np.reshape(pose, (4, 4)), cell_m, range_m)


def main() -> None:
    run_node(RoadSegNode)
