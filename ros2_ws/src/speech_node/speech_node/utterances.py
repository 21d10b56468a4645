"""Cuts the stream of steps into utterances."""

from collections import deque

from speech_node.network import Step

PAUSE_STEPS = 20
"""The silence that ends an utterance. With the network's look-ahead, an utterance is known 520 ms after its end."""
MIN_VOICED_STEPS = 4
MARGIN_STEPS = 10
MAX_STEPS = 500
OVERLAP_STEPS = 200
"""When talk never pauses, as on television, the pieces overlap by this much, so that no order is cut in two."""


class Utterances:
    def __init__(self) -> None:
        self._steps: deque[Step] = deque()
        self._voiced_run = 0
        self._quiet_steps: int | None = None

    def add(self, step: Step) -> list[Step]:
        """Return the utterance that this step ends, if any."""
        self._steps.append(step)
        self._voiced_run = self._voiced_run + 1 if step.voiced else 0
        if self._voiced_run >= MIN_VOICED_STEPS:
            self._quiet_steps = 0
        elif self._quiet_steps is not None:
            self._quiet_steps += 1
        elif len(self._steps) > MARGIN_STEPS + MIN_VOICED_STEPS:
            self._steps.popleft()

        if self._quiet_steps is not None and self._quiet_steps >= PAUSE_STEPS and not step.voiced:
            return self.cut()
        if len(self._steps) >= MAX_STEPS:
            utterance = list(self._steps)
            self._steps = deque(utterance[-OVERLAP_STEPS:])
            return utterance
        return []

    def cut(self) -> list[Step]:
        """End the utterance in progress, if any, and return it."""
        utterance = [] if self._quiet_steps is None else list(self._steps)
        self._steps = deque(list(self._steps)[-MARGIN_STEPS:] if self._quiet_steps else [])
        self._quiet_steps = None
        return utterance
