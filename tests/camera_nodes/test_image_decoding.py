import itertools
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upconv.errors import PictureError
from upconv.ros_images import decode_depth, decode_rgb

RED, GREEN, BLUE = COLOUR = (200, 120, 40)


def image(samples, encoding, padding=0):
    """What a driver sends."""
    rows = [row.tobytes() + b"\xaa" * padding for row in samples]
    height, width = samples.shape[:2]
    big = samples.dtype.byteorder == ">"
    return SimpleNamespace(
        height=height, width=width, encoding=encoding, step=len(rows[0]), is_bigendian=big, data=b"".join(rows)
    )


@given(
    st.sampled_from(["rgb", "bgr", "rgba", "bgra"]),
    st.sampled_from(["u1", "<u2", ">u2"]),
    st.integers(1, 9),
    st.integers(0, 7),
)
def test_any_order_depth_and_padding_gives_the_same_picture(order, dtype, width, padding):
    rgba = np.random.default_rng(width).integers(0, 256, (3, width, 4))
    bits = 8 * np.dtype(dtype).itemsize
    samples = (rgba[..., ["rgba".index(letter) for letter in order]] << (bits - 8)).astype(dtype)
    np.testing.assert_array_equal(decode_rgb(image(samples, f"{order}{bits}", padding)), rgba[..., :3])


@pytest.mark.parametrize("pattern", ["rggb", "bggr", "gbrg", "grbg"])
def test_bayer_patterns_are_named_by_their_first_cell(pattern):
    mosaic = np.tile(np.uint8([COLOUR["rgb".index(letter)] for letter in pattern]).reshape(2, 2), (4, 4))
    png = SimpleNamespace(format=f"bayer_{pattern}8; png compressed", data=cv2.imencode(".png", mosaic)[1])
    for message in (
        image(mosaic, f"bayer_{pattern}8"),
        image((mosaic * 257.0).astype(">u2"), f"bayer_{pattern}16"),
        png,
    ):
        assert (decode_rgb(message) == COLOUR).all()


@pytest.mark.parametrize(("encoding", "order"), [("yuv422", "uyvy"), ("yuv422_yuy2", "yuyv")])
def test_both_yuv_orders(encoding, order):
    bt601 = {  # with video range
        "y": 16 + 0.257 * RED + 0.504 * GREEN + 0.098 * BLUE,
        "u": 128 - 0.148 * RED - 0.291 * GREEN + 0.439 * BLUE,
        "v": 128 + 0.439 * RED - 0.368 * GREEN - 0.071 * BLUE,
    }
    samples = np.uint8([round(bt601[letter]) for letter in order]).reshape(1, 2, 2)
    np.testing.assert_allclose(decode_rgb(image(samples, encoding, 2))[0], [COLOUR] * 2, atol=2)


def test_mono_becomes_grey():
    assert decode_rgb(image(np.uint16([[0x8000]]), "mono16")).tolist() == [[[128] * 3]]


def rvl(pixels):
    """The paper's encoder, a number at a time."""
    numbers, previous = [], 0
    runs = [list(run) for _, run in itertools.groupby(pixels.ravel().tolist(), bool)]
    runs = [[]] * bool(runs[0][0]) + runs
    for zeros, others in itertools.zip_longest(runs[::2], runs[1::2], fillvalue=[]):
        numbers += [len(zeros), len(others)]
        for value in others:
            numbers.append(2 * (value - previous) if value >= previous else 2 * (previous - value) - 1)
            previous = value
    digits = "".join(
        f"{int(digit) + 8 * (place + 1 < len(octal)):x}"
        for octal in (f"{number:o}"[::-1] for number in numbers)
        for place, digit in enumerate(octal)
    )
    words = [int(digits[start : start + 8].ljust(8, "0"), 16) for start in range(0, len(digits), 8)]
    return struct.pack(f"<II{len(words)}I", *pixels.shape[::-1], *words)


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 30), st.floats(0, 1))
def test_rvl_is_lossless_and_refused_when_cut_off(seed, height, width, share):
    random = np.random.default_rng(seed)
    millimetres = random.integers(1, 2 ** random.integers(1, 17), (height, width)) * (random.random(width) < share)
    message = SimpleNamespace(format="16UC1; compressedDepth rvl", data=bytes(12) + rvl(millimetres))
    np.testing.assert_array_equal(np.nan_to_num(decode_depth(message) * 1000).round(), millimetres)
    message.data = message.data[:-4]
    with pytest.raises(PictureError, match="RVL"):
        decode_depth(message)


