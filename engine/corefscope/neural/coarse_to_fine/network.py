"""The whole network above the encoder. `forward` predicts; training calls the same steps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from corefscope.documents import Span
from corefscope.neural.coarse_to_fine.detector import Candidates, Detector, prune, ranked_spans
from corefscope.neural.coarse_to_fine.linker import Linker, Links, voted
from corefscope.neural.coarse_to_fine.reader import FeatureShape, WordReader
from corefscope.neural.coarse_to_fine.spans import Encoded
from corefscope.neural.encoding.passage import Batch, TokenisedPassage
from corefscope.neural.settings import HeadSettings
from corefscope.problems import CorefscopeError

Oracle = Mapping[str, Iterable[Span]]
"""By document, the spans to link in place of the detector's. They may be wide, and may cross."""
DIVERGED = (
    "The model's scores are no longer numbers.",
    "Use --precision float32, or train again with --overwrite and a lower training.head_rate and "
    "training.encoder_rate.",
)


@dataclass(frozen=True)
class Pass:
    """What one forward pass found."""

    encoded: Encoded
    spans: Tensor  # [n_spans, 2], the candidates, earliest first, on the CPU
    scores: Tensor  # [n_spans + n_others], of the candidates and then of any `others`
    links: Links  # [n_spans, n_ants]; antecedents are counted from the first earlier candidate
    of_partners: tuple["Pass", ...] = ()


class CoarseToFine(nn.Module):
    """The detector and the linker, as one network above the encoder.

    With `partners`, it is the first member of a committee.

    Each member learns alone. In prediction, all of them vote on links among this one's candidates.
    """

    link_bias: Tensor

    def __init__(self, settings: HeadSettings, shape: FeatureShape) -> None:
        super().__init__()
        self.settings = settings
        self.reader = WordReader(settings, shape) if shape.n_layers else None
        self.detector = Detector(settings, settings.word_size if shape.n_layers else shape.size)
        self.linker = Linker(settings, sum(self.detector.embed.parts), shape.n_heads)
        self.register_buffer("link_bias", torch.zeros(()))
        for layer in (*self.detector.modules(), *self.linker.modules()):
            if isinstance(layer, nn.Linear | nn.Embedding):
                nn.init.normal_(layer.weight, std=0.02)
            if isinstance(layer, nn.Linear) and layer.bias is not None:
                nn.init.zeros_(layer.bias)
        alone = replace(settings, members=1)
        self.partners = nn.ModuleList(
            CoarseToFine(alone, shape) for _ in range(1, settings.members)
        )

    @property
    def members(self) -> list["CoarseToFine"]:
        return [module for module in self.modules() if isinstance(module, CoarseToFine)]

    def forward(
        self,
        passages: Sequence[TokenisedPassage],
        features: Tensor,
        oracle: Oracle | None = None,
        *,
        earlier: Pass | None = None,
    ) -> Pass:
        """Find the candidates of some passages, whose features are end to end, and link them.

        The `earlier` pass, over the text just before, lends its candidates as antecedents.
        """
        encoded = self.read(passages, features)
        spans = self.candidates(encoded, oracle)
        own_pass = self.link(encoded, spans, self.settings.max_antecedents, earlier)
        return self._vote(own_pass, earlier) if self.partners else own_pass

    def candidates(
        self, encoded: Encoded, oracle: Oracle | None, ranked: Sequence[Tensor] | None = None
    ) -> Tensor:
        """The spans to link, [n_spans, 2]: the oracle's, or else the best of `rank`."""
        passages = encoded.batch.passages
        if oracle is not None:
            kept = [_in_units(passage, oracle[passage.key]) for passage in passages]
        else:
            least, share = self.settings.min_candidates, self.settings.spans_per_word
            counts = (max(least, int(share * len(passage))) for passage in passages)
            kept = list(map(prune, ranked or self.rank(encoded), counts))
        return torch.cat([own + at for own, at in zip(kept, encoded.batch.offsets, strict=True)])

    def _vote(self, own_pass: Pass, earlier: Pass | None) -> Pass:
        """Let the partners link the same candidates, and take the mean of all members' links."""
        encoded, spans = own_pass.encoded, own_pass.spans
        limit = self.settings.max_antecedents
        theirs = earlier.of_partners if earlier else [None] * len(self.partners)
        passes = tuple(
            partner.link(partner.reread(encoded), spans, limit, before)
            for partner, before in zip(self.members[1:], theirs, strict=True)
        )
        opinions = [each.links for each in (own_pass, *passes)]
        n_linked = len(spans) + (len(earlier.spans) if earlier else 0)
        links = voted(opinions, n_linked) if len(spans) else own_pass.links
        return replace(own_pass, links=links, of_partners=passes)

    def link(
        self,
        encoded: Encoded,
        spans: Tensor,
        limit: int,
        earlier: Pass | None = None,
        others: Tensor | None = None,
    ) -> Pass:
        """Score the candidates and `limit` antecedents of each. `others` get a mention score."""
        window, linked = encoded, spans
        if earlier:
            window = earlier.encoded.joined(encoded)
            linked = torch.cat([earlier.spans, spans + len(earlier.encoded.vectors)])
        n, skip = len(linked), len(linked) - len(spans)
        scored = self.detector(window, linked if others is None else torch.cat([linked, others]))

        links = Links(scored.scores[:0, None].long(), scored.scores[:0, None])
        if len(spans):
            candidates = Candidates(linked, scored.vectors[:n], scored.scores[:n])
            links = self.linker(window, candidates, limit, skip)
        return Pass(encoded, spans, scored.scores[skip:], links)

    def read(self, passages: Sequence[TokenisedPassage], features: Tensor) -> Encoded:
        batch = Batch(passages, self.link_bias.device)
        if self.reader is None:
            return self._encoded(batch, features)
        heads = self.reader.heads(features) if self.reader.heads else None
        layers = self.reader.standardise(features)
        return self._encoded(batch, layers, heads)

    def reread(self, encoded: Encoded) -> Encoded:
        """Read what another member has read. All members standardise the features alike."""
        features = encoded.vectors if encoded.layers is None else encoded.layers
        return self._encoded(encoded.batch, features, encoded.heads)

    def _encoded(self, batch: Batch, features: Tensor, heads: Tensor | None = None) -> Encoded:
        layers, vectors = None, features
        if self.reader is not None:
            layers = features
            parts = (torch.split(whole, batch.lengths) for whole in (layers, batch.form))
            vectors = torch.cat(list(map(self.reader, *parts)))
        vectors = vectors.float()
        attention = self.detector.embed.attention(vectors).squeeze(1).float()
        return Encoded(batch, vectors, attention, layers, heads)

    def rank(self, encoded: Encoded) -> list[Tensor]:
        """Each passage's spans of up to L units, best first."""
        scores = self.detector.scan(encoded, self.settings.max_width)
        ranked = ranked_spans(scores, encoded.batch.lengths)
        if not all(map(len, ranked)):  # With no candidates, the loss would be a perfect 0.
            raise CorefscopeError(*DIVERGED)
        return ranked


def _in_units(passage: TokenisedPassage, spans: Iterable[Span]) -> Tensor:
    inside = {units for units in map(passage.in_units, spans) if units}
    return torch.tensor(sorted(inside), dtype=torch.long).view(-1, 2)
