from setuptools import setup

setup(
    name="robot_state_publisher",
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/robot_state_publisher"]),
    ],
    entry_points={"console_scripts": ["robot_state_publisher = robot_state_publisher.node:main"]},
)
