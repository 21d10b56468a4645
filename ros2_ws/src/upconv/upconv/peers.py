"""Other makers' models behind Segmenter's call, so that one piece of code times and scores them and ours."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.special import expit, softmax

from upconv.datasets.people import FREIBURG_LABELS
from upconv.errors import ModelError
from upconv.inference.runtimes import compile_openvino, import_openvino
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import ROAD


class Peer(ABC):
    file_name: str
    rival_of: tuple[str, ...]

    def __init__(self, folder: Path, threads: int | None) -> None:
        try:
            self._request = compile_openvino(import_openvino().Core().read_model(folder / self.file_name), threads)
        except RuntimeError as error:
            raise ModelError(f"{folder / self.file_name}: OpenVINO cannot open it") from error

    def __call__(self, rgb: np.ndarray) -> Segmentation:
        return self.interpret(self.network(self.prepare(rgb)), (rgb.shape[1], rgb.shape[0]))

    def network(self, batch: np.ndarray) -> Any:
        return self._request.infer([batch], share_inputs=True, share_outputs=True)

    @abstractmethod
    def prepare(self, rgb: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def interpret(self, outputs: Any, size: tuple[int, int]) -> Segmentation: ...


class BodyPix(Peer):
    file_name, rival_of = "bodypix_mobilenet050_stride8.onnx", ("parts",)
    _SIDE, _STRIDE = 513, 8
    _FREIBURG_IDS = np.array([1, 1, 4, 4, 7, 7, 3, 3, 6, 6, 5, 8, 2, 2, 10, 10, 13, 13, 9, 9, 12, 12, 11, 14])

    def prepare(self, rgb: np.ndarray) -> np.ndarray:
        height, width = rgb.shape[:2]
        square = np.pad(rgb, ((0, max(width - height, 0)), (0, max(height - width, 0)), (0, 0)))
        return cv2.resize(square, (self._SIDE, self._SIDE))[None].astype(np.float32) / 127.5 - 1

    def interpret(self, outputs: Any, size: tuple[int, int]) -> Segmentation:
        cells_per_pixel = self._SIDE / max(size) / self._STRIDE
        to_cells, flags = np.eye(2, 3) * cells_per_pixel, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

        def enlarge(plane: np.ndarray) -> np.ndarray:
            return cv2.warpAffine(plane, to_cells, size, None, flags, cv2.BORDER_REPLICATE)

        person = enlarge(expit(outputs["segments"].squeeze()))
        parts = np.argmax([enlarge(plane) for plane in outputs["part_heatmaps"][0].transpose(2, 0, 1)], axis=0)
        is_part = self._FREIBURG_IDS[parts] == np.arange(1, len(FREIBURG_LABELS))[:, None, None]
        return Segmentation(FREIBURG_LABELS, np.concatenate([1 - person[None], is_part * person]), size)


class IntelAdas(Peer):
    file_name, rival_of = "road-segmentation-adas-0001.xml", ("road", "scene")

    def prepare(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.dnn.blobFromImage(rgb, size=(896, 512), swapRB=True)

    def interpret(self, outputs: Any, size: tuple[int, int]) -> Segmentation:
        background, road, curb, marking = outputs[0][0]
        return Segmentation(ROAD[:2], np.stack([background + curb, road + marking]), size)


class TwinLiteNet(Peer):
    file_name, rival_of = "twinlitenet.onnx", ("road",)

    def prepare(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.dnn.blobFromImage(rgb, 1 / 255, (640, 360))

    def interpret(self, outputs: Any, size: tuple[int, int]) -> Segmentation:
        return Segmentation(ROAD[:2], softmax(outputs["da"][0], axis=0), size)


def open_peers(folder: Path, threads: int | None) -> list[Peer]:
    kinds = (BodyPix, IntelAdas, TwinLiteNet)
    peers: list[Peer] = [kind(folder, threads) for kind in kinds if (folder / kind.file_name).is_file()]
    if not peers:
        raise ModelError(f"{folder}: holds none of {', '.join(kind.file_name for kind in kinds)}")
    return peers
