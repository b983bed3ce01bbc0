"""A span's vector: its first and last units, its width, and an attention-weighted sum."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefscope.neural.encoding.passage import Passage
from corefscope.neural.kernels.layers import Dense, Dropout, take
from corefscope.neural.settings import HeadSettings


@dataclass(frozen=True)
class Encoded:
    """A passage as the head has read it: what both the detector and the linker start from."""

    passage: Passage
    vectors: Tensor  # [n_units, size]
    attention: Tensor  # [n_units], before the softmax within a span
    layers: Tensor | None = None  # [n_units, n_layers, encoder_size], of a frozen encoder

    def joined(self, following: "Encoded") -> "Encoded":
        layers = [part.layers for part in (self, following) if part.layers is not None]
        return Encoded(
            self.passage.joined(following.passage),
            torch.cat([self.vectors, following.vectors]),
            torch.cat([self.attention, following.attention]),
            torch.cat(layers) if layers else None,
        )


class Members:
    """The units of each span, end to end, so that spans of any width cost only their own units."""

    def __init__(self, spans: Tensor) -> None:
        self.widths = spans[:, 1] - spans[:, 0] + 1  # [n_spans]
        self.offsets = self.widths.cumsum(0) - self.widths
        self.owner = torch.repeat_interleave(self.widths)  # [n_members]
        positions = torch.arange(len(self.owner), device=spans.device)
        self.unit = positions + (spans[:, 0] - self.offsets)[self.owner]

    def reduce(self, values: Tensor, how: str) -> Tensor:
        """One value per member to one per span."""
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

    def forward(self, encoded: Encoded, spans: Tensor) -> Tensor:
        """[n_spans, 2] to [n_spans, span_size]. A span wider than L has the widest embedding."""
        members = Members(spans)
        widths = members.widths.clamp(max=self.width.num_embeddings) - 1
        parts = (
            take(encoded.vectors, spans[:, 0]),
            take(encoded.vectors, spans[:, 1]),
            self.dropout(self.width(widths)),
            members.weighted_sum(encoded.vectors, members.softmax(encoded.attention)),
        )
        return torch.cat(parts, dim=1)
