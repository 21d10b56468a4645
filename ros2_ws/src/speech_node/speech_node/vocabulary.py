"""The words file: which phrases exist, what each means, and how it is pronounced."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import pocketsphinx
import yaml

from speech_node.errors import WordsError
from upconv.taxonomy import PARTS, SIDES
from upconv.yaml_files import read_yaml

DEFAULT_WORDS = Path(__file__).with_name("words.yaml")
FORMAT_VERSION = "1"
PHONES = tuple(
    "SIL AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH".split()  # noqa: SIM905
)
COMMANDS = ("stop", "help", "yes", "no", "again", "higher", "lower", "harder", "softer")


class Role(StrEnum):
    """What a phrase does in a sentence. The values are the sections of the words file."""

    WAKE = "wake"
    VERB = "verbs"
    ARTICLE = "articles"
    POLITE = "polite"
    SIDE = "sides"
    PART = "parts"
    COMMAND = "commands"
    NEGATION = "negations"
    OTHER_VERB = "other_verbs"
    OTHER_PART = "other_parts"


_MEANINGS = {
    Role.SIDE: SIDES,
    Role.PART: tuple(dict.fromkeys(re.sub("^(left|right)_", "", part) for part in PARTS[1:])),
    Role.COMMAND: COMMANDS,
}


@dataclass(frozen=True)
class Phrase:
    """One entry of the words file: "shin" has the role PART and the meaning "lower_leg"."""

    text: str
    role: Role
    meaning: str = ""


@dataclass(frozen=True)
class Vocabulary:
    phrases: dict[str, Phrase]
    pronunciations: dict[str, list[str]]
    """For each word, its pronunciations as phones with spaces between."""

    @classmethod
    def load(cls, path: Path = DEFAULT_WORDS) -> "Vocabulary":
        try:
            # The base loader keeps "yes" and "no" as words.
            sections = read_yaml(path, yaml.BaseLoader)
            phrases = _read_phrases(sections)
            words = {word for text in phrases for word in text.split()}
            return cls(phrases, _pronounce(words, sections.get("pronunciations") or {}))
        except (OSError, yaml.YAMLError, WordsError) as error:
            raise WordsError(f"Cannot use the words file {path}: {' '.join(str(error).split())}") from error

    def having(self, role: Role, meaning: str | None = None) -> list[Phrase]:
        return [p for p in self.phrases.values() if p.role == role and meaning in (None, p.meaning)]

    def split(self, text: str) -> list[Phrase | None]:
        """Cut text into its longest known phrases, with None for each unknown word."""
        words = _words(text)
        found: list[Phrase | None] = []
        longest = max(len(known.split()) for known in self.phrases)
        while words:
            size = next((n for n in range(longest, 0, -1) if " ".join(words[:n]) in self.phrases), 1)
            found.append(self.phrases.get(" ".join(words[:size])))
            del words[:size]
        return found


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("’", "'"))


def _entries(value: Any, name: str) -> list[str]:
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise WordsError(f"'{name}' must be a list such as [one, two].")
    return [entry for entry in entries if _words(entry)]


def _section(sections: dict[str, Any], role: Role) -> Iterator[Phrase]:
    section = sections.get(role, [])
    if role not in _MEANINGS:
        section = {"": section}
    elif not isinstance(section, dict) or set(section) != set(_MEANINGS[role]):
        raise WordsError(f"'{role}' must have exactly these entries: {', '.join(_MEANINGS[role])}.")
    for meaning, value in section.items():
        entries = _entries(value, meaning or role)
        if not entries and (meaning or role in (Role.WAKE, Role.VERB)):
            raise WordsError(f"'{meaning or role}' needs at least one word.")
        yield from (Phrase(" ".join(_words(entry)), role, meaning) for entry in entries)


def _read_phrases(sections: Any) -> dict[str, Phrase]:
    if not isinstance(sections, dict) or sections.get("version") != FORMAT_VERSION:
        raise WordsError(f"it must be a copy of words.yaml with 'version: {FORMAT_VERSION}'.")
    if unknown := set(sections) - {"version", "pronunciations", *Role}:
        raise WordsError(f"there is no section '{min(unknown)}'; the sections are {', '.join(Role)}, pronunciations.")
    phrases: dict[str, Phrase] = {}
    for role in Role:
        for phrase in _section(sections, role):
            if (first := phrases.setdefault(phrase.text, phrase)) != phrase:
                places = " and ".join(f"'{p.meaning or p.role}'" for p in (first, phrase))
                raise WordsError(f"'{phrase.text}' is under both {places}; keep one.")
    return phrases


def _pronounce(words: set[str], given: Any) -> dict[str, list[str]]:
    if not isinstance(given, dict):
        raise WordsError("'pronunciations' must hold lines such as 'tummy: [T AH M IY]'.")
    found: dict[str, list[str]] = {word: [] for word in sorted(words)}
    for line in Path(pocketsphinx.Config()["dict"]).read_text().splitlines():
        entry, _, phones = line.partition(" ")
        if (word := entry.partition("(")[0]) in found:
            found[word].append(phones)
    for word, value in given.items():
        for entry in _entries(value, word):
            spelled = re.sub(r"(?<=[A-Z])[012]\b", "", entry.upper()).split()  # the CMU dictionary marks stress
            if wrong := set(spelled) - set(PHONES[1:]):
                raise WordsError(f"'{min(wrong)}' in '{word}' is not a phone; use {' '.join(PHONES[1:])}.")
            found.get(" ".join(_words(word)), []).append(" ".join(spelled))
    if missing := [word for word, ways in found.items() if not ways]:
        raise WordsError(
            f"the dictionary lacks {', '.join(map(repr, missing))}. "
            "Give the phones under 'pronunciations', as in 'tummy: [T AH M IY]'."
        )
    return {word: list(dict.fromkeys(ways)) for word, ways in found.items()}
