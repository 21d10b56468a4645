"""The checks of upconv_tests, which launch_testing runs under a full ROS 2, under our own launch runner."""

import sys

import pytest

from upconv_tests.scenarios import SCENARIOS


@pytest.mark.parametrize("scenario", SCENARIOS, ids=repr)
def test_the_outputs_match_the_truth_and_rviz_s_topics_are_there(start, probe, scenario):
    launch = start(sys.executable, "-m", "launch_runner", scenario.launch_file)
    scenario.check(probe)
    assert launch.ctrl_c() == 130
