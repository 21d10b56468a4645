"""Road and ego-lane masks from a camera, and a replay of KITTI drives."""
