"""Why a scratch ends early. Each message is said to the person, so it is a short sentence in the first person."""

from upconv.errors import UpconvError


class GaveUp(UpconvError):
    outcome = "motion_failed"


class NotSeen(GaveUp):
    outcome = "segmentation_failed"


class Declined(GaveUp):
    """The order is not one to carry out: unconfirmed, forbidden or taken back."""

    outcome = "declined"


class Fault(GaveUp):
    """Something is broken, so the guard latches and the carer is called."""
