"""The shipped models and their peers, timed and scored side by side."""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from upconv.datasets import READERS, open_dataset
from upconv.errors import DatasetError
from upconv.evaluation import evaluate
from upconv.inference.model_file import sample_person
from upconv.inference.segmenter import Segmenter
from upconv.peers import open_peers
from upconv.pictures import read_picture

PICTURE_SIZES = {"parts": (640, 480), "road": (1242, 375), "scene": (1242, 375)}
DATASETS = {
    "parts": ("freiburg_sitting", "pascal_person_part"),
    "road": ("kitti_road", "camvid"),
    "scene": ("kitti_semantics", "kitti_raw"),
}
_ROUNDS, _CALLS_A_ROUND = 10, 15


def compare(data: Path | None, peers_folder: Path | None, split: str, threads: int | None) -> list[dict[str, Any]]:
    """A row for each model. Ours are timed from picture to full-size labels, peers on their network alone."""
    if data and not any((data / name).is_dir() for names in DATASETS.values() for name in names):
        raise DatasetError(f"{data}: holds none of {', '.join(name for names in DATASETS.values() for name in names)}")
    cv2.setNumThreads(threads or -1)
    peers = open_peers(peers_folder, threads) if peers_folder else []
    rows = []
    for task, size in PICTURE_SIZES.items():
        ours, rivals = Segmenter.load(task, threads), [peer for peer in peers if task in peer.rival_of]
        roots = {name: data / name for name in DATASETS[task] if data and (data / name).is_dir()}
        rgb = cv2.resize(_sample_picture(task, roots, split), size)
        calls = [partial(_labels, ours, rgb), *(partial(peer.network, peer.prepare(rgb)) for peer in rivals)]
        names = [f"upconv {task}", *(type(peer).__name__ for peer in rivals)]
        times_ms = median_times_ms(calls)
        for name, model, time_ms in zip(names, [ours, *rivals], times_ms, strict=True):
            row: dict[str, Any] = {"model": name, "time_ms": time_ms, "times_ours": time_ms / times_ms[0]}
            for dataset, root in roots.items():
                row |= _headline_scores(model, dataset, root, split)
            rows.append(row)
    return rows


def avx2_environment() -> dict[str, str]:
    """Variables that hold OpenVINO, NumPy and OpenCV to AVX2. They count only if set before those are loaded."""
    in_numpy = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return {
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": " ".join(name for name in in_numpy if name.startswith(("AVX512", "X86_V4"))),
        "OPENCV_CPU_DISABLE": ",".join(re.findall(r"\*(AVX512[\w-]*)(?: |$)", cv2.getCPUFeaturesLine())),
        "OPENCV_IPP": "avx2",
    }


def median_times_ms(calls: Sequence[Callable[[], object]]) -> list[float]:
    """The calls take turns, so that a change in the machine's load falls on all alike."""
    times_s: list[list[float]] = [[] for _ in calls]
    for _ in range(_ROUNDS):
        for call, taken_s in zip(calls, times_s, strict=True):
            for _ in range(_CALLS_A_ROUND):
                start = time.perf_counter()
                call()
                taken_s.append(time.perf_counter() - start)
    return (1000 * np.median(times_s, axis=1)).tolist()


def _labels(segmenter: Segmenter, rgb: np.ndarray) -> np.ndarray:
    return segmenter(rgb).labels


def _sample_picture(task: str, roots: dict[str, Path], split: str) -> np.ndarray:
    """A real frame where there is one, since enlarging labels takes longer the more of the picture they fill."""
    for name, root in roots.items():
        if name in READERS:
            return read_picture(open_dataset(name, root, split).frames[0].picture)
    if task == "parts":
        return read_picture(sample_person())
    return np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)


def _headline_scores(model: Any, dataset: str, root: Path, split: str) -> dict[str, float | None]:
    has_scene = isinstance(model, Segmenter)  # the peer is there for its speed: it knows only road
    if dataset == "kitti_raw":
        return {"depth_abs_rel": evaluate(model, dataset, root, split)["abs_rel"] if has_scene else None}
    scores = evaluate(model, dataset, root, split)
    match dataset:
        case "freiburg_sitting":
            moved = evaluate(model, dataset, root, split, moved=True)
            return {"freiburg_miou": scores["mean_iou"], "freiburg_moved_miou": moved["mean_iou"]}
        case "pascal_person_part":
            return {"pascal_miou": scores["mean_iou"]}
        case "kitti_road":
            return {"kitti_max_f": scores["max_f"], "ego_lane_max_f": scores.get("ego_lane_max_f")}
        case "kitti_semantics":
            means = {"kitti_miou_19": scores["mean_iou"], "kitti_miou_11": scores.get("mean_iou_11")}
            return (means if has_scene else dict.fromkeys(means)) | {"kitti_road_iou": scores["iou"].get("road")}
        case _:
            return {"camvid_road_iou": scores["iou"]["road"]}
