"""The launch runner, with real processes that misbehave."""

import contextlib
import json
import os
import signal
import sys

import psutil
import pytest
import yaml

from launch_runner import LaunchError, description

NODE = f"""#!{sys.executable}
import os, pathlib, signal, subprocess, sys, time

def back_out(*_):
    time.sleep(0.3)
    print("backed out, helper", "alive" if helper.poll() is None else "dead")
    sys.exit(0)

signal.signal(signal.SIGINT, signal.SIG_IGN if sys.argv[1] == "deaf" else back_out)
helper = subprocess.Popen(["sleep", "1000"], start_new_session=True)
print("pids", os.getpid(), helper.pid)
while not (order := pathlib.Path(sys.argv[1])).exists():
    time.sleep(0.02)
sys.exit(int(order.read_text()))
"""
PRINT_PARAMETERS = f"""#!{sys.executable}
import json, rclpy
rclpy.init()
node = rclpy.create_node("unnamed", automatically_declare_parameters_from_overrides=True)
values = {{name: parameter.value for name, parameter in node.get_parameters_by_prefix("").items()}}
print(json.dumps([node.get_fully_qualified_name(), node.resolve_topic_name("old"), values], default=list))
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Makes the package `toy`, and writes launch files."""
    for name, text in {"node": NODE, "parameters": PRINT_PARAMETERS}.items():
        (tmp_path / "lib/toy").mkdir(parents=True, exist_ok=True)
        (tmp_path / "lib/toy" / name).write_text(text)
        (tmp_path / "lib/toy" / name).chmod(0o755)
    (tmp_path / "share/ament_index/resource_index/packages").mkdir(parents=True)
    (tmp_path / "share/ament_index/resource_index/packages/toy").touch()
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"{tmp_path}:{os.environ['AMENT_PREFIX_PATH']}")
    monkeypatch.chdir(tmp_path)

    def write(*entries, name="toy.launch.yaml"):
        (tmp_path / name).write_text(yaml.safe_dump({"launch": list(entries)}))
        return tmp_path / name

    return write


def node(name, **more):
    return {"node": {"pkg": "toy", "exec": "node", "name": name, "args": name, "output": "screen", **more}}


@pytest.fixture
def launch(write, start, until):
    def launch(*nodes):
        runner = start(sys.executable, "-m", "launch_runner", write(*nodes))
        until(lambda: runner.output.count("pids") == len(nodes))
        runner.family = psutil.Process(runner.pid).children(recursive=True)
        assert len(runner.family) == 1 + 2 * len(nodes)
        return runner

    return launch


def survivors(runner):
    def lives(process):
        with contextlib.suppress(psutil.NoSuchProcess):  # it may end between the two questions
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(lives, runner.family))


def order_exit(tmp_path, name, status):
    (tmp_path / "draft").write_text(str(status))
    (tmp_path / "draft").rename(tmp_path / name)


def test_ctrl_c_lets_nodes_back_out_then_leaves_no_process(launch):
    runner = launch(node("arm"), node("camera"))
    assert runner.ctrl_c() == 130
    assert "[arm] backed out, helper alive" in runner.output
    assert not survivors(runner)


def test_a_node_that_ignores_ctrl_c_is_killed_and_named(launch):
    runner = launch(node("deaf", sigterm_timeout=0.2))
    assert runner.ctrl_c() == 1
    assert "deaf did not end" in runner.output
    assert not survivors(runner)


@pytest.mark.parametrize("victim", ["runner", "supervisor"])
def test_killing_the_runner_still_ends_everything_in_order(launch, until, victim):
    runner = launch(node("arm"))
    (runner if victim == "runner" else psutil.Process(runner.pid).children()[0]).kill()
    until(lambda: not survivors(runner))
    assert runner.finish() != 0


@pytest.mark.parametrize(
    ("fields", "status", "expected_status", "last_line"),
    [
        ({}, 3, 1, "[launch] camera died with status 3, which ended the launch."),
        ({}, 0, 1, "[launch] camera died with status 0, which ended the launch."),
        ({"on_exit": "shutdown"}, 3, 1, "[launch] camera died with status 3, which ended the launch."),
        ({"on_exit": "shutdown"}, 0, 0, "[launch] camera has finished."),
    ],
)
def test_a_node_that_ends_ends_the_launch_and_is_named(launch, tmp_path, fields, status, expected_status, last_line):
    runner = launch(node("arm"), node("camera", **fields))
    order_exit(tmp_path, "camera", status)
    assert runner.finish() == expected_status
    assert runner.output.splitlines()[-2:] == ["[arm] backed out, helper alive", last_line]
    assert not survivors(runner)


