"""Synthesise the training, tuning and report sets into a work folder, one FLAC file and one JSON file a clip."""

import json
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import pocketsphinx
import sentences
import soundfile
import typer
import voices
import yaml

TRAINING_LINES = {"piper": (420, 0.5), "flite": (600, 0.6), "espeak": (500, 0.4), "kokoro": (300, 0.12)}
"""For each engine: how many lines, and the share made of common words. Kokoro is ten times dearer than Piper."""


@dataclass(frozen=True)
class Line:
    """A clip's label. `expected` is a part, a short command, or empty for a near miss or a training line."""

    voice: str
    text: str
    expected: str = ""
    pace: float = 1.0


def common_words(count: int = 4000) -> list[str]:
    """The most frequent words of pocketsphinx's language model."""
    config = pocketsphinx.Config()
    model = pocketsphinx.NGramModel.readfile(config["lm"])
    words = (line.split()[0] for line in Path(config["dict"]).read_text().splitlines())
    return sorted((w for w in words if w.isalpha() and len(w) > 1), key=lambda w: -model.prob([w]))[:count]


def training_lines() -> Iterator[Line]:
    known = yaml.load((files("speech_node") / "words.yaml").read_text(), yaml.BaseLoader)
    common = common_words()
    for engine, (count, variety) in TRAINING_LINES.items():
        rng = random.Random(engine)
        for index in range(count):
            voice = voices.TRAIN[engine][index % len(voices.TRAIN[engine])]
            yield Line(voice, sentences.practice(known, common, variety, rng), pace=rng.uniform(0.9, 1.25))


def test_lines(split: str) -> Iterator[Line]:
    for voice in {"tune": voices.TUNE, "report": voices.REPORT}[split]:
        rng = random.Random(voice)
        dear = voice.startswith("kokoro")
        misses = sentences.NEAR_MISSES[split]
        texts = [(sentences.order(part, rng), part) for part in list(sentences.PART_WORDS) * (1 if dear else 2)]
        texts += [(sentences.near_miss(miss, rng), "") for miss in (rng.sample(misses, 10) if dear else misses)]
        texts += [(f"{word.capitalize()}.", word) for word in sentences.SHORT_COMMANDS]
        yield from (Line(voice, text, expected, rng.uniform(0.85, 1.15)) for text, expected in texts)


def load(work: Path, split: str) -> Iterator[tuple[Line, np.ndarray]]:
    """Every clip of a set that has been synthesised."""
    for label in sorted((work / split).glob("*.json")):
        yield Line(**json.loads(label.read_text())), soundfile.read(label.with_suffix(".flac"), dtype="float32")[0]


def main(work: Path, splits: list[str]) -> None:
    """Synthesise what WORK lacks of the SPLITS: train, tune, report."""
    for split in splits:
        (work / split).mkdir(parents=True, exist_ok=True)
        for index, line in enumerate(training_lines() if split == "train" else test_lines(split)):
            label = work / split / f"{index:05}.json"
            if not label.exists():
                samples = voices.synthesise(line.voice, line.text, work, line.pace)
                soundfile.write(label.with_suffix(".flac"), samples, voices.RATE_HZ)
                label.write_text(json.dumps(asdict(line)))


if __name__ == "__main__":
    typer.run(main)
