"""What a model file says about itself, and where the shipped ones are.

A model is one ONNX file. Its input is 1×H×W×3 uint8 RGB with H and W multiples of 32; its first output is
1×classes×h×w probabilities on a coarser grid that covers the same picture; its metadata has a ModelInfo as JSON under
METADATA_KEY. A model that gives depth has a second output, 1×1×h×w: depth over the input's focal length in pixels.
"""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from upconv.errors import ModelError

FORMAT_VERSION = 1
METADATA_KEY = "upconv"
SIZE_STEP = 32


@dataclass(frozen=True)
class ModelInfo:
    classes: tuple[str, ...]
    input_size: tuple[int, int]
    """Width and height. A picture of another shape is scaled to about as many pixels."""
    second_look: tuple[int, int] | None = None
    """The width and height of a closer look, which is taken at what is small in the picture."""

    def scale_for(self, width: int, height: int) -> float:
        return math.sqrt(math.prod(self.input_size) / (width * height))

    def size_for(self, width: int, height: int) -> tuple[int, int]:
        """The width and height at which the network sees a whole picture."""
        scale = self.scale_for(width, height)
        most_steps = math.prod(self.input_size) // SIZE_STEP**2  # bounds the work on a sliver of a picture
        columns, rows = (min(max(round(side * scale / SIZE_STEP), 1), most_steps) for side in (width, height))
        return columns * SIZE_STEP, rows * SIZE_STEP

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str, path: Path) -> Self:
        try:
            fields = json.loads(text)
            if fields["format_version"] > FORMAT_VERSION:
                raise ModelError(f"{path}: has format {fields['format_version']}; upgrade upconv to open it")
            width, height = fields["input_size"]
            second_look = fields.get("second_look")
            return cls(tuple(fields["classes"]), (width, height), second_look and tuple(second_look))
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path}: does not name its classes; make it with `upconv export`") from error


def find_model(name_or_path: str | Path) -> Path:
    """The file of a shipped model, or else the path itself."""
    shipped = _shipped_models()
    if isinstance(name_or_path, str) and name_or_path in shipped:
        return shipped[name_or_path]
    path = Path(name_or_path).expanduser()
    if not path.is_file():
        raise ModelError(
            f"no model '{name_or_path}': give an ONNX file, a checkpoint or one of {', '.join(sorted(shipped))}"
        )
    return path


def sample_person() -> Path:
    """A rendered picture of someone in a wheelchair, which is installed with the models."""
    return find_model("parts").with_name("seated.jpg")


def _shipped_models() -> dict[str, Path]:
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "models"
    # Four folders up is the repository from ros2_ws/src/upconv/upconv, and the prefix from a colcon install.
    root = package.joinpath("../../../..").resolve()
    for folder in (in_wheel, root / "share/upconv/models", root / "models"):
        if models := {path.stem: path for path in folder.glob("*.onnx")}:
            return models
    return {}
