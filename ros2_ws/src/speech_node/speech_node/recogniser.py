"""Turns an utterance into a reading, and says how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from speech_node import features, grammar
from speech_node.grammar import Reading
from speech_node.network import Step
from speech_node.second_opinion import Opinion, SecondOpinion
from speech_node.sphinx import SentenceDecoder
from speech_node.stop_word import TALK
from speech_node.utterances import Utterance
from speech_node.vocabulary import Phrase, Role, Vocabulary

MIN_GAIN = 0.05
HEARD_MISFIT = 1.6
"""A word that fits worse than this was not said."""
CLEAR_MISFIT = 0.9
CLEAR_STRAY = 8.0
CLEAR_MARGIN = 1.5
CLEAR_MARGIN_IN_NOISE = 7.0
"""For an order to scratch. Noise can hide a whole "don't"."""
QUIET_DB = 20.0
"""With pauses this far below the voice, the room is quiet."""
CLEAR_LOSS = 4.0
CLEAR_FRAME_LOSS = 0.9
"""For the wake word and the verb, whose near misses ("smart", "stretch") no list can cover."""
CHATTER_STRAY = 30.0
FRAGMENT_STRAY = 10.0
EXACT_MISFIT = 0.35
PLAIN_YES_LOSS = 1.5
"""At 2.2, a real speaker's "left" passes for "yes"."""
LONE_WORD_STEPS = 70
LONE_STOP = 0.5
"""A lone word that is not clearly anything else is "stop" from this chance on."""

_LOWEST_BIN = 4  # leaves out rumble below 125 Hz


@dataclass(frozen=True)
class Hearing:
    reading: Reading
    clear: bool
    """Pocketsphinx and the second opinion agree, every word fits, no rival is close, and nothing else was said.

    For a lone "yes" in a quiet room, a close fit in the second opinion is enough.
    """


class Recogniser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._decode = SentenceDecoder(vocabulary)
        self._check = SecondOpinion(vocabulary)
        self._last: tuple[Utterance, Hearing] | None = None

    def __call__(self, utterance: Utterance) -> Hearing:
        """Recognise an utterance, or recall the result if it is the last one again."""
        if not self._last or not self._last[0].has_steps_of(utterance):
            self._last = utterance, self._recognise(utterance.steps)
        return self._last[1]

    def _recognise(self, steps: Sequence[Step]) -> Hearing:
        if max(step.talk for step in steps) <= TALK:
            return Hearing(Reading(), clear=False)
        gains = np.maximum([step.gains for step in steps], MIN_GAIN).repeat(2, axis=0)
        heard = self._decode(features.resynthesise(np.concatenate([step.spectra for step in steps]), gains))
        opinion = self._check(np.array([step.phones for step in steps]), heard)
        powers = [np.square(np.abs(step.spectra[:, _LOWEST_BIN:])).sum() for step in steps]
        noisy = np.percentile(powers, 5) > np.mean(powers) * 10 ** (-QUIET_DB / 10)
        hearing = judge(heard, opinion, bool(noisy))
        unexplained = not hearing.clear and not hearing.reading.woke and len(steps) <= LONE_WORD_STEPS
        if unexplained and hearing.reading.command != "help" and max(step.stop for step in steps) > LONE_STOP:
            return Hearing(Reading(command="stop"), clear=False)
        return hearing


def judge(heard: Sequence[Phrase], opinion: Opinion, noisy: bool) -> Hearing:
    """Weigh what pocketsphinx `heard` against the second opinion."""
    telling = [word for word in opinion.words if word.phrase.role != Role.ARTICLE]
    reading = grammar.read([word.phrase for word in telling if word.misfit <= HEARD_MISFIT])
    if telling and telling[0].phrase.meaning == "stop" and grammar.read(heard).woke:
        # A British "start" is close to "stop". With a whole order after it, the order is read back.
        rest = grammar.read([word.phrase for word in telling[1:] if word.misfit <= HEARD_MISFIT])
        if rest.verb and rest.part and not rest.command and opinion.stray <= CHATTER_STRAY:
            return Hearing(replace(rest, woke=True), clear=False)
    if reading.woke and reading.verb:  # surely meant for the node, so the best guess is worth reading back
        reading = grammar.read([w.phrase for w in telling if w.misfit <= HEARD_MISFIT or w.phrase in heard])
    if _is_chatter(reading, opinion):
        return Hearing(Reading(), clear=False)
    if not noisy and _is_plain_yes(opinion):
        return Hearing(reading, clear=True)
    return Hearing(
        reading,
        clear=replace(grammar.read(heard), woke=reading.woke, verb=reading.verb) == reading
        and all(word.misfit <= CLEAR_MISFIT and word.loss <= CLEAR_LOSS for word in opinion.words)
        and all(word.loss <= CLEAR_FRAME_LOSS for word in telling if word.phrase.role in (Role.WAKE, Role.VERB))
        and opinion.stray <= CLEAR_STRAY
        and opinion.margin >= (CLEAR_MARGIN_IN_NOISE if noisy and reading.limb else CLEAR_MARGIN),
    )


def _is_plain_yes(opinion: Opinion) -> bool:
    """Pocketsphinx expects an order, and in some voices takes a lone "yes" for "torso". An exact fit overrules it."""
    alone = [word.phrase.meaning for word in opinion.words] == ["yes"] and opinion.stray <= CLEAR_STRAY
    return alone and opinion.words[0].loss <= PLAIN_YES_LOSS and opinion.margin >= CLEAR_MARGIN_IN_NOISE


def _is_chatter(reading: Reading, opinion: Opinion) -> bool:
    """Whether this is other talk. The less of an order it holds, the better that has to fit."""
    frame = [word.misfit for word in opinion.words if word.phrase.role in (Role.WAKE, Role.VERB)]
    if opinion.stray > CHATTER_STRAY:
        return not (reading.woke and reading.verb and max(frame) <= EXACT_MISFIT)
    cries_help = any(word.phrase.meaning == "help" and word.misfit <= EXACT_MISFIT for word in opinion.words)
    if reading.verb or cries_help or reading.command == "stop" or (reading.refused and reading.command != "help"):
        return False
    return opinion.stray > FRAGMENT_STRAY or (reading.woke and max(frame) > CLEAR_MISFIT)
