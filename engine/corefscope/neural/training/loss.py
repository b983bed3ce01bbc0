"""What training minimises."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from corefscope.documents import Clustering
from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.coarse_to_fine.network import CoarseToFine, Oracle
from corefscope.neural.devices import send
from corefscope.neural.encoding.passage import TokenisedPassage
from corefscope.neural.settings import TrainingSettings

Labels = Mapping[tuple[int, ...], int]
"""Each mention's entity, by its first and last unit, counted from the start of a batch."""

_NO_ENTITY = -1


def batch_labels(passages: Sequence[TokenisedPassage], entities: Sequence[Clustering]) -> Labels:
    """Place each document's entities in its passage, leaving out the mentions that lie elsewhere.

    Passages may share an entity's number, because no link leads from one passage to another.
    """
    offsets = accumulate(map(len, passages), initial=0)
    return {
        (units[0] + offset, units[1] + offset): number
        for passage, own, offset in zip(passages, entities, offsets, strict=False)
        for number, entity in enumerate(own)
        for span in entity
        if (units := passage.in_units(span))
    }


def batch_loss(
    head: CoarseToFine,
    passages: Sequence[TokenisedPassage],
    features: Tensor,
    opinions: Sequence[Labels],
    settings: TrainingSettings,
    oracle: Oracle | None = None,
) -> Tensor:
    """The loss on some passages, as a mean over `opinions`: the gold's, or each teacher's."""
    oracle = oracle if settings.link_weight else {passage.key: () for passage in passages}
    encoded = head.read(passages, features)
    ranked = head.rank(encoded) if settings.mention_weight else None
    candidates = head.candidates(encoded, oracle, ranked)
    spans = [*map(tuple, candidates.tolist())]
    if ranked:  # The mention loss also takes in the likeliest spans and the labelled ones.
        parts = zip(ranked, encoded.batch.lengths, encoded.batch.offsets, strict=True)
        best = [own[: int(settings.mention_spans * n_units)] + at for own, n_units, at in parts]
        reachable = [s for s in chain(*opinions) if s[1] - s[0] < head.settings.max_width]
        spans = list(dict.fromkeys([*spans, *map(tuple, torch.cat(best).tolist()), *reachable]))
    others = candidates.new_tensor(spans[len(candidates) :]).view(-1, 2)
    forward_pass = head.link(encoded, candidates, head.settings.max_antecedents, others=others)

    losses = []
    for opinion in opinions:
        labels = candidates.new_tensor([opinion.get(span, _NO_ENTITY) for span in spans])
        labels = send(labels, features.device)
        mentions = nn.functional.binary_cross_entropy_with_logits(
            forward_pass.scores, (labels != _NO_ENTITY).float(), reduction="sum"
        )
        links = link_loss(forward_pass.links, labels[: len(candidates)])
        losses.append(settings.link_weight * links + settings.mention_weight * mentions)
    return torch.stack(losses).mean()


def link_loss(links: Links, labels: Tensor) -> Tensor:
    """The negative marginal log-likelihood of the correct antecedents (Lee et al. 2017).

    `labels` has each candidate's entity. The dummy is correct where no antecedent is.
    """
    correct = (labels[links.antecedents] == labels[:, None]) & (labels[:, None] != _NO_ENTITY)
    correct &= links.scores.isfinite()
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    scores = links.with_dummy()
    return (scores.logsumexp(1) - scores.masked_fill(~correct, -torch.inf).logsumexp(1)).sum()
