import json

import cv2
import numpy as np
import pytest
import scipy.io
from PIL import Image

from upconv import UpconvError
from upconv.datasets import open_dataset
from upconv.datasets.pascal_part import read_people
from upconv.pictures import read_ids
from upconv.taxonomy import PARTS, PARTS_6, ROAD, SCENE, compatible_ids

BLACK = np.zeros((1, 4, 3), np.uint8)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content, "utf-8")
    else:
        Image.fromarray(content).save(path)


def names_in(dataset):
    ids = dataset.read(dataset.frames[0])[1]
    return [None if index == 255 else dataset.labels[index] for index in ids.ravel()]


@pytest.fixture
def city(tmp_path):
    frame = "val/bonn/bonn_000000_000019"
    put(tmp_path / f"leftImg8bit/{frame}_leftImg8bit.png", BLACK)
    put(tmp_path / f"gtFine/{frame}_gtFine_labelIds.png", np.uint8([[7, 33, 9, 1]]))
    put(tmp_path / f"gtCoarse/{frame}_gtCoarse_labelIds.png", np.uint8([[26, 0, 0, 0]]))
    put(tmp_path / f"disparity/{frame}_disparity.png", np.uint16([[0, 1, 257, 2561]]))
    put(tmp_path / f"camera/{frame}_camera.json", json.dumps({"extrinsic": {"baseline": 0.2}}))
    return tmp_path


def test_cityscapes_gives_fine_or_coarse_train_classes(city):
    assert names_in(open_dataset("cityscapes", city, "val")) == ["road", "bicycle", None, None]
    assert names_in(open_dataset("cityscapes_coarse", city, "val")) == ["car", None, None, None]


def test_a_parking_lot_is_background_only_for_a_model_that_has_one(city):
    dataset = open_dataset("cityscapes", city, "val")
    assert names_in(dataset.for_classes(ROAD))[2:] == ["background", None]
    assert names_in(dataset.for_classes(SCENE))[2:] == [None, None]


def test_cityscapes_depth_is_baseline_over_disparity(city):
    dataset = open_dataset("cityscapes", city, "val")
    np.testing.assert_allclose(dataset.read_depth(dataset.frames[0]), [[np.nan, np.nan, 0.2, 0.02]], rtol=1e-6)
    next(city.rglob("*.json")).unlink()
    with pytest.raises(UpconvError, match=r"_camera\.json: is missing"):
        dataset.read_depth(dataset.frames[0])
    next(city.rglob("*_disparity.png")).unlink()
    assert dataset.read_depth(dataset.frames[0]) is None


@pytest.mark.parametrize(
    ("ids", "split", "complaint"),
    [
        (None, "val", r"labelIds\.png: is missing"),
        ([[7, 7]], "val", r"labelIds\.png: is 2×1, but its picture is 4×1"),
        ([[7, 7, 7, 40]], "val", r"labelIds\.png: has id 40"),
        ([[7, 7, 7, 7]], "vall", "has the splits val"),
    ],
)
def test_a_fault_in_cityscapes_is_named(city, ids, split, complaint):
    (path := next(city.rglob("*gtFine_labelIds.png"))).unlink()
    if ids:
        put(path, np.uint8(ids))
    with pytest.raises(UpconvError, match=complaint):
        names_in(open_dataset("cityscapes", city, split))


def test_kitti_depth_comes_from_the_right_picture_and_is_unknown_where_it_is_blank(tmp_path):
    wall = cv2.resize(np.random.default_rng(0).integers(0, 256, (30, 110, 3), np.uint8), (440, 120))
    wall[:40] = 200
    put(tmp_path / "training/image_2/uu_000000.png", wall[:, :400])
    put(tmp_path / "training/image_3/uu_000000.png", wall[:, 20:420])
    put(tmp_path / "training/gt_image_2/uu_road_000000.png", wall[:, :400])
    put(tmp_path / "training/calib/uu_000000.txt", "P2: 700 0 0 50" + " 0" * 8 + "\nP3: 700 0 0 -300" + " 0" * 8)
    dataset = open_dataset("kitti_road", tmp_path, "train")
    depth = dataset.read_depth(dataset.frames[0])
    assert (depth.shape, depth.dtype) == ((120, 400), np.float32)
    np.testing.assert_allclose(depth[50:, 180:390], 0.5 / 20, rtol=0.05)
    assert np.isnan(depth[:30]).all()


@pytest.mark.parametrize(
    "line", ["a 1", "\ufeffa 1 \r", "a 1.png", "val\\a 1.png", "/SegNet/CamVid/val/b.png /SegNet/CamVid/valannot/b.png"]
)
def test_a_listing_may_give_stems_names_or_paths(tmp_path, line):
    for stem in ("a 1", "b"):
        put(tmp_path / f"val/{stem}.png", BLACK)
        put(tmp_path / f"valannot/{stem}.png", np.uint8([[0, 3, 8, 11]]))
    put(tmp_path / "val.txt", f"{line}\n\n")
    dataset = open_dataset("camvid", tmp_path, "val")
    assert [frame.picture.stem for frame in dataset.frames] == ["b" if "SegNet" in line else "a 1"]
    assert names_in(dataset) == ["sky", "road", "vehicles", None]


@pytest.mark.parametrize(("classes", "complaint"), [("", "names 0 classes"), ("cup\ncup", "'cup' twice")])
def test_a_folder_needs_distinct_classes(tmp_path, classes, complaint):
    put(tmp_path / "images/a.jpg", BLACK)
    put(tmp_path / "masks/a.png", BLACK[..., 0])
    put(tmp_path / "classes.txt", classes)
    with pytest.raises(UpconvError, match=complaint):
        open_dataset("folder", tmp_path, "val")


def test_pascal_part_gives_the_people_of_a_voc_split_in_14_or_4_parts(tmp_path):
    def thing(name, mask, **parts):
        rows = [(part, np.uint8([part_mask])) for part, part_mask in parts.items()]
        return name, np.uint8([mask]), np.array(rows, [("part_name", "O"), ("mask", "O")])

    things = [
        thing("person", [1, 1, 1, 0], lhand=[1, 0, 1, 0], neck=[0, 1, 0, 0]),
        thing("dog", [0, 0, 1, 0], head=[0, 0, 1, 0]),
        thing("person", [0, 0, 0, 1]),
    ]
    put(tmp_path / "VOCdevkit/VOC2010/JPEGImages/a.jpg", BLACK)
    put(tmp_path / "VOCdevkit/VOC2010/ImageSets/Main/person_val.txt", "a  1\nb -1\n")
    (path := tmp_path / "Annotations_Part/a.mat").parent.mkdir()
    scipy.io.savemat(path, {"anno": {"objects": np.array(things, [("class", "O"), ("mask", "O"), ("parts", "O")])}})
    assert names_in(open_dataset("pascal_part", tmp_path, "val")) == ["left_hand", "head", "background", None]
    assert names_in(open_dataset("pascal_part_4", tmp_path, "val")) == ["arms", "head", "background", None]
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UpconvError, match=r"a\.mat: is not a PASCAL-Part annotation"):
        read_people(path)


def test_pascal_part_merged_to_six_parts_is_the_published_person_part(data):
    to_six = np.array(compatible_ids(PARTS, PARTS_6)).ravel()
    paths = sorted((data / "pascal_person_part/Annotations_Part").glob("*.mat"))
    assert paths
    for path in paths:
        published = read_ids(data / f"pascal_person_part/pascal_person_part_gt/{path.stem}.png")
        np.testing.assert_array_equal(to_six[read_people(path)], published)
