"""road_seg_node in a process of its own, with a model that gives depth and a calibration from a file."""

import json

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import Image, PointCloud2
from tf2_msgs.msg import TFMessage
from toy_camera import CAMERA, Driver, first_answers, header, write_model

from upconv.sources.kitti_calibration import LEVEL_CAMERA_TO_GROUND
from upconv.taxonomy import SCENE
from upconv_ros.images import from_image
from upconv_ros.transforms import to_transform

OUT = "/road_seg_node/"
ESTIMATE_M = 6.0


@pytest.fixture(scope="module")
def node(start_for_module, tmp_path_factory):
    folder = tmp_path_factory.mktemp("road")
    write_model(folder / "scene.onnx", SCENE, ESTIMATE_M / CAMERA.fx)
    lens = {"camera_matrix": CAMERA.matrix.tolist(), "distortion_coeffs": [0] * 4}
    (folder / "lens.json").write_text(json.dumps({"calib_dimension": {"w": 320, "h": 256}, "fisheye_params": lens}))
    parameters = "-p", "model:=scene.onnx", "-p", "calibration:=lens.json"
    node = start_for_module("road_seg_node", "--ros-args", *parameters, cwd=folder)
    yield node
    assert node.ctrl_c() == 0


def test_the_cloud_is_estimated_only_for_a_camera_that_measures_no_depth(node, probe):
    depths, clouds = probe.listen(Image, OUT + "depth"), probe.listen(PointCloud2, OUT + "points")
    driver = Driver(probe, info=None, depth=None)
    for cloud_m in (ESTIMATE_M, 2.0):
        depth, cloud = first_answers(probe, driver.send, depths, clouds)
        np.testing.assert_allclose(from_image(depth), ESTIMATE_M, rtol=0.02)
        x, _, z = np.frombuffer(cloud.data, "<f4").reshape(256, 320, 3)[127, 319]
        assert (z, x / z) == (pytest.approx(cloud_m, rel=0.02), pytest.approx(np.tan(159.5 / 300), rel=0.001))
        driver.depths = driver.depths or probe.publisher(Image, "depth")
        probe.until(lambda: driver.send(1) or np.frombuffer(clouds[-1].data, "<f4")[2] == 2)


def test_the_ground_grid_follows_a_moving_camera_also_after_a_bag_has_looped(node, probe):
    grids, poses = probe.listen(OccupancyGrid, OUT + "ground_grid"), probe.publisher(TFMessage, "/tf")
    driver = Driver(probe, info=None, depth=None)
    for seconds, ahead_m in ((5000, 30.0), (4000, 0.0)):
        pose = TransformStamped(header=header(seconds, "base_footprint"), child_frame_id="optical")
        pose.transform = to_transform(LEVEL_CAMERA_TO_GROUND)
        pose.transform.translation.x = ahead_m

        def answered(pose=pose):
            poses.publish(TFMessage(transforms=[pose]))
            driver.send(pose.header.stamp.sec)
            return grids and grids[-1].header == pose.header

        probe.until(answered)
        assert grids[-1].info.origin.position.x == pytest.approx(ahead_m - 40)
