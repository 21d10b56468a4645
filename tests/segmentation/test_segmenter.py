import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from upconv import Segmenter, UpconvError
from upconv.inference.model_file import ModelInfo, find_model
from upconv.inference.runtimes import OnnxRuntime, OpenVino, import_onnxruntime
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import PARTS, ROAD, SCENE


@pytest.fixture(scope="module")
def road():
    return Segmenter.load("road", threads=1)


def blotches(width, height, seed=0):
    return cv2.resize(np.random.default_rng(seed).integers(0, 256, (6, 6, 3), np.uint8), (width, height))


@pytest.mark.parametrize(("name", "classes"), [("parts", PARTS), ("road", ROAD), ("scene", SCENE)])
def test_a_shipped_model_is_small_and_names_its_classes(name, classes):
    assert Segmenter.load(name).classes == classes
    assert find_model(name).stat().st_size <= 8e6


@pytest.mark.parametrize("size", [(1, 1), (333, 77), (3, 3000), (2600, 1500)])
def test_results_have_the_size_of_the_picture(road, size):
    result = road(blotches(*size)[:, ::-1])
    assert (result.labels.shape, result.labels.dtype) == (size[::-1], np.uint8)
    assert (result.confidence.shape, result.confidence.dtype) == (size[::-1], np.float32)
    np.testing.assert_allclose(result.probability("background") + result.probability("road"), 1, atol=0.02)


@given(st.integers(1, 10**5), st.integers(1, 10**5))
def test_the_work_on_a_picture_is_bounded_whatever_its_shape(width, height):
    columns, rows = ModelInfo(ROAD, (768, 224)).size_for(width, height)
    assert columns % 32 == rows % 32 == 0
    assert 0.6 < columns * rows / (768 * 224) < 1.5


@given(st.integers(0, 99), st.integers(1, 90), st.integers(1, 90), st.integers(1, 12), st.floats(0.1, 9))
def test_labels_are_the_most_probable_class_at_full_size(seed, width, height, cells, contrast):
    scores = contrast * np.random.default_rng(seed).normal(size=(15, cells, cells + 1))
    scores[0] += 2 * contrast
    result = Segmentation(PARTS, softmax(scores, axis=0).astype(np.float32), (width, height))
    planes = np.stack([result.probability(name) for name in PARTS])
    np.testing.assert_allclose(result.confidence, planes.max(0), atol=1e-3)
    np.testing.assert_allclose(np.take_along_axis(planes, result.labels[None], 0)[0], planes.max(0), atol=1e-3)


def test_labels_are_right_when_there_are_more_boundaries_than_are_worked_on_at_once():
    coarse = softmax(3 * np.random.default_rng(0).normal(size=(3, 40, 50)), axis=0).astype(np.float32)
    expected = np.argmax([cv2.resize(plane, (701, 533)) for plane in coarse], axis=0)
    assert (Segmentation(ROAD, coarse, (701, 533)).labels != expected).mean() < 1e-3


class WallAt10Metres:
    """As a network would see it through a camera whose focal length is the picture's width."""

    def __call__(self, batch):
        return [np.ones((1, 1, 2, 2), np.float32), np.full((1, 1, 2, 2), 10 / batch.shape[2], np.float32)]


