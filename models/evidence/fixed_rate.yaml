# Stage 1 of the scene model, with one dilation rate in place of the depth gate.
extends: ../scene_1.yaml
network: {fixed_rate: 2}
