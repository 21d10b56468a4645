# Scores at stride 32, enlarged bilinearly.
extends: part_net.yaml
network: {stages: 0}
