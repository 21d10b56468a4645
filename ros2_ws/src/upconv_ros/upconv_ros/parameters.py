"""Declaring a parameter with its meaning and its range."""

from collections.abc import Sequence
from typing import TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from upconv.errors import UpconvError

Value = TypeVar("Value", bool, int, float, str)


def declare(
    node: Node, name: str, default: Value, description: str, limits: tuple[Value, Value] | None = None
) -> Value:
    """The value of a parameter that is fixed at start-up. A whole number will do for a float."""
    constraint = f"from {limits[0]} to {limits[1]}" if limits else ""
    descriptor = ParameterDescriptor(
        description=description, additional_constraints=constraint, read_only=True, dynamic_typing=True
    )
    value = node.declare_parameter(name, default, descriptor).value
    if type(value) is int and isinstance(default, float):
        value = float(value)
    if type(value) is not type(default) or (limits and not limits[0] <= value <= limits[1]):
        raise UpconvError(f"{name} cannot be {value!r}; give a value of type {type(default).__name__} {constraint}")
    return value


def declare_choice(node: Node, name: str, choices: Sequence[str], description: str) -> str:
    """Likewise for one of a few words, of which the first is the default."""
    if (value := declare(node, name, choices[0], f"{description} One of {', '.join(choices)}.")) not in choices:
        raise UpconvError(f"{name} cannot be {value!r}; give one of {', '.join(choices)}")
    return value
