"""The corpora and published runs that can be fetched: where they are, and whose work."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from corefscope.documents import Provenance
from corefscope.store.files.listings import CorpusInfo


class RemoteFile(NamedTuple):
    """A line of a manifest. The path is inside the corpus's repository."""

    path: str
    split: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Public:
    """Files of a repository on GitHub, pinned by the manifest of this name."""

    name: str
    title: str
    description: str
    repository: str
    commit: str
    authors: str
    licence: str

    @property
    def address(self) -> str:
        return f"https://github.com/{self.repository}"

    @property
    def credit(self) -> str:
        return f"{self.authors} {self.licence} Source: {self.address} at {self.commit[:7]}."

    @property
    def origin(self) -> str:
        return f"{self.repository}@{self.commit}"

    def is_source_of(self, stored: CorpusInfo) -> bool:
        """Whether it was fetched, not imported under our name. Older files have only a credit."""
        return stored.origin == self.origin or stored.credit == self.credit

    def manifest(self, split: str | None = None) -> list[RemoteFile]:
        """The files of one split, or of all."""
        table = files("corefscope.store.public") / "manifests" / f"{self.name}.tsv"
        rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
        return [
            RemoteFile(row["path"], row["split"], int(row["bytes"]), row["sha256"])
            for row in rows
            if split in (None, row["split"])
        ]


@dataclass(frozen=True)
class PublicCorpus(Public):
    splits: tuple[str, ...]
    conventions: str
    genre: str = ""
    """For documents whose files name none."""
    is_challenge: bool = False
    """Whether it is a challenge set, whose files hold many short passages each."""
    runs: Mapping[str, "IncludedRun"] = field(default_factory=dict)
    """Runs that were published with it, by their path in its manifest."""


class IncludedRun(NamedTuple):
    name: str
    provenance: Provenance


@dataclass(frozen=True)
class PublishedRun(Public):
    """A system's output, as its authors published it."""

    corpus: str
    splits: tuple[str, ...]
    """Of that corpus: those that are fetched with it."""
    provenance: Provenance


_GUM_COMMIT = "72ce5ac14978a324c2fd18d49484e65292cbe316"
_GUM_AUTHORS = "Amir Zeldes and the annotators named in its LICENSE.txt"
_GUM_LICENCE = (
    "The annotations are CC BY 4.0. The texts have mixed licences, some of them non-commercial."
)


def _joshi(encoder: str, segment_length: int) -> tuple[str, IncludedRun]:
    """One of Joshi et al.'s OntoNotes models, as Counter-GAP's `experiments.conf` sets it up."""
    paper = "Joshi et al. 2020" if encoder.startswith("Span") else "Joshi et al. 2019"
    provenance = Provenance(
        model=f"{encoder} ({paper})",
        encoder=encoder,
        frozen=False,
        segment_length=segment_length,
        training_data="OntoNotes",
        training_conventions="ontonotes",
        credit=f"The model is by {paper}. Its answers were published with Counter-GAP (Xie et al. "
        "2023), under the MIT licence: https://github.com/x-zb/Counter-GAP.",
    )
    path = f"results/none/{encoder.lower().replace('-', '_')}_output.tsv"
    return path, IncludedRun(f"joshi-{encoder.lower()}", provenance)


