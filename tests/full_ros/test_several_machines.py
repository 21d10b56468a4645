"""The camera on one machine and the network on another, as two network namespaces. test_privacy.py has the default."""

import shlex
from pathlib import Path

CAMERA = "from upconv_tests import camera_checks, probe; camera_checks.check_road(probe.Probe()); print('checked')"


def test_one_switch_joins_two_machines(namespaces, root, start):
    network = root / "run", "launch", "road_seg_node", "road_seg.launch.py", "network:=subnet"
    camera = "env", "UPCONV_NETWORK=subnet", root / "run", "python", "-c", CAMERA
    commands = (shlex.join(map(str, command)) for command in (network, camera))
    machines = start(*namespaces, "--mount", "bash", Path(__file__).with_name("two_machines.sh"), *commands)
    assert machines.finish() == 0
    assert "checked" in machines.output
