"""A profile or a config that is wrong, or would break a safety rule, is refused with one line."""

from pathlib import Path

import numpy as np
import pytest

import scratch_assist
from scratch_assist.arm import CAMERA, HOME, load_arm
from scratch_assist.settings import Hardware, Profile, load
from upconv.errors import UpconvError

CONFIG = Path(scratch_assist.__file__).resolve().parents[1] / "config"


def test_the_shipped_files_hold_the_defaults_and_the_described_cell():
    assert load(Profile, str(CONFIG / "profile.yaml")) == Profile()
    hardware, arm = load(Hardware, str(CONFIG / "iiwa.yaml")), load_arm()
    np.testing.assert_allclose(hardware.camera_to_world, arm.link_poses(HOME)[CAMERA], atol=1e-4)
    assert hardware.tool_mass_kg == pytest.approx(arm.tool_mass_kg)


@pytest.mark.parametrize(
    "parts", ["[head, left_lower_arm]", "head, Left forearm", "\r\n  - left lower arm\r\n  - HEAD"]
)
def test_forbidden_parts_may_be_written_as_they_are_said(tmp_path, parts):
    (tmp_path / "ann.yaml").write_text(f"version: 1\nforbidden_parts: {parts}\n", encoding="utf-8-sig")
    profile = load(Profile, str(tmp_path / "ann.yaml")).forbidding("torso")
    assert profile.forbidden_parts == {"head", "left_lower_arm", "torso"}


@pytest.mark.parametrize(
    ("kind", "lines", "words"),
    [
        (Profile, "force_n: 6", "from 1.5 to 3.5"),
        (Profile, "force_n: .nan", "from 1.5 to 3.5"),
        (Profile, "force_n: 2,5", "give a number"),
        (Profile, "seconds_on_one_spot: 600", "from 5 to 60"),
        (Profile, "forbidden_parts: [left_arm]", "'left_arm' is not one of"),
        (Profile, "forbiden_parts: [head]", "no setting 'forbiden_parts'"),
        (Profile, "forbidden_parts: [head]\nforbidden_parts: [torso]", "twice"),
        (Profile, "forbidden_parts: [head", "expected"),
        (Profile, "force_n:\xa02\nforbidden_parts: [head]", "line 2 has a no-break space"),
        (Hardware, "back_off_n: 20", "no setting 'back_off_n'"),
        (Hardware, "tool_mass_kg: 250", "from 0.05 to 0.4"),
        (Hardware, "camera_xyz_m: [1.5, 0, 2]", "go together"),
        (Hardware, "camera_xyz_m: [1500, 0, 2000]", "three numbers from -3 to 3"),
        (Hardware, "wrench:", "ROS name"),
    ],
)
def test_a_bad_setting_is_refused(tmp_path, kind, lines, words):
    (tmp_path / "file.yaml").write_text(f"version: 1\n{lines}\n")
    with pytest.raises(UpconvError, match=rf"^.*file\.yaml: .*{words}.*\Z"):
        load(kind, str(tmp_path / "file.yaml"))


def test_a_missing_or_empty_profile_is_not_taken_for_one_that_forbids_nothing(tmp_path):
    with pytest.raises(UpconvError, match="No such file"):
        load(Profile, str(tmp_path / "ann.yaml"))
    (tmp_path / "ann.yaml").touch()
    with pytest.raises(UpconvError, match="version: 1"):
        load(Profile, str(tmp_path / "ann.yaml"))
