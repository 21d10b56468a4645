# M-Net at full size, for long enough to show that it learns.
extends: full_part_net.yaml
network: {architecture: m_net}
steps: 250
