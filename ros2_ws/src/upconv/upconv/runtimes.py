"""The engines that run an ONNX file on the CPU: OpenVINO, or ONNX Runtime where OpenVINO has no build.

Both report to their makers by default, so import them only through this module.
"""

import functools
import importlib
import importlib.util
import os
import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from upconv.errors import ModelError

_SHAPES_KEPT = 4


class Runtime(Protocol):
    def metadata(self, key: str) -> str:
        """A value of the file's metadata, or "" where it has none."""

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        """The first output for the only input. Safe to call from several threads."""


def open_runtime(path: Path, threads: int | None) -> Runtime:
    return (OpenVino if importlib.util.find_spec("openvino") else OnnxRuntime)(path, threads)


def import_openvino() -> ModuleType:
    """OpenVINO, which falls back on a silent stub when it cannot import its telemetry package."""
    hide = "openvino_telemetry" not in sys.modules
    if hide:
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("openvino")
    finally:
        if hide:
            del sys.modules["openvino_telemetry"]


def import_onnxruntime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return importlib.import_module("onnxruntime")


def compile_openvino(model: Any, threads: int | None, **settings: Any) -> Any:
    """An inference request for low latency. Its threads are not pinned, as other nodes share the cores."""
    settings |= {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False}
    if os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("AVX2", "SSE")):
        settings["INFERENCE_PRECISION_HINT"] = "f32"  # OpenVINO would still pick bfloat16, then find no kernels for it
    return import_openvino().Core().compile_model(model, "CPU", settings).create_infer_request()


class OpenVino:
    """Compiles for each input shape as it comes, because fixed shapes run faster."""

    def __init__(self, path: Path, threads: int | None, **settings: Any) -> None:
        try:
            self._model = import_openvino().Core().read_model(path.read_bytes())
        except RuntimeError as error:
            raise ModelError(f"{path}: is not an ONNX model") from error
        self._threads, self._settings = threads, settings
        self._request_for = functools.lru_cache(_SHAPES_KEPT)(self._compile)
        self._lock = threading.Lock()

    def metadata(self, key: str) -> str:
        where = ["framework", key]
        return self._model.get_rt_info(where).astype(str) if self._model.has_rt_info(where) else ""

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        with self._lock:
            return self._request_for(batch.shape).infer([batch])[0]

    def _compile(self, shape: tuple[int, ...]) -> Any:
        model = self._model.clone()
        model.reshape(list(shape))
        return compile_openvino(model, self._threads, **self._settings)


class OnnxRuntime:
    def __init__(self, path: Path, threads: int | None) -> None:
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        content = path.read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # its errors share no other base
            raise ModelError(f"{path}: is not an ONNX model") from error

    def metadata(self, key: str) -> str:
        return self._session.get_modelmeta().custom_metadata_map.get(key, "")

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        return self._session.run(None, {self._session.get_inputs()[0].name: batch})[0]
