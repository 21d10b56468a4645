"""The shape of a sentence, and what a sentence means."""

from collections.abc import Sequence
from dataclasses import dataclass

from speech_node.vocabulary import Phrase, Role, Vocabulary

UNSIDED = ("head", "torso")
DECOY_WEIGHT = "0.000000000001"
"""How unlikely the grammar makes a negation or another verb. Other parts are left to the second opinion."""


def slots(vocabulary: Vocabulary) -> list[list[Phrase]]:
    """The places in a sentence, in order. Each holds one of its phrases or stays empty."""
    having = vocabulary.having
    refusals = having(Role.NEGATION) + having(Role.COMMAND, "no") + having(Role.COMMAND, "stop")
    return [
        having(Role.WAKE) + having(Role.NEGATION),
        having(Role.POLITE),
        refusals,
        having(Role.VERB) + having(Role.OTHER_VERB),
        having(Role.ARTICLE),
        having(Role.SIDE),
        having(Role.PART) + having(Role.OTHER_PART) + having(Role.COMMAND),
        having(Role.POLITE),
        having(Role.NEGATION) + having(Role.COMMAND),
    ]


def jsgf(vocabulary: Vocabulary) -> str:
    """The sentences that pocketsphinx chooses among."""

    def any_of(*roles: Role) -> str:
        return " | ".join(phrase.text for role in roles for phrase in vocabulary.having(role)) or "<NULL>"

    unsided = [phrase for phrase in vocabulary.having(Role.PART) if phrase.meaning in UNSIDED]
    limbs = [phrase for phrase in vocabulary.having(Role.PART) if phrase not in unsided]
    return f"""#JSGF V1.0;
        grammar orders;
        public <sentence> = <wake> | [<wake>] [<polite>] (<order> | <command> | <side>) [<polite>];
        <order> = [<action>] [<article>] (<side> <limb> | <unsided>);
        <action> = /1/ <verb> | /{DECOY_WEIGHT}/ <other_verb> | /{DECOY_WEIGHT}/ (<negation> <verb>);
        <other_verb> = {any_of(Role.OTHER_VERB)};
        <negation> = {any_of(Role.NEGATION)};
        <wake> = {any_of(Role.WAKE)};
        <polite> = {any_of(Role.POLITE)};
        <verb> = {any_of(Role.VERB)};
        <article> = {any_of(Role.ARTICLE)};
        <side> = {any_of(Role.SIDE)};
        <limb> = {" | ".join(phrase.text for phrase in limbs)};
        <unsided> = {" | ".join(phrase.text for phrase in unsided)};
        <command> = {any_of(Role.COMMAND)};
    """


@dataclass(frozen=True)
class Reading:
    """What a sentence says, whether spoken or typed."""

    woke: bool = False
    verb: bool = False
    side: str = ""
    limb: str = ""
    """A part without its side."""
    command: str = ""
    refused: bool = False
    """It holds a negation or a correction."""
    foreign: bool = False
    """It names a part or an action that is not on offer."""

    @property
    def part(self) -> str:
        """The part's full name, or nothing if the sentence does not settle it."""
        if self.limb in UNSIDED:
            return self.limb
        return f"{self.side}_{self.limb}" if self.side and self.limb else ""


def read(phrases: Sequence[Phrase | None]) -> Reading:
    """Interpret a sentence. None stands for an unknown word."""

    def meanings(role: Role) -> set[str]:
        return {phrase.meaning for phrase in phrases if phrase and phrase.role == role}

    sides, limbs, commands = meanings(Role.SIDE), meanings(Role.PART), meanings(Role.COMMAND)
    urgent = next((name for name in ("stop", "help", "no") if name in commands), "")
    mixed = len(sides) > 1 or len(limbs) + len(commands) > 1 or bool(sides and commands)
    return Reading(
        woke=bool(meanings(Role.WAKE)),
        verb=bool(meanings(Role.VERB)),
        side=min(sides, default=""),
        limb=min(limbs, default=""),
        command=urgent or ("" if mixed else min(commands, default="")),
        refused=mixed or "no" in commands or bool(meanings(Role.NEGATION)),
        foreign=None in phrases or bool(meanings(Role.OTHER_PART) or meanings(Role.OTHER_VERB)),
    )
