"""From a YAML launch file to the processes that it asks for."""

import os
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from launch_runner import LaunchError
from launch_runner.substitutions import Scope, package_folder, truth

# For each tag, the keys that it must have and the keys that it may have.
_KEYS = {
    "arg": ("name", "default description choice if unless"),
    "let": ("name value", "if unless"),
    "set_env": ("name value", "if unless"),
    "include": ("file", "arg if unless"),
    "node": (
        "pkg exec",
        "name namespace param remap env args on_exit respawn respawn_delay output sigterm_timeout if unless",
    ),
}
_TYPES: dict[str, Any] = {"str": str, "int": int, "float": float, "bool": truth}
DEFAULT_GRACE_S = 8.0


@dataclass(frozen=True)
class Process:
    name: str
    command: list[str]
    parameters: list[Path | dict[str, Any]]  # files and single values; a later one wins
    environment: dict[str, str]
    ends_launch: bool
    shows_stdout: bool
    grace_s: float  # from SIGINT to SIGTERM
    respawn_s: float | None  # from a crash to the next start


@dataclass
class Description:
    processes: list[Process] = field(default_factory=list)
    arguments: dict[str, dict[str, Any]] = field(default_factory=dict)


def read(file: Path, given: dict[str, str]) -> Description:
    """Evaluate a launch file with the arguments that the user gave."""
    description = Description()
    _include(Scope(file, dict(given), dict(os.environ)), description)
    if unknown := sorted(given.keys() - description.arguments.keys()):
        raise LaunchError(f"there is no argument '{unknown[0]}'; use {', '.join(description.arguments) or 'none'}")
    return description


def _include(scope: Scope, description: Description) -> None:
    file = scope.file.with_suffix(".yaml") if scope.file.name.endswith(".launch.py") else scope.file
    try:
        document = yaml.safe_load(file.read_bytes())
        for entry in _checked(document, "the file", "launch")["launch"]:
            ((tag, fields),) = entry.items()
            _perform(tag, fields, replace(scope, file=file), description)
    except OSError as error:
        raise LaunchError(f"{error.filename}: {error.strerror}") from None
    except (yaml.YAMLError, TypeError, ValueError, AttributeError) as error:
        raise LaunchError(f"{file.name}: {' '.join(str(error).split())}") from None


def _checked(fields: Any, what: str, required: str, optional: str = "") -> dict[str, Any]:
    if not isinstance(fields, dict) or set(required.split()) - fields.keys():
        raise LaunchError(f"{what} needs {' and '.join(required.split())}")
    if unknown := fields.keys() - f"{required} {optional}".split():
        raise LaunchError(f"{what} does not support '{min(unknown)}'")
    return fields


def _pairs(entries: list[Any], scope: Scope, first: str, second: str) -> dict[str, str]:
    checked = (_checked(entry, str(entry), f"{first} {second}") for entry in entries)
    return {scope.expand(entry[first]): scope.expand(entry[second]) for entry in checked}


def _perform(tag: str, fields: dict[str, Any], scope: Scope, description: Description) -> None:
    if tag not in _KEYS:
        raise LaunchError(f"the tag '{tag}' is not supported; use {', '.join(_KEYS)}")
    _checked(fields, tag, *_KEYS[tag])
    if not truth(scope.expand(fields.get("if", "true"))) or truth(scope.expand(fields.get("unless", "false"))):
        return
    if tag == "arg":
        description.arguments.setdefault(fields["name"], fields)
        _declare(fields, scope)
    elif tag in ("let", "set_env"):
        values = scope.variables if tag == "let" else scope.environment
        values[scope.expand(fields["name"])] = scope.expand(fields["value"])
    elif tag == "include":
        file = Path(scope.expand(fields["file"]))
        for argument in fields.get("arg", []):
            scope.variables.update(_pairs([argument], scope, "name", "value"))
        _include(replace(scope, file=file), description)
    else:
        description.processes.append(_node(fields, scope))


def _declare(fields: dict[str, Any], scope: Scope) -> None:
    name = fields["name"]
    if name not in scope.variables:
        if "default" not in fields:
            raise LaunchError(f"{name}:= is needed. {fields.get('description', '')}")
        scope.variables[name] = scope.expand(fields["default"])
    choices = [scope.expand(choice["value"]) for choice in fields.get("choice", [])]
    if choices and scope.variables[name] not in choices:
        raise LaunchError(f"{name} cannot be '{scope.variables[name]}'; use {', '.join(choices)}")


def _node(fields: dict[str, Any], scope: Scope) -> Process:
    text = {key: scope.expand(value) for key, value in fields.items() if key in ("pkg", "exec", "name", "namespace")}
    executable = package_folder("lib", text["pkg"]) / text["exec"]
    if not executable.is_file():
        raise LaunchError(f"{text['pkg']} has no executable '{text['exec']}'")
    if fields.get("on_exit", "shutdown") != "shutdown":
        raise LaunchError("on_exit can only be shutdown")
    for key in ("sigterm_timeout", "respawn_delay"):
        if not isinstance(fields.get(key, 0.0), float):
            raise LaunchError(f"to ros2 launch, {key} must be a number with a point, without quotes")
    remaps = _pairs(fields.get("remap", []), scope, "from", "to")
    if "name" in text:
        remaps["__node"] = text["name"]
    if text.get("namespace"):
        remaps["__ns"] = "/" + text["namespace"].strip("/")
    command = [str(executable), *_split(fields.get("args", ""), scope), "--ros-args"]
    return Process(
        name=text.get("name", text["exec"]),
        command=command + [word for old, new in remaps.items() for word in ("-r", f"{old}:={new}")],
        parameters=[_parameter(entry, scope) for entry in fields.get("param", [])],
        environment=scope.environment | _pairs(fields.get("env", []), scope, "name", "value"),
        ends_launch="on_exit" in fields,
        shows_stdout=scope.expand(fields.get("output", "log")) in ("screen", "both"),
        grace_s=float(fields.get("sigterm_timeout", DEFAULT_GRACE_S)),
        respawn_s=float(fields.get("respawn_delay", 0)) if truth(scope.expand(fields.get("respawn", "0"))) else None,
    )


def _split(arguments: str, scope: Scope) -> list[str]:
    """Split at the file's own spaces, never at those within a substitution's result."""
    return shlex.split("".join(shlex.quote(piece) if result else piece for piece, result in scope.pieces(arguments)))


def _parameter(entry: dict[str, Any], scope: Scope) -> Path | dict[str, Any]:
    if "from" in entry:
        return Path(scope.expand(_checked(entry, "param", "from")["from"])).resolve(strict=True)
    _checked(entry, "param", "name value", "type")
    if entry.get("type", "str") not in _TYPES:
        raise LaunchError(f"a param's type can be {', '.join(_TYPES)}")
    name = scope.expand(entry["name"])
    return {name: _value(name, entry["value"], entry.get("type"), scope)}


def _value(name: str, value: Any, kind: str | None, scope: Scope) -> Any:
    """Only a substitution's result is converted: to the given type, or else by YAML's rules."""
    if isinstance(value, list):
        return [_value(name, item, kind, scope) for item in value]
    if not isinstance(value, str):
        return value
    text = scope.expand(value)
    if "$(" not in value:
        return text
    try:
        converted = _TYPES[kind](text) if kind else yaml.safe_load(text) if text else text
    except (ValueError, yaml.YAMLError):
        converted = None
    if not isinstance(converted, str | int | float | list):
        raise LaunchError(
            f"{name} cannot be '{text[:60]}'; " + (f"its type is {kind}" if kind else "it needs `type: str`")
        )
    return converted
