from launch.actions import IncludeLaunchDescription

from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([IncludeLaunchDescription(__file__.removesuffix(".py") + ".yaml")])
