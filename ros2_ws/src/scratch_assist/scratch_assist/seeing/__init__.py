"""From the camera's labels and depth to spots on the seated person's skin."""
