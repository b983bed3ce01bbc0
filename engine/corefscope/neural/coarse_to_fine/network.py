"""The whole network above the encoder. `forward` is what predicts, trains and runs in the lab."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefscope.documents import Span
from corefscope.neural.coarse_to_fine.detector import Candidates, Detector, prune, ranked_spans
from corefscope.neural.coarse_to_fine.linker import Linker, Links
from corefscope.neural.coarse_to_fine.reader import WordReader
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
    scores: Tensor  # [n_spans + n_others], of the candidates and then of `also`
    links: Links  # [n_spans, n_ants]; antecedents are counted from the first earlier candidate


class CoarseToFine(nn.Module):
    link_bias: Tensor

    def __init__(self, settings: HeadSettings, encoder_size: int, frozen_layers: int = 0) -> None:
        super().__init__()
        self.settings = settings
        self.reader = WordReader(settings, frozen_layers, encoder_size) if frozen_layers else None
        self.detector = Detector(settings, settings.word_size if frozen_layers else encoder_size)
        self.linker = Linker(settings, sum(self.detector.embed.parts))
        self.register_buffer("link_bias", torch.zeros(()))
        for layer in (*self.detector.modules(), *self.linker.modules()):
            if isinstance(layer, nn.Linear | nn.Embedding):
                nn.init.normal_(layer.weight, std=0.02)
            if isinstance(layer, nn.Linear) and layer.bias is not None:
                nn.init.zeros_(layer.bias)

    def forward(
        self,
        passages: Sequence[TokenisedPassage],
        features: Tensor,
        oracle: Oracle | None = None,
        *,
        earlier: Pass | None = None,
        also: Callable[[Tensor, Tensor], Tensor] | None = None,
    ) -> Pass:
        """Passages of several documents, with their features end to end; or one, with options.

        The `earlier` pass, over the text just before, lends its candidates as antecedents.
        Given the candidates and all spans ranked, `also` picks more to score, for a loss.
        """
        encoded = self.read(passages, features)
        nothing = torch.zeros(0, 2, dtype=torch.long)

        ranked = self.rank(encoded) if oracle is None or also else [nothing] * len(passages)
        kept = zip(passages, ranked, encoded.batch.offsets, strict=True)
        spans = torch.cat([self._select(passage, own, oracle) + at for passage, own, at in kept])

        window, linked = encoded, spans
        if earlier:
            window = earlier.encoded.joined(encoded)
            linked = torch.cat([earlier.spans, spans + len(earlier.encoded.vectors)])
        n, skip = len(linked), len(linked) - len(spans)
        others = also(spans, ranked[0]) if also else nothing
        scored = self.detector(window, torch.cat([linked, others]))

        links = Links(scored.scores[:0, None].long(), scored.scores[:0, None])
        if len(spans):
            candidates = Candidates(linked, scored.vectors[:n], scored.scores[:n])
            links = self.linker(window, candidates, self.settings.max_antecedents, skip)
        return Pass(encoded, spans, scored.scores[skip:], links)

    def read(self, passages: Sequence[TokenisedPassage], features: Tensor) -> Encoded:
        batch = Batch(passages, self.link_bias.device)
        layers, vectors = None, features
        if self.reader is not None:
            layers = self.reader.standardise(features)
            parts = (torch.split(whole, batch.lengths) for whole in (layers, batch.form))
            vectors = torch.cat(list(map(self.reader, *parts)))
        vectors = vectors.float()
        attention = self.detector.embed.attention(vectors).squeeze(1).float()
        return Encoded(batch, vectors, attention, layers)

    def rank(self, encoded: Encoded) -> list[Tensor]:
        """Each passage's spans of up to L units, best first."""
        scores = self.detector.scan(encoded, self.settings.max_width)
        ranked = ranked_spans(scores, encoded.batch.lengths)
        if not all(map(len, ranked)):  # With no candidates, the loss would be a perfect 0.
            raise CorefscopeError(*DIVERGED)
        return ranked

    def _select(self, passage: TokenisedPassage, ranked: Tensor, oracle: Oracle | None) -> Tensor:
        if oracle is not None:
            given = {units for units in map(passage.in_units, oracle[passage.key]) if units}
            return ranked.new_tensor(sorted(given)).view(-1, 2)
        count = int(self.settings.spans_per_word * len(passage))
        return prune(ranked, max(self.settings.min_candidates, count))
