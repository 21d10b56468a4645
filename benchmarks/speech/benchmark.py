"""Measure the speech node against its targets, on the tuning set or the held-out report set."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import acoustics
import corpus
import numpy as np
import sentences
import typer

from scratch_sim.cell.acoustics import hiss, reverberate, rms, shift, spoken_span
from speech_node.conversation import Command
from speech_node.features import RATE_HZ, STEP
from speech_node.listener import Listener
from speech_node.vocabulary import Vocabulary

SNR_DB = 10
TALKERS = 6
Figures = dict[str, object]


@dataclass(frozen=True)
class Heard:
    command: Command
    time_s: float
    """When a core with nothing else to do would give the command, if the sound arrived in real time."""


class Bench:
    def __init__(self, work: Path, data: Path, split: str) -> None:
        self._data, self._held_out = data, split == "report"
        # Kokoro adds stray syllables to a lone word, so its one-word clips do not say their text.
        self._clips = [c for c in corpus.load(work, split) if " " in c[0].text or not c[0].voice.startswith("kokoro")]
        self._readers = self._recordings("read_speech")
        self._vocabulary = Vocabulary.load()
        self._rng = np.random.default_rng(0)
        self._cpu_s = self._sound_s = 0.0

    def run(self, section: str) -> Figures:
        self._rng = np.random.default_rng(0)
        self._cpu_s = self._sound_s = 0.0
        return getattr(self, section)() | {"share of a core, %": round(100 * self._cpu_s / self._sound_s, 1)}

    def orders(self) -> Figures:
        """Orders, near misses and short commands in synthetic voices."""
        outcomes: dict[str, list[bool]] = defaultdict(list)
        delays_s, obeyed_lines = [], []
        for line, samples in self._clips:
            for condition, sound, end_s in self._staged(samples, vary=True):
                heard = self._listen(sound, answering=line.expected in ("yes", "no"))
                said = [h.command for h in heard]
                sure_parts = {c.part for c in said if c.command == "scratch" and c.sure}
                if not line.expected:
                    obeyed = any(c.sure and c.command not in ("stop", "help") for c in said)
                    outcomes[f"near misses that become sure orders, {condition}"].append(obeyed)
                    obeyed_lines += [f"{line.voice}, {condition}: {line.text}"] * obeyed
                elif line.expected in sentences.SHORT_COMMANDS:
                    outcomes[f"short commands, {condition}"].append([c.command for c in said] == [line.expected])
                else:
                    right = [h for h in heard if h.command.part == line.expected]
                    for group in (condition, f"{condition}, {line.voice}"):
                        outcomes[f"right part, {group}"].append(bool(right))
                        outcomes[f"sure when right, {group}"] += [h.command.sure for h in right[:1]]
                    outcomes["sure of a wrong part"].append(bool(sure_parts - {line.expected}))
                    outcomes["orders that also give a stop"].append(Command("stop") in said)
                    delays_s += [h.time_s - end_s for h in right[:1]]
        shares: Figures = {name: _share(outcomes[name]) for name in sorted(outcomes)}
        return shares | {"delay p95, ms": _p95_ms(delays_s), "near misses obeyed": obeyed_lines}

    def stops(self) -> Figures:
        """Real one-word clips."""
        figures: Figures = {}
        for word, moving in (("stop", True), ("stop", False), ("left", True)):
            delays_s: dict[str, list[float | None]] = defaultdict(list)
            for clip in self._recordings(f"commands/{word}"):
                for condition, sound, end_s in self._staged(clip, motor=moving and word == "stop"):
                    stops = [h.time_s - end_s for h in self._listen(sound, moving) if h.command.command == "stop"]
                    # A stop that precedes the word is a false one.
                    delays_s[condition].append(next((delay for delay in stops if delay > -0.7), None))
            for condition, delays in delays_s.items():
                name = f'"{word}" stops, {"moving" if moving else "at rest"}, {condition}'
                figures[name] = _share([delay is not None for delay in delays])
                if word == "stop":
                    figures[f"{name}, delay p95, ms"] = _p95_ms([delay for delay in delays if delay is not None])
        return figures

    def answers(self) -> Figures:
        """Real "yes" and "no" just after a question."""
        outcomes: dict[str, list[bool]] = defaultdict(list)
        for word in ("yes", "no", "left", "right"):
            for clip in self._recordings(f"commands/{word}"):
                for condition, sound, _ in self._staged(clip):
                    said = [h.command.command for h in self._listen(sound, answering=True)]
                    if word in ("yes", "no"):
                        outcomes[f'"{word}" heard, {condition}'].append(said == [word])
                    if word != "yes":
                        outcomes['other words taken for "yes"'].append("yes" in said)
        return {name: _share(results) for name, results in outcomes.items()}

    def reading(self) -> Figures:
        """All the read speech, at rest."""
        figures: Figures = {}
        for name, held_out in (("held-out readers", True), ("training readers", False))[not self._held_out :]:
            sound = np.concatenate(acoustics.recordings(self._data, "read_speech", held_out))
            said = [h.command.command for h in self._listen(sound)]
            figures[f"commands in {len(sound) / RATE_HZ / 60:.1f} minutes, {name}"] = said
        return figures

    def false_stops(self) -> Figures:
        """While moving: an hour of noise without speech, then talk."""
        rng, count = self._rng, 30 * RATE_HZ
        rooms = self._recordings("commands/background")
        makers = {
            "motor noise": (60, lambda: acoustics.motor(count, rng) + 0.05 * hiss(count, rng)),
            "steady room noise": (30, lambda: hiss(count, rng)),
            "tones and knocks": (30, lambda: acoustics.beeps_and_knocks(count, rng)),
            "real room noise": (len(rooms), lambda: acoustics.excerpt(rooms.pop(), count // 5, rng)),
            "babble": (10, lambda: acoustics.babble(self._readers, count, TALKERS, rng)),
            "television": (10, lambda: acoustics.excerpt(np.concatenate(self._readers), count, rng)),
        }
        figures: Figures = {}
        for name, (pieces, make) in makers.items():
            sounds = (make() * 10 ** rng.uniform(-2.7, -1.2) for _ in range(pieces))
            before_s = self._sound_s
            stops = sum(h.command.command == "stop" for sound in sounds for h in self._listen(sound, moving=True))
            figures[name] = f"{stops} in {(self._sound_s - before_s) / 60:.1f} minutes"
        return figures

    def _recordings(self, folder: str) -> list[np.ndarray]:
        return acoustics.recordings(self._data, folder, self._held_out)

    def _staged(
        self, samples: np.ndarray, vary: bool = False, motor: bool = False
    ) -> Iterator[tuple[str, np.ndarray, float]]:
        """The clip in a quiet room and in babble, each with the time at which its last word ends."""
        rng = self._rng
        if vary:
            samples = shift(samples, rng.uniform(0.92, 1.1))
        first, last = spoken_span(samples)
        lead = int(rng.uniform(0.3, 1.2) * RATE_HZ)
        sound = np.pad(samples, (lead, RATE_HZ))
        if vary and rng.random() < 0.5:
            sound = reverberate(sound, rng.uniform(0.2, 0.5), rng.uniform(3, 12), rng)
        level = rms(sound[lead + first : lead + last])
        noises = {
            "clean": hiss(len(sound), rng) * 10 ** (-45 / 20),
            "noisy": acoustics.babble(self._readers, len(sound), TALKERS, rng) * 10 ** (-SNR_DB / 20),
        }
        if motor:
            noises["motor"] = acoustics.motor(len(sound), rng) * 10 ** (-SNR_DB / 20)
        for condition, noise in noises.items():
            yield condition, sound + level * noise, (lead + last) / RATE_HZ

    def _listen(self, sound: np.ndarray, moving: bool = False, answering: bool = False) -> list[Heard]:
        listener = Listener(self._vocabulary)
        listener.moving, listener.conversation.awaiting_answer = moving, answering
        heard, done_s = [], 0.0
        for start in range(0, len(sound), STEP):
            began_s = time.process_time()
            events = listener.hear(sound[start : start + STEP])
            cpu_s = time.process_time() - began_s
            self._cpu_s += cpu_s
            done_s = max(done_s, listener.time_s) + cpu_s
            heard += [Heard(e.response, done_s) for e in events if isinstance(e.response, Command)]
        self._sound_s += len(sound) / RATE_HZ
        return heard


def _share(results: list[bool]) -> str:
    hits = sum(map(bool, results))
    return f"{hits}/{len(results)} = {100 * hits / max(len(results), 1):.1f}%"


def _p95_ms(delays_s: list[float]) -> int | None:
    return round(1000 * float(np.percentile(delays_s, 95))) if delays_s else None


def main(
    work: Path,
    data: Path,
    split: Annotated[str, typer.Option(help="tune or report")] = "report",
    sections: str = "orders,stops,answers,reading,false_stops",
) -> None:
    """Print the figures as JSON. WORK holds the sets that corpus.py made, and DATA/speech the real recordings."""
    bench = Bench(work, data, split)
    for section in sections.split(","):
        print(json.dumps({section: bench.run(section)}, indent=2), flush=True)


if __name__ == "__main__":
    typer.run(main)
