"""Holds simulated time back until the stack has caught up, so that a loaded machine trips no deadline."""

import time

_PATIENCE_S = 20.0
"""On the steady clock. A follower silent for this long is left behind, as it would be by real time."""
_PATIENCE_AT_EXIT_S = 3.0


class Pace:
    """`lags_s` says how far each follower's newest stamp may be behind. One that was never heard is not waited for."""

    def __init__(self, lags_s: dict[str, float]) -> None:
        self._lags_s, self._patience_s = lags_s, _PATIENCE_S
        self._stamps_s: dict[str, float] = {}
        self._advanced_at = time.monotonic()
        self.ignored: set[str] = set()
        """Followers that are known to be dead or frozen."""

    def heard(self, follower: str, stamp_s: float) -> None:
        self._stamps_s[follower] = stamp_s

    def wind_down(self, *staying: str) -> None:
        """The launch is ending. The others have gone, and these go when they are done."""
        self._stamps_s = {name: stamp_s for name, stamp_s in self._stamps_s.items() if name in staying}
        self._patience_s = _PATIENCE_AT_EXIT_S

    def may_advance(self, now_s: float, shortest_wall_s: float) -> bool:
        waited_s = time.monotonic() - self._advanced_at
        late = [name for name, stamp_s in self._stamps_s.items() if now_s - stamp_s > self._lags_s[name] + 1e-4]
        late = [name for name in late if name not in self.ignored]
        if waited_s < (self._patience_s if late else shortest_wall_s):
            return False
        for name in late:
            del self._stamps_s[name]
        self._advanced_at = time.monotonic()
        return True
