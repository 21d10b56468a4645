"""Words as a person says them."""

_EVERYDAY = {"lower_arm": "forearm", "upper_leg": "thigh", "lower_leg": "shin", "torso": "chest"}


def spoken(part: str) -> str:
    for name, word in _EVERYDAY.items():
        part = part.replace(name, word)
    return part.replace("_", " ")


def speaking_s(text: str) -> float:
    """How long the speech node takes to say it, at most."""
    return 0.3 + 0.062 * len(text)
