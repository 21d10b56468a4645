"""From a checkpoint to the one ONNX file that Segmenter opens."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch

from upconv.errors import ModelError
from upconv.files import atomic
from upconv.model_file import METADATA_KEY, SIZE_STEP, ModelInfo
from upconv.runtimes import OpenVino
from upconv.training.checkpoint import Checkpoint, build_network

TOLERANCE = 0.05  # of any probability; float16 weights move the worst by about 0.01


def export(checkpoint_path: Path, out: Path) -> float:
    """Write the model if it agrees with torch. Returns the largest difference in any probability."""
    if out.suffix.lower() != ".onnx":
        raise ModelError(f"{out}: a model's name must end in .onnx")
    checkpoint = Checkpoint.load(checkpoint_path)
    info = checkpoint.config.info
    network = build_network(checkpoint.config, pretrained=False)
    network.load_state_dict(checkpoint.averaged_weights)
    model = torch.nn.Sequential(network, torch.nn.Softmax(1)).eval()
    with atomic(out) as partial:
        _write(model, info, partial)
        difference = _largest_difference(model, info, partial)
        if not difference <= TOLERANCE:
            raise ModelError(f"{out}: not written, because it differs from torch by {difference:.2g}")
    return difference


def _write(model: torch.nn.Module, info: ModelInfo, path: Path) -> None:
    width, height = info.input_size
    # The tracing exporter takes a second, and leaves no source paths in the file as the default one does.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (torch.zeros(1, height, width, 3, dtype=torch.uint8),),
            path,
            input_names=["rgb"],
            output_names=["probabilities"],
            dynamic_axes={"rgb": {1: "height", 2: "width"}, "probabilities": {2: "rows", 3: "columns"}},
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load(path)
    _store_as_float16(graph.graph)
    onnx.helper.set_model_props(graph, {METADATA_KEY: info.to_json()})
    onnx.save(graph, path)


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the file. The runtimes fold the casts back to float32 when they load it."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name, stored_name = tensor.name, f"{tensor.name}.float16"
            values = onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, stored_name))
            graph.node.insert(0, onnx.helper.make_node("Cast", [stored_name], [name], to=onnx.TensorProto.FLOAT))


def _largest_difference(model: torch.nn.Module, info: ModelInfo, path: Path) -> float:
    """In float32, on blotchy pictures of the input size and of another shape."""
    runtime = OpenVino(path, threads=1, INFERENCE_PRECISION_HINT="f32")
    blotches = np.random.default_rng(0).integers(0, 256, (12, 12, 3), np.uint8)
    differences = []
    for size in (info.input_size, (3 * SIZE_STEP, 5 * SIZE_STEP)):
        batch = cv2.resize(blotches, size)[None]
        with torch.no_grad():
            differences.append(np.abs(model(torch.from_numpy(batch)).numpy() - runtime(batch)).max())
    return float(np.max(differences))
