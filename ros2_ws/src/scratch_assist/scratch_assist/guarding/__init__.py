"""The guard's logic: all that stands between the behaviour and the arm."""
