"""A real microphone in place of the simulated person's voice."""

import time

import numpy as np

from scratch_sim.cell.voice import BLOCK_S
from speech_node.features import RATE_HZ, STEP_S
from speech_node.sources import Microphone

_BLOCK = round(BLOCK_S * RATE_HZ)


class LiveVoice:
    """Raises AudioError if there is no microphone whose name holds `device`; empty means the system's default."""

    def __init__(self, device: str) -> None:
        self._microphone = Microphone(device)

    def next_block(self) -> np.ndarray:
        """All sound since the last call, so none queues up while the simulation is slow. A dead microphone gives zeros.

        It waits for a block's worth, which holds the simulation to real time.
        """
        heard = np.zeros(0, np.float32)
        while (more := self._microphone.poll()) is not None:
            if len(heard := np.append(heard, more)) >= _BLOCK:
                return heard
            time.sleep(STEP_S / 2)
        return np.zeros(_BLOCK, np.float32)

    def close(self) -> None:
        self._microphone.close()
