import itertools
import math

import av
import numpy as np
import pytest
from PIL import Image

from upconv import UpconvError, pictures
from upconv.overlay import annotated, colour, overlay
from upconv.pictures import read_ids, read_picture
from upconv.taxonomy import PARTS, SCENE
from upconv.video import Video, VideoWriter

UPRIGHT = np.zeros((32, 48, 3), np.uint8)
UPRIGHT[:16, :16] = 200, 120, 40


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(UPRIGHT)).save(tmp_path / "phone.png", exif=exif)
    np.testing.assert_array_equal(read_picture(tmp_path / "phone.png"), UPRIGHT)


@pytest.mark.parametrize(("mode", "name"), [("RGBA", "a.png"), ("CMYK", "a.tif"), ("RGB", "é ü.BMP")])
def test_other_colour_modes_give_the_same_picture(tmp_path, mode, name):
    Image.fromarray(UPRIGHT).convert(mode).save(tmp_path / name)
    np.testing.assert_array_equal(read_picture(tmp_path / name), UPRIGHT)


def test_sixteen_bits_are_scaled_not_clipped(tmp_path):
    Image.fromarray(UPRIGHT[..., 0].astype(np.uint16) * 257).save(tmp_path / "deep.png")
    np.testing.assert_array_equal(read_picture(tmp_path / "deep.png")[..., 1], UPRIGHT[..., 0])


def test_what_is_transparent_is_not_seen(tmp_path):
    Image.new("RGBA", (2, 2), (9, 9, 9, 0)).save(tmp_path / "clear.png")
    assert read_picture(tmp_path / "clear.png").min() == 255


def test_a_picture_over_the_limit_is_refused_from_its_header(tmp_path, monkeypatch):
    Image.fromarray(UPRIGHT).save(path := tmp_path / "big.bmp")
    path.write_bytes(path.read_bytes()[:60])
    monkeypatch.setattr(pictures, "MAX_PIXELS", 1000)
    with pytest.raises(UpconvError, match="48×32 is over the limit"):
        read_picture(path)


def test_a_mask_may_be_grey_saved_as_rgb_but_not_coloured(tmp_path):
    Image.new("RGB", (2, 2), (3, 3, 3)).save(tmp_path / "grey.png")
    Image.fromarray(UPRIGHT).save(tmp_path / "coloured.png")
    assert read_ids(tmp_path / "grey.png").tolist() == [[3, 3], [3, 3]]
    with pytest.raises(UpconvError, match="holds colours"):
        read_ids(tmp_path / "coloured.png")


def test_a_video_of_odd_size_keeps_its_frames_colours_and_rate(tmp_path):
    with VideoWriter(tmp_path / "a: b.mp4", 12.5) as video:
        for _ in range(5):
            video.write(UPRIGHT[:31, :47])
    frames = list(Video(tmp_path / "a: b.mp4"))
    assert [time_s for _, time_s in frames] == pytest.approx(np.arange(5) / 12.5)
    np.testing.assert_allclose(frames[-1][0][4, 4], UPRIGHT[4, 4], atol=8)


def test_a_failed_video_leaves_the_earlier_file_alone(tmp_path):
    (path := tmp_path / "a.mp4").write_text("earlier")
    with pytest.raises(KeyError), VideoWriter(path, 10) as video:
        video.write(UPRIGHT)
        raise KeyError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_phone_video_is_turned_upright(tmp_path):
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=10, width=32, height=48)
        stream.set_display_rotation(-90)  # to be shown a quarter turn clockwise
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(UPRIGHT)), format="rgb24")
        container.mux([*stream.encode(frame), *stream.encode()])
    [(rgb, _)] = Video(tmp_path / "phone.mp4")
    assert np.abs(rgb.astype(int) - UPRIGHT).mean() < 5


def write_video(path, codec, sound_s=0, **options):
    """20 noisy frames in 2 s."""
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, rate=10, width=48, height=32, pix_fmt="yuv420p")
        sound = sound_s and container.add_stream("pcm_s16le", rate=8000, layout="mono")
        for pixels in np.random.default_rng(0).integers(0, 256, (20, 32, 48, 3), np.uint8):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.int16), layout="mono")
            silence.rate, silence.pts = 8000, 0
            container.mux(sound.encode(silence))
    return path


@pytest.mark.parametrize("share", [0.4, 0.7])
@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mp4", "libx264", {"movflags": "faststart"}),
        ("a.mkv", "libx264", {}),
        ("a.avi", "mpeg4", {}),
    ],
)
def test_a_whole_video_is_read_and_a_cut_off_one_is_refused(tmp_path, name, codec, options, share):
    path = write_video(tmp_path / name, codec, **options)
    assert len(list(Video(path))) == 20
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(UpconvError, match="is cut off"):
        list(Video(path))


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_sound_that_outlasts_the_pictures_is_no_damage(tmp_path, name):
    assert len(list(Video(write_video(tmp_path / name, "libx264", sound_s=5)))) == 20


def test_an_overlay_tints_only_labelled_parts():
    rgb, labels = np.full((1, 3, 3), 100, np.uint8), np.uint8([[0, 3, 255]])
    painted = overlay(rgb, labels, PARTS)
    assert (painted[0, [0, 2]] == 100).all() and (rgb == 100).all()
    np.testing.assert_allclose(painted[0, 1], 45 + 0.55 * np.array(colour(PARTS[3])), atol=1)


@pytest.mark.parametrize("classes", [PARTS[1:], SCENE])
def test_any_two_classes_of_a_shipped_model_differ_clearly_in_colour(classes):
    assert min(math.dist(colour(a), colour(b)) for a, b in itertools.combinations(classes, 2)) > 55


def test_the_legend_lists_the_classes_in_the_picture_and_no_others():
    rgb, labels = np.zeros((200, 300, 3), np.uint8), np.zeros((200, 300), np.uint8)
    labels[150:], labels[190:] = 2, 5
    swatches = set(map(tuple, annotated(rgb, labels, PARTS)[:100, 6].tolist()))
    assert [name for name in PARTS if colour(name) in swatches] == [PARTS[2], PARTS[5]]
    assert annotated(rgb[-3:, :2], labels[-3:, :2], PARTS).shape == (3, 2, 3)


def test_a_halved_overlay_keeps_its_tints_and_dots_in_place():
    rgb, labels = np.zeros((401, 801, 3), np.uint8), np.zeros((401, 801), np.uint8)
    labels[200:, 600:] = 2
    small = annotated(rgb, labels, PARTS, [("head", (480, 120))], longest_px=300)
    assert small.shape == (101, 201, 3) and tuple(small[30, 120]) == colour("head")
    assert (small[50:, 150:].any(axis=2).all(), small[40:50, 140:].any()) == (True, False)
