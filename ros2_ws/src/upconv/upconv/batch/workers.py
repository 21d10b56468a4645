"""Frames side by side on several cores. Whole frames in parallel waste less than one frame split among them."""

import os
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from upconv.inference.segmentation import Segmentation
from upconv.inference.segmenter import Segmenter

MOST_WORKERS = 4
"""More would wait for Python's lock, so further cores go to each worker's network."""

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers:
    def __init__(self, model: str, threads: int | None, device: str) -> None:
        cores = threads or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
        self._count = min(cores, MOST_WORKERS)
        self._load = lambda: Segmenter.load(model, cores // self._count, device)
        self._idle: queue.LifoQueue[Segmenter] = queue.LifoQueue()
        self._idle.put(self._load())

    def segment(self, rgb: np.ndarray) -> Segmentation:
        """For the workers to call. A Segmenter serves one thread at a time, so each takes its own."""
        try:
            segmenter = self._idle.get_nowait()
        except queue.Empty:
            segmenter = self._load()
        try:
            return segmenter(rgb)
        finally:
            self._idle.put(segmenter)

    @contextmanager
    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Iterator[tuple[Item, Future]]]:
        """Each item with its outcome, in order. It reads only a few items ahead, and no work outlasts the block."""
        pool = ThreadPoolExecutor(self._count)
        pending: deque[tuple[Item, Future]] = deque()

        def outcomes() -> Iterator[tuple[Item, Future]]:
            for item in items:
                pending.append((item, pool.submit(work, item)))
                if len(pending) > 2 * self._count:
                    yield pending.popleft()
            while pending:
                yield pending.popleft()

        try:
            yield outcomes()
        finally:
            pool.shutdown(cancel_futures=True)
