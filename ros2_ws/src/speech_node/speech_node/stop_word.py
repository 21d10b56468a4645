"""Hears "stop" as it ends, without waiting for the pause that ends an utterance."""

from collections import deque

import numpy as np

from speech_node.network import Step
from speech_node.sphinx import StopSpotter
from speech_node.vocabulary import PHONES, Vocabulary

POSSIBLE = 0.01
LIKELY = 0.9
TALK = 0.95
CLOSING_PHONE = 0.5
MEMORY_STEPS = 15


class StopWord:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._spot = StopSpotter(vocabulary)
        self._recent: deque[Step] = deque(maxlen=MEMORY_STEPS)

    def __call__(self, block: np.ndarray, step: Step, wary: bool) -> bool:
        """When `wary`, any talk that might be a stop word counts. Otherwise "stop" must be told from "start"."""
        self._recent.append(step)
        if wary:
            spotted = self._spot(block) and any(recent.voiced for recent in self._recent)
            return (spotted or step.stop > POSSIBLE) and step.talk > TALK
        closed = step.phones[PHONES.index("P")] > np.log(CLOSING_PHONE)
        return closed and any(recent.stop > LIKELY for recent in self._recent)
