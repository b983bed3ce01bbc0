"""Building blocks of the network: a quick linear layer, a scorer's upper layers, buckets."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from corefscope.neural.devices import send
from corefscope.neural.settings import HeadSettings

N_BUCKETS = 10


class Dense(nn.Linear):
    """A linear layer that multiplies float32 through oneDNN on a CPU.

    torch's default is MKL, which runs at half of oneDNN's speed on recent AMD processors.
    """

    def forward(self, input: Tensor) -> Tensor:
        plain = input.is_cpu and input.dtype == self.weight.dtype == torch.float32
        worthwhile = self.out_features >= 32 and input.numel() * self.out_features >= 2**25
        if plain and worthwhile and _has_onednn() and not torch.is_autocast_enabled("cpu"):
            rows = input.reshape(-1, self.in_features)
            output: Tensor = _OneDnnLinear.apply(rows, self.weight, self.bias)  # type: ignore[no-untyped-call]
            return output.view(*input.shape[:-1], -1)
        return super().forward(input)

    @classmethod
    def sharing(cls, layer: nn.Linear) -> "Dense":
        dense = cls(layer.in_features, layer.out_features, device="meta")
        dense.weight, dense.bias = layer.weight, layer.bias
        return dense


def _onednn(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return product


@cache
def _has_onednn() -> bool:
    """The operator is not public, so it is tried before it is trusted."""
    rows, weight = torch.arange(6.0).view(2, 3), torch.arange(12.0).view(3, 4).T
    try:
        return "AVX" in torch.backends.cpu.get_cpu_capability() and torch.equal(
            _onednn(rows, weight), rows @ weight.T
        )
    except (AttributeError, RuntimeError):
        return False


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return _onednn(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (gradient,), (rows, weight) = gradients, ctx.saved_tensors
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        return (
            _onednn(gradient, weight.T) if for_rows else None,
            _onednn(gradient.T, rows.contiguous().T) if for_weight else None,
            gradient.sum(0) if for_bias else None,
        )


class Dropout(nn.Dropout):
    """Dropout that cuts each random number in four, which is quicker.

    On a CPU, drawing the numbers is otherwise a sixth of a training step.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu):
            return super().forward(input)
        bits = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        kept = draws >= int(self.p * 2**16) - 2**15
        return input * kept.to(input.dtype).div_(1 - self.p)


class FeedForward(nn.Module):
    """A feed-forward scorer from its first activation on.

    The first layer is left to the caller: it is linear, so the caller can apply it piece by piece.
    """

    def __init__(self, settings: HeadSettings) -> None:
        super().__init__()
        size = settings.hidden_size
        self.hidden = nn.ModuleList(Dense(size, size) for _ in range(settings.hidden_layers - 1))
        self.output = Dense(size, 1)
        self.dropout = Dropout(settings.dropout)

    def forward(self, first_layer: Tensor, *, dropout: bool = True) -> Tensor:
        state = first_layer  # [..., hidden]
        for layer in (*self.hidden, self.output):
            state = layer(self.dropout(state.relu()) if dropout else state.relu())
        return state.squeeze(-1).float()


def bucket(distances: Tensor) -> Tensor:
    """Put distances into buckets, as Clark and Manning (2016) do.

    They are 0, 1, 2, 3, 4, 5-7, 8-15, 16-31, 32-63, and 64 or more.
    """
    bounds = send(torch.tensor([1, 2, 3, 4, 5, 8, 16, 32, 64]), distances.device)
    return torch.bucketize(distances, bounds, right=True)


def take(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a gradient that is quicker and does not depend on thread timing."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])


def rows_per_chunk(row_size: int, device: torch.device) -> int:
    """How many rows of this many numbers to work on at once: memory stays flat, caches warm."""
    return max(1, (2**21 if device.type == "cpu" else 2**26) // max(1, row_size))
