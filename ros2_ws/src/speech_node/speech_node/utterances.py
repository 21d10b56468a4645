"""Cuts the stream of steps into utterances."""

from dataclasses import dataclass

from speech_node.features import STEP_S
from speech_node.network import LOOKAHEAD_STEPS, Step

PAUSE_STEPS = 20
"""The silence that ends an utterance. With the network's look-ahead, an utterance is known 520 ms after its end."""
MIN_VOICED_STEPS = 4
MARGIN_STEPS = 10
"""The silence kept on each side."""
MAX_DRAFT_STEPS = 225
MAX_STEPS = 500
OVERLAP_STEPS = 200
"""When talk never pauses, as on television, the pieces overlap by this much, so that no order is cut in two."""


@dataclass(frozen=True)
class Utterance:
    steps: list[Step]
    age_s: float
    """How long ago the voice began."""

    def has_steps_of(self, other: "Utterance") -> bool:
        return self.steps[0] is other.steps[0] and self.steps[-1] is other.steps[-1]


class Utterances:
    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._voiced_run = 0
        self._quiet_steps: int | None = None

    def add(self, step: Step) -> Utterance | None:
        """Return the utterance that this step ends, if any."""
        self._steps.append(step)
        self._voiced_run = self._voiced_run + 1 if step.voiced else 0
        if self._voiced_run >= MIN_VOICED_STEPS:
            self._quiet_steps = 0
        elif self._quiet_steps is not None:
            self._quiet_steps += 1
        else:
            del self._steps[: -MARGIN_STEPS - MIN_VOICED_STEPS]

        if self._quiet_steps is not None and self._quiet_steps >= PAUSE_STEPS and not step.voiced:
            return self.cut()
        if len(self._steps) >= MAX_STEPS:
            utterance = self._so_far()
            del self._steps[:-OVERLAP_STEPS]
            return utterance
        return None

    def draft(self) -> Utterance | None:
        """Once in each pause, the utterance as it will be if the voice does not go on."""
        return self._so_far() if self._quiet_steps == MARGIN_STEPS and len(self._steps) <= MAX_DRAFT_STEPS else None

    def cut(self) -> Utterance | None:
        """End the utterance in progress, if any, and return it."""
        utterance = self._so_far()
        self._steps = self._steps[-MARGIN_STEPS:] if self._quiet_steps else []
        self._quiet_steps = None
        return utterance

    def _so_far(self) -> Utterance | None:
        if self._quiet_steps is None:
            return None
        kept = len(self._steps) - max(self._quiet_steps - MARGIN_STEPS, 0)
        return Utterance(self._steps[:kept], (len(self._steps) + LOOKAHEAD_STEPS - MARGIN_STEPS) * STEP_S)
