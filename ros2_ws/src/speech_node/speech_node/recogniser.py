"""Turns an utterance into a reading, and says how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from speech_node import features, grammar
from speech_node.grammar import Reading
from speech_node.network import Step
from speech_node.second_opinion import Opinion, SecondOpinion
from speech_node.sphinx import SentenceDecoder
from speech_node.vocabulary import Phrase, Role, Vocabulary

MIN_GAIN = 0.05
HEARD_MISFIT = 1.6
"""A word that fits worse than this was not said."""
CLEAR_MISFIT = 0.9
CLEAR_STRAY = 8.0
CLEAR_MARGIN = 6.0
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

    def __call__(self, utterance: Sequence[Step]) -> Hearing:
        gains = np.maximum([step.gains for step in utterance], MIN_GAIN).repeat(2, axis=0)
        heard = self._decode(features.resynthesise(np.concatenate([step.spectra for step in utterance]), gains))
        return judge(heard, self._check(np.array([step.phones for step in utterance]), heard))


def judge(heard: Sequence[Phrase], opinion: Opinion) -> Hearing:
    """Weigh what pocketsphinx `heard` against the second opinion."""
    telling = [word for word in opinion.words if word.phrase.role != Role.ARTICLE]
    reading = grammar.read([word.phrase for word in telling if word.misfit <= HEARD_MISFIT])
    if opinion.stray > CHATTER_STRAY and not (reading.woke and reading.verb):
        return Hearing(Reading(), clear=False)
    return Hearing(
        reading,
        clear=replace(grammar.read(heard), woke=reading.woke, verb=reading.verb) == reading
        and all(word.misfit <= CLEAR_MISFIT for word in telling)
        and opinion.stray <= CLEAR_STRAY
        and opinion.margin >= CLEAR_MARGIN,
    )
