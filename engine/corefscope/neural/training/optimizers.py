"""The optimizers and their schedule: a linear rise, then a linear fall to 0."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from corefscope.neural.settings import TrainingSettings

_SMALLEST_MATRIX = 64


def optimizers(parts: nn.ModuleDict, settings: TrainingSettings, n_steps: int) -> list[Optimizer]:
    def group(weights: list[Any], rate: float, warmup: float, decay: float) -> dict[str, Any]:
        return {"params": weights, "peak": rate, "rise": warmup * n_steps, "weight_decay": decay}

    def by_muon(weight: Tensor) -> bool:
        large = weight.ndim == 2 and min(weight.shape) >= _SMALLEST_MATRIX
        return large and settings.matrix_rate > 0

    s = settings
    matrices = [weight for weight in parts["head"].parameters() if by_muon(weight)]
    others = [weight for weight in parts["head"].parameters() if not by_muon(weight)]
    encoder = list(parts["encoder"].parameters()) if "encoder" in parts else []
    groups = []
    for weights, rate, warmup, decay in (
        (others, s.head_rate, s.head_warmup, s.head_weight_decay),
        (encoder, s.encoder_rate, s.encoder_warmup, s.encoder_weight_decay),
    ):
        groups.append(group([w for w in weights if w.ndim > 1], rate, warmup, decay))
        groups.append(group([w for w in weights if w.ndim <= 1], rate, warmup, 0.0))
    chosen: list[Optimizer] = [AdamW(groups, eps=1e-6, fused=True)]
    if matrices:
        chosen.append(
            Muon([group(matrices, s.matrix_rate, s.head_warmup, s.head_weight_decay)], {})
        )
    return chosen


def set_rates(optimizer: Optimizer, steps_done: int, n_steps: int) -> None:
    for group in optimizer.param_groups:
        rising = (steps_done + 1) / max(1, group["rise"])
        falling = (n_steps - steps_done) / max(1, n_steps - group["rise"])
        group["lr"] = group["peak"] * min(rising, falling)


class Muon(Optimizer):
    """Momentum, orthogonalised (Jordan et al. 2024), scaled so that AdamW's rates suit it.

    torch's own works in bfloat16, which most laptop processors only emulate, very slowly.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None:
                    continue
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.1)
                update = _orthogonalised(weight.grad.lerp(momentum, 0.9))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update, alpha=group["lr"] * 0.2 * max(weight.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, taken on the small Gram matrix and applied to the matrix once."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    gram = matrix @ matrix.T
    size = gram.norm().clamp(min=1e-20)
    gram /= size
    identity = torch.eye(len(gram), device=gram.device)
    total = identity
    for step in range(4):
        factor = torch.addmm(3.4445 * identity - 4.775 * gram, gram, gram, alpha=2.0315)
        total = factor @ total if step else factor
        if step < 3:
            gram = factor @ gram @ factor
    orthogonal: Tensor = (total / size.sqrt()) @ matrix
    return orthogonal
