from glob import glob

from setuptools import setup

setup(
    name="part_seg_node",
    version="0.1.0",
    packages=["part_seg_node"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/part_seg_node"]),
        ("share/part_seg_node", ["package.xml"]),
        ("share/part_seg_node/launch", glob("launch/*.launch.*")),
        ("share/part_seg_node/rviz", glob("rviz/*.rviz")),
    ],
    maintainer="Upconv maintainers",
    maintainer_email="maintainers@upconv.invalid",
    description="Body parts from a camera: labels, centroids and 3-D surface points.",
    license="Apache-2.0",
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["part_seg_node = part_seg_node.executables:part_seg_node"]},
)
