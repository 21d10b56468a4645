"""Holds simulated time back until the stack has caught up, so that a loaded machine trips no deadline."""

import time

_PATIENCE_S = 20.0
"""On the steady clock. A follower silent for this long is left behind, as it would be by real time."""


class Pace:
    """`lags_s` says how far each follower's newest stamp may be behind. One that was never heard is not waited for."""

    def __init__(self, lags_s: dict[str, float]) -> None:
        self._lags_s = lags_s
        self._stamps_s: dict[str, float] = {}
        self._advanced_at = time.monotonic()

    def heard(self, follower: str, stamp_s: float) -> None:
        self._stamps_s[follower] = stamp_s

    def may_advance(self, now_s: float, shortest_wall_s: float) -> bool:
        waited_s = time.monotonic() - self._advanced_at
        late = [name for name, stamp_s in self._stamps_s.items() if now_s - stamp_s > self._lags_s[name] + 1e-4]
        if waited_s < (_PATIENCE_S if late else shortest_wall_s):
            return False
        for name in late:
            del self._stamps_s[name]
        self._advanced_at = time.monotonic()
        return True
