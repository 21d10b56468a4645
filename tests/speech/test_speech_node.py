"""The node as a process."""

import os
from pathlib import Path

import numpy as np
import pytest
import rclpy
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sounds import ORDERS, recorded, scene
from std_msgs.msg import Header, String
from upconv_interfaces.msg import Audio, Command, Dialogue

from speech_node.node import SpeechNode
from upconv_ros.qos import LATCHED


@pytest.fixture
def start_node(start, tmp_path):
    """Start the node with a fake sound card that `tmp_path` controls."""
    path = f"{Path(__file__).with_name('fake_devices')}:{os.environ['PYTHONPATH']}"
    env = os.environ | {"PYTHONPATH": path, "FAKE_DEVICES": str(tmp_path)}
    return lambda *settings: start("speech_node", "--ros-args", *(x for s in settings for x in ("-p", s)), env=env)


def test_its_topics_and_parameters_are_as_documented(doc_rows):
    rclpy.init(args=["--ros-args", "-p", "source:=topic", "-p", "aloud:=false"])
    try:
        node = SpeechNode()
        topics = {
            (topic.topic_name.replace("/speech_node/", "~/").lstrip("/"), topic.msg_type.__name__, direction)
            for direction, ends in (("in", node.subscriptions), ("out", node.publishers))
            for topic in ends
            if topic.topic_name != "/parameter_events"
        }
        parameters = node.get_parameters_by_prefix("").keys() - {"start_type_description_service"}
        node.destroy_node()
    finally:
        rclpy.shutdown()
    assert {(row[0].strip("`"), row[1].split("`")[1], row[2]) for row in doc_rows("speech.md", "Topics")} == topics
    assert {row[0].strip("`") for row in doc_rows("speech.md", "Parameters")} == parameters


def test_topic_audio_gives_commands_and_heartbeats_in_its_own_time(start_node, probe):
    node = start_node("source:=topic", "use_sim_time:=true")
    commands, beats = probe.listen(Command, "command"), probe.listen(Header, "speech_node/heartbeat")
    said, audio = probe.listen(String, "said"), probe.publisher(Audio, "audio", 100)
    say, text = probe.publisher(String, "say"), probe.publisher(String, "text")
    probe.until(lambda: say.publish(String(data="Ready.")) or said)
    probe.until(lambda: text.publish(String(data="stop")) or commands)

    audio.publish(Audio(sample_rate_hz=0, channels=0, samples=[0.0]))
    sound = scene(recorded("right_foot"))
    blocks = sound[: len(sound) // 1600 * 1600].reshape(-1, 1600)
    for index, block in enumerate(blocks):
        header = Header(stamp=Time(seconds=100, nanoseconds=index * 10**8).to_msg())
        audio.publish(Audio(header=header, sample_rate_hz=16000, channels=1, samples=block.tolist()))
    probe.until(lambda: len(beats) == len(blocks) and commands[-1].part and said[-1].data != "Ready.")

    assert [Time.from_msg(b.stamp).nanoseconds / 10**8 for b in beats] == [1001 + i for i in range(len(blocks))]
    assert (commands[-1].command, commands[-1].part, commands[-1].sure) == ("scratch", "right_foot", True)
    assert said[-1].data == "Right foot."
    assert "sample rate is 0" in node.output
    assert node.ctrl_c() == 0


@pytest.mark.parametrize("fault", ["unplugged", "muted"])
def test_a_dead_microphone_is_a_stop_and_a_mended_one_works_again(start_node, probe, tmp_path, fault):
    start_node("aloud:=false")
    commands, said = probe.listen(Command, "command"), probe.listen(String, "said")
    beats = probe.listen(Header, "speech_node/heartbeat")
    probe.until(lambda: beats)
    (tmp_path / fault).touch()
    probe.until(lambda: commands and said and "cannot hear" in said[-1].data)
    assert commands[-1].command == "stop"
    (tmp_path / fault).unlink()
    count = len(beats)
    probe.until(lambda: len(beats) > count and "hear again" in said[-1].data)


@pytest.mark.parametrize("moving", [False, True])
def test_it_speaks_at_rest_and_makes_only_a_tone_while_moving(start_node, probe, tmp_path, moving):
    start_node("source:=topic")
    commands, played = probe.listen(Command, "command"), tmp_path / "played"
    say, text = probe.publisher(String, "say"), probe.publisher(String, "text")
    probe.publisher(Dialogue, "dialogue", LATCHED).publish(Dialogue(moving=moving, awaiting_answer=True))
    probe.until(lambda: text.publish(String(data="yes")) or commands)  # it counts once the dialogue has arrived

    say.publish(String(data="Shall I scratch your left hand?"))
    probe.until(lambda: played.exists() and played.stat().st_size > (0.1 if moving else 1) * 48000 * 4)
    powers = np.abs(np.fft.rfft(np.fromfile(played, np.float32), 48000)) ** 2
    assert powers[800:960].sum() / powers.sum() == pytest.approx(float(moving), abs=0.3)


def test_it_does_not_obey_what_its_microphone_hears_it_say(start_node, probe):
    start_node()
    commands, beats = probe.listen(Command, "command"), probe.listen(Header, "speech_node/heartbeat")
    said = probe.listen(String, "said")
    probe.publisher(String, "say").publish(String(data="Start, scratch my head"))
    probe.until(lambda: said)
    count = len(beats)
    probe.until(lambda: len(beats) > count + 30)
    assert [c for c in commands if c.command != "stop"] == []  # a starved fake microphone may count as dead


def test_a_file_is_a_source(start_node, probe):
    start_node(f"source:={ORDERS / 'head.ogg'}", "use_sim_time:=true", "aloud:=false")
    commands, clock = probe.listen(Command, "command"), probe.publisher(Clock, "/clock")
    ticks = (Clock(clock=Time(nanoseconds=tick * 10**8).to_msg()) for tick in range(1, 10**6))
    probe.until(lambda: clock.publish(next(ticks)) or commands)
    assert commands[0].part == "head"


@pytest.mark.parametrize(("setting", "named"), [("source:=absent.wav", "absent.wav"), ("aloud:=true", "No microphone")])
def test_a_missing_source_ends_it_with_one_line(start_node, tmp_path, setting, named):
    (tmp_path / "unplugged").touch()
    node = start_node(setting)
    assert node.finish() == 1
    assert named in node.output and len(node.output.splitlines()) == 1
