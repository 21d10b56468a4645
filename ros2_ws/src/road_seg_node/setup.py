from glob import glob

from setuptools import setup

setup(
    name="road_seg_node",
    version="0.1.0",
    packages=["road_seg_node"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/road_seg_node"]),
        ("share/road_seg_node", ["package.xml"]),
        ("share/road_seg_node/launch", glob("launch/*.launch.*")),
        ("share/road_seg_node/rviz", glob("rviz/*.rviz")),
    ],
    maintainer="Upconv maintainers",
    maintainer_email="maintainers@upconv.invalid",
    description="Road and ego-lane masks from a camera, and a replay of KITTI drives.",
    license="Apache-2.0",
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "road_seg_node = road_seg_node.executables:road_seg_node",
            "kitti_replay = road_seg_node.executables:kitti_replay",
        ]
    },
)
