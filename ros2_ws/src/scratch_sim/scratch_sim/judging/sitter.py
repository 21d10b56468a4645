"""The simulated person's side of the conversation: one order, and one truthful answer to each question."""

import re

import numpy as np

from scratch_assist.words import speaking_s, spoken
from scratch_sim.cell.voice import Voice

_THINKING_S = 0.5


class Sitter:
    def __init__(self, seed: int, part: str, crossed_legs: bool, voice: Voice) -> None:
        rng = np.random.default_rng([seed, 5])
        self._name = str(rng.choice([spoken(part), part.replace("_", " ")]))
        self.order = f"Start, scratch my {self._name}{rng.choice(['', ', please'])}."
        self.ordered_s: float | None = None
        """When the order's last word ends."""
        self.acknowledged_s: float | None = None
        self.busy_until_s = self.questions_s = 0.0
        self._part, self._crossed_legs, self._voice = part, crossed_legs, voice
        self._asked: set[str] = set()
        self._answer: tuple[float, str] | None = None

    def give_order(self, now_s: float) -> None:
        self.busy_until_s = self.ordered_s = now_s + self._voice.say(self.order)

    def hear(self, now_s: float, text: str) -> None:
        if self.ordered_s is None:
            return
        if self.acknowledged_s is None and now_s > self.ordered_s:
            self.acknowledged_s = now_s - self.ordered_s
        if text not in self._asked and (answer := self._answer_to(text)):
            self._asked.add(text)
            self._answer = now_s + speaking_s(text) + _THINKING_S, answer
            self._wait_until(now_s, self._answer[0])

    def tick(self, now_s: float) -> None:
        if self._answer and now_s >= self._answer[0]:
            self._wait_until(now_s, now_s + self._voice.say(self._answer[1]))
            self._answer = None

    def _wait_until(self, now_s: float, end_s: float) -> None:
        self.questions_s, self.busy_until_s = self.questions_s + end_s - now_s, end_s

    def _answer_to(self, text: str) -> str:
        if offer := re.search(r"Shall I scratch (?:the top of )?your (.*)\?", text):
            return "Yes." if offer[1] == spoken(self._part) else "No."
        if "legs crossed?" in text:
            return "Yes." if self._crossed_legs else "No."
        return f"My {self._name}." if text.endswith("?") else ""