@pytest.mark.parametrize("ending", [".jpg", ".png"])
def test_a_cut_off_or_huge_compressed_picture_is_refused_without_other_noise(ending, capfd, monkeypatch):
    data = cv2.imencode(ending, np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))[1].tobytes()
    with pytest.raises(PictureError, match="cannot be read"):
        decode_rgb(SimpleNamespace(format=ending[1:], data=data[: len(data) // 2]))
    monkeypatch.setattr("upconv.pictures.MAX_PIXELS", 4000)
    with pytest.raises(PictureError, match="64×64 is over the limit"):
        decode_rgb(SimpleNamespace(format=ending[1:], data=data[:1000]))
    assert capfd.readouterr().err == ""


def test_every_form_of_depth_gives_metres_with_nan_for_unknown():
    millimetres = np.uint16([[0, 1250, 2000]])
    png = cv2.imencode(".png", millimetres)[1].tobytes()
    inverse = cv2.imencode(".png", np.uint16([[0, 10000 / 1.25 - 999, 10000 / 2 - 999]]))[1].tobytes()
    for message in (
        image(np.float32([[np.inf, 1.25, 2]]), "32FC1", 3),
        image(np.array([[-np.inf, 1.25, 2]], ">f4"), "32FC1"),
        image(millimetres, "16UC1"),
        image(millimetres.astype(">u2"), "mono16"),
        SimpleNamespace(format="16UC1; png compressed", data=png),
        SimpleNamespace(format="16UC1; compressedDepth png", data=bytes(12) + png),
        SimpleNamespace(format="16UC1; compressedDepth rvl", data=bytes(12) + rvl(millimetres)),
        SimpleNamespace(format="32FC1; compressedDepth", data=struct.pack("<iff", 0, 10000, -999) + inverse),
    ):
        np.testing.assert_allclose(decode_depth(message), [[np.nan, 1.25, 2]])


@given(
    st.sampled_from(["rgb8", "yuv422", "bayer_rggb16", "32FC1", "mono16", "nv24", ""]),
    st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 24)),
    st.binary(max_size=130),
    st.sampled_from([None, "jpeg", "32FC1; compressedDepth", "16UC1; compressedDepth rvl"]),
)
def test_any_message_gives_pixels_of_its_size_or_a_picture_error(encoding, shape, data, compression):
    height, width, step = shape
    raw = SimpleNamespace(height=height, width=width, step=step, encoding=encoding, is_bigendian=0, data=data)
    for decode in (decode_rgb, decode_depth):
        try:
            pixels = decode(SimpleNamespace(format=compression, data=data) if compression else raw)
        except PictureError as error:
            assert "\n" not in str(error)
        else:
            assert pixels.shape[:2] == (height, width)


@pytest.mark.parametrize("name", ["compressed", "compressedDepth", "single_depth_color_640x480"])
def test_real_cameras_bags_decode(data, name):
    from rosbags.highlevel import AnyReader

    decoded = 0
    with AnyReader([data / f"cameras/bags/{name}.bag"]) as bag:
        for connection, _, raw in bag.messages([each for each in bag.connections if each.msgtype.endswith("Image")]):
            message = bag.deserialize(raw, connection.msgtype)
            if "depth" in connection.topic.lower():
                assert 0.2 < np.nanmedian(decode_depth(message)) < 10
            else:
                assert decode_rgb(message).std() > 5
            decoded += 1
    assert decoded
