"""From the linker's scores to each candidate's link, its runners-up and their probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.documents import Detection, Document, Link, Prediction, Span
from corefscope.metrics.overlaps import Floats
from corefscope.neural.calibration import (
    LINK_FEATURES,
    NO_ANTECEDENT_FEATURES,
    Calibration,
    fitted,
    probabilities,
)
from corefscope.neural.coarse_to_fine.decoding import decide, entities_of

KEPT_ANTECEDENTS = 5
FEWEST_LINKS = 100
"""A dev set with fewer links than this is too small to calibrate on."""

_TINY = 1e-4


class Scored(NamedTuple):
    """What the network found in one document, before the link bias is added."""

    detection: Detection
    """Each candidate has its best antecedent, even if "no antecedent" beats it."""
    antecedents: NDArray[np.int64]  # [n_candidates, n_ants], best first
    scores: Floats  # [n_candidates, n_ants]; -inf where there is no such antecedent


class Weighing:
    """One document's decisions, and the features that tell how far each can be trusted.

    An answer's *share* is its part of the softmax over all of a candidate's answers.
    """

    def __init__(self, document: Document, scored: Scored, link_bias: float) -> None:
        self._document = document
        self._detection = replace(
            scored.detection, candidates=decide(scored.detection.candidates, link_bias)
        )
        candidates = self._detection.candidates
        self._spans = [candidate.span for candidate in candidates]
        self._all_antecedents, self._all_scores = scored.antecedents, scored.scores + link_bias
        self._antecedents = self._all_antecedents[:, :KEPT_ANTECEDENTS]
        self._scores = self._all_scores[:, :KEPT_ANTECEDENTS]
        self._is_chosen = np.zeros(self._scores.shape, dtype=bool)
        self._is_chosen[:, 0] = [candidate.antecedent >= 0 for candidate in candidates]

    def prediction(self, calibration: Calibration | None) -> Prediction:
        """Make the document's prediction.

        Without a calibration, the links have scores and no probabilities.
        """
        entities = entities_of(self._detection.candidates)
        owner = {span: number for number, entity in enumerate(entities) for span in entity}
        links: dict[Span, Link] = {}
        for span, link in zip(self._spans, self._links(calibration), strict=True):
            # Two spans of subtokens can cover the same words. Keep the link that the entities kept.
            antecedent = link.antecedent
            if span in links and (links[span].antecedent or not antecedent):
                continue
            if not antecedent or (
                antecedent < span and owner.get(span, -1) == owner.get(antecedent)
            ):
                links[span] = link
        return Prediction(entities, self._document.fingerprint, self._detection, links=links)

    def examples(self) -> list[tuple[Floats, NDArray[np.bool_]]]:
        """For each part of a `Calibration`: the answers' features, and whether each is right."""
        entities = self._document.entities
        owner = {span: number for number, entity in enumerate(entities) for span in entity}
        gold = np.array([owner.get(span, -1) for span in self._spans], dtype=int)
        right = (gold[self._antecedents] == gold[:, None]) & (gold[:, None] >= 0)
        anaphoric = {span for entity in entities for span in entity[1:]}
        opens = np.array([span not in anaphoric for span in self._spans], dtype=bool)
        of_links, of_none = self._features()
        passed_over = np.isfinite(self._scores) & ~self._is_chosen
        parts = [(of_links[cells], right[cells]) for cells in (self._is_chosen, passed_over)]
        return [*parts, (of_none, opens)]

    def _links(self, calibration: Calibration | None) -> list[Link]:
        of_links = np.full(self._scores.shape, None).tolist()
        of_none = [None] * len(self._spans)
        if calibration:
            link_features, none_features = self._features()
            chosen, passed_over = (probabilities(part, link_features) for part in calibration[:2])
            of_links = np.where(self._is_chosen, chosen, passed_over).tolist()
            of_none = probabilities(calibration.no_antecedent, none_features).tolist()
        columns = self._antecedents.tolist(), of_links, self._scores.round(2).tolist()
        ahead = (self._scores > 0).sum(axis=1).tolist()  # Of "no antecedent", whose score is 0.
        links = []
        for antecedents, chances, scores, none, place in zip(*columns, of_none, ahead, strict=True):
            answers = [
                Link(self._spans[antecedent], chance, score)
                for antecedent, chance, score in zip(antecedents, chances, scores, strict=True)
                if score > -np.inf
            ]
            answers.insert(place, Link(None, none, 0.0))
            links.append(Link(*answers[0][:3], tuple(answers[1:])))
        return links

    def _features(self) -> tuple[Floats, Floats]:
        """[n_candidates, n_kept, n_link_features], and [n_candidates, n_no_antecedent_features]."""
        candidates, kept = self._detection.candidates, self._antecedents
        log_none = -np.logaddexp.reduce(self._all_scores, axis=1, initial=0.0)
        shares = np.exp(self._all_scores + log_none[:, None])
        roots = np.arange(len(candidates))
        for index, candidate in enumerate(candidates):
            if candidate.antecedent >= 0:
                roots[index] = roots[candidate.antecedent]
        together = roots[kept][:, :, None] == roots[self._all_antecedents][:, None, :]
        mention = np.array([candidate.mention_score for candidate in candidates])
        width = np.array([span.width for span in self._spans])
        texts = [self._document.text(span).lower() for span in self._spans]
        numbers = {text: number for number, text in enumerate(texts)}
        wording = np.array([numbers[text] for text in texts])
        of_links = {
            "bias": np.ones(kept.shape),
            "no_antecedent_share": log_none[:, None],
            "own_share": _logit(shares[:, :KEPT_ANTECEDENTS]),
            "entity_share": _logit(np.einsum("nka,na->nk", together, shares)),
            "mention_score": mention[:, None],
            "same_words": wording[kept] == wording[:, None],
            "antecedent_mention_score": mention[kept],
            "antecedent_no_antecedent_share": log_none[kept],
            "antecedent_is_one_word": width[kept] == 1,
            "antecedent_width": np.log(width[kept]),
        }
        of_none = {
            "bias": np.ones(len(kept)),
            "own_share": _logit(np.exp(log_none)),
            "mention_score": mention,
            "is_one_word": width == 1,
            "width": np.log(width),
        }
        return (
            np.stack(np.broadcast_arrays(*map(of_links.__getitem__, LINK_FEATURES)), axis=-1),
            np.stack([of_none[name] for name in NO_ANTECEDENT_FEATURES], axis=-1),
        )


def calibrate(dev: Sequence[Weighing]) -> Calibration | None:
    """Fit the probabilities to annotated documents. None if they have too few links."""
    parts = [
        (np.concatenate([x for x, _ in part]), np.concatenate([right for _, right in part]))
        for part in zip(*(weighing.examples() for weighing in dev), strict=True)
    ]
    if not parts or len(parts[0][1]) < FEWEST_LINKS:
        return None
    names = LINK_FEATURES, LINK_FEATURES, NO_ANTECEDENT_FEATURES
    return Calibration(*(fitted(own, *part) for own, part in zip(names, parts, strict=True)))


def _logit(share: Floats) -> Floats:
    return np.log((share + _TINY) / (1 - share + _TINY))
