"""The `$(name argument ...)` expressions of launch files. A result is never parsed again, so users' text stays text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ament_index_python import PackageNotFoundError, get_package_prefix

from launch_runner import LaunchError

_TOKEN = re.compile(r"\\.|\$\(|.", re.DOTALL)
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def package_folder(kind: str, package: str) -> Path:
    """A package's `share` or `lib` folder."""
    try:
        return Path(get_package_prefix(package), kind, package)
    except (PackageNotFoundError, ValueError):
        raise LaunchError(f"there is no package '{package}'") from None


def truth(value: str) -> bool:
    if value.lower() not in _TRUTH:
        raise LaunchError(f"'{value}' is neither true nor false")
    return _TRUTH[value.lower()]


def _equal(left: str, right: str) -> bool:
    if left.lower() in _TRUTH and right.lower() in _TRUTH:
        return truth(left) == truth(right)
    try:
        return float(left) == float(right)
    except ValueError:
        return left == right


def _look_up(values: dict[str, str], name: str, default: str | None = None) -> str:
    return values[name] if default is None else values.get(name, default)


@dataclass(frozen=True)
class Scope:
    """What substitutions can see. Included files share their parent's variables and environment, as in ROS."""

    file: Path
    variables: dict[str, str]
    environment: dict[str, str]

    def expand(self, text: str) -> str:
        return "".join(piece for piece, _ in self.pieces(text))

    def pieces(self, text: str) -> list[tuple[str, bool]]:
        """Each character of plain text with False, and each substitution's result with True."""
        if not isinstance(text, str):
            raise LaunchError(f"{text!r} must be in quotes")
        tokens = _TOKEN.findall(text)[::-1]
        pieces = []
        while tokens:
            substituted = tokens[-1] == "$("
            pieces.append((self._next(tokens), substituted))
        return pieces

    def _next(self, tokens: list[str]) -> str:
        token = tokens.pop()
        if token != "$(":
            return token[-1]
        words = [self._until(tokens, " )")]
        while tokens.pop() == " ":
            if tokens and tokens[-1] in ("'", '"'):
                quote = tokens.pop()
                quoted = self._until(tokens, quote)
                tokens.pop()
                if not quoted and words[0].endswith("equals"):
                    raise LaunchError("to ros2 launch, '' equals nothing; write $(equals x$(var NAME) x)")
                words.append(quoted + self._until(tokens, " )"))
            else:
                words.append(self._until(tokens, " )"))
        return self._call(*words)

    def _until(self, tokens: list[str], ends: str) -> str:
        word = ""
        while tokens and tokens[-1] not in ends:
            word += self._next(tokens)
        if not tokens:
            raise LaunchError(f"a substitution lacks its closing {ends[-1]}")
        return word

    def _call(self, name: str, *arguments: str) -> str:
        functions: dict[str, Callable[..., object]] = {
            "var": partial(_look_up, self.variables),
            "env": partial(_look_up, self.environment),
            "find-pkg-share": lambda package: package_folder("share", package),
            "dirname": lambda: self.file.parent,
            "file-content": lambda path: Path(path).read_text(),
            "equals": _equal,
            "not-equals": lambda left, right: not _equal(left, right),
            "not": lambda value: not truth(value),
            "and": lambda left, right: truth(left) and truth(right),
            "or": lambda left, right: truth(left) or truth(right),
            "if": lambda condition, then, otherwise="": then if truth(condition) else otherwise,
        }
        if name not in functions:
            raise LaunchError(f"$({name}) is not supported; use {', '.join(functions)}")
        try:
            result = functions[name](*arguments)
        except KeyError:
            raise LaunchError(f"$({name} {arguments[0]}) is not set") from None
        except TypeError:
            raise LaunchError(f"$({name}) does not take {len(arguments)} arguments") from None
        return str(result).lower() if isinstance(result, bool) else str(result)
