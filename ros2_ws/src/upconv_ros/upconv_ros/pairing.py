"""Choosing the newest image whose depth has arrived."""

from collections import deque
from typing import Any

from upconv_ros.stamps import stamp_s

HISTORY = 8
PATIENCE_S = 2.0


class Pairing:
    """Pairs images with partners, such as depth, by stamp. Order comes from arrival, so stamps may jump back.

    An image waits for its partner until PATIENCE_S have passed or HISTORY images wait. From then on images go out
    alone and at once, until a partner fits one of them again.
    """

    def __init__(self, max_offset_s: float) -> None:
        self._max_offset_s = max_offset_s
        self._images: deque[Any] = deque(maxlen=HISTORY)
        self._partners: deque[Any] = deque(maxlen=HISTORY)
        self._sent_alone_s: deque[float] = deque(maxlen=HISTORY)
        self._waiting_since_s: float | None = None
        self.partners_missing = False

    def add_image(self, image: Any) -> None:
        self._images.append(image)

    def add_partner(self, partner: Any) -> None:
        self._partners.append(partner)
        if any(abs(stamp_s(partner) - alone_s) <= self._max_offset_s for alone_s in self._sent_alone_s):
            self.partners_missing = False

    def take(self, now_s: float, partner_expected: bool) -> tuple[Any, Any] | None:
        """The next image and its partner or None, dropping all older ones; None if there is nothing to do yet."""
        if not self._images:
            return None
        for index in reversed(range(len(self._images))):
            offsets = [abs(stamp_s(partner) - stamp_s(self._images[index])) for partner in self._partners]
            if offsets and min(offsets) <= self._max_offset_s:
                self.partners_missing = False
                newest_best = len(offsets) - 1 - offsets[::-1].index(min(offsets))
                return self._pop_image(index), _pop_through(self._partners, newest_best)
            if not partner_expected:
                break
        if partner_expected and not self.partners_missing:
            if self._waiting_since_s is None:
                self._waiting_since_s = now_s
            if len(self._images) < HISTORY and now_s - self._waiting_since_s < PATIENCE_S:
                return None
            self.partners_missing = True
        self._sent_alone_s.append(stamp_s(self._images[-1]))
        return self._pop_image(len(self._images) - 1), None

    def _pop_image(self, index: int) -> Any:
        self._waiting_since_s = None
        return _pop_through(self._images, index)


def _pop_through(queue: deque[Any], index: int) -> Any:
    for _ in range(index):
        queue.popleft()
    return queue.popleft()
