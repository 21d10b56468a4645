"""Checks pocketsphinx's sentence against the network's phone probabilities.

A grammar always returns one of its sentences. This finds out how well each word really fits, whether another word
fits better, and whether anything else was said. Scores are log probabilities relative to each step's likeliest phone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from speech_node import grammar
from speech_node.vocabulary import PHONES, Phrase, Role, Vocabulary

WORST_STEP = -6.0
STRAY_STEP = -2.0
"""The score of a step of speech between the words."""
WORD_SCORE = -1.5
"""What each phrase costs. The next three add to it."""
DECOY_SCORE = -3.0
"""For a phrase that does not belong in an order."""
ODD_SCORE = -12.0
UNHEARD_SCORE = -12.0
"""For a phrase that pocketsphinx did not hear."""
NO_PART_SCORE = -30.0
"""For an order that ends without a part. Noise hides weak words from the network sooner than from pocketsphinx."""
INSERTION_MARGIN = 4.0
"""A short word can be squeezed in almost anywhere, so filling an empty slot is that much less of a rival."""

_DECOYS = (Role.NEGATION, Role.OTHER_PART, Role.OTHER_VERB)
_MIN_STEPS = [3 if phone in ("S", "SH", "CH") else 2 for phone in PHONES]


@dataclass(frozen=True)
class Word:
    phrase: Phrase
    misfit: float
    """The score lost on an average step of the word: 0 for a perfect fit."""
    loss: float
    """The score lost for each phone of the word, so that drawing the right phones out cannot hide a wrong one."""


@dataclass(frozen=True)
class Opinion:
    words: list[Word]
    stray: float
    """The score lost to speech that belongs to no word: about 2 for every 20 ms of it."""
    margin: float
    """By sound alone, how far behind the best sentence with another meaning is."""


def _extend(scores: np.ndarray, totals: np.ndarray, min_steps: int) -> np.ndarray:
    """Viterbi over one state.

    `scores[t]` is the best score of the first t steps, and `totals[t]` the sum of the state's scores over them.
    """
    best_entry = np.maximum.accumulate(scores - totals)
    extended = np.full_like(scores, -np.inf)
    extended[min_steps:] = totals[min_steps:] + best_entry[: len(scores) - min_steps]
    return extended


def _totals(step_scores: np.ndarray) -> np.ndarray:
    return np.pad(np.cumsum(step_scores, axis=0, dtype=np.float64), ((1, 0), (0, 0))).T.copy()


class SecondOpinion:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._slots = grammar.slots(vocabulary)
        self._ways = {
            phrase: [
                [PHONES.index(phone) for word in words for phone in word.split()]
                for words in product(*(vocabulary.pronunciations[word] for word in phrase.text.split()))
            ]
            for phrase in vocabulary.phrases.values()
        }

    def __call__(self, phones: np.ndarray, heard: Sequence[Phrase]) -> Opinion:
        """Judge an utterance, given its (steps, phones) log probabilities and what pocketsphinx `heard`."""
        step_scores = np.maximum(phones - phones.max(axis=1, keepdims=True), WORST_STEP)
        step_scores[:, 0] = np.maximum(step_scores[:, 0], STRAY_STEP)
        forward, backward = _totals(step_scores), _totals(step_scores[::-1])
        if any(phrase.role == Role.OTHER_VERB for phrase in heard):  # pocketsphinx often mistakes the verb itself
            heard = [*heard, *(phrase for phrase in self._ways if phrase.role == Role.VERB)]
        priors = {
            phrase: WORD_SCORE + DECOY_SCORE * (phrase.role in _DECOYS) + UNHEARD_SCORE * (phrase not in heard)
            for phrase in self._ways
        }
        # endings[i][t]: the best score of the steps from t on, with the slots after slot i.
        endings = [backward[0][::-1]]
        for slot in self._slots[:0:-1]:
            rest = endings[0][::-1]
            filled = [self._say(phrase, rest, backward, -1) + priors[phrase] for phrase in slot]
            endings.insert(0, _extend(np.max([rest, *filled], axis=0), backward[0], 0)[::-1])

        words: list[Word] = []
        rivals, spoken, before = [], np.zeros(len(phones), bool), forward[0]
        for slot, ending in zip(self._slots, endings, strict=True):
            after = {phrase: self._say(phrase, before, forward, 1) for phrase in slot}
            scores: dict[Phrase | None, float] = {p: (after[p] + ending).max() for p in slot}
            scores[None] = (before + ending).max() + 1e-6  # on a tie, a later slot takes the phrase
            said = grammar.read([word.phrase for word in words])
            leanings: dict[Phrase | None, float] = {p: priors[p] + ODD_SCORE * _is_odd(p, said) for p in slot}
            leanings[None] = NO_PART_SCORE * (slot[0].role == Role.PART and said.verb) if slot else 0.0
            best = max(scores, key=lambda phrase: scores[phrase] + leanings[phrase])
            lead = scores[best] + (0 if best else INSERTION_MARGIN)
            rivals += [lead - score for phrase, score in scores.items() if _differ(best, phrase)]
            if best:
                end = int(np.argmax(after[best] + ending))
                only_here = np.where(np.arange(len(before)) == len(phones) - end, 0.0, -np.inf)
                fits = self._say(best, only_here, backward, -1)[::-1]
                start = int(np.argmax(before + fits))
                loss = float(-fits[start])
                words.append(Word(best, loss / max(end - start, 1), loss / len(self._ways[best][0])))
                spoken[start:end] = True
                before = _extend(after[best], forward[0], 0)
        return Opinion(words, float(-step_scores[~spoken, 0].sum()), float(min(rivals)))

    def _say(self, phrase: Phrase, scores: np.ndarray, totals: np.ndarray, direction: int) -> np.ndarray:
        results = []
        for way in self._ways[phrase]:
            extended = scores
            for phone in way[::direction]:
                extended = _extend(extended, totals[phone], _MIN_STEPS[phone])
            results.append(extended)
        return np.max(results, axis=0)


def _differ(chosen: Phrase | None, other: Phrase | None) -> bool:
    """Whether putting `other` in a slot changes the meaning. A command may merely have moved to another slot."""
    if (other is None and chosen and chosen.role == Role.COMMAND) or (
        chosen is None and other and other.role == Role.COMMAND
    ):
        return False
    return grammar.read([chosen] if chosen else []) != grammar.read([other] if other else [])


def _is_odd(phrase: Phrase, said: grammar.Reading) -> bool:
    """Whether `phrase` makes an odd sentence, as in "left head" or "scratch my again"."""
    return bool(said.side and phrase.meaning in grammar.UNSIDED) or (said.verb and phrase.role == Role.COMMAND)