PUBLIC = {
    corpus.name: corpus
    for corpus in (
        PublicCorpus(
            name="ontogum",
            title="OntoGUM",
            description="237 English documents, written and spoken, annotated by the OntoNotes "
            "conventions: no singletons. With trees, dependencies and speakers.",
            repository="amir-zeldes/gum",
            commit=_GUM_COMMIT,
            splits=("train", "dev", "test"),
            conventions="ontonotes",
            authors="OntoGUM is by Yilun Zhu, Sameer Pradhan and Amir Zeldes, converted from GUM, "
            f"by {_GUM_AUTHORS}.",
            licence=_GUM_LICENCE,
        ),
        PublicCorpus(
            name="gum",
            title="GUM",
            description="The same 237 documents under GUM's own, broader conventions, with "
            "singletons and entity types. With dependencies and speakers.",
            repository="amir-zeldes/gum",
            commit=_GUM_COMMIT,
            splits=("train", "dev", "test"),
            conventions="gum",
            authors=f"GUM is by {_GUM_AUTHORS}.",
            licence=_GUM_LICENCE,
        ),
        PublicCorpus(
            name="litbank",
            title="LitBank",
            description="100 excerpts of English fiction, with singletons. Only people, places, "
            "facilities, states, organisations and vehicles are marked. No syntax, no splits.",
            repository="dbamman/litbank",
            commit="3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
            splits=(),
            conventions="litbank",
            authors="LitBank's coreference is by David Bamman, Olivia Lewke and Anya Mansoor.",
            licence="CC BY 4.0.",
            genre="fiction",
        ),
        PublicCorpus(
            name="gap",
            title="GAP",
            description="4,454 passages from Wikipedia. Each asks which of two names a pronoun "
            "refers to. Half of the pronouns are feminine.",
            repository="google-research-datasets/gap-coreference",
            commit="83135f26025cdd705c04f77e940d0c9201116b80",
            splits=("development", "validation", "test"),
            conventions="",
            authors="GAP is by Kellie Webster, Marta Recasens, Vera Axelrod and Jason Baldridge.",
            licence="Apache-2.0.",
            is_challenge=True,
        ),
        PublicCorpus(
            name="counter-gap",
            title="Counter-GAP",
            description="1,002 passages from fiction, asked as in GAP, each in four versions that "
            "exchange the names or the gender. With the answers of Joshi et al.'s BERT and "
            "SpanBERT models, base and large.",
            repository="x-zb/Counter-GAP",
            commit="814755d15b64381a6be019f1a24200f519d551ff",
            splits=(),
            conventions="",
            authors="Counter-GAP is by Zhongbin Xie, Vid Kocijan, Thomas Lukasiewicz and "
            "Oana-Maria Camburu.",
            licence="MIT. The passages are from books.",
            is_challenge=True,
            runs=dict(
                [
                    _joshi("BERT-base", 128),
                    _joshi("BERT-large", 384),
                    _joshi("SpanBERT-base", 384),
                    _joshi("SpanBERT-large", 512),
                ]
            ),
        ),
        PublicCorpus(
            name="winobias",
            title="WinoBias",
            description="3,168 sentences about two occupations, in pairs: the pronoun follows the "
            "stereotype in one, and goes against it in the other.",
            repository="uclanlp/corefBias",
            commit="0bce984dd081bbc10b0622f326727a024c607895",
            splits=("dev", "test"),
            conventions="",
            authors="WinoBias is by Jieyu Zhao, Tianlu Wang, Mark Yatskar, Vicente Ordonez and "
            "Kai-Wei Chang.",
            licence="MIT.",
            is_challenge=True,
        ),
    )
}

SPANBERT = PublishedRun(
    name="spanbert",
    title="SpanBERT",
    description="What Joshi et al.'s SpanBERT-large model, trained on OntoNotes, predicted on 36 "
    "GUM documents. 31 of them are in OntoGUM's dev and test splits, which are fetched with it.",
    repository="yilunzhu/ontogum",
    commit="bc52d7a75b14ef20e1da2a802dc731c601e88385",
    authors="The predictions were published by Yilun Zhu, Sameer Pradhan and Amir Zeldes. The "
    "model is by Mandar Joshi, Danqi Chen, Yinhan Liu, Daniel Weld, Luke Zettlemoyer and "
    "Omer Levy.",
    licence="Their repository has no licence file, so corefscope fetches them and ships none.",
    corpus="ontogum",
    splits=("dev", "test"),
    # The repository's README gives the model 79.6 on OntoNotes, which is SpanBERT-large's score.
    provenance=Provenance(
        model="SpanBERT-large (Joshi et al. 2020)",
        encoder="SpanBERT-large",
        frozen=False,
        training_data="OntoNotes",
        training_conventions="ontonotes",
    ),
)
PUBLISHED = {SPANBERT.name: SPANBERT}

# The runs of “BERT against SpanBERT”, and its address on the Compare page.
COUNTER_GAP = "counter-gap"
JOSHI_BASE = ("joshi-bert-base", "joshi-spanbert-base")
JOSHI_LARGE = ("joshi-bert-large", "joshi-spanbert-large")
ONTOGUM_PAIR = ("bert-base", SPANBERT.name)
SPANBERT_VIEW = {"corpus": COUNTER_GAP, "runs": JOSHI_BASE, "section": "spanbert"}
