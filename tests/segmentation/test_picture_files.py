import av
import numpy as np
import pytest
from PIL import Image

from upconv import UpconvError, pictures
from upconv.overlay import colour, overlay
from upconv.pictures import read_ids, read_picture
from upconv.taxonomy import PARTS
from upconv.video import VideoWriter, read_video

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
    frames = list(read_video(tmp_path / "a: b.mp4"))
    assert [fps for _, fps in frames] == [12.5] * 5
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
    [(rgb, _)] = read_video(tmp_path / "phone.mp4")
    assert np.abs(rgb.astype(int) - UPRIGHT).mean() < 5


def test_an_overlay_tints_only_labelled_parts():
    rgb, labels = np.full((1, 3, 3), 100, np.uint8), np.uint8([[0, 3, 255]])
    painted = overlay(rgb, labels, PARTS)
    assert (painted[0, [0, 2]] == 100).all() and (rgb == 100).all()
    np.testing.assert_allclose(painted[0, 1], 45 + 0.55 * np.array(colour(PARTS[3])), atol=1)
    assert len(set(map(colour, PARTS))) == len(PARTS)
