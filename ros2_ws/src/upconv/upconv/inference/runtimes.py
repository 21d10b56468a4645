"""The engines that run an ONNX file: OpenVINO, or ONNX Runtime on an NVIDIA GPU and where OpenVINO has no build.

Both report to their makers by default, so import them only through this module.
"""

import importlib
import importlib.util
import os
import sys
import threading
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Protocol

import numpy as np

from upconv.errors import ModelError

DEVICES = ("cpu", "cuda")
_SHAPES_AT_ONCE, _SHAPES_KEPT = 2, 3  # each holds a copy of the weights; a second look takes one
_CALLS_TO_PAY_OFF = 60
_CUDA = "CUDAExecutionProvider"
_NO_GPU = "device 'cuda' is not available: ONNX Runtime found no usable NVIDIA GPU, or not the CUDA and cuDNN it needs"
_importing = threading.Lock()


class Runtime(Protocol):
    def metadata(self, key: str) -> str:
        """A value of the file's metadata, or "" where it has none."""

    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        """Every output for the only input. Safe to call from several threads."""


def open_runtime(path: Path, threads: int | None, device: str = "cpu") -> Runtime:
    if device not in DEVICES:
        raise ModelError(f"no device '{device}': choose from {', '.join(DEVICES)}")
    if path.suffix.lower() == ".pt":
        return _open_checkpoint(path, threads, device)
    if device == "cpu" and importlib.util.find_spec("openvino"):
        return OpenVino(path, threads)
    return OnnxRuntime(path, threads, device)


def _open_checkpoint(path: Path, threads: int | None, device: str) -> Runtime:
    try:
        from upconv.training.torch_runtime import TorchRuntime
    except ModuleNotFoundError as error:
        advice = "run pip install '.[train]' in the repository"
        raise ModelError(f"{path}: a checkpoint needs {error.name}: {advice}") from error
    return TorchRuntime(path, threads, device)


def import_openvino() -> ModuleType:
    """OpenVINO, which falls back on a silent stub when it cannot import its telemetry package."""
    with _importing:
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
    """A fixed shape runs a fifth faster, but compiling it takes as long as twenty calls.

    So only the first shapes are compiled at once. Any other runs on a network for all shapes until it proves common.
    """

    _turn: ClassVar[AbstractContextManager] = threading.Lock()
    """Two threads that make the process's first call at once can deadlock, so all take turns until one is done."""

    def __init__(self, path: Path, threads: int | None, **settings: Any) -> None:
        try:
            self._model = import_openvino().Core().read_model(path.read_bytes())
        except RuntimeError as error:
            raise ModelError(f"{path}: is not an ONNX model") from error
        self._threads, self._settings = threads, settings
        self._fixed: dict[tuple[int, ...], Any] = {}
        self._calls: Counter[tuple[int, ...]] = Counter()
        self._lock = threading.Lock()

    def metadata(self, key: str) -> str:
        where = ["framework", key]
        return self._model.get_rt_info(where).astype(str) if self._model.has_rt_info(where) else ""

    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        with self._lock, OpenVino._turn:
            outputs = list(self._request_for(batch.shape).infer([batch]).to_tuple())
        OpenVino._turn = nullcontext()
        return outputs

    def _request_for(self, shape: tuple[int, ...]) -> Any:
        if (request := self._fixed.pop(shape, None)) is None:
            self._calls[shape] += 1
            if len(self._fixed) >= _SHAPES_AT_ONCE and self._calls[shape] < _CALLS_TO_PAY_OFF:
                return self._for_all_shapes
            del self._calls[shape]
            if len(self._fixed) == _SHAPES_KEPT:
                del self._fixed[next(iter(self._fixed))]  # the one that was used longest ago
            request = self._compile(shape)
        self._fixed[shape] = request
        return request

    @cached_property
    def _for_all_shapes(self) -> Any:
        return compile_openvino(self._model, self._threads, **self._settings)

    def _compile(self, shape: tuple[int, ...]) -> Any:
        model = self._model.clone()
        model.reshape(list(shape))
        return compile_openvino(model, self._threads, **self._settings)


class OnnxRuntime:
    def __init__(self, path: Path, threads: int | None, device: str = "cpu") -> None:
        provider = _CUDA if device == "cuda" else "CPUExecutionProvider"
        if (
            not importlib.util.find_spec("onnxruntime")
            or provider not in import_onnxruntime().get_available_providers()
        ):
            package = "onnxruntime-gpu, in place of onnxruntime" if device == "cuda" else "openvino or onnxruntime"
            raise ModelError(f"device '{device}' is not available: it needs the package {package}")
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        content = path.read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers=[provider], enable_fallback=False)
        except Exception as error:  # its errors share no other base
            if device == "cuda" and "cuda" in str(error).lower():
                raise ModelError(_NO_GPU) from error
            raise ModelError(f"{path}: is not an ONNX model") from error
        if provider not in self._session.get_providers():  # it only warns when CUDA's libraries do not load
            raise ModelError(_NO_GPU)
        self._session.disable_fallback()

    def metadata(self, key: str) -> str:
        return self._session.get_modelmeta().custom_metadata_map.get(key, "")

    def __call__(self, batch: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, {self._session.get_inputs()[0].name: batch})
