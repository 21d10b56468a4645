"""Telling the person what is about to happen, and asking them."""

from scratch_assist.errors import Code, GaveUp
from scratch_assist.ports import Ports, Story
from scratch_assist.words import speaking_s

_ANSWER_PATIENCE_S = 8.0


class Dialogue:
    def __init__(self, ports: Ports) -> None:
        self.asking = False
        self._ports, self._answer, self._said_by_s = ports, "", 0.0

    def say(self, text: str) -> None:
        self._ports.say(text)
        self._said_by_s = self._ports.now_s() + speaking_s(text)

    def finish_speaking(self) -> Story[None]:
        """The speech node falls silent when the arm moves, so the arm waits for it."""
        while self._ports.now_s() < self._said_by_s:
            yield

    def hear(self, answer: str, sure: bool) -> None:
        self._answer = answer if sure or answer == "no" else ""

    def confirm(self, question: str, after_no: str = "") -> Story[None]:
        """Raises GaveUp unless the answer is yes. A no is first met with `after_no`, which invites another order."""
        if (answer := (yield from self._ask(question))) == "yes":
            return
        if answer and after_no:
            yield from self._ask(after_no)
        raise GaveUp(Code.NOT_CONFIRMED, "I heard no yes")

    def _ask(self, question: str) -> Story[str]:
        yield from self.finish_speaking()
        self.say(question)
        self.asking, self._answer = True, ""
        try:
            while not self._answer and self._ports.now_s() < self._said_by_s + _ANSWER_PATIENCE_S:
                yield
        finally:
            self.asking, self._said_by_s = False, 0.0
        return self._answer
