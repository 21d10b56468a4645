"""What every back end of the planning service must do. Paths are checked without the planner's help."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree

from scratch_assist.arm import FIXED_LINKS, HOME, load_arm
from scratch_assist.motion import line
from scratch_assist.planning.planners import BACK_ENDS, installed, load_planner

ARM, VOXEL_M, NOTHING = load_arm(), 0.02, np.empty((0, 3))
START, GOAL = np.array([-0.9, 0.9, 0, -0.6, 0, 0.6, 0]), np.array([0.9, 0.9, 0, -0.6, 0, 0.6, 0])


@pytest.fixture(scope="module", params=BACK_ENDS)
def planner(request):
    if request.param not in installed():
        pytest.skip(f"{request.param} is not installed; see docs/ros2.md")
    return load_planner(ARM, request.param)


def block(centre, cells=3):
    offsets = np.mgrid[:cells, :cells, :cells].reshape(3, -1).T - cells // 2
    return (np.floor(centre / VOXEL_M) + offsets + 0.5) * VOXEL_M


def gap_m(path, voxels):
    """From the moving links' enclosing spheres, which are up to 12 mm wider than the links, to the voxels' centres."""
    poses, moving = np.vstack([line(*leg) for leg in pairwise(path)]), ~np.isin(ARM.sphere_links, FIXED_LINKS)
    return (KDTree(voxels).query(ARM.sphere_centres(poses))[0] - ARM.sphere_radii_m)[:, moving].min()


def some_plan(planner, *request):
    """The search has a time limit, which a loaded machine may miss."""
    return next(path for path in (planner.plan(*request, VOXEL_M) for _ in range(30)) if len(path))


def test_free_space_is_crossed_in_one_leg(planner):
    np.testing.assert_array_equal(some_plan(planner, START, GOAL, NOTHING), [START, GOAL])


@pytest.mark.parametrize("seed", range(8))
def test_a_detour_has_the_ends_asked_for_and_keeps_its_distance_between_waypoints(planner, seed):
    rng = np.random.default_rng(seed)
    voxels = block(ARM.tip(START + rng.uniform(0.35, 0.65) * (GOAL - START))[0], cells=rng.integers(1, 8))
    assert gap_m([START, GOAL], voxels) < 0.01
    path = some_plan(planner, START, GOAL, voxels)
    np.testing.assert_allclose(path[[0, -1]], [START, GOAL], atol=1e-9)
    assert ARM.within_limits(path) and len(path) <= 5
    assert gap_m(path, voxels) > 0.015


@pytest.mark.parametrize("end", [START, GOAL], ids=["start", "goal"])
def test_an_end_in_an_obstacle_gives_no_path_and_the_obstacle_is_then_forgotten(planner, end):
    assert planner.plan(START, GOAL, block(ARM.tip(end)[0]), VOXEL_M).shape == (0, 7)
    assert len(some_plan(planner, START, GOAL, NOTHING)) == 2


def test_the_tool_and_the_links_are_padded(planner):
    """The tip's ball gets 15 mm and the wrist's 30 mm."""
    tip, direction = ARM.tip(GOAL)
    wrist, near = ARM.link_poses(GOAL)["lbr_link_6"], GOAL + 0.001
    for surface, outwards, padding_m in ((tip, direction, 0.015), (wrist[:3] @ [0, 0.08, 0, 1], wrist[:3, 1], 0.03)):
        inside, outside = (((surface + (padding_m + off) * outwards) // 0.002 + 0.5) * 0.002 for off in (-0.004, 0.006))
        assert not len(planner.plan(near, GOAL, inside[None], 0.002))
        assert any(len(planner.plan(near, GOAL, outside[None], 0.002)) for _ in range(30))


@pytest.mark.parametrize("angle", [ARM.upper_rad[-1] + 0.05, np.nan, np.inf])
def test_an_end_past_the_limits_gives_no_path(planner, angle):
    beyond = np.append(GOAL[:-1], angle)
    assert not len(planner.plan(START, beyond, NOTHING, VOXEL_M))
    assert not len(planner.plan(beyond, START, NOTHING, VOXEL_M))


def test_a_goal_in_the_pedestal_gives_no_path(planner):
    assert not len(planner.plan(HOME, np.array([0, 1.9, 0, -1.6, 0, 0.6, 0]), NOTHING, VOXEL_M))


def test_voxels_on_the_fixed_base_stop_nothing(planner):
    assert len(some_plan(planner, START, GOAL, block(ARM.link_poses(HOME)["lbr_link_0"][:3, 3]))) == 2
