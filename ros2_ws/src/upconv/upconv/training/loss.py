"""What training makes small."""

from collections.abc import Sequence

import torch
from torch.nn import functional

from upconv.taxonomy import SIDES


def set_loss(
    scores: torch.Tensor, targets: torch.Tensor, membership: torch.Tensor, overlap_weight: float
) -> torch.Tensor:
    """Cross-entropy and soft IoU of N×classes×h×w scores against N×H×W indices into `membership` (sets×classes).

    A set's probability is the sum over its classes. Each score cell is held to the share that each set has among
    the pixels that it covers, which places edges finer than a cell without enlarging the scores.
    An index past the last set is unlabelled.
    """
    set_count = len(membership)
    cells = functional.pixel_unshuffle(targets[:, None], targets.shape[-1] // scores.shape[-1])
    cells = cells.transpose(0, 1).flatten(1).clamp(max=set_count).long()
    ones = membership.new_ones(1).expand_as(cells)
    counts = membership.new_zeros(set_count + 1, cells.shape[1]).scatter_add_(0, cells, ones)[:set_count]
    # With the classes along the first axis, each operation runs over long rows.
    predicted = membership @ scores.transpose(0, 1).contiguous().flatten(1).float().softmax(0)
    area = counts.sum(1)
    cross_entropy = -(counts * (predicted + 1e-8).log()).sum() / area.sum().clamp(min=1)

    confusion = counts @ predicted.T
    surely_wrong = (membership @ membership.T) == 0
    iou = confusion.diagonal() / (area + (confusion * surely_wrong).sum(0)).clamp(min=1)
    present = area > 0
    return cross_entropy + overlap_weight * ((1 - iou) * present).sum() / present.sum().clamp(min=1)


def side_loss(scores: torch.Tensor, classes: Sequence[str]) -> torch.Tensor:
    """How far limbs fail to change side between the first half of a batch and the second, its mirror image.

    Labels without sides are content with every limb called "right". This is not, and it needs no labels.
    """
    is_side = torch.tensor(
        [[name.startswith(f"{side}_") for side in SIDES] for name in classes], device=scores.device
    ).float()
    plain, mirrored = (scores.permute(0, 2, 3, 1).float().softmax(3) @ is_side).chunk(2)
    unmirrored = mirrored.flip(2, 3)  # both the columns and the sides
    both_limbs = plain.sum(3) * unmirrored.sum(3)
    agreement = ((plain * unmirrored).sum(3) + 1e-8) / (both_limbs + 1e-8)
    return -(both_limbs.detach() * agreement.log()).mean()


def depth_loss(predicted: torch.Tensor, known: torch.Tensor) -> torch.Tensor:
    """The mean squared error of N×1×h×w log depths against the N×H×W known ones, which are NaN in places."""
    stride = known.shape[-1] // predicted.shape[-1]
    at_cells = known[:, None, stride // 2 :: stride, stride // 2 :: stride]
    valid = at_cells.isfinite()
    return ((predicted - at_cells.nan_to_num(0, 0, 0)).square() * valid).sum() / valid.sum().clamp(min=1)
