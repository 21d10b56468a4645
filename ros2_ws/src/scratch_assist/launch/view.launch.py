from launch import LaunchDescription
from upconv_ros.scenario import include_yaml


def generate_launch_description() -> LaunchDescription:
    return include_yaml(__file__)