@pytest.mark.parametrize("width", [64, 1000])
def test_depth_does_not_depend_on_the_size_of_the_picture(width):
    result = Segmenter(WallAt10Metres(), ModelInfo(("wall",), (256, 128)))(blotches(width, width // 2))
    assert result.has_depth
    np.testing.assert_allclose(result.depth_m(width), np.full((width // 2, width), 10), rtol=1e-5)
    with pytest.raises(UpconvError, match="focal length"):
        result.depth_m(0)


def test_a_model_without_depth_says_so(road):
    result = road(blotches(96, 64))
    assert not result.has_depth
    with pytest.raises(UpconvError, match="gives no depth"):
        result.depth_m(500)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_an_absent_device_is_an_error_also_where_onnx_runtime_would_fall_back(monkeypatch):
    onnxruntime = import_onnxruntime()
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("needs the ONNX Runtime without CUDA")
    with pytest.raises(UpconvError, match="choose from cpu, cuda"):
        Segmenter.load("road", device="gpu")
    with pytest.raises(UpconvError, match="onnxruntime-gpu"):
        Segmenter.load("road", device="cuda")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(UpconvError, match="no usable NVIDIA GPU"):
        Segmenter.load("road", device="cuda")


def test_a_checkpoint_without_torch_names_the_train_extra(tmp_path, monkeypatch):
    (tmp_path / "checkpoint.pt").touch()
    monkeypatch.setitem(sys.modules, "upconv.training.torch_runtime", None)
    with pytest.raises(UpconvError, match=r"pip install '\.\[train\]'"):
        Segmenter.load(tmp_path / "checkpoint.pt")


def test_road_includes_the_ego_lane():
    result = Segmentation(ROAD, np.float32([0.1, 0.2, 0.7]).reshape(3, 1, 1), (1, 1))
    assert result.probability("road").item() == pytest.approx(0.9)
    assert result.probability("ego_lane").item() == pytest.approx(0.7)
    with pytest.raises(UpconvError, match="choose from background, road, ego_lane"):
        result.probability("head")


def test_results_survive_later_and_concurrent_calls(road):
    pictures = [blotches(96, 64, seed) for seed in range(4)]
    alone = [road(picture).coarse.copy() for picture in pictures]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(road, pictures))
    assert not np.array_equal(alone[0], alone[1])
    np.testing.assert_array_equal([result.coarse for result in together], alone)


def test_both_runtimes_agree():
    path, batch = find_model("parts"), blotches(96, 64)[None]
    first, second = OpenVino(path, 1, INFERENCE_PRECISION_HINT="f32"), OnnxRuntime(path, 1)
    assert json.loads(first.metadata("upconv")) == json.loads(second.metadata("upconv"))
    np.testing.assert_allclose(first(batch)[0], second(batch)[0], atol=1e-4)


@pytest.mark.parametrize("picture", [np.zeros((4, 4), np.uint8), np.zeros((4, 4, 3)), np.zeros((0, 4, 3), np.uint8)])
def test_an_array_that_is_not_rgb_is_refused(road, picture):
    with pytest.raises(UpconvError, match="uint8 RGB"):
        road(picture)


def test_a_missing_or_damaged_model_is_named(tmp_path):
    with pytest.raises(UpconvError, match="parts, road"):
        Segmenter.load("prats")
    (tmp_path / "cut.onnx").write_bytes(find_model("road").read_bytes()[:1000])
    with pytest.raises(UpconvError, match=r"cut\.onnx: is not an ONNX model"):
        Segmenter.load(tmp_path / "cut.onnx")


def test_weights_overwritten_inside_the_file_are_an_error_and_not_labels(tmp_path):
    weights = next(t for t in onnx.load(find_model("road")).graph.initializer if "classifier.weight" in t.name).raw_data
    (tmp_path / "hit.onnx").write_bytes(find_model("road").read_bytes().replace(weights, b"\xff" * len(weights)))
    with pytest.raises(UpconvError, match="weights are damaged"):
        Segmenter.load(tmp_path / "hit.onnx", 1)(blotches(96, 64))


@pytest.mark.parametrize(
    ("metadata", "advice"), [({}, "upconv export"), ({"upconv": '{"format_version": 9}'}, "upgrade")]
)
def test_a_foreign_or_newer_model_gets_advice(tmp_path, metadata, advice):
    model = onnx.load(find_model("road"))
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(UpconvError, match=advice):
        Segmenter.load(tmp_path / "other.onnx")


def test_importing_is_light_and_inference_needs_neither_torch_nor_bfloat16():
    script = """
import sys, upconv.cli
assert not {"numpy", "cv2", "openvino"} & set(sys.modules)
import numpy
upconv.Segmenter.load("parts", 1)(numpy.zeros((9, 9, 3), "uint8")).labels
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}, check=True)


def test_the_runtimes_load_no_telemetry_and_store_no_device_id(tmp_path):
    """pip installs openvino-telemetry beside OpenVINO; a stand-in shows whether it would be used."""
    home, site = tmp_path / "home", tmp_path / "site"
    home.mkdir()
    site.mkdir()
    (site / "openvino_telemetry.py").write_text("raise SystemExit('telemetry was imported')")
    env = {name: value for name, value in os.environ.items() if name not in ("CI", "ORT_DISABLE_TELEMETRY")}
    env |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "PYTHONPATH": f"{site}:{env.get('PYTHONPATH', '')}"}
    script = """
import numpy
from upconv.inference import model_file, runtimes
for kind in (runtimes.OpenVino, runtimes.OnnxRuntime):
    kind(model_file.find_model("road"), 1)(numpy.zeros((1, 32, 32, 3), "uint8"))
"""
    unguarded = subprocess.run([sys.executable, "-c", "import openvino"], env=env, capture_output=True, text=True)
    assert "telemetry was imported" in unguarded.stderr
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_pictures_of_many_shapes_compile_only_the_common_ones_and_get_the_same_labels(monkeypatch):
    compiled, compile_shape = [], OpenVino._compile
    monkeypatch.setattr(OpenVino, "_compile", lambda self, shape: compiled.append(shape) or compile_shape(self, shape))
    runtime = OpenVino(find_model("road"), threads=1)
    batches = [np.random.default_rng(0).integers(0, 256, (1, 32, 32 * n, 3), np.uint8) for n in range(1, 6)]
    first = [runtime(batch)[0] for batch in batches * 3]
    assert len(compiled) == 2
    for batch in batches[3:]:
        later = [runtime(batch)[0] for _ in range(70)]
    assert compiled[2:] == [batch.shape for batch in batches[3:]]
    assert later[-1] == pytest.approx(first[-1], abs=0.02)
