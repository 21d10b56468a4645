"""Synthesise the tests' recorded orders with Piper's ljspeech voice."""

from pathlib import Path

import numpy as np
import sentences
import soundfile
import typer
import voices


def main(folder: Path, only: list[str] | None = None) -> None:
    """Write PART.ogg for each part, yes.ogg and stop.ogg to FOLDER. Piper gives a new take on every run."""
    texts = {part: f"Start, scratch my {words[0]}." for part, words in sentences.PART_WORDS.items()}
    for name, text in (texts | {"yes": "Yes.", "stop": "Stop."}).items():
        if not only or name in only:
            samples = np.pad(voices.synthesise("piper:ljspeech:en-us", text, folder), voices.RATE_HZ // 10)
            soundfile.write(folder / f"{name}.ogg", samples, voices.RATE_HZ, compression_level=0.6)


if __name__ == "__main__":
    typer.run(main)
