"""Part names as a person says them."""

_EVERYDAY = {"lower_arm": "forearm", "upper_leg": "thigh", "lower_leg": "shin", "torso": "chest"}


def spoken(part: str) -> str:
    for name, word in _EVERYDAY.items():
        part = part.replace(name, word)
    return part.replace("_", " ")
