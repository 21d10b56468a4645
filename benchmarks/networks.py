"""The time of one forward pass in torch: each of the papers' networks, and Fast-Net against the picture's size.

./run python benchmarks/networks.py
"""

import time
from statistics import median

import torch

from upconv.tables import print_rows
from upconv.training.config import check_config

ARCHITECTURES = ("fcn_8s", "part_net", "fast_net", "m_net", "m_net_heavy")
SIDES_PX = (150, 200, 300, 500)
SMALL = {"encoder": "mobilenetv4_conv_small", "head_width": 64}


def main() -> None:
    torch.set_num_threads(1)
    rows = []
    for architecture in ARCHITECTURES:
        unpadded = {"wide_border": False} if architecture in ("fcn_8s", "part_net") else {}
        for encoder, settings in (("VGG-16", {}), ("small", SMALL | unpadded)):
            sides = SIDES_PX if architecture == "fast_net" else (300,)
            times = times_ms({"architecture": architecture} | settings, sides)
            rows.append({"network": architecture, "encoder": encoder} | {f"{s} px": times.get(s) for s in SIDES_PX})
    print_rows(rows)


@torch.inference_mode()
def times_ms(network: dict[str, object], sides: tuple[int, ...]) -> dict[int, float]:
    """Processor time in float32, with four parts and the background."""
    sizes = {"input_size": (32, 32), "crop_size": (32, 32), "sources": [{"dataset": "folder"}], "steps": 1}
    model = check_config({"classes": "parts_4", "network": network} | sizes, "benchmark").build_network().eval()

    def once(side: int) -> float:
        start = time.process_time()
        model(torch.zeros(1, side, side, 3))
        return 1000 * (time.process_time() - start)

    return {side: median(once(side) for _ in range(3)) for side in sides}


if __name__ == "__main__":
    main()
