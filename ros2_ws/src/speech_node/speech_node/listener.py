"""The whole path from sound to commands. Its only clock is the count of samples."""

from dataclasses import dataclass
from math import inf

import numpy as np

from speech_node import grammar
from speech_node.conversation import Command, Conversation, Response
from speech_node.features import STEP, STEP_S
from speech_node.network import LOOKAHEAD_STEPS, Network, Step
from speech_node.recogniser import Hearing, Recogniser
from speech_node.sphinx import StopSpotter
from speech_node.utterances import MARGIN_STEPS, Utterances
from speech_node.vocabulary import Vocabulary

STOP_CHANCE_MOVING = 0.02
STOP_CHANCE_AT_REST = 0.97
STOP_REPEAT_S = 0.7
"""One word gives one stop."""
VOICE_MEMORY_S = 0.5
ECHO_S = 0.3
"""How long the node's own voice takes to die away."""


@dataclass(frozen=True)
class Event:
    time_s: float
    response: Response


class Listener:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.moving = False
        self.conversation = Conversation()
        self._vocabulary = vocabulary
        self._network = Network()
        self._utterances = Utterances()
        self._recognise = Recogniser(vocabulary)
        self._spot_stop = StopSpotter(vocabulary)
        self._pending = np.zeros(0, np.float32)
        self._step_count = 0
        self._stopped_s = self._voiced_s = -inf
        self._own_voice_until_s: float | None = None
        self._own_text = ""

    @property
    def time_s(self) -> float:
        return self._step_count * STEP_S

    def hear(self, samples: np.ndarray) -> list[Event]:
        """Take any amount of 16 kHz mono sound."""
        sound = np.concatenate([self._pending, samples], dtype=np.float32)
        whole, self._pending = np.split(sound, [len(sound) // STEP * STEP])
        events = []
        for block, step in zip(whole.reshape(-1, STEP), self._network(whole) if len(whole) else [], strict=True):
            self._step_count += 1
            events += [Event(self.time_s, response) for response in self._advance(block, step)]
        return events

    def read(self, text: str) -> list[Response]:
        """Take a typed sentence, which needs no wake word."""
        hearing = Hearing(grammar.read(self._vocabulary.split(text)), clear=True)
        return self.conversation.respond(hearing, self.time_s, self.time_s, typed=True) if text.strip() else []

    def expect_own_voice(self, text: str, remaining_s: float) -> None:
        """The speaker says `text`, after whatever it is already saying, and falls silent in `remaining_s`."""
        self._own_text += f" {text}"
        self._own_voice_until_s = self.time_s + remaining_s + ECHO_S

    def cut_own_voice(self, remaining_s: float) -> None:
        """The speaker falls silent early."""
        if self._own_voice_until_s is not None:
            self._own_voice_until_s = min(self._own_voice_until_s, self.time_s + remaining_s + ECHO_S)

    def _advance(self, block: np.ndarray, step: Step) -> list[Response]:
        if self.moving:
            self.conversation.note_motion(self.time_s)
        responses = self._stop() if self._might_be_stop(block, step) else []
        utterance = self._utterances.add(step)
        echo_ends = self._own_voice_until_s is not None and self.time_s >= self._own_voice_until_s
        if echo_ends:
            utterance = utterance or self._utterances.cut()
        if utterance:
            responses += self._respond(utterance)
        if echo_ends:
            self._own_voice_until_s, self._own_text = None, ""
        return responses

    def _might_be_stop(self, block: np.ndarray, step: Step) -> bool:
        if step.voiced:
            self._voiced_s = self.time_s
        if self._own_voice_until_s is not None and self._own_reading().command == "stop":
            return False
        if not self.moving or self._own_voice_until_s is not None:
            return step.stop > STOP_CHANCE_AT_REST
        spotted = self._spot_stop(block) and self.time_s - self._voiced_s < VOICE_MEMORY_S
        return spotted or step.stop > STOP_CHANCE_MOVING

    def _stop(self) -> list[Response]:
        if self.time_s < self._stopped_s + STOP_REPEAT_S:
            return []
        self._stopped_s = self.time_s
        return self.conversation.stop()

    def _own_reading(self) -> grammar.Reading:
        return grammar.read(self._vocabulary.split(self._own_text))

    def _respond(self, utterance: list[Step]) -> list[Response]:
        hearing = self._recognise(utterance)
        start_s = self.time_s - (len(utterance) + LOOKAHEAD_STEPS - MARGIN_STEPS) * STEP_S
        if self._own_voice_until_s is not None:
            objects = self.conversation.takes_back(hearing.reading, start_s) and not self._own_reading().refused
            return self._stop() if objects else []
        if self._stopped_s < start_s:
            return self.conversation.respond(hearing, start_s, self.time_s)
        if not hearing.reading.woke and hearing.reading.command != "help":
            return []
        # Part of this already passed for "stop", so whatever else it holds is in doubt.
        responses = self.conversation.respond(Hearing(hearing.reading, clear=False), start_s, self.time_s)
        return [response for response in responses if response != Command("stop")]
