"""Turns an utterance into a reading, and says how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from speech_node import features, grammar
from speech_node.grammar import Reading
from speech_node.second_opinion import Opinion, SecondOpinion
from speech_node.sphinx import SentenceDecoder
from speech_node.utterances import Utterance
from speech_node.vocabulary import Phrase, Role, Vocabulary

MIN_GAIN = 0.05
HEARD_MISFIT = 1.6
"""A word that fits worse than this was not said."""
CLEAR_MISFIT = 0.9
CLEAR_STRAY = 8.0
CLEAR_MARGIN = 1.5
CLEAR_LOSS = 4.0
CLEAR_FRAME_LOSS = 0.9
"""For the wake word and the verb, whose near misses ("smart", "stretch") no list can cover."""
CHATTER_STRAY = 30.0
"""With more stray speech than this, the utterance is other people's talk unless it holds a whole order."""


@dataclass(frozen=True)
class Hearing:
    reading: Reading
    clear: bool
    """Pocketsphinx and the second opinion agree, every word fits, no rival is close, and nothing else was said."""


class Recogniser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._decode = SentenceDecoder(vocabulary)
        self._check = SecondOpinion(vocabulary)
        self._last: tuple[Utterance, Hearing] | None = None

    def __call__(self, utterance: Utterance) -> Hearing:
        """Recognise an utterance, or recall the result if it is the last one again."""
        if not self._last or not self._last[0].has_steps_of(utterance):
            steps = utterance.steps
            gains = np.maximum([step.gains for step in steps], MIN_GAIN).repeat(2, axis=0)
            heard = self._decode(features.resynthesise(np.concatenate([step.spectra for step in steps]), gains))
            self._last = utterance, judge(heard, self._check(np.array([step.phones for step in steps]), heard))
        return self._last[1]


def judge(heard: Sequence[Phrase], opinion: Opinion) -> Hearing:
    """Weigh what pocketsphinx `heard` against the second opinion."""
    telling = [word for word in opinion.words if word.phrase.role != Role.ARTICLE]
    reading = grammar.read([word.phrase for word in telling if word.misfit <= HEARD_MISFIT])
    if reading.woke and reading.verb:  # surely meant for the node, so the best guess is worth reading back
        reading = grammar.read([w.phrase for w in telling if w.misfit <= HEARD_MISFIT or w.phrase in heard])
    if opinion.stray > CHATTER_STRAY and not (reading.woke and reading.verb):
        return Hearing(Reading(), clear=False)
    return Hearing(
        reading,
        clear=replace(grammar.read(heard), woke=reading.woke, verb=reading.verb) == reading
        and all(word.misfit <= CLEAR_MISFIT and word.loss <= CLEAR_LOSS for word in opinion.words)
        and all(word.loss <= CLEAR_FRAME_LOSS for word in telling if word.phrase.role in (Role.WAKE, Role.VERB))
        and opinion.stray <= CLEAR_STRAY
        and opinion.margin >= CLEAR_MARGIN,
    )
