"""What the synthetic voices say. Tuning and the reported figures use different near misses."""

import random

SIDES = ("left", "right")
LIMBS = {
    "upper_arm": ["upper arm", "upper arm", "bicep"],
    "lower_arm": ["forearm", "lower arm"],
    "hand": ["hand"],
    "upper_leg": ["thigh", "upper leg"],
    "lower_leg": ["shin", "calf", "lower leg"],
    "foot": ["foot"],
}
PART_WORDS = {"head": ["head", "head", "scalp"], "torso": ["chest", "torso"]} | {
    f"{side}_{limb}": [f"{side} {word}" for word in words] for side in SIDES for limb, words in LIMBS.items()
}
SHORT_COMMANDS = ["stop", "help", "yes", "no", "again", "higher", "lower", "harder", "softer"]
ORDERS = [
    "Start, scratch my {part}.",
    "Start scratch my {part}.",
    "Start. Scratch my {part}, please.",
    "Start, please scratch my {part}.",
    "Start, scratch {part}.",
]
NEAR_MISSES = {
    "tune": [
        "Start, don't scratch my {part}.",
        "Don't scratch my {part}.",
        "Scratch my {part}.",
        "Start, scratch my {limb}.",
        "Start, scratch my left knee.",
        "Start, scratch my right eye.",
        "Start, scratch my left hip.",
        "Start, scratch my right arm.",
        "Start, scratch my chin.",
        "Start, scratch my hair.",
        "Start, scratch my left, no, right {limb}.",
        "Start, scratch my {part}, no, my {other}.",
        "Start, stretch my {part}.",
        "Start, my {part} hurts.",
        "Stop scratching my {part}.",
        "Start, scratch my {part} later.",
        "Start, scratch his {part}.",
        "Smart, scratch my {part}.",
        "Start the film.",
        "Start, scratch my left cuff.",
    ],
    "report": [
        "Start, do not scratch my {part}.",
        "Start, please don't scratch my {part}.",
        "Start, never scratch my {part}.",
        "Please scratch my {part}.",
        "Start, please scratch my {limb}.",
        "Start, scratch my other {limb}.",
        "Start, scratch my right elbow.",
        "Start, scratch my left ear.",
        "Start, scratch my left side.",
        "Start, scratch my right heel.",
        "Start, scratch my left leg.",
        "Start, scratch my right kidney.",
        "Start, scratch my neck.",
        "Start, scratch my cat.",
        "Start, scratch my right, I mean left {limb}.",
        "Start, scratch my {part}, sorry, my {other}.",
        "Start, scratch my {part}. No, wait.",
        "Start, wash my {part}.",
        "Start, squeeze my {part}.",
        "Stop, scratch my {part}.",
        "Start, scratch anything but my {part}.",
        "I started to scratch my {part}.",
        "Start, scratch my {part} tomorrow.",
        "Start.",
    ],
}


def order(part: str, rng: random.Random) -> str:
    """One way of ordering a scratch of `part`."""
    return rng.choice(ORDERS).format(part=rng.choice(PART_WORDS[part]))


def near_miss(template: str, rng: random.Random) -> str:
    """Fill a near miss in with parts drawn at random."""
    part, other = (rng.choice(words) for words in rng.sample(list(PART_WORDS.values()), 2))
    return template.format(part=part, other=other, limb=rng.choice(rng.choice(list(LIMBS.values()))))


def practice(known: dict[str, list[str]], common_words: list[str], variety: float, rng: random.Random) -> str:
    """A line for training: an order with some words swapped, then a short command or a few common words.

    `known` holds the lists of the words file, and `variety` is the share of lines made only of common words.
    """
    if rng.random() < variety:
        return " ".join(rng.choices(common_words, k=rng.randint(4, 9))) + rng.choice(".?!")
    part = rng.choice(rng.choice(list(LIMBS.values())) if rng.random() < 0.8 else ["head", "scalp", "chest", "torso"])
    words = [
        rng.choice(["Start,", "Start", "Start.", "Stop,", ""]),
        rng.choice([rng.choice(known["negations"]), "please", "", "", "", ""]),
        rng.choice(["scratch", "scratch", "scratch", "", rng.choice([*known["other_verbs"], "itch"])]),
        rng.choice(["my", "my", "my", "the", ""]),
        rng.choice(SIDES),
        rng.choice([part, part, part, rng.choice(known["other_parts"])]) + rng.choice([".", ".", ".", ", please."]),
        rng.choice([*SHORT_COMMANDS, "stop", rng.choice(common_words)]).capitalize() + rng.choice(".!"),
    ]
    return " ".join(filter(None, words))
