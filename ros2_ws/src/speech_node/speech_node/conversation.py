"""Decides what each sentence leads to, given what came before. Times are seconds of sound."""

from dataclasses import dataclass, replace
from math import inf

from speech_node.grammar import UNSIDED, Reading
from speech_node.recogniser import Hearing

AWAKE_S = 8.0
"""How long the wake word, or a question of this node, lasts."""
TAKE_BACK_S = 3.0
"""A negation or another part that begins this soon after an order, or while the arm moves, is a stop."""
DOUBT_S = 1.5
"""An order that begins this soon after unexplained speech may be the end of a longer sentence."""
FOLLOW_UP_S = 60.0
"""For this long after a scratch, "again" and its like need no wake word."""


@dataclass(frozen=True)
class Command:
    command: str
    part: str = ""
    sure: bool = True


@dataclass(frozen=True)
class Reply:
    """Something to tell the person. Without text it is a tone."""

    text: str = ""


Response = Command | Reply


class Conversation:
    def __init__(self) -> None:
        self.awaiting_answer = False
        self._awake_until_s = self._doubt_until_s = self._ordered_s = self._scratched_s = self._moved_s = -inf
        self._sideless_limb = ""

    def note_motion(self, now_s: float) -> None:
        self._scratched_s = self._moved_s = now_s

    def stop(self) -> list[Response]:
        self._sleep()
        self._ordered_s = -inf
        return [Command("stop")]

    def takes_back(self, reading: Reading, start_s: float) -> bool:
        return reading.refused and start_s < max(self._ordered_s + TAKE_BACK_S, self._moved_s)

    def respond(self, hearing: Hearing, start_s: float, end_s: float, typed: bool = False) -> list[Response]:
        reading = hearing.reading
        addressed = typed or reading.woke or start_s < self._awake_until_s
        clear = hearing.clear and (typed or start_s >= self._doubt_until_s)
        if reading.command == "stop":
            return self.stop()
        if reading.command == "help":
            return [Command("help"), Reply("Help.")]
        if self.awaiting_answer and not reading.woke and (reading.refused or reading.command == "yes"):
            return self._answer(reading, hearing.clear)
        another_part = bool(reading.side or reading.limb) and not addressed
        if self.takes_back(replace(reading, refused=reading.refused or another_part), start_s):
            return [*self.stop(), Reply("Cancelled.")]

        if not hearing.clear:
            self._doubt_until_s = end_s + DOUBT_S
        if reading.refused:
            self._sleep()
            self._doubt_until_s = end_s + DOUBT_S
            return [Reply("I will do nothing. Please say it again if you want a scratch.")] if addressed else []
        if reading.command == "yes":
            return []
        if reading.command and not reading.foreign and (addressed or hearing.clear):
            invited = addressed or start_s < self._scratched_s + FOLLOW_UP_S
            return self._order(Command(reading.command, sure=clear and invited), end_s)
        if addressed or (self.awaiting_answer and reading.part and not reading.foreign):
            return self._scratch(reading, clear and addressed, end_s, typed)
        return []

    def _answer(self, reading: Reading, clear: bool) -> list[Response]:
        if reading.refused:
            return [Command("no")]
        return [Command("yes")] if clear and not reading.foreign else [Reply("Sorry, please answer again.")]

    def _scratch(self, reading: Reading, clear: bool, end_s: float, typed: bool) -> list[Response]:
        if reading == Reading(woke=True):
            self._awake_until_s = end_s + AWAKE_S
            return [Reply()]  # words would talk over the order
        if reading == Reading() and not typed:
            return []
        if reading.side and not reading.limb and not reading.foreign:
            reading, clear = replace(reading, limb=self._sideless_limb), False
        if reading.part and not reading.foreign:
            whole = (reading.verb or typed) and not (reading.side and reading.limb in UNSIDED)
            return self._order(Command("scratch", reading.part, clear and whole), end_s)
        if reading.woke or reading.verb or typed:  # so that chatter cannot keep the node awake
            self._awake_until_s = end_s + AWAKE_S
        self._sideless_limb = "" if reading.foreign else reading.limb
        if self._sideless_limb:
            return [Reply(f"Which {self._sideless_limb.replace('_', ' ')}, left or right?")]
        return [Reply("Sorry, which part shall I scratch?")]

    def _order(self, command: Command, end_s: float) -> list[Response]:
        self._sleep()
        self._ordered_s = end_s
        if not command.sure:
            return [command]  # whoever acts on it reads it back
        self._scratched_s = end_s
        return [command, Reply(f"{(command.part or command.command).replace('_', ' ').capitalize()}.")]

    def _sleep(self) -> None:
        self._awake_until_s = -inf
        self._sideless_limb = ""
