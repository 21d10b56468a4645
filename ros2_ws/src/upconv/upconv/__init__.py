"""Real-time segmentation of body parts, roads and street scenes. Importing the package loads no heavy library."""

from typing import TYPE_CHECKING, Any

from upconv.errors import UpconvError

if TYPE_CHECKING:
    from upconv.inference.segmenter import Segmenter

__all__ = ["Segmenter", "UpconvError"]


def __getattr__(name: str) -> Any:
    if name != "Segmenter":
        raise AttributeError(f"module 'upconv' has no attribute {name!r}")
    from upconv.inference.segmenter import Segmenter

    return Segmenter
