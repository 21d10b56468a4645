"""The config that fits a trained model to a plain folder of pictures and masks."""

from pathlib import Path

import torch

from upconv.datasets import open_dataset
from upconv.taxonomy import compatible_ids
from upconv.training.config import Config, check_config
from upconv.training.starting import open_trained


def finetuning_config(model: str, folder: Path, steps: int) -> Config:
    """The model keeps its classes if the folder names only those or merges of them; otherwise it takes the folder's."""
    earlier, labels = open_trained(model).config, open_dataset("folder", folder, "train").labels
    known = compatible_ids(labels, earlier.info.classes)
    keeps_classes = all(known) and len(set().union(*known)) == len(earlier.info.classes)
    settings = earlier.model_dump(include={"input_size", "crop_size", "network", "frozen"}) | {
        "classes": earlier.classes if keeps_classes else labels,
        "second_look": earlier.second_look if keeps_classes else None,
        "sources": [{"dataset": "folder", "folder": str(folder), "rotation_deg": 10}],
        "steps": steps,
        "learning_rate": 2e-4 if keeps_classes else 1e-3,
        "bfloat16": torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported(),
    }
    return check_config(settings, str(folder / "classes.txt"))
