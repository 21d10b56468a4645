# Without feature-map dropout.
extends: part_net.yaml
network: {dropout: 0}
