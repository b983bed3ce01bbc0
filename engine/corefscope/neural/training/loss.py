"""What training minimises."""

import torch
from torch import Tensor, nn

from corefscope.documents import Clustering
from corefscope.neural.coarse_to_fine.detector import Candidates
from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.coarse_to_fine.network import Head, Oracle
from corefscope.neural.encoding.passage import Passage
from corefscope.neural.settings import TrainingSettings

_NO_ENTITY = -1


def passage_loss(
    head: Head,
    passage: Passage,
    features: Tensor,
    entities: Clustering,
    settings: TrainingSettings,
    oracle: Oracle | None = None,
) -> Tensor:
    gold = {
        units: number
        for number, entity in enumerate(entities)
        for span in entity
        if (units := passage.in_units(span))
    }
    reading = head.read(passage, features)
    ranked = head.rank(reading) if settings.mention_weight else None
    nothing = passage.word.new_zeros(0, 2)
    chosen = head.select(reading, oracle, ranked) if settings.link_weight else nothing

    # One pass of the detector scores the candidates and, after them, the other spans of its loss.
    spans = [(start, end) for start, end in chosen.tolist()]
    if ranked is not None:
        likeliest = ranked[: int(settings.mention_spans * len(passage))].tolist()
        reachable = [(start, end) for start, end in gold if end - start < head.settings.max_width]
        spans = list(dict.fromkeys([*spans, *map(tuple, likeliest), *reachable]))
    scored = head.detector(reading, chosen.new_tensor(spans).view(-1, 2))
    labels = chosen.new_tensor([gold.get(span, _NO_ENTITY) for span in spans])

    n = len(chosen)
    links = head.link(reading, Candidates(chosen, scored.vectors[:n], scored.scores[:n]))
    mentions = nn.functional.binary_cross_entropy_with_logits(
        scored.scores, (labels != _NO_ENTITY).float(), reduction="sum"
    )
    return settings.link_weight * link_loss(links, labels[:n]) + settings.mention_weight * mentions


def link_loss(links: Links, labels: Tensor) -> Tensor:
    """The negative marginal log-likelihood of the correct antecedents (Lee et al. 2017).

    `labels` has each candidate's gold entity. The dummy is correct where no antecedent is.
    """
    correct = (labels[links.antecedents] == labels[:, None]) & (labels[:, None] != _NO_ENTITY)
    correct &= links.scores.isfinite()
    correct = torch.cat([~correct.any(1, keepdim=True), correct], dim=1)
    scores = links.with_dummy()
    return (scores.logsumexp(1) - scores.masked_fill(~correct, -torch.inf).logsumexp(1)).sum()
