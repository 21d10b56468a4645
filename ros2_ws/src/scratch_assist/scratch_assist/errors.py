"""Why a scratch ends early. Each reason is said to the person, so it is a short sentence in the first person."""

from dataclasses import dataclass
from enum import IntEnum

from upconv.errors import UpconvError


class Code(IntEnum):
    """The constants of the Scratch action's result. The hundreds say what kind of outcome it is."""

    NONE = 0

    BAD_REQUEST = 100
    FORBIDDEN = 101
    NOT_CONFIRMED = 102
    STOPPED = 103
    SPOT_RESTING = 104
    BUSY = 105

    NOT_SEEN = 200
    UNSURE_OF_SIDE = 201
    CROWDED = 202

    NOT_READY = 300
    MISCALIBRATED = 301
    UNREACHABLE = 302
    PERSON_MOVED = 303
    IN_THE_WAY = 304
    NO_CONTACT = 305

    FORCE = 400
    INPUT_LOST = 401
    EMERGENCY_STOP = 402
    ARM_FAULT = 403

    @property
    def outcome(self) -> str:
        return ("success", "declined", "segmentation_failed", "motion_failed", "motion_failed")[self // 100]

    @property
    def is_fault(self) -> bool:
        """Something is broken, so the carer is called."""
        return self >= Code.FORCE


@dataclass(frozen=True)
class Cause:
    code: Code = Code.NONE
    reason: str = ""

    def __bool__(self) -> bool:
        return self.code is not Code.NONE


ASKED_TO_STOP = Cause(Code.STOPPED, "you asked me to stop")
ENDING = Cause(Code.STOPPED, "the program is ending")


def lost(source: str) -> Cause:
    return Cause(Code.INPUT_LOST, f"nothing comes from {source}")


class GaveUp(UpconvError):
    def __init__(self, code: Code, reason: str) -> None:
        super().__init__(reason)
        self.cause = Cause(code, reason)

    @classmethod
    def of(cls, cause: Cause) -> "GaveUp":
        return cls(cause.code, cause.reason)
