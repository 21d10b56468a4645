"""./run itself. Its set-up steps are tried on a copy, with a step of the test's own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.fixture
def step(root, tmp_path):
    """The command line that runs a shell script as a set-up step with the given inputs."""
    frame = 'set -euo pipefail; root=$1; fail() { exit 1; }; source "$2"; step trial "$3" Trying bash -c "$4"'
    return lambda inputs, script: ("bash", "-c", frame, "-", tmp_path, root / "standalone/setup.sh", inputs, script)


def test_a_step_runs_again_only_after_a_failure_or_a_change(step):
    assert run(*step("a", "exit 1")).returncode == 1
    assert run(*step("a", "echo first")).stderr == "[setup] Trying\nfirst\n"
    assert run(*step("a", "echo second")).stderr == ""
    assert run(*step("b", "kill -INT 0"), start_new_session=True).returncode != 0
    assert "half done" in run(*step("a", "echo half done")).stderr


def test_two_runs_at_once_do_a_step_once(step, start, until, tmp_path):
    script = "echo doing; until [ -e go ]; do sleep 0.02; done"
    first = start(*step("a", script), cwd=tmp_path)
    until(lambda: "doing" in first.output)
    second = start(*step("a", script), cwd=tmp_path)
    until(lambda: "Waiting" in second.output)
    (tmp_path / "go").touch()
    assert (first.finish(), second.finish()) == (0, 0)
    assert "doing" not in second.output


def test_another_platform_gets_one_sentence(root, tmp_path):
    shutil.copy(root / "run", tmp_path)
    shutil.copytree(root / "standalone", tmp_path / "standalone")
    (tmp_path / "uname").write_text("#!/bin/sh\necho Linux aarch64\n")
    (tmp_path / "uname").chmod(0o755)
    result = run(tmp_path / "run", "setup", env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert result.returncode == 1
    assert result.stderr == "./run needs Linux on x86-64; on Linux aarch64, use a ROS 2 Jazzy installation.\n"


def test_a_path_that_the_build_tools_cannot_use_is_refused_before_any_download(root, tmp_path):
    shutil.copytree(root / "standalone", tmp_path / "my robots/standalone")
    result = run(shutil.copy(root / "run", tmp_path / "my robots"), "setup")
    assert "move Upconv to a path without spaces" in result.stderr
    assert not (tmp_path / "my robots/.pixi").exists()


def test_a_command_runs_in_the_caller_s_folder_with_its_arguments_untouched(root, tmp_path):
    script = "import os, sys, rclpy, upconv_interfaces.msg; print(os.getcwd(), sys.argv[1:]); sys.exit(7)"
    result = run(root / "run", "python", "-c", script, "a b", "$x", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (7, f"{tmp_path} ['a b', '$x']\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dmeo"], "There is no command 'dmeo'"),
        (["demo", "--prat", "head"], "Usage: ./run demo"),
        (["demo", "--seed"], "Usage: ./run demo"),
        (["launch", "road_seg_node", "kiti.launch.py"], "it has kitti_replay.launch.py"),
    ],
)
def test_a_mistyped_command_gets_one_line(root, arguments, message):
    result = run(root / "run", *arguments)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_killed_node_s_shared_memory_is_freed_and_a_live_one_s_is_not(root, start, until):
    script = (
        "import rclpy, time; rclpy.init(); node = rclpy.create_node('idle'); print('up', flush=True); time.sleep(999)"
    )
    killed, alive = nodes = [start(sys.executable, "-c", script) for _ in range(2)]
    until(lambda: all("up" in node.output for node in nodes))
    locks = [
        next(Path(f.path) for f in psutil.Process(node.pid).open_files() if "_el" in f.path and "port" not in f.path)
        for node in nodes
    ]
    for lock in locks:
        os.utime(lock, (0, 0))  # a brand-new one is left alone
    killed.kill()
    killed.finish()
    run(root / "run", "true")
    assert [Path(str(lock).removesuffix("_el")).exists() for lock in locks] == [False, True]
    assert alive.poll() is None


def test_a_container_s_small_shared_memory_is_shared_out(root):
    isolate = "unshare", "--map-root-user", "--mount", "bash", "-c"
    mount = "mount -t tmpfs -o size=64m none /dev/shm"
    if not shutil.which("unshare") or run(*isolate, mount).returncode:
        pytest.skip("needs a mount namespace of its own")
    eight_participants = """
import glob, rclpy
contexts = [rclpy.Context() for _ in range(8)]
nodes = [context.init() or rclpy.create_node("idle", context=context) for context in contexts]
print(len(glob.glob("/dev/shm/fastrtps_" + "[0-9a-f]" * 16)))
"""
    assert run(*isolate, f'{mount} && "$0" python -c "$1"', root / "run", eight_participants).stdout == "8\n"
