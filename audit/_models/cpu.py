"""Faster matrix products on a CPU."""

from functools import partial
from typing import Any

import torch


def use_onednn(model: Any) -> None:
    """torch multiplies 32-bit matrices with MKL, which is slow on AMD processors and for the few rows of a reply.

    It also ships oneDNN, which gives the same products to rounding. The layers and their weights stay as they are.
    """
    if torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available():
        for layer in model.modules():
            if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
                layer.forward = partial(_linear, layer)


def _linear(layer: torch.nn.Linear, given: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.linear(given.to_mkldnn(), layer.weight, layer.bias).to_dense()
