"""Rigid transforms as 4×4 matrices and as messages."""

import numpy as np
from geometry_msgs.msg import Quaternion, Transform, Vector3
from scipy.spatial.transform import Rotation


def to_transform(matrix: np.ndarray) -> Transform:
    x, y, z = map(float, matrix[:3, 3])
    qx, qy, qz, qw = map(float, Rotation.from_matrix(matrix[:3, :3]).as_quat())
    return Transform(translation=Vector3(x=x, y=y, z=z), rotation=Quaternion(x=qx, y=qy, z=qz, w=qw))


def from_transform(transform: Transform) -> np.ndarray:
    """The matrix that takes a point from the child frame to the parent frame."""
    shift, turn = transform.translation, transform.rotation
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    matrix[:3, 3] = shift.x, shift.y, shift.z
    return matrix
