"""The speech node: sound and text in, commands and replies out."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header, String
from upconv_interfaces import msg

from speech_node import speaker
from speech_node.audio import Converter, Liveness
from speech_node.conversation import Command, Response
from speech_node.errors import AudioError
from speech_node.features import RATE_HZ, STEP_S
from speech_node.listener import Listener
from speech_node.sources import Microphone, Playback
from speech_node.vocabulary import DEFAULT_WORDS, Vocabulary
from upconv_ros.parameters import declare
from upconv_ros.qos import LATCHED
from upconv_ros.spin import run_node
from upconv_ros.stamps import clock_s

HEARTBEAT_S = 0.09
AUDIO_QUEUE = 1000


class SpeechNode(Node):
    def __init__(self) -> None:
        super().__init__("speech_node")
        source = declare(self, "source", "microphone", "microphone, topic, or a sound file.")
        device = declare(self, "device", "", "Part of the microphone's name; empty for the system's default.")
        words = declare(self, "words", "", "Your copy of words.yaml; empty for the built-in words.")
        self._listener = Listener(Vocabulary.load(Path(words or DEFAULT_WORDS).expanduser()))
        self._speaker = self._find_speaker() if declare(self, "aloud", True, "Use the speaker.") else None
        simulated = self.get_parameter("use_sim_time").value
        self._hears_itself = source == "microphone" or (source == "topic" and not simulated)
        self._convert, self._is_live = Converter(), Liveness()
        self._unreported_s = 0.0
        self._deaf = self._replied = False

        self._commands = self.create_publisher(msg.Command, "command", 10)
        self._said = self.create_publisher(String, "said", 10)
        self._heartbeat = self.create_publisher(Header, "~/heartbeat", 10)
        self.create_subscription(msg.Dialogue, "dialogue", self._on_dialogue, LATCHED)
        self.create_subscription(String, "say", self._on_say, 10)
        self.create_subscription(String, "text", self._on_text, 10)

        self._source: Microphone | Playback | None = None
        if source == "topic":
            self.create_subscription(msg.Audio, "audio", self._on_audio, AUDIO_QUEUE)
        elif source == "microphone":
            self._source = Microphone(device)
            self.create_timer(STEP_S, self._poll, clock=Clock(clock_type=ClockType.STEADY_TIME))
        else:
            self._source = Playback(Path(source).expanduser(), lambda: clock_s(self))
            self.create_timer(STEP_S, self._poll)

    def destroy_node(self) -> None:
        for device in (self._source, self._speaker):
            if device:
                device.close()
        super().destroy_node()

    def _find_speaker(self) -> speaker.Speaker | None:
        try:
            return speaker.Speaker()
        except AudioError as error:
            self.get_logger().info(f"{error}, so replies are text only.")
            return None

    def _on_audio(self, block: msg.Audio) -> None:
        try:
            samples = self._convert(np.frombuffer(block.samples, np.float32), block.sample_rate_hz, block.channels)
        except AudioError as error:
            self.get_logger().error(f"Ignoring a block of audio. {error}", throttle_duration_sec=5)
            return
        length_ns = len(block.samples) // block.channels * 10**9 // block.sample_rate_hz
        live = self._is_live(np.frombuffer(block.samples, np.float32).reshape(-1, block.channels))
        self._hear(samples, live * length_ns / 1e9, Time.from_msg(block.header.stamp) + Duration(nanoseconds=length_ns))

    def _poll(self) -> None:
        samples = self._source.poll() if self._source else None
        if samples is None and not self._deaf:
            self._act(self._listener.conversation.stop(), self.get_clock().now())
            self._say("I cannot hear. Please check the microphone.")
        if samples is not None:
            if self._deaf:
                self._say("I can hear again.")
            self._hear(samples, len(samples) / RATE_HZ, self.get_clock().now())
        self._deaf = samples is None

    def _hear(self, samples: np.ndarray, live_s: float, end: Time) -> None:
        self._act([event.response for event in self._listener.hear(samples)], end)
        self._unreported_s += live_s
        if self._unreported_s >= HEARTBEAT_S:
            self._unreported_s = 0.0
            self._heartbeat.publish(Header(stamp=end.to_msg()))

    def _on_say(self, message: String) -> None:
        """It cuts short the node's own echo of an order, so that the sender knows when its words are over."""
        if self._replied and self._speaker:
            self._speaker.hush()
            self._listener.cut_own_voice(self._speaker.remaining_s)
        self._replied = False
        self._say(message.data)

    def _on_text(self, message: String) -> None:
        self._act(self._listener.read(message.data), self.get_clock().now())

    def _on_dialogue(self, dialogue: msg.Dialogue) -> None:
        if dialogue.moving and not self._listener.moving and self._speaker:
            self._speaker.hush()
            self._listener.cut_own_voice(self._speaker.remaining_s)
        if dialogue.moving and self._deaf:
            self._act(self._listener.conversation.stop(), self.get_clock().now())
        self._listener.moving = dialogue.moving
        self._listener.conversation.awaiting_answer = dialogue.awaiting_answer

    def _act(self, responses: Iterable[Response], stamp: Time) -> None:
        for response in responses:
            if isinstance(response, Command):
                self._commands.publish(msg.Command(header=Header(stamp=stamp.to_msg()), **asdict(response)))
                words = "Heard:", response.command, response.part, "" if response.sure else "(not sure)"
                self.get_logger().info(" ".join(filter(None, words)))
            else:
                self._replied = True
                self._say(response.text)

    def _say(self, text: str) -> None:
        if text:
            self._said.publish(String(data=text))
        if not self._speaker:
            return
        if self._listener.moving or not text.strip():
            self._speaker.play(speaker.tone())
            return
        try:
            self._speaker.play(speaker.speech(text))
        except AudioError as error:
            self.get_logger().error(str(error))
            return
        if self._hears_itself:
            self._listener.expect_own_voice(text, self._speaker.remaining_s)


def main() -> None:
    run_node(SpeechNode)
