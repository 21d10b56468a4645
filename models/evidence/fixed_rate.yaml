# The scene model, with one dilation rate in place of the depth gate.
extends: ../scene.yaml
network: {fixed_rate: 2}
