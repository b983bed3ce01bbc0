"""Steps 3 and 4: keeps K antecedents for each candidate by a coarse score, then scores finely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefscope.neural.coarse_to_fine.detector import Candidates
from corefscope.neural.coarse_to_fine.similarities import N_PER_HEAD, N_SIMILARITIES, Similarities
from corefscope.neural.coarse_to_fine.spans import Encoded
from corefscope.neural.devices import send
from corefscope.neural.encoding.passage import Batch
from corefscope.neural.kernels.layers import (
    N_BUCKETS,
    Dense,
    Dropout,
    FeedForward,
    bucket,
    rows_per_chunk,
    take,
)
from corefscope.neural.settings import HeadSettings


@dataclass(frozen=True)
class Links:
    """The linker's output. The dummy antecedent, at score 0, is left out."""

    antecedents: Tensor  # [n_spans, n_ants], indices of candidates
    scores: Tensor  # [n_spans, n_ants]; -inf where the antecedent is not earlier in the passage

    def with_dummy(self) -> Tensor:
        """The scores with the dummy antecedent's in front, as [n_spans, 1 + n_ants]."""
        return nn.functional.pad(self.scores, (1, 0))


def voted(opinions: Sequence[Links], n_candidates: int) -> Links:
    """Average the probabilities of several linkers, each of which names its own K antecedents."""
    n_spans, n_ants = opinions[0].scores.shape
    shares = opinions[0].scores.new_zeros(n_spans, 1 + n_candidates)  # The dummy comes first.
    for links in opinions:
        places = nn.functional.pad(links.antecedents + 1, (1, 0))
        shares.scatter_add_(1, places, links.with_dummy().softmax(1))
    best, antecedents = shares[:, 1:].topk(n_ants)
    return Links(antecedents, best.log() - shares[:, :1].clamp(min=1e-30).log())


class PairFeatures(nn.Module):
    """Embeds speaker, genre, segment distance and distance, in that order."""

    def __init__(self, settings: HeadSettings) -> None:
        super().__init__()
        counts = {
            "speaker": 2 if settings.speaker else 0,
            "genre": max(1, len(settings.genres)) if settings.genre else 0,
            "segments": settings.segment_distances,
            "distance": N_BUCKETS,
        }
        self.tables = nn.ModuleDict(
            {name: nn.Embedding(n, settings.feature_size) for name, n in counts.items() if n}
        )
        self.size = len(self.tables) * settings.feature_size
        self.last_segment = max(0, settings.segment_distances - 1)
        self.dropout = Dropout(settings.dropout)

    def forward(self, batch: Batch, starts: Tensor, own: Tensor, other: Tensor) -> Tensor:
        """Embed each pair of a candidate, `own` [n_rows, 1], and `other` [n_rows, n_ants]."""
        speaker, segment = batch.speaker[starts], batch.segment[starts]
        values = {
            "speaker": (speaker[own] == speaker[other]).long(),
            "genre": batch.genre[starts[own]].expand_as(other),
            "segments": (segment[own] - segment[other]).clamp(0, self.last_segment),
            "distance": bucket(own - other),
        }
        embedded = [take(t.get_parameter("weight"), values[n]) for n, t in self.tables.items()]
        features: Tensor = self.dropout(torch.cat(embedded, dim=2))
        return features


