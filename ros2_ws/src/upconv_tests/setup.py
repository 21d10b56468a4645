from glob import glob

from setuptools import setup

NAME = "upconv_tests"

setup(
    name=NAME,
    version="0.1.0",
    packages=[NAME],
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.*")),
        *((f"share/{NAME}/{bag}", glob(f"{bag}/*")) for bag in glob("bags/*")),
    ],
    extras_require={"test": ["pytest"]},
)
