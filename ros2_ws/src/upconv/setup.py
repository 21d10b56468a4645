from glob import glob

from setuptools import find_packages, setup

setup(
    name="upconv",
    version="0.1.0",
    packages=find_packages(),
    package_data={"upconv": ["py.typed", "evaluation/*.j2"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/upconv"]),
        ("share/upconv", ["package.xml"]),
        ("share/upconv/models", glob("../../../models/*.*")),
    ],
    maintainer="Upconv maintainers",
    maintainer_email="maintainers@upconv.invalid",
    description="Up-convolutional segmentation networks: inference, training and scoring, without ROS.",
    license="Apache-2.0",
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["upconv = upconv.cli:main"]},
)
