"""What training minimises."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.coarse_to_fine.network import CoarseToFine, Oracle
from corefscope.neural.devices import send
from corefscope.neural.encoding.passage import TokenisedPassage
from corefscope.neural.kernels.layers import take
from corefscope.neural.settings import TrainingSettings
from corefscope.neural.training.targets import NO_ENTITY, NO_MENTION, Target, Targets

BatchTargets = Mapping[tuple[int, ...], Target]
"""By a span's first and last unit, counted from the start of a batch."""


def batch_targets(passages: Sequence[TokenisedPassage], targets: Sequence[Targets]) -> BatchTargets:
    """Place each document's targets in its passage, leaving out those that lie elsewhere."""
    offsets = accumulate(map(len, passages), initial=0)
    return {
        (units[0] + offset, units[1] + offset): target
        for passage, own, offset in zip(passages, targets, offsets, strict=False)
        for span, target in own.items()
        if (units := passage.in_units(span))
    }


def batch_loss(
    head: CoarseToFine,
    passages: Sequence[TokenisedPassage],
    features: Tensor,
    opinions: Sequence[BatchTargets],
    settings: TrainingSettings,
    oracle: Oracle | None = None,
) -> Tensor:
    """The loss on some passages, as a mean over `opinions`: the gold's, or each teacher's."""
    oracle = oracle if settings.link_weight else {passage.key: () for passage in passages}
    encoded = head.read(passages, features)
    ranked = head.rank(encoded) if settings.mention_weight else None
    candidates = head.candidates(encoded, oracle, ranked)
    spans = [*map(tuple, candidates.tolist())]
    if ranked:  # The mention loss also takes in the likeliest spans and the wanted ones.
        parts = zip(ranked, encoded.batch.lengths, encoded.batch.offsets, strict=True)
        best = [own[: int(settings.mention_spans * n_units)] + at for own, n_units, at in parts]
        reachable = [s for s in chain(*opinions) if s[1] - s[0] < head.settings.max_width]
        spans = list(dict.fromkeys([*spans, *map(tuple, torch.cat(best).tolist()), *reachable]))
    others = candidates.new_tensor(spans[len(candidates) :]).view(-1, 2)
    forward_pass = head.link(encoded, candidates, head.settings.max_antecedents, others=others)

    losses = []
    for opinion in opinions:
        targets = [opinion.get(span, NO_MENTION) for span in spans]
        wanted = send(torch.tensor([target.mention for target in targets]), features.device)
        mentions = nn.functional.binary_cross_entropy_with_logits(
            forward_pass.scores, wanted, reduction="sum"
        )
        links = link_loss(forward_pass.links, targets[: len(candidates)])
        losses.append(settings.link_weight * links + settings.mention_weight * mentions)
    return torch.stack(losses).mean()


def link_loss(links: Links, targets: Sequence[Target]) -> Tensor:
    """The negative marginal log-likelihood of the correct antecedents (Lee et al. 2017).

    `targets` has one for each candidate. Each of a target's answers adds its own loss, weighted by
    its probability. The dummy is correct where no antecedent is.
    """
    device = links.scores.device
    answers = [(row, *answer) for row, target in enumerate(targets) for answer in target.answers]
    table = send(torch.tensor(answers).view(-1, 3), device)
    rows, wanted, weights = table[:, 0].long(), table[:, 1:2].long(), table[:, 2]
    entities = send(torch.tensor([target.entity for target in targets]), device)
    scores = take(links.with_dummy(), rows)  # [n_answers, 1 + n_ants]
    correct = (entities[links.antecedents[rows]] == wanted) & (wanted != NO_ENTITY)
    correct &= scores[:, 1:].isfinite()
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    losses = scores.logsumexp(1) - scores.masked_fill(~correct, -torch.inf).logsumexp(1)
    return (weights * losses).sum()
