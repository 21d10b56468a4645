# Oliveira et al.'s recipe for M-Net: one stage, from random weights. For the heavy one, write m_net_heavy.
extends: part_net.yaml
classes: parts_4
network: {architecture: m_net, pretrained: false}
staged: false
momentum: 0.9
learning_rate: 0.00009
final_rate_share: 0
decay_power: 0.9
