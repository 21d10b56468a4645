"""Runs ROS 2's YAML launch files without the `launch` package. It knows a few tags and refuses the rest."""


class LaunchError(Exception):
    """A launch file or its arguments cannot be used."""