def test_a_killed_node_is_named_with_its_signal(launch):
    runner = launch(node("camera"))
    os.kill(int(runner.output.split()[2]), signal.SIGKILL)
    assert runner.finish() == 1
    assert "camera died of SIGKILL" in runner.output
    assert not survivors(runner)


def test_a_node_with_respawn_survives_a_crash_but_ends_the_launch_when_it_gives_up(launch, until, tmp_path):
    runner = launch(node("planner", respawn="true", respawn_delay=0.1))
    os.kill(int(runner.output.split()[2]), signal.SIGKILL)
    until(lambda: runner.output.count("pids") == 2)
    assert "planner died of SIGKILL; it starts again" in runner.output
    order_exit(tmp_path, "planner", 1)
    assert runner.finish() == 1
    assert not survivors(runner)


def test_parameters_reach_a_real_node_with_their_types_and_users_text_stays_text(write, start, tmp_path):
    text = "1e3: $(env HOME) 'é' \"q\" \\n #" + " long" * 40 + "\nsecond line"
    (tmp_path / "more.yaml").write_text("/**: {ros__parameters: {from_file: 1, seed: 0}}")
    values = {"seed": "$(var seed)", "plain": "007", "flag": "$(equals $(var seed) 4)", "list": [1.0, 2.5]}
    parameters = [{"from": "$(dirname)/more.yaml"}, {"name": "text", "value": "$(var text)", "type": "str"}]
    parameters += [{"name": name, "value": value} for name, value in values.items()]
    fields = {"exec": "parameters", "namespace": "lab", "remap": [{"from": "old", "to": "new"}], "param": parameters}
    file = write(
        {"arg": {"name": "seed", "default": "4"}}, {"arg": {"name": "text"}}, node("n", on_exit="shutdown", **fields)
    )
    runner = start(sys.executable, "-m", "launch_runner", file, f"text:={text}")
    assert runner.finish() == 0
    name, topic, got = json.loads(runner.output.splitlines()[0].removeprefix("[n] "))
    assert (name, topic) == ("/lab/n", "/lab/new")
    assert (
        got.items()
        >= {"seed": 4, "plain": "007", "flag": True, "list": [1.0, 2.5], "text": text, "from_file": 1}.items()
    )


def test_includes_conditions_and_arguments_with_spaces(write):
    write(
        {"arg": {"name": "side", "choice": [{"value": "left"}, {"value": "right"}]}},
        {"set_env": {"name": "SIDE", "value": "$(var side) $(env UNSET_HERE 'by default')"}},
        name="inner.launch.yaml",
    )
    file = write(
        {"let": {"name": "path", "value": "a b"}},
        {"include": {"file": "$(dirname)/inner.launch.py", "arg": [{"name": "side", "value": "left"}]}},
        node("kept", args="-x $(var path)/c 'd e'", unless="$(equals $(var side) right)"),
        node("skipped", **{"if": "$(not-equals $(var side) left)"}),
    )
    (process,) = description.read(file, {}).processes
    assert process.command[1:5] == ["-x", "a b/c", "d e", "--ros-args"]
    assert process.environment["SIDE"] == "left by default"


@pytest.mark.parametrize(
    ("entry", "given", "message"),
    [
        ({"arg": {"name": "seed", "default": "1"}}, {"sed": "2"}, "no argument 'sed'; use seed"),
        ({"arg": {"name": "seed"}}, {}, "seed:= is needed"),
        ({"arg": {"name": "seed", "default": 1}}, {}, "1 must be in quotes"),
        ({"arg": {"name": "part", "choice": [{"value": "hand"}]}}, {"part": "nose"}, "cannot be 'nose'; use hand"),
        ({"executable": {"cmd": "ls"}}, {}, "tag 'executable' is not supported"),
        (node("n", cwd="/"), {}, "does not support 'cwd'"),
        (node("n", sigterm_timeout="90"), {}, "sigterm_timeout must be a number"),
        (node("n", pkg="absent"), {}, "no package 'absent'"),
        (node("n", exec="absent"), {}, "no executable 'absent'"),
        (node("n", args="$(command ls)"), {}, r"\$\(command\) is not supported"),
        (node("n", args="$(var absent)"), {}, r"\$\(var absent\) is not set"),
        (node("n", args="$(equals a '')"), {}, "'' equals nothing"),
        (node("n", args="$(var seed"), {}, "lacks its closing"),
        (node("n", param=[{"name": "n", "value": "$(var n)", "type": "int"}]), {"n": "x"}, "n cannot be 'x'"),
        ({"include": {"file": "absent.launch.yaml"}}, {}, "absent.launch.yaml: No such file"),
    ],
)
def test_what_cannot_run_is_refused_with_the_cause(write, entry, given, message):
    with pytest.raises(LaunchError, match=message):
        description.read(write(entry), given)
