"""Each launch file that is tested with bags, and its check."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ament_index_python import get_package_share_path

from upconv_tests.camera_checks import check_body_parts, check_road
from upconv_tests.order_check import check_speech_to_plan
from upconv_tests.probe import Probe


@dataclass(frozen=True)
class Scenario:
    package: str
    name: str
    check: Callable[[Probe], None]

    @property
    def launch_file(self) -> Path:
        return get_package_share_path(self.package) / "launch" / f"{self.name}.launch.yaml"

    def __repr__(self) -> str:
        return self.name


SCENARIOS = (
    Scenario("part_seg_node", "part_seg", check_body_parts),
    Scenario("road_seg_node", "road_seg", check_road),
    Scenario("upconv_tests", "speech_to_plan", check_speech_to_plan),
)
