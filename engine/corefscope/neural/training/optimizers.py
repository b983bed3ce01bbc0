"""The optimizers and their schedule: a linear rise, then a linear fall to 0."""

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from corefscope.neural.settings import TrainingSettings

_SMALLEST_MATRIX = 64
_EPSILON = 1e-6


def optimizers(parts: nn.ModuleDict, settings: TrainingSettings, n_steps: int) -> list[Optimizer]:
    def by_muon(weight: Tensor) -> bool:
        large = weight.ndim == 2 and min(weight.shape) >= _SMALLEST_MATRIX
        return large and settings.matrix_rate > 0

    s = settings
    matrices = [weight for weight in parts["head"].parameters() if by_muon(weight)]
    others = [weight for weight in parts["head"].parameters() if not by_muon(weight)]
    encoder = list(parts["encoder"].parameters()) if "encoder" in parts else []
    head = {"rise": s.head_warmup * n_steps, "weight_decay": s.head_weight_decay}
    rise = int(s.encoder_warmup * n_steps)
    tuned = {"rise": rise, "of_encoder": True, "weight_decay": s.encoder_weight_decay}
    groups = []
    for weights, own in (
        (others, head | {"peak": s.head_rate}),
        (encoder, tuned | {"peak": s.encoder_rate}),
    ):
        groups.append({**own, "params": [w for w in weights if w.ndim > 1]})
        groups.append({**own, "params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0})
    chosen: list[Optimizer] = [AdamW(groups, eps=_EPSILON, fused=True)]
    if matrices:
        chosen.append(Muon([{**head, "params": matrices, "peak": s.matrix_rate}], {}))
    return chosen


def set_rates(optimizer: Optimizer, steps_done: int, n_steps: int) -> None:
    for group in optimizer.param_groups:
        # As in coref-hoi, the encoder's rate rises from 0 over a whole number of steps.
        from_0 = group.get("of_encoder") and group["rise"]
        rising = (steps_done if from_0 else steps_done + 1) / max(1, group["rise"])
        falling = (n_steps - steps_done) / max(1, n_steps - group["rise"])
        group["lr"] = group["peak"] * min(rising, falling)
        if group.get("of_encoder"):
            # The papers' AdamW adds its epsilon before the bias correction, and torch's after.
            group["eps"] = _EPSILON / (1 - group["betas"][1] ** (steps_done + 1)) ** 0.5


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
