"""Step 2: scores every span of up to L units, and keeps the best that do not cross."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from corefscope.neural.coarse_to_fine.spans import Encoded, Members, SpanEmbedder
from corefscope.neural.kernels.layers import Dense, FeedForward, rows_per_chunk, take
from corefscope.neural.settings import HeadSettings


@dataclass(frozen=True)
class Candidates:
    """The detector's output and the linker's input, earliest first."""

    spans: Tensor  # [n_spans, 2], first and last unit, on the CPU
    vectors: Tensor  # [n_spans, span_size]
    scores: Tensor  # [n_spans]


class Detector(nn.Module):
    """The mention detector, which gives each span a vector and a score."""

    def __init__(self, settings: HeadSettings, unit_size: int) -> None:
        super().__init__()
        hidden = settings.hidden_size
        self.embed = SpanEmbedder(settings, unit_size)
        # The scorer's first layer, in one piece for each part of a span's vector.
        self.first = Dense(unit_size, hidden, bias=False)
        self.last = Dense(unit_size, hidden, bias=False)
        self.width = Dense(settings.feature_size, hidden)
        self.attended = Dense(unit_size, hidden, bias=False)
        self.scorer = FeedForward(settings)
        self.prior_width = nn.Embedding(settings.max_width, settings.feature_size)
        self.prior_first = Dense(settings.feature_size, hidden)
        self.prior_scorer = FeedForward(settings)

    def forward(self, encoded: Encoded, spans: Tensor) -> Candidates:
        """Describes and scores the given spans, whatever their width."""
        members = Members(spans, encoded.batch.device)
        vectors = self.embed(encoded, members)
        first, last, width, attended = vectors.split(self.embed.parts, dim=1)
        hidden = self.first(first) + self.last(last) + self.width(width) + self.attended(attended)
        prior = take(self._width_prior(), self._known(members.widths - 1))
        return Candidates(spans, vectors, self.scorer(hidden) + prior)

    @torch.no_grad()
    def scan(self, encoded: Encoded, max_width: int) -> Tensor:
        """What `forward` gives each span, as [n_units, max_width] by first unit and width - 1.

        A span that leaves its sentence has -inf. Each unit is projected once and the pieces are
        added per span, since projecting a weighted sum is weighting the projections.
        """
        n_units, device = len(encoded.vectors), encoded.batch.device
        extents = torch.arange(max_width, device=device)
        inside = extents < encoded.batch.room[:, None]  # [n_units, max_width]
        attention = _bands(encoded.attention, max_width)
        beyond = extents > extents[:, None]  # [span, unit within it]
        by_width = self.width(self.embed.width(self._known(extents)))
        scores = torch.full(inside.shape, -torch.inf, device=device)

        step = rows_per_chunk(max_width * by_width.shape[1], device)
        for start in range(0, n_units, stride := step * -(-512 // step)):
            units = encoded.vectors[start : start + stride + max_width]
            first = self.first(units)
            last = _bands(self.last(units), max_width)  # [n_units, max_width, hidden]
            attended = _bands(self.attended(units), max_width)
            for offset in range(0, min(stride, n_units - start), step):
                here = slice(offset, offset + step)
                rows = slice(start + offset, start + offset + step)
                n = min(max_width, int(encoded.batch.room_on_cpu[rows].max()))
                weights = attention[rows, None, :n].masked_fill(beyond[:n, :n], -torch.inf)
                hidden = torch.bmm(weights.softmax(2).to(attended.dtype), attended[here, :n])
                hidden.add_(first[here, None]).add_(last[here, :n]).add_(by_width[:n])
                scores[rows, :n] = self.scorer(hidden, dropout=False)
        scores += self._width_prior(dropout=False)[self._known(extents)]
        return scores.masked_fill_(~inside, -torch.inf)

    def _width_prior(self, *, dropout: bool = True) -> Tensor:
        prior: Tensor = self.prior_scorer(
            self.prior_first(self.prior_width.weight), dropout=dropout
        )
        return prior

    def _known(self, extents: Tensor) -> Tensor:
        return extents.clamp(max=self.prior_width.num_embeddings - 1)


def _bands(values: Tensor, width: int) -> Tensor:
    """A view [n, width, ...] of the `width` values that begin at each row."""
    padding = values.new_zeros(width - 1, *values.shape[1:])
    return torch.cat([values, padding]).unfold(0, width, 1).movedim(-1, 1)


def ranked_spans(scores: Tensor, lengths: Sequence[int]) -> list[Tensor]:
    """Sort each passage's scanned spans, best first, as [n_spans, 2] on the CPU.

    It waits for the device only once.
    """
    width = scores.shape[1]
    sizes = [length * width for length in lengths]
    parts = torch.split(scores.view(-1).nan_to_num(-torch.inf, -torch.inf, -torch.inf), sizes)
    cells = torch.cat([part.argsort(descending=True, stable=True) for part in parts])
    counts = torch.stack([part.isfinite().sum() for part in parts])
    starts = cells // width
    spans = torch.stack([starts, starts + cells % width], dim=1)
    fetched = torch.cat([counts, spans.view(-1)]).cpu()
    counts, ranked = fetched[: len(sizes)], torch.split(fetched[len(sizes) :].view(-1, 2), sizes)
    return [own[:count] for own, count in zip(ranked, counts.tolist(), strict=True)]


def prune(ranked: Tensor, count: int) -> Tensor:
    """The first `count` spans that cross no better one, earliest first. Spans may nest."""
    n_units = int(ranked.max()) + 1 if len(ranked) else 0
    # By unit, given what is kept: how far a span may reach that starts there, or ends there.
    last_end, first_start = [n_units] * n_units, [0] * n_units
    kept: list[tuple[int, int]] = []
    for start, end in _rows(ranked):
        if len(kept) == count:
            break
        if end <= last_end[start] and start >= first_start[end]:
            kept.append((start, end))
            for unit in range(start, end):
                if end < last_end[unit + 1]:
                    last_end[unit + 1] = end
                if start > first_start[unit]:
                    first_start[unit] = start
    return torch.from_numpy(np.array(sorted(kept), dtype=np.int64).reshape(-1, 2))


def _rows(table: Tensor) -> Iterator[tuple[int, int]]:
    """Most of the table is never reached."""
    return chain.from_iterable(
        zip(*part.T.tolist(), strict=True) for part in torch.split(table, 1024)
    )
