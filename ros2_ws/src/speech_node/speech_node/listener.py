"""The whole path from sound to commands. Its only clock is the count of samples."""

from dataclasses import dataclass
from math import inf

import numpy as np

from speech_node import grammar
from speech_node.conversation import Command, Conversation, Response
from speech_node.features import STEP, STEP_S
from speech_node.network import Network, Step
from speech_node.recogniser import Hearing, Recogniser
from speech_node.stop_word import StopWord
from speech_node.utterances import Utterance, Utterances
from speech_node.vocabulary import Role, Vocabulary

STOP_REPEAT_S = 0.7
"""One word gives one stop."""
LONGEST_WHILE_MOVING_S = 2.0
"""Decoding a longer utterance would hold up the search for "stop"."""
ECHO_S = 0.3
"""How long the node's own voice takes to die away."""


@dataclass(frozen=True)
class Event:
    time_s: float
    response: Response


class Listener:
    """A `live` one decodes in each short pause, to answer sooner. That is wasted on a recording."""

    def __init__(self, vocabulary: Vocabulary, live: bool = True) -> None:
        self.moving, self._live = False, live
        self.conversation = Conversation()
        self._vocabulary = vocabulary
        self._network = Network()
        self._utterances = Utterances()
        self._recognise = Recogniser(vocabulary)
        self._stop_word = StopWord(vocabulary)
        self._pending = np.zeros(0, np.float32)
        self._step_count = 0
        self._stopped_s = -inf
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
        stop = self._stop_word(block, step, wary=self.moving and self._own_voice_until_s is None)
        responses = self._stop() if stop and (self.moving or not self._says_itself("stop")) else []
        utterance = self._utterances.add(step)
        echo_ends = self._own_voice_until_s is not None and self.time_s >= self._own_voice_until_s
        if echo_ends:
            utterance = utterance or self._utterances.cut()
        if utterance and not (self.moving and utterance.age_s > LONGEST_WHILE_MOVING_S):
            responses += self._respond(utterance)
        elif self._live and not self.moving and (draft := self._utterances.draft()):
            self._recognise(draft)  # so that the result is ready if the pause turns out to be the end
        if echo_ends:
            self._own_voice_until_s, self._own_text = None, ""
        return responses

    def _stop(self) -> list[Response]:
        if self.time_s < self._stopped_s + STOP_REPEAT_S:
            return []
        self._stopped_s = self.time_s
        return self.conversation.stop()

    def _says_itself(self, command: str) -> bool:
        """Whether the node's own voice holds a word for `command`, if only within another word, as in "stopped"."""
        return any(phrase.text in self._own_text.lower() for phrase in self._vocabulary.having(Role.COMMAND, command))

    def _respond_over_own_voice(self, reading: grammar.Reading, start_s: float) -> list[Response]:
        """Accept only what cannot move the arm, and what the node is not saying itself."""
        if reading.command == "help" and not self._says_itself("help"):
            return [Command("help")]
        own = grammar.read(self._vocabulary.split(self._own_text))
        objects = self.conversation.takes_back(reading, start_s) and not own.refused
        return self._stop() if (objects or reading.command == "stop") and not self._says_itself("stop") else []

    def _respond(self, utterance: Utterance) -> list[Response]:
        hearing = self._recognise(utterance)
        start_s = self.time_s - utterance.age_s
        if self._own_voice_until_s is not None:
            return self._respond_over_own_voice(hearing.reading, start_s)
        if self._stopped_s < start_s:
            return self.conversation.respond(hearing, start_s, self.time_s)
        if not hearing.reading.woke and hearing.reading.command != "help":
            return []
        # Part of this already passed for "stop", so whatever else it holds is in doubt.
        responses = self.conversation.respond(Hearing(hearing.reading, clear=False), start_s, self.time_s)
        return [response for response in responses if response != Command("stop")]
