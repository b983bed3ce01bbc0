"""Direct comparisons of two spans, for the compact head.

A fine-tuned encoder learns to show that two spans share their words. A small head over a frozen
one cannot learn that from a small corpus, so it is told.
"""

import torch
from torch import Tensor, nn

from corefscope.neural.coarse_to_fine.spans import Encoded, Members
from corefscope.neural.kernels.layers import bucket

N_SIMILARITIES, N_PER_HEAD = 9, 3
_PRIME = 2**31 - 1


class Similarities:
    def __init__(self, encoded: Encoded, spans: Tensor) -> None:
        assert encoded.layers is not None
        form, members = encoded.batch.form, Members(spans, encoded.batch.device)
        weights = members.softmax(encoded.attention)  # [n_members]
        heaviest = weights == members.reduce(weights.detach(), "amax")[members.owner]
        head_word = members.reduce(members.unit * heaviest, "amax")
        content = form[members.unit]
        bag = members.reduce((content * 48271 % _PRIME) ** 2 % _PRIME, "sum")

        self.first, self.last = members.first, members.last
        self.sentence = encoded.batch.sentence[members.first]
        self.forms = torch.stack([bag, form[head_word], form[members.last]], dim=1)  # [n_spans, 3]
        n_layers = encoded.layers.shape[1]
        low, middle, high = (encoded.layers[:, i] for i in (0, n_layers // 2, -1))
        evenly, fixed = (content > 0).float(), weights.detach()
        pooled = [(low, evenly), (low, weights), (middle, fixed), (high, fixed)]
        self.directions = [
            nn.functional.normalize(members.weighted_sum(layer, by), dim=1) for layer, by in pooled
        ]
        self.heads = None
        if encoded.heads is not None:
            heads = members.weighted_sum(encoded.heads.flatten(1), fixed)
            self.heads = heads.view(-1, *encoded.heads.shape[1:]).permute(1, 2, 0, 3).contiguous()

    def between(self, rows: slice, columns: slice) -> Tensor:
        """Compare each span of `rows` with each of `columns`, as [n_rows, n_columns, 9]."""
        same = (self.forms[rows, None] == self.forms[columns]) & (self.forms[columns] > 0)
        nested = self.first[rows, None] <= self.last[columns]
        sentences = bucket(self.sentence[rows, None] - self.sentence[columns])
        cosines = [3 * (vectors[rows] @ vectors[columns].T) for vectors in self.directions]
        parts = (*same.unbind(2), nested, 2 / (1 + sentences), *cosines)
        return torch.stack([part.float() for part in parts], dim=2)

    def by_attention(self, rows: slice, columns: slice, barred: Tensor) -> Tensor:
        """Compare spans by the encoder's attention, as [3 * n_heads, n_rows, n_columns].

        Each head's score from the anaphor and towards it, and its attention to the antecedent as a
        share of that to its favourite.
        """
        assert self.heads is not None
        queries, keys = self.heads  # [n_heads, n_spans, head_size]
        back = (queries[:, rows] @ keys[:, columns].mT).float()
        forth = (keys[:, rows] @ queries[:, columns].mT).float()
        allowed = back.masked_fill(barred, -1e4)
        shares = allowed.sub_(allowed.amax(2, keepdim=True)).clamp_(min=-10).exp_().mul_(2)
        return torch.cat([back, forth, shares])
