import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from toy_camera import CAMERA, header

from part_seg_node.surface import find_surface
from road_seg_node.ground import FREE, OCCUPIED, UNKNOWN, GroundView
from upconv.datasets.kitti_raw import read_drive
from upconv.geometry import CalibrationError, Camera
from upconv.pictures import read_picture
from upconv.sources.kitti_calibration import LEVEL_CAMERA_TO_GROUND
from upconv_ros.calibration import read_calibration
from upconv_ros.images import to_camera_info
from upconv_ros.stereo import Stereo, View

PLUMB_BOB = replace(CAMERA, distortion=(-0.3, 0.1, 0.001, -0.002, 0.0))
RATIONAL = replace(CAMERA, distortion=(0.5, -0.1, 0.0, 0.0, 0.01, 0.8, 0.0, 0.0))
FISHEYE = replace(CAMERA, fx=170.0, fy=170.0, distortion=(0.04, 0.03, -0.03, 0.01), fisheye=True)
cameras = st.sampled_from([CAMERA, PLUMB_BOB, RATIONAL, FISHEYE])


@given(cameras, st.integers(0, 319), st.integers(0, 255), st.floats(0.1, 50))
def test_projection_undoes_back_projection(camera, u, v, depth_m):
    point = camera.back_project((u, v), depth_m)
    assert point[2] == depth_m
    np.testing.assert_allclose(camera.project(point), (u, v), atol=1e-3)


@pytest.mark.parametrize(
    ("camera", "model", "bent"),
    [
        (replace(CAMERA, distortion=(-0.3, 0, 0, 0, 0)), "plumb_bob", 0.4 * (1 - 0.3 * 0.16)),
        (replace(CAMERA, distortion=(0, 0, 0, 0, 0, 0.5, 0, 0)), "rational_polynomial", 0.4 / (1 + 0.5 * 0.16)),
        (replace(CAMERA, distortion=(0, 0, 0, 0)), "equidistant", np.arctan(0.4)),
    ],
)
def test_each_lens_model_follows_its_formula_unless_the_image_is_rectified(camera, model, bent):
    info = to_camera_info(camera, header(0))
    info.distortion_model = model
    assert Camera.from_info(info).project((0.4, 0, 1))[0] == pytest.approx(159.5 + 300 * bent)
    assert Camera.from_info(info, rectified=True) == CAMERA


def test_points_behind_or_far_beside_the_camera_do_not_land_in_the_picture():
    barrel = replace(CAMERA, distortion=(-0.2, 0, 0, 0, 0))
    assert np.isnan(barrel.project([(0, 0, -1), (2.2, 0, 1)])).all()


def test_a_calibration_follows_scaling_but_not_cropping_or_absence():
    np.testing.assert_allclose(CAMERA.resized(160, 128).back_project((-0.5, -0.5)), CAMERA.back_project((-0.5, -0.5)))
    with pytest.raises(CalibrationError, match="is for 320×256"):
        CAMERA.resized(320, 180)
    with pytest.raises(CalibrationError, match="not calibrated"):
        Camera.from_info(to_camera_info(replace(CAMERA, fx=0.0), header(0)))


def depth_of_plane(camera, point, normal):
    return (normal @ point) / (camera.back_project_image(np.ones((camera.height, camera.width))) @ normal)


@given(cameras, st.floats(-0.7, 0.7), st.floats(-0.7, 0.7))
def test_a_surface_is_found_despite_holes_and_a_thing_in_front(camera, across, down):
    normal = Rotation.from_euler("xy", [down, across]).apply([0, 0, -1])
    point = camera.back_project((180, 110), 1.0)
    depth_m = depth_of_plane(camera, point, normal)
    depth_m[::3, ::2], depth_m[:, 184:186] = np.nan, 0.6
    surface = find_surface(depth_m, camera, (180, 110), 12)
    np.testing.assert_allclose([surface.point, surface.normal], [point, normal], atol=1e-3)


def test_the_point_lies_on_a_round_limb_and_the_normal_points_out_of_it():
    rays, axis, radius = CAMERA.back_project_image(np.ones((256, 320)))[..., ::2], np.array([0.0, 1.0]), 0.05
    along, lengths = rays @ axis, (rays**2).sum(-1)
    with np.errstate(invalid="ignore"):
        depth_m = (along - np.sqrt(along**2 - lengths * (1 - radius**2))) / lengths
    surface = find_surface(depth_m, CAMERA, (164, 100), 9)
    outward = surface.point[::2] - axis
    assert np.linalg.norm(outward) == pytest.approx(radius, abs=0.001)
    assert surface.normal[::2] @ outward / radius > np.cos(np.radians(5))
    assert find_surface(depth_m, CAMERA, (20, 100), 9) is None


