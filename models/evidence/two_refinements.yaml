# Only pool4 and pool3 refine.
extends: part_net.yaml
network: {stages: 2}
steps: 60
