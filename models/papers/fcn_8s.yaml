# The baseline, trained as Part-Net is.
extends: part_net.yaml
network: {architecture: fcn_8s}
