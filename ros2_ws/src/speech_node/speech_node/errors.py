"""Errors of the speech node that a user can fix."""

from upconv.errors import UpconvError


class WordsError(UpconvError):
    """The words file is not valid."""


class AudioError(UpconvError):
    """Sound cannot be read."""
