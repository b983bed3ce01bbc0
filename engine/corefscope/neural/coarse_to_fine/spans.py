"""A span's vector: its first and last units, its width, and an attention-weighted sum."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefscope.neural.devices import send
from corefscope.neural.encoding.passage import Batch
from corefscope.neural.kernels.layers import Dense, Dropout, take
from corefscope.neural.settings import HeadSettings


@dataclass(frozen=True)
class Encoded:
    """A batch as the network has read it: what both the detector and the linker start from."""

    batch: Batch
    vectors: Tensor  # [n_units, size]
    attention: Tensor  # [n_units], before the softmax within a span
    layers: Tensor | None = None  # [n_units, n_layers, encoder_size], of a frozen encoder
    heads: Tensor | None = None  # [n_units, 2, n_heads, head_size], its queries and keys

    def joined(self, following: "Encoded") -> "Encoded":
        """Join this passage and the following one of the same document."""
        (own,), (other,) = self.batch.passages, following.batch.passages
        layers = [part.layers for part in (self, following) if part.layers is not None]
        heads = [part.heads for part in (self, following) if part.heads is not None]
        return Encoded(
            Batch([own.joined(other)], self.batch.device),
            torch.cat([self.vectors, following.vectors]),
            torch.cat([self.attention, following.attention]),
            torch.cat(layers) if layers else None,
            torch.cat(heads) if heads else None,
        )


class Members:
    """The units of each span, end to end, so that spans of any width cost only their own units."""

    def __init__(self, spans: Tensor, device: torch.device) -> None:
        n_members = int(spans.diff().sum()) + len(spans)
        self.first, self.last = send(spans.T.contiguous(), device)  # [n_spans]
        self.widths = self.last - self.first + 1
        self.offsets = self.widths.cumsum(0) - self.widths
        self.owner = torch.repeat_interleave(self.widths, output_size=n_members)  # [n_members]
        self.unit = torch.arange(n_members, device=device) + (self.first - self.offsets)[self.owner]

    def reduce(self, values: Tensor, how: str) -> Tensor:
        """Reduce a value for each unit to one for each span."""
        empty = values.new_zeros(len(self.widths))
        return empty.scatter_reduce(0, self.owner, values, how, include_self=False)

    def softmax(self, unit_scores: Tensor) -> Tensor:
        scores = take(unit_scores, self.unit)
        weights = (scores - self.reduce(scores.detach(), "amax")[self.owner]).exp()
        return weights / take(self.reduce(weights, "sum"), self.owner)

    def weighted_sum(self, vectors: Tensor, weights: Tensor) -> Tensor:
        return nn.functional.embedding_bag(
            self.unit, vectors, self.offsets, mode="sum", per_sample_weights=weights
        )


class SpanEmbedder(nn.Module):
    def __init__(self, settings: HeadSettings, unit_size: int) -> None:
        super().__init__()
        self.attention = Dense(unit_size, 1)
        self.width = nn.Embedding(settings.max_width, settings.feature_size)
        self.dropout = Dropout(settings.dropout)
        self.parts = (unit_size, unit_size, settings.feature_size, unit_size)

    def forward(self, encoded: Encoded, members: Members) -> Tensor:
        """Embed each span, as [n_spans, span_size].

        A span wider than L has the widest embedding.
        """
        widths = members.widths.clamp(max=self.width.num_embeddings) - 1
        parts = (
            take(encoded.vectors, members.first),
            take(encoded.vectors, members.last),
            self.dropout(self.width(widths)),
            members.weighted_sum(encoded.vectors, members.softmax(encoded.attention)),
        )
        return torch.cat(parts, dim=1)
