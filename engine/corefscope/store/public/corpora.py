"""The corpora and published runs that can be fetched: where they are, and whose work."""

import csv
from dataclasses import dataclass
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
SPANBERT_VIEW = {"corpus": SPANBERT.corpus, "runs": ("bert-base", SPANBERT.name)}
"""The address of BERT against SpanBERT on the Compare page."""
