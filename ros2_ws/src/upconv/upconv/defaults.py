"""Defaults that `upconv --help` shows, kept apart from the modules that use them because those are slow to load."""

KITTI_SERVER = "https://s3.eu-central-1.amazonaws.com/avg-kitti/raw_data"
VIDEO_SIDE_PX = 1280
"""Encoding a larger overlay takes longer than all the rest."""