def test_the_ground_grid_puts_road_where_it_is_and_leaves_the_unseen_unknown():
    rays = CAMERA.back_project_image(np.ones((256, 320)))
    left_m = -rays[..., 0] * 1.65 / rays[..., 1]
    view = GroundView.of(CAMERA, LEVEL_CAMERA_TO_GROUND, cell_m=0.5, range_m=20)
    cells = view.occupancy((rays[..., 1] > 0) & (left_m > 0) & (left_m < 3))
    places = {(10, 1): FREE, (10, 4): OCCUPIED, (10, -1): OCCUPIED, (-10, 1): UNKNOWN, (1, 0): UNKNOWN, (5, 9): UNKNOWN}
    assert {xy: cells[tuple(((xy - view.corner_m) // 0.5).astype(int)[::-1])] for xy in places} == places


def wall_errors(views, distance_m):
    """Show a pair a speckled wall; the relative error of the depth at each raw left pixel."""
    texture = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (1200, 1200, 3), np.uint8), (0, 0), 1)
    pictures, depths = [], []
    for view in views:
        ones, turn = np.ones((view.camera.height, view.camera.width)), np.reshape(view.rotation_to_rectified, (3, 3))
        rays = view.camera.back_project_image(ones) @ turn.T
        depths.append(distance_m / rays[..., 2])
        on_wall = (rays[..., :2] * depths[-1][..., None] + (view.offset_m, 0)) * view.camera.fx / distance_m
        pictures.append(cv2.remap(texture, np.float32(on_wall + 600), None, cv2.INTER_LINEAR))
    return np.abs(Stereo(*views).depth_m(*pictures) / depths[0] - 1)[20:-20, 130:-40]


def test_a_raw_stereo_pair_gives_depth_at_the_raw_left_pixels():
    poses = [(0, (0.02, 0.06, 0.01)), (0.12, (-0.03, -0.02, 0))]
    views = [View(PLUMB_BOB, CAMERA, tuple(Rotation.from_euler("xyz", a).as_matrix().ravel()), x) for x, a in poses]
    assert (wall_errors(views, 1.5) < 0.02).mean() > 0.95


@pytest.mark.parametrize(("name", "size"), [("zed", (480, 270)), ("bb_xb3_stereo_camera_LR", (400, 300))])
def test_real_stereo_calibrations_give_depth(data, name, size):
    infos = [read_calibration(data / f"cameras/calibrations/{name}_{side}.yaml") for side in ("left", "right")]
    assert (wall_errors([View.from_info(info, False, size) for info in infos], 4.0) < 0.02).mean() > 0.9


@pytest.mark.parametrize("name", ["zed_left.yaml", "bb_xb3_stereo_camera_LR_right.yaml", "gopro_hero5_wide.json"])
def test_real_lenses_are_undone_right_into_the_corners(data, name):
    camera = Camera.from_info(read_calibration(data / "cameras/calibrations" / name))
    pixels = np.stack(np.meshgrid(np.linspace(0, camera.width - 1, 9), np.linspace(0, camera.height - 1, 9)), axis=-1)
    np.testing.assert_allclose(camera.project(camera.back_project(pixels)), pixels, atol=0.01)
    assert camera.distortion and camera.fisheye == name.startswith("gopro")


def test_a_calibration_file_is_read_or_refused_with_the_cause(tmp_path):
    info, path = to_camera_info(PLUMB_BOB, header(0, "")), tmp_path / "camera.yaml"
    keys = {"camera_matrix": "k", "distortion_coefficients": "d", "rectification_matrix": "r", "projection_matrix": "p"}
    matrices = {key: {"data": getattr(info, field).tolist()} for key, field in keys.items()}
    path.write_text(yaml.safe_dump(matrices | {"image_width": 320, "image_height": 256}))
    assert read_calibration(path) == info
    path.write_text(yaml.safe_dump(matrices))
    with pytest.raises(CalibrationError, match="lacks 'image_width'"):
        read_calibration(path)
    path.write_text("")
    with pytest.raises(CalibrationError, match="holds no keys"):
        read_calibration(path)


def test_a_gyroflow_profile_is_a_fisheye_calibration(tmp_path):
    lens = {"camera_matrix": FISHEYE.matrix.tolist(), "distortion_coeffs": FISHEYE.distortion}
    profile, path = {"calib_dimension": {"w": 320, "h": 256}, "fisheye_params": lens}, tmp_path / "hero.JSON"
    path.write_text(json.dumps(profile))
    assert Camera.from_info(read_calibration(path)) == FISHEYE
    path.write_text(json.dumps(profile | {"digital_lens": "gopro_superview"}))
    with pytest.raises(CalibrationError, match="SuperView"):
        read_calibration(path)


def test_stereo_depth_agrees_with_kitti_s_lidar(data):
    drive = read_drive(data / "kitti_raw")
    left = drive.files[0].with_stem("0000000005")
    views = [View(drive.camera, drive.camera, tuple(np.eye(3).ravel()), offset_m) for offset_m in (0, 0.5327)]
    depth_m = Stereo(*views).depth_m(read_picture(left), read_picture(left.parents[2] / "image_03/data" / left.name))
    lidar_m = cv2.imread(str(data / "kitti_raw/lidar_depth_image_02" / left.name), cv2.IMREAD_UNCHANGED) / 256
    near = (lidar_m > 0) & (lidar_m < 30)
    assert np.isfinite(depth_m[near]).mean() > 0.6
    assert np.nanmedian(np.abs(depth_m[near] / lidar_m[near] - 1)) < 0.04
