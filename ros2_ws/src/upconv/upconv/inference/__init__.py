"""From a model file and a picture to labels. Needs no torch."""
