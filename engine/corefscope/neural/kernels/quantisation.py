"""int8 on a CPU: the large linear layers multiply bytes, and all else stays float32.

A transformer has a few dimensions and a few tokens far larger than the rest, and one scale for a
whole input would spend its 256 levels on them. So each input dimension is first centred and evened
out against the weights (Xiao et al. 2023), and then each token gets a scale of its own.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from corefscope.documents import Document
from corefscope.neural.kernels.layers import Dense
from corefscope.problems import CorefscopeError

_SMALLEST_SIDE = 256
_WEIGHT_LEVELS = 127
_SENTENCES = (
    "Marta Okafor , who has run the harbour office since 1998 , said on Tuesday that the city "
    "would not pay for its new bridge .",
    '" I told them twice , and they did n\'t listen to me , " she said .',
    "Her brother thinks it is too late : the engineers ( 12 of whom resigned in May ) have taken "
    "their plans to Lisbon .",
    "Do you know what he wants ?",
    "If the water rises , close both gates and wait until it falls by 40 % .",
    "These results suggest that tidal erosion depends on temperature , as we show in Section 3 .",
    "Yeah , well , that was a long night for the old man and his dog !",
)


def calibration_text() -> Document:
    """The text on which quantisation is calibrated.

    It is fixed, so that a document's result does not depend on which others are read with it.
    """
    words: list[str] = []
    starts = []
    for sentence in _SENTENCES:
        starts.append(len(words))
        words += sentence.split()
    return Document("calibration", tuple(words), tuple(starts))


def quantise(network: nn.Module, exercise: Callable[[], object]) -> None:
    """Replaces each large layer that `exercise` runs, measuring its inputs on the way."""
    if not has_int8():
        raise CorefscopeError("This build of torch cannot run int8 here.", "Leave out --precision.")
    paths = {
        layer: path
        for path, layer in network.named_modules()
        if isinstance(layer, Dense) and min(layer.weight.shape) >= _SMALLEST_SIDE
    }
    moments: dict[Dense, list[Tensor]] = defaultdict(list)

    def measure(layer: Any, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2)
        count = rows.new_full(rows.shape[1:], len(rows))
        moments[layer].append(torch.stack([count, rows.sum(0), rows.square().sum(0)]))

    for layer in paths:
        layer.register_forward_pre_hook(measure)
    with torch.no_grad():
        exercise()
        while moments:
            layer, parts = moments.popitem()
            count, total, squares = torch.stack(parts).sum(0)
            mean = total / count
            spread = (squares / count - mean.square()).clamp(min=0).sqrt()
            network.set_submodule(paths.pop(layer), ByteLinear(layer, mean, spread))


class ByteLinear(nn.Module):
    """A linear layer that multiplies in int8."""

    def __init__(self, layer: nn.Linear, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach()  # [n_outputs, n_inputs]
        spread = spread.clamp(min=max(float(spread.median()), 1e-6))
        evening = (spread / weight.square().mean(0).sqrt().clamp(min=1e-6)).sqrt()
        self.gain, self.shift = 1 / evening, -mean / evening

        evened = weight * evening
        self.steps = _largest_pairs(evened).clamp(min=1e-12) / _WEIGHT_LEVELS
        levels = evened.div_(self.steps[:, None]).round_()
        bias = weight @ mean + (0 if layer.bias is None else layer.bias.detach())
        self.offsets = torch.stack([levels.sum(1) * self.steps, bias])  # [2, n_outputs]
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def forward(self, input: Tensor) -> Tensor:
        rows = torch.addcmul(self.shift, input.flatten(0, -2), self.gain)
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).div_(255).clamp_(min=1e-12)
        # torch converts float32 to bytes one at a time, which is slower than two conversions.
        levels = rows.sub_(low - step / 2).div_(step).to(torch.int16).to(torch.uint8)
        output: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(levels, 1.0, 0, self.packed, self.steps, self.zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        output.mul_(step).addcmul_(low, self.offsets[0]).add_(self.offsets[1])
        return output.view(*input.shape[:-1], len(self.steps))


def _largest_pairs(weight: Tensor) -> Tensor:
    """Of each row. Without VNNI, the products of two neighbours are added within 16 bits."""
    left, right = (
        nn.functional.pad(weight, (0, weight.shape[1] % 2)).view(len(weight), -1, 2).unbind(2)
    )
    return torch.maximum(weight.abs().amax(1), (left + right).abs_().amax(1))


def has_int8() -> bool:
    """The operators are not public and not in every build, so they are tried first."""
    layer = nn.Linear(64, 64, bias=False, device="meta")
    layer.weight = nn.Parameter(torch.ones(64, 64))
    rows = torch.linspace(0, 1, 64)[None]
    try:
        output = ByteLinear(layer, torch.zeros(64), torch.ones(64))(rows)
        return torch.allclose(output, rows.sum(), rtol=0.01)
    except (AttributeError, RuntimeError):
        return False
