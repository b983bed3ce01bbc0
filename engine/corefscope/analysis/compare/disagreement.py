"""Two runs on a text with no gold. Neither is right or wrong here: they agree, or they differ."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from corefscope.analysis.compare.limits import document_limits, is_limit
from corefscope.analysis.compare.verdicts import caution
from corefscope.analysis.coverage import documents_to_score, lacking
from corefscope.analysis.defaults import has_singletons
from corefscope.analysis.matched import MatchedRun
from corefscope.documents import Clustering, Corpus, Run, without_singletons
from corefscope.metrics import scores
from corefscope.metrics.counts import CONLL
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import Notice
from corefscope.syntax import CorpusSyntax

if TYPE_CHECKING:
    import pandas as pd

DEFINITION = (
    "Agreement is the CoNLL F1 of either run against the other: 100 when their entities are the"
    " same. With no gold, it cannot say which is right."
)


class DocumentAgreement(NamedTuple):
    document: str
    words: int
    agreement: float
    """NaN where neither run has an entity."""
    same_entities: int
    entities_only_a: int
    entities_only_b: int
    same_mentions: int
    mentions_only_a: int
    mentions_only_b: int


@dataclass(frozen=True, eq=False)
class Disagreement:
    """Two runs on the same text, compared with each other and not with a gold."""

    whole: Corpus
    a: Run
    b: Run
    scoring: Scoring = DEFAULT_SCORING

    @cached_property
    def corpus(self) -> Corpus:
        """The documents that both runs have, unless `scoring` asks for all."""
        # With no gold there is no score to lose, and a missing document is no disagreement.
        scoring = replace(self.scoring, documents="common")
        wanted = self.scoring if self.scoring.documents == "all" else scoring
        return documents_to_score(self.whole, (self.a, self.b), wanted)[0]

    @property
    def left_out(self) -> str:
        limits = document_limits(self.whole, self.corpus, (self.a, self.b))
        return caution(x for x in limits if x.code in ("missing_documents", "documents_left_out"))

    @property
    def notices(self) -> list[Notice]:
        of_runs = [n for n in (*self.a.notices, *self.b.notices) if not is_limit(n)]
        keys = list(dict.fromkeys(lacking(self.whole, self.a) + lacking(self.whole, self.b)))
        code = "missing_documents" if self.corpus is self.whole else "documents_left_out"
        gaps = [Notice(code, self.left_out, len(keys), keys[0])] if keys else []
        return [*self.whole.notices, *gaps, *of_runs]

    @property
    def match(self) -> Literal["exact", "partial", "head"]:
        return "exact" if self.scoring.match == "auto" else self.scoring.match

    @cached_property
    def keeps_singletons(self) -> bool:
        """Whether singletons are kept. Under `auto`, they are only if both runs mark them."""
        if self.scoring.singletons != "auto":
            return self.scoring.singletons == "keep"
        return all(
            has_singletons(map(run.entities, self.corpus.by_key)) for run in (self.a, self.b)
        )

    @property
    def signature(self) -> str:
        policy = "keep" if self.keeps_singletons else "drop"
        documents = self.scoring.documents if self.corpus is self.whole else "common"
        scoring = replace(self.scoring, singletons="auto", documents=documents)
        if self.match == "exact":  # Only other matches use the syntax, for its heads.
            scoring = replace(scoring, syntax="auto")
        return scoring.signature(singletons=policy, text=self.corpus.fingerprint)

    def entities(self, key: str) -> tuple[Clustering, Clustering]:
        """Give A's and B's entities in a document, after the singleton policy."""
        policy = tuple if self.keeps_singletons else without_singletons
        return policy(self.a.entities(key)), policy(self.b.entities(key))

    @cached_property
    def agreement(self) -> float:
        return float(_agreement(self._matched.counts.totals))

    @cached_property
    def ranked(self) -> list[DocumentAgreement]:
        """The documents in order, starting with those on which the runs differ most."""
        rows = []
        for document, counts in zip(
            self.corpus.documents, self._matched.counts.values, strict=True
        ):
            matching = self._matched.matchings[document.key]
            a, b = set(matching.gold), set(matching.matched)
            x, y = ({span for entity in side for span in entity} for side in (a, b))
            sizes = (len(part) for part in (a & b, a - b, b - a, x & y, x - y, y - x))
            rows.append(
                DocumentAgreement(document.key, len(document.words), _agreement(counts), *sizes)
            )
        return sorted(rows, key=lambda row: np.nan_to_num(row.agreement, nan=np.inf))

    def documents(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.ranked).set_index("document")

    @cached_property
    def _matched(self) -> MatchedRun:
        """B's mentions against A's, which stand in for the gold."""
        documents = tuple(
            replace(
                document,
                entities=self.a.entities(key),
                heads=self.a.predictions[key].heads if key in self.a.predictions else {},
            )
            for key, document in self.corpus.by_key.items()
        )
        of_a = replace(self.corpus, name=self.a.name, split=None, documents=documents)
        scoring = replace(self.scoring, singletons="keep" if self.keeps_singletons else "drop")
        scoring = replace(scoring, match=self.match)
        matched = MatchedRun(of_a, self.b, scoring, CorpusSyntax(of_a, scoring.syntax))
        matched.require_heads()
        return matched


def _agreement(totals: "np.typing.NDArray[np.float64]") -> float:
    """With only singletons MUC has nothing to count, and is left out of the mean."""
    found = scores(totals, undefined=np.nan)
    defined = [f1 for m in CONLL if not np.isnan(f1 := float(found[m].f1))]
    return float(np.mean(defined)) if defined else np.nan
