"""Errors that a user can fix. Each message is one line that names the cause."""


class UpconvError(Exception):
    """Base of every error that this project raises on purpose."""


class ModelError(UpconvError):
    """A model or checkpoint is missing, damaged, or unfit for the request."""


class PictureError(UpconvError):
    """A picture or video cannot be read or written."""


class DatasetError(UpconvError):
    """A dataset is incomplete or contradicts itself."""


class ConfigError(UpconvError):
    """A training config is not valid."""


def one_line(error: UpconvError | OSError) -> str:
    """What to tell the user."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
