"""Running the task: index the sentences as they are and as resolved, and ask every question."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from corefscope.documents import Run
from corefscope.downstream.questions import QuestionSet
from corefscope.downstream.results import PLAIN, Change, Result, save_result
from corefscope.downstream.retrieval import Retrieved, Retriever, bm25, by_embedding, retrieve
from corefscope.downstream.study import Study
from corefscope.formats.plain_text import running_text
from corefscope.neural.catalog import install_command, models_installed
from corefscope.problems import CorefscopeError, Notice
from corefscope.resolving.replacing import Piece, Resolution, resolve_run
from corefscope.resolving.settings import Resolving
from corefscope.store import Store
from corefscope.store.names import folded
from corefscope.systems.protocol import Progress, System, ignore


class Task:
    """One set of questions with its retrievers. The plain text is searched only once."""

    def __init__(
        self, asked: QuestionSet, embedding: str, device: str = "auto", progress: Progress = ignore
    ) -> None:
        """`embedding` is a model on the hub or in a folder, or empty for BM25 alone."""
        self.asked = asked
        self._progress = progress
        self.notices = list(asked.corpus.notices)
        self._retrievers: dict[str, Retriever] = {"bm25": bm25}
        self._embedding = ""
        if embedding and not models_installed():
            text = "Only BM25 was run: the embedding needs the `models` extra, which brings torch."
            self.notices.append(Notice("no_embedding", text, flags=install_command()))
        elif embedding:
            from corefscope.neural.embedding import Embedder
            from corefscope.neural.encoding.pretrained import short_name

            shown = partial(progress, "Sentences embedded")
            embed = partial(Embedder(embedding, device).embed, progress=shown)
            self._retrievers["embedding"] = by_embedding(embed)
            self._embedding = short_name(embedding)

    def study(self, systems: Sequence[System], how: Resolving, store: Store) -> Study:
        """Run each system, and store its result as soon as it is there."""
        names = [folded(name) for name in (PLAIN, *(system.name for system in systems))]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise CorefscopeError(
                f"Two rows of the result would be called {twice!r}. Rename one of the systems."
            )
        results = []
        for system in systems:
            results.append(self.result(system.run(self.asked.corpus, self._progress), how))
            save_result(results[-1], store.home)
        return Study(results)

    def result(self, run: Run, how: Resolving) -> Result:
        asked = self.asked
        resolutions, notices = resolve_run(asked.corpus, run, how)
        self.notices += [*run.notices, *notices]
        resolved = self._search([resolutions[at].resolved(span) for at, span in asked.sentences])
        return Result(
            questions=asked.corpus.name,
            fingerprint=asked.fingerprint,
            system=run.name,
            model=run.provenance.model,
            embedding=self._embedding,
            how=how,
            replacements=sum(len(each.replacements) for each in resolutions),
            paragraphs=[question.paragraph for question in asked.questions],
            plain={name: [r.rank for r in found] for name, found in self._plain.items()},
            resolved={name: [r.rank for r in found] for name, found in resolved.items()},
            changes=list(self._changes(resolved, resolutions)),
        )

    @cached_property
    def _plain(self) -> dict[str, list[Retrieved]]:
        texts = list(map(running_text, self.asked.corpus.documents))
        return self._search([texts[at].slice(span) for at, span in self.asked.sentences])

    def _search(self, sentences: Sequence[str]) -> dict[str, list[Retrieved]]:
        return {
            name: retrieve(retriever, sentences, self.asked.questions)
            for name, retriever in self._retrievers.items()
        }

    def _changes(
        self, resolved: Mapping[str, Sequence[Retrieved]], resolutions: Sequence[Resolution]
    ) -> Iterator[Change]:
        def pieces(sentence: int) -> list[Piece]:
            paragraph, span = self.asked.sentences[sentence]
            return resolutions[paragraph].pieces(span)

        for name, found in resolved.items():
            each = zip(self.asked.questions, self._plain[name], found, strict=True)
            for number, (question, before, after) in enumerate(each):
                if (won := after.rank == 1) != (before.rank == 1):
                    first, beaten = (after, before) if won else (before, after)
                    yield Change(
                        name,
                        number,
                        "won" if won else "lost",
                        question.text,
                        self.asked.corpus.documents[question.paragraph].key,
                        pieces(first.answer),
                        pieces(beaten.distractor),
                    )
