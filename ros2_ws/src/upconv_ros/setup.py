from glob import glob

from setuptools import setup

setup(
    name="upconv_ros",
    version="0.1.0",
    packages=["upconv_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/upconv_ros"]),
        ("share/upconv_ros", ["package.xml"]),
        ("share/upconv_ros/config", glob("config/*")),
        ("share/upconv_ros/launch", glob("../../../launch/*.launch.*")),
    ],
    maintainer="Upconv maintainers",
    maintainer_email="maintainers@upconv.invalid",
    description="What Upconv's nodes share: spinning, image intake, publishing and diagnostics.",
    license="Apache-2.0",
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["video_source = upconv_ros.executables:video_source"]},
)