class Linker(nn.Module):
    """The linker, which scores the earlier candidates as antecedents of each one."""

    def __init__(self, settings: HeadSettings, span_size: int, n_heads: int = 0) -> None:
        super().__init__()
        size, hidden = settings.span_size or span_size, settings.hidden_size
        n_similarities = N_SIMILARITIES if settings.similarities else 0
        self.reduce = Dense(span_size, size) if settings.span_size else nn.Identity()
        self.bilinear = Dense(size, size)
        self.prior_distance = nn.Embedding(N_BUCKETS, settings.feature_size)
        self.prior_output = Dense(settings.feature_size, 1)
        self.similarity = Dense(n_similarities, 1, bias=False) if n_similarities else None
        self.attention = Dense(N_PER_HEAD * n_heads, 1, bias=False) if n_heads else None
        n_similarities += N_PER_HEAD * n_heads
        self.features = PairFeatures(settings)
        # The fine scorer's first layer. Only `pair` has to be applied once for each pair.
        self.anaphor = Dense(size, hidden)
        self.antecedent = Dense(size, hidden, bias=False)
        self.pair = Dense(size + self.features.size + n_similarities, hidden, bias=False)
        self.scorer = FeedForward(settings)
        self.gate = Dense(2 * size, size) if settings.refinements else None
        self.refinements = settings.refinements
        self.dropout = Dropout(settings.dropout)

    def forward(self, encoded: Encoded, candidates: Candidates, limit: int, skip: int = 0) -> Links:
        """Score at most `limit` antecedents for each candidate after the first `skip`.

        There must be at least one such candidate.
        """
        vectors = self.reduce(candidates.vectors).float()
        first = 0 if self.refinements else skip  # Refinement needs the antecedents' own links.
        starts = send(candidates.spans[:, 0].contiguous(), vectors.device)
        coarse, similarities = self._coarse(encoded, candidates, starts, vectors, limit, first)
        links = self._fine(encoded.batch, starts, vectors, coarse, similarities)
        for _ in range(self.refinements):
            vectors = self._refine(vectors, links)
            links = self._fine(encoded.batch, starts, vectors, coarse, similarities)
        return Links(links.antecedents[skip - first :], links.scores[skip - first :])

    def _coarse(
        self,
        encoded: Encoded,
        candidates: Candidates,
        starts: Tensor,
        vectors: Tensor,
        limit: int,
        first: int,
    ) -> tuple[Links, Tensor]:
        n_spans, device = len(vectors), vectors.device
        n_ants = min(n_spans, limit)
        index = torch.arange(n_spans, device=device)
        sources, targets = self.dropout(self.bilinear(vectors)), self.dropout(vectors)
        prior = self.prior_output(self.dropout(self.prior_distance.weight)).squeeze(1).float()
        compare = Similarities(encoded, candidates.spans) if self.similarity else None

        owner = encoded.batch.owner[starts]
        openings = [rows.start for _, rows, _ in encoded.batch.divide(candidates.spans)]

        chunks = []
        n_by_attention = self.attention.in_features if self.attention else 0
        step = max(n_ants, rows_per_chunk((4 + n_by_attention // 3) * n_spans, device))
        for rows in _slices(first, n_spans, step):
            opening = max(row for row in openings if row <= rows.start)
            columns = slice(min(opening, rows.stop - n_ants), rows.stop)
            distances = index[rows, None] - index[columns]  # [n_rows, n_columns]
            scores = candidates.scores[rows, None] + candidates.scores[columns]
            scores = scores + sources[rows] @ targets[columns].T + take(prior, bucket(distances))
            compared = scores.new_zeros(*scores.shape, 0)
            if compare and self.similarity:
                compared = compare.between(rows, columns)
                scores = scores + self.similarity(compared).squeeze(2)
            barred = (distances < 1) | (owner[rows, None] != owner[columns])
            attended = scores.new_zeros(0, *scores.shape)
            if compare and self.attention:
                attended = compare.by_attention(rows, columns, barred)
                scores = scores + (self.attention.weight @ attended.flatten(1)).view_as(scores)
            best, chosen = scores.masked_fill(barred, -torch.inf).topk(n_ants)
            attended = attended.gather(2, chosen.expand(len(attended), -1, -1)).permute(1, 2, 0)
            compared = torch.cat([compared.take_along_dim(chosen[..., None], 1), attended], dim=2)
            chunks.append((chosen + columns.start, best, compared))
        antecedents, best, compared = (torch.cat(parts) for parts in zip(*chunks, strict=True))
        return Links(antecedents, best), compared

    def _fine(
        self, batch: Batch, starts: Tensor, vectors: Tensor, coarse: Links, similarities: Tensor
    ) -> Links:
        n_rows, n_ants = coarse.antecedents.shape
        index = torch.arange(len(vectors), device=vectors.device)[-n_rows:, None]
        as_anaphor, as_antecedent = self.anaphor(vectors), self.antecedent(vectors)
        widest = max(vectors.shape[1], as_anaphor.shape[1])
        scores = []
        for rows in _slices(0, n_rows, rows_per_chunk(n_ants * widest, vectors.device)):
            own, other = index[rows], coarse.antecedents[rows]
            features = self.features(batch, starts, own, other)
            product = take(vectors, own) * take(vectors, other)  # [n_rows, n_ants, size]
            hidden = self.pair(torch.cat([product, features, similarities[rows]], dim=2))
            scores.append(self.scorer(hidden + take(as_anaphor, own) + take(as_antecedent, other)))
        return Links(coarse.antecedents, coarse.scores + torch.cat(scores))

    def _refine(self, vectors: Tensor, links: Links) -> Tensor:
        """Attended antecedents (Lee et al. 2018). The dummy's share goes to the span itself."""
        assert self.gate is not None
        index = torch.arange(len(vectors), device=vectors.device)
        attended = nn.functional.embedding_bag(
            torch.cat([index[:, None], links.antecedents], dim=1),
            vectors,
            mode="sum",
            per_sample_weights=links.with_dummy().softmax(1),
        )
        gate: Tensor = self.gate(torch.cat([vectors, attended], dim=1)).float().sigmoid()
        return gate * attended + (1 - gate) * vectors


def _slices(start: int, stop: int, step: int) -> Iterator[slice]:
    return (slice(first, min(first + step, stop)) for first in range(start, stop, step))
