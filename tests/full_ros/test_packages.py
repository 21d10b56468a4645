"""What a full ROS 2 installs, held to what the code imports."""

import ast
import re
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]
PINS = dict(re.findall(r"^([\w-]+)(==\S+)", (ROOT / "docker/requirements.txt").read_text(), re.MULTILINE))
KEYS = {
    "cv2": "python3-opencv",
    "moveit": "moveit_py",
    "PIL": "python3-pil",
    "tf2_ros": "tf2_ros_py",
    **{name: f"python3-{name}" for name in ("jinja2", "numpy", "psutil", "rich", "soundfile", "yaml")},
}
BY_HAND = {"gz", "roboplan", "accelerate", "google", "onnx", "pydantic", "tensorboard", "timm", "torch"}
"""Gazebo Jetty, the other planner, and training."""


def imports(folder):
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


@pytest.mark.parametrize("package", sorted(ROOT.glob("ros2_ws/src/*/setup.py")), ids=lambda path: path.parent.name)
def test_whatever_a_package_imports_is_in_its_package_xml_or_the_requirements(package):
    name, manifest = package.parent.name, ElementTree.parse(package.with_name("package.xml"))
    needed = set(imports(package.with_name(name))) - {name, *sys.stdlib_module_names, *PINS, *BY_HAND}
    assert {KEYS.get(module, module) for module in needed} <= {each.text for each in manifest.iter("exec_depend")}


def test_the_requirements_are_the_versions_that_the_tests_run_on():
    assert PINS.items() <= tomllib.loads((ROOT / "pixi.toml").read_text())["pypi-dependencies"].items()
