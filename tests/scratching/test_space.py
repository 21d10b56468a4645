"""What counts as an obstacle, beyond the surfaces that the camera sees."""

from dataclasses import replace

import numpy as np
import pytest
from bench import ARM, Bench, scene

from scratch_assist.planning.space import Space
from scratch_assist.seeing.calibration import corrected
from scratch_assist.seeing.seated import find_seated
from scratch_assist.seeing.sight import look
from upconv.geometry import transform_points


@pytest.fixture(scope="module")
def frame():
    bench = Bench()
    bench.physics.move("carer", np.zeros(3))
    bench.run_for(0.3)
    return bench.frame


def test_the_cameras_pose_is_corrected_from_the_tool_the_pedestal_and_the_floor(frame):
    to_camera, lap = np.linalg.inv(frame.camera_to_world @ scene().camera_error), np.array([0.3, 0, 0.7])
    before_m, after_m = (
        np.linalg.norm(transform_points(seen.camera_to_world @ to_camera, lap) - lap)
        for seen in (frame, corrected(ARM, frame))
    )
    assert after_m < 0.005 < before_m


def test_the_space_behind_the_person_is_solid_and_that_over_the_lap_is_free(frame):
    chest = scene().person.body.joints["spine02"]
    behind_m, ahead_m = Space(ARM, look(ARM, frame)).distance_m(chest + np.array([[-0.25, 0, -0.1], [0.5, 0, 0.2]]))
    assert behind_m == 0
    assert ahead_m > 0.1


def test_a_large_hole_in_the_depth_is_solid_all_along_its_ray(frame):
    point = np.array([0.6, 0.0, 1.1])
    column, row = frame.pixels_and_depths(point)[0].astype(int)
    depth_m = frame.depth_m.copy()
    depth_m[row - 15 : row + 15, column - 15 : column + 15] = np.nan
    assert Space(ARM, look(ARM, frame)).distance_m(point[None]) > 0.1
    assert Space(ARM, look(ARM, replace(frame, depth_m=depth_m))).distance_m(point[None]) == 0


def test_a_carer_beside_the_chair_is_told_from_the_person_in_it(frame):
    seated, own = find_seated(look(ARM, frame)), scene().person.body.vertices
    assert len(seated.others) > 1000
    assert np.median(seated.others[:, 1]) < own[:, 1].min()
    assert np.vstack(list(seated.clouds.values()))[:, 1].min() > own[:, 1].min() - 0.03
