"""The small text files of datasets: listings, times and KITTI's calibrations."""

from pathlib import Path

import numpy as np

from upconv.errors import DatasetError


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank."""
    try:
        return [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except FileNotFoundError:
        raise DatasetError(f"{path}: is missing") from None
    except OSError as error:
        raise DatasetError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DatasetError(f"{path}: is not UTF-8 text; save it as that") from None


class KeyedNumbers:
    """A file of lines of the form `KEY: NUMBERS`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries = {key.strip(): text for key, _, text in (line.partition(":") for line in read_lines(path))}

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def numbers(self, key: str, *shape: int) -> np.ndarray:
        try:
            return np.asarray_chkfinite(self._entries[key].split(), float).reshape(shape)
        except (KeyError, ValueError):
            raise DatasetError(f"{self.path}: needs a line '{key}:' with {np.prod(shape)} numbers") from None
