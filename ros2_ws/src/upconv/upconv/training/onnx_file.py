"""A network as ONNX. Its weights keep torch's names and the file keeps the config, so training can go on from it."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError

from upconv.errors import ModelError
from upconv.inference.model_file import METADATA_KEY
from upconv.training.config import Config
from upconv.training.torch_runtime import Outputs

_CONFIG_KEY = "upconv_config"
_PREFIX, _HALVED = "network.", ".float16"


def write(model: Outputs, config: Config, path: Path) -> None:
    width, height = config.input_size
    outputs = ["probabilities", "metres_per_pixel"][: 2 if config.network.architecture == "scale_net" else 1]
    # The tracing exporter takes a second, and leaves no source paths in the file as the default one does.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            (torch.zeros(1, height, width, 3, dtype=torch.uint8),),
            path,
            input_names=["rgb"],
            output_names=outputs,
            dynamic_axes={"rgb": {1: "height", 2: "width"}} | {name: {2: "rows", 3: "columns"} for name in outputs},
            opset_version=17,
            do_constant_folding=False,  # it would merge normalisation into convolutions; the runtimes do that
            dynamo=False,
        )
    graph = onnx.load(path)
    _store_as_float16(graph.graph)
    onnx.helper.set_model_props(graph, {METADATA_KEY: config.info.to_json(), _CONFIG_KEY: config.model_dump_json()})
    onnx.save(graph, path)


def read(path: Path) -> tuple[Config, dict[str, torch.Tensor]]:
    try:
        model = onnx.load(path, load_external_data=False)
        config = Config.model_validate_json({prop.key: prop.value for prop in model.metadata_props}[_CONFIG_KEY])
    except (DecodeError, KeyError, ValueError) as error:
        raise ModelError(f"{path}: holds no network to train on from; export its checkpoint again") from error
    values = {t.name.removesuffix(_HALVED): onnx.numpy_helper.to_array(t) for t in model.graph.initializer}
    for node in model.graph.node:  # equal tensors are stored once
        if node.op_type == "Identity" and node.input[0] in values:
            values[node.output[0]] = values[node.input[0]]
    return config, {name.removeprefix(_PREFIX): torch.tensor(value).float() for name, value in values.items()}


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the file. The runtimes fold the casts back to float32 when they load it."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name, stored_name = tensor.name, tensor.name + _HALVED
            values = onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, stored_name))
            graph.node.insert(0, onnx.helper.make_node("Cast", [stored_name], [name], to=onnx.TensorProto.FLOAT))
