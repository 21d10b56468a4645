import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_training import TINY, config

from upconv.networks.scale_net import FAR_METRES_PER_PIXEL, RATES, DepthGate
from upconv.training.checkpoint import Checkpoint
from upconv.training.export import export

SMALL = {
    "fcn_8s": {"head_width": 8},
    "part_net": {"head_width": 8},
    "fast_net": {"head_width": 8},
    "m_net": {"head_width": 8},
    "scale_net": {"widths": [8]},
}


def small(architecture):
    return config(network=TINY | {"architecture": architecture} | SMALL[architecture])


def full_size(architecture, side_px, classes="parts"):
    """The network with the papers' defaults, without memory, and each layer's output as (side, channels)."""
    sizes = {}
    with torch.device("meta"):
        network = config(classes=classes, network={"architecture": architecture}).build_network().eval()
        for name, layer in network.named_modules():
            if isinstance(layer, torch.nn.Conv2d | torch.nn.ConvTranspose2d | torch.nn.MaxPool2d):
                layer.register_forward_hook(lambda *call, name=name: sizes.update({name: call[2].shape[2:0:-1]}))
        scores = network(torch.zeros(1, side_px, side_px, 3)).scores
    return network, {name: tuple(size) for name, size in sizes.items()}, scores.shape


def test_part_net_has_the_sizes_of_table_1():
    network, sizes, output = full_size("part_net", 300)
    encoder = [size for name, size in sizes.items() if ".encoder." in name]
    assert encoder == [
        *[(498, 64)] * 2 + [(249, 64)],
        *[(249, 128)] * 2 + [(125, 128)],
        *[(125, 256)] * 3 + [(63, 256)],
        *[(63, 512)] * 3 + [(32, 512)],
        *[(32, 512)] * 3 + [(16, 512)],
    ]
    assert sizes["contraction.fc6"] == sizes["contraction.fc7"] == (10, 4096)
    assert [sizes[f"stages.{stage}.up"] for stage in range(5)] == [(side, 15) for side in (22, 46, 94, 190, 382)]
    assert output == (1, 15, 300, 300)
    assert [layer.p for layer in network.modules() if isinstance(layer, torch.nn.Dropout2d)] == [0.5] * 4


def test_fast_net_has_a_small_head_and_several_filters_for_each_class():
    network, sizes, output = full_size("fast_net", 500, "road")
    assert network.contraction.fc6.weight.shape == (1024, 512, 3, 3)
    assert [sizes[f"stages.{stage}.up"][1] for stage in range(5)] == [8 * 3] * 4 + [3]
    assert output == (1, 3, 500, 500)


@pytest.mark.parametrize(("architecture", "filters"), [("m_net", 8 * 15), ("m_net_heavy", 256)])
def test_m_net_fuses_a_stream_of_half_the_resolution(architecture, filters):
    _, sizes, _ = full_size(architecture, 256)
    assert [sizes[f"{stream}.contraction.encoder.0"][0] for stream in ("high", "low")] == [256, 128]
    assert [sizes[f"fusions.{index}"] for index in range(4)] == [(side, filters) for side in (16, 32, 64, 128)]


def test_scale_net_is_a_resnet_101_at_stride_8():
    network, sizes, _ = full_size("scale_net", 256, "scene")
    assert len(network.encoder.layer3) == 23
    assert sizes["encoder.layer4.2.conv3"] == (32, 2048)


@pytest.fixture(scope="module")
def networks():
    return {name: small(name).build_network().eval() for name in SMALL}


@settings(max_examples=12)
@given(height=st.integers(1, 100), width=st.integers(1, 100))
def test_every_network_takes_any_size(networks, height, width):
    with torch.no_grad():
        for name, network in networks.items():
            stride = 8 if name == "scale_net" else 1
            cells = math.ceil(height / stride), math.ceil(width / stride)
            assert network(torch.zeros(1, height, width, 3)).scores.shape == (1, 3, *cells)


def test_each_stage_of_the_shipped_network_doubles_the_resolution():
    for widths, cells in (([8, 8], (4, 7)), ([8] * 5, (25, 50))):
        network = config(network=TINY | {"widths": widths}).build_network()
        assert network.eval()(torch.zeros(1, 50, 100, 3)).scores.shape == (1, 3, *cells)


@pytest.mark.parametrize("architecture", ["part_net", "m_net", "scale_net"])
def test_an_export_agrees_with_torch(networks, architecture, tmp_path):
    weights = networks[architecture].state_dict()
    Checkpoint(small(architecture), 4, weights, weights, {}).save(tmp_path / "c.pt")
    assert export(tmp_path / "c.pt", tmp_path / "m.onnx") < 0.01


def test_the_gate_doubles_the_rate_each_time_the_depth_halves():
    gate, features = DepthGate(4, None).eval(), torch.randn(1, 4, 20, 20, generator=torch.Generator().manual_seed(0))
    depths = (
        torch.tensor([1.5 * FAR_METRES_PER_PIXEL / rate for rate in RATES]).repeat_interleave(5).expand(1, 1, 20, 20)
    )
    gated = gate(features, depths.log())
    for index, rate in enumerate(RATES):
        plain = gate.finish(torch.nn.functional.conv2d(features, gate.filter.weight, padding=rate, dilation=rate))
        torch.testing.assert_close(*(maps[..., 5 * index : 5 * index + 5] for maps in (gated, plain)))
