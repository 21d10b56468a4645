"""Body parts from a camera: labels, centroids and 3-D surface points."""
