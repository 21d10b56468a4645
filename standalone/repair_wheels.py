"""Point the ROS wheels' CMake files, which name folders of the machine that built them, at this environment."""

import re
import sys
import sysconfig
from pathlib import Path

import numpy as np

REPAIRS = {
    r"/opt/python/[^;\"]*/numpy/_core/include": np.get_include(),
    r"/opt/python/[^;\"]*/include/python3\.\d+": sysconfig.get_path("include"),
    r"/usr/lib64/libtinyxml2\.so": f"{sys.prefix}/lib/libtinyxml2.so",
}


def main() -> None:
    for path in Path(sys.prefix, "share").glob("*/cmake/*.cmake"):
        repaired = original = path.read_text(errors="surrogateescape")
        for pattern, replacement in REPAIRS.items():
            repaired = re.sub(pattern, replacement, repaired)
        if repaired != original:
            copy = path.with_suffix(".repaired")  # the file itself is a hard link into pixi's cache
            copy.write_text(repaired, errors="surrogateescape")
            copy.replace(path)


if __name__ == "__main__":
    main()
