from glob import glob

from setuptools import find_packages, setup

NAME = "scratch_assist"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["cell.urdf", "planning/moveit/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml", f"{NAME}/cell.urdf"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.*")),
        (f"share/{NAME}/config", glob("config/*")),
        (f"share/{NAME}/moveit", glob(f"{NAME}/moveit/*")),
        (f"share/{NAME}/rviz", glob("rviz/*.rviz")),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [f"{node} = {NAME}.executables:{node}" for node in ("behaviour", "guard", "planner")]
    },
)
