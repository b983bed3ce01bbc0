"""Everything above the encoder: reading, detecting and linking."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import torch
from torch import Tensor, nn

from corefscope.documents import Span
from corefscope.neural.coarse_to_fine.detector import Candidates, Detector, prune, ranked_spans
from corefscope.neural.coarse_to_fine.linker import Linker, Links
from corefscope.neural.coarse_to_fine.reader import WordReader
from corefscope.neural.coarse_to_fine.spans import Reading
from corefscope.neural.encoding.passage import Passage
from corefscope.neural.settings import HeadSettings
from corefscope.problems import CorefscopeError

Oracle = Callable[[str, Sequence[Span]], Iterable[Span]] | Mapping[str, Iterable[Span]]
"""The spans to link in place of the detector's candidates: a function of a document's key and those
candidates, or fixed spans by key."""
DIVERGED = (
    "The model's scores are no longer numbers. Use --precision float32, or train again with "
    "--overwrite and a lower training.head_rate and training.encoder_rate."
)


class Head(nn.Module):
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
        self, passage: Passage, features: Tensor, oracle: Oracle | None = None
    ) -> tuple[Candidates, Links]:
        """The whole forward pass over one passage."""
        reading = self.read(passage, features)
        spans = self.select(reading, oracle)
        candidates = self.detector(reading, spans)
        return candidates, self.link(reading, candidates)

    def read(self, passage: Passage, features: Tensor) -> Reading:
        layers, vectors = None, features
        if self.reader is not None:
            layers = self.reader.standardise(features)
            vectors = self.reader(layers, passage.form)
        vectors = vectors.float()
        attention = self.detector.embed.attention(vectors).squeeze(1).float()
        return Reading(passage, vectors, attention, layers)

    def rank(self, reading: Reading) -> Tensor:
        """All spans of up to L units, best first."""
        ranked = ranked_spans(self.detector.scan(reading, self.settings.max_width))
        if not len(ranked):  # With no candidates, the loss would be a perfect 0.
            raise CorefscopeError(DIVERGED)
        return ranked

    def select(
        self, reading: Reading, oracle: Oracle | None = None, ranked: Tensor | None = None
    ) -> Tensor:
        """The candidates' spans, earliest first. An oracle's spans may be wide, and may cross."""
        passage, device = reading.passage, reading.vectors.device
        if isinstance(oracle, Mapping):
            return _in_units(passage, oracle[passage.key], {}).to(device)
        count = max(self.settings.min_candidates, int(self.settings.spans_per_word * len(passage)))
        spans = prune(self.rank(reading) if ranked is None else ranked, count)
        if oracle is None:
            return spans
        detected: dict[Span, list[tuple[int, int]]] = {}
        for words, (start, end) in zip(passage.in_words(spans), spans.tolist(), strict=True):
            detected.setdefault(words, []).append((start, end))
        return _in_units(passage, oracle(passage.key, list(detected)), detected).to(device)

    def link(self, reading: Reading, candidates: Candidates, skip: int = 0) -> Links:
        """Links for all candidates but the first `skip`, which serve only as antecedents."""
        if len(candidates.spans) == skip:
            return Links(candidates.spans.new_zeros(0, 1), candidates.scores.new_zeros(0, 1))
        links: Links = self.linker(reading, candidates, self.settings.max_antecedents, skip)
        return links


def _in_units(
    passage: Passage, spans: Iterable[Span], detected: Mapping[Span, list[tuple[int, int]]]
) -> Tensor:
    """Of several candidates over the same words, the one on word boundaries stands for all."""
    chosen = set()
    for span in spans:
        if exact := passage.in_units(span):
            known = detected.get(span, [exact])
            chosen.add(exact if exact in known else known[0])
    return torch.tensor(sorted(chosen), dtype=torch.long).view(-1, 2)
