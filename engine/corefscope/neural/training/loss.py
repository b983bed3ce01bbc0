"""What training minimises."""

import torch
from torch import Tensor, nn

from corefscope.documents import Clustering
from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.coarse_to_fine.network import CoarseToFine, Oracle
from corefscope.neural.devices import send
from corefscope.neural.encoding.passage import TokenisedPassage
from corefscope.neural.settings import TrainingSettings

_NO_ENTITY = -1


def passage_loss(
    head: CoarseToFine,
    passage: TokenisedPassage,
    features: Tensor,
    entities: Clustering,
    settings: TrainingSettings,
    oracle: Oracle | None = None,
) -> Tensor:
    gold: dict[tuple[int, ...], int] = {
        units: number
        for number, entity in enumerate(entities)
        for span in entity
        if (units := passage.in_units(span))
    }
    oracle = oracle if settings.link_weight else {passage.key: ()}
    encoded = head.read([passage], features)
    ranked = head.rank(encoded) if settings.mention_weight else None
    candidates = head.candidates(encoded, oracle, ranked)
    spans = [*map(tuple, candidates.tolist())]
    if ranked:  # The mention loss also takes in the likeliest spans and the gold's.
        likeliest = ranked[0][: int(settings.mention_spans * len(passage))].tolist()
        reachable = [(start, end) for start, end in gold if end - start < head.settings.max_width]
        spans = list(dict.fromkeys([*spans, *map(tuple, likeliest), *reachable]))
    others = candidates.new_tensor(spans[len(candidates) :]).view(-1, 2)
    forward_pass = head.link(encoded, candidates, head.settings.max_antecedents, others=others)

    labels = send(
        forward_pass.spans.new_tensor([gold.get(s, _NO_ENTITY) for s in spans]), features.device
    )
    mentions = nn.functional.binary_cross_entropy_with_logits(
        forward_pass.scores, (labels != _NO_ENTITY).float(), reduction="sum"
    )
    links = link_loss(forward_pass.links, labels[: len(forward_pass.spans)])
    return settings.link_weight * links + settings.mention_weight * mentions


def link_loss(links: Links, labels: Tensor) -> Tensor:
    """The negative marginal log-likelihood of the correct antecedents (Lee et al. 2017).

    `labels` has each candidate's gold entity. The dummy is correct where no antecedent is.
    """
    correct = (labels[links.antecedents] == labels[:, None]) & (labels[:, None] != _NO_ENTITY)
    correct &= links.scores.isfinite()
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    scores = links.with_dummy()
    return (scores.logsumexp(1) - scores.masked_fill(~correct, -torch.inf).logsumexp(1)).sum()
