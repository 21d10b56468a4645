"""The bag checks under launch_testing: `launch_test` on this file, or `colcon test`."""

import unittest
from contextlib import closing

import launch_testing
import launch_testing.actions
import launch_testing.asserts
import pytest
from launch.actions import IncludeLaunchDescription

from launch import LaunchDescription
from upconv_tests.probe import Probe, isolate
from upconv_tests.scenarios import SCENARIOS, Scenario


@pytest.mark.launch_test
@launch_testing.parametrize("scenario", SCENARIOS)
def generate_test_description(scenario: Scenario) -> LaunchDescription:
    isolate()
    return LaunchDescription(
        [IncludeLaunchDescription(str(scenario.launch_file)), launch_testing.actions.ReadyToTest()]
    )


class TestWithBags(unittest.TestCase):
    def test_the_outputs_match_the_truth(self, scenario: Scenario) -> None:
        with closing(Probe()) as probe:
            scenario.check(probe)


@launch_testing.post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_every_node_ends_cleanly(self, proc_info: launch_testing.ProcInfoHandler) -> None:
        launch_testing.asserts.assertExitCodes(proc_info)
