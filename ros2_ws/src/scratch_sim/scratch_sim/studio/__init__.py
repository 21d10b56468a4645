"""Labelled pictures of simulated people, to train the parts model and to probe it where no real labels exist."""
