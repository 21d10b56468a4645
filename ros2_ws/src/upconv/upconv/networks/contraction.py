"""The contractive part of Oliveira et al.'s networks: a classifier whose dense layers have become convolutions."""

import timm
import torch
from torch import nn

LEVELS = 5
"""pool1 to pool5, at strides 2 to 32."""


class Contraction(nn.Module):
    """Gives class scores at stride 32, and the features of the four finer levels from coarse to fine."""

    def __init__(self, encoder: str, pretrained: bool, class_count: int, width: int, kernel: int, padding: int) -> None:
        super().__init__()
        if is_vgg := encoder.startswith("vgg"):
            whole = timm.create_model(encoder, pretrained=pretrained)
            self.encoder = _AfterEachPooling(whole.features)
            channels = [level["num_chs"] for level in whole.feature_info[:LEVELS]]
        else:
            levels = tuple(range(-LEVELS, 0))
            whole = self.encoder = timm.create_model(encoder, pretrained, features_only=True, out_indices=levels)
            channels = whole.feature_info.channels()
        self.pretrained_cfg = whole.pretrained_cfg
        deepest, *self.skip_channels = reversed(channels)
        self.fc6, self.fc7 = nn.Conv2d(deepest, width, kernel, padding=padding), nn.Conv2d(width, width, 1)
        self.classifier = nn.Conv2d(width, class_count, 1)
        for layer in (self.fc6, self.fc7, self.classifier):
            nn.init.xavier_uniform_(layer.weight)
        if is_vgg and self.fc6.weight.shape == whole.pre_logits.fc1.weight.shape:
            self.fc6.load_state_dict(whole.pre_logits.fc1.state_dict())
            self.fc7.load_state_dict(whole.pre_logits.fc2.state_dict())

    def forward(self, picture: torch.Tensor) -> tuple[torch.Tensor, list[torch.Tensor]]:
        deepest, *finer = reversed(self.encoder(picture))
        return self.classifier(self.fc7(self.fc6(deepest).relu()).relu()), finer


class _AfterEachPooling(nn.Sequential):
    """timm taps VGG before each pooling, and rounds odd sizes down; the paper does neither."""

    def __init__(self, layers: nn.Sequential) -> None:
        super().__init__(*(nn.MaxPool2d(2, ceil_mode=True) if isinstance(x, nn.MaxPool2d) else x for x in layers))

    def forward(self, features: torch.Tensor) -> list[torch.Tensor]:
        pooled = []
        for layer in self:
            features = layer(features)
            if isinstance(layer, nn.MaxPool2d):
                pooled.append(features)
        return pooled
