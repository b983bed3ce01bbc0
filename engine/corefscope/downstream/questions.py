"""Questions in SQuAD's format, with the sentences that hold their answers."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from corefscope.documents import Corpus, Document, Span, fingerprint
from corefscope.formats.plain_text import running_text, text_document
from corefscope.formats.reading import NoticeKind, Place, Tally, shorten
from corefscope.formats.records.fields import encodable, list_of
from corefscope.formats.records.objects import records
from corefscope.formats.source import Source, open_file, stem_of
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.names import suggest_name
from corefscope.store.opening.inputs import open_gold
from corefscope.store.public.questions import XQUAD, xquad_path

UNANSWERABLE = NoticeKind("unanswerable", "question", "left out {} without an answer")
MISPLACED = NoticeKind(
    "misplaced_answer",
    "answer",
    "has {} whose text is not at its “answer_start”",
    anyway="leaves out such answers",
)
_SHAPE = (
    'SQuAD\'s format is {"data": [{"title": …, "paragraphs": [{"context": …, "qas": [{"question":'
    ' …, "answers": [{"text": …, "answer_start": …}]}]}]}]}.'
)


class Question(NamedTuple):
    text: str
    paragraph: int
    """An index into the corpus's documents."""
    sentences: tuple[int, ...]
    """Indices into `QuestionSet.sentences`: each sentence in which an answer starts."""


@dataclass(frozen=True)
class QuestionSet:
    corpus: Corpus
    """A document for each paragraph, with or without questions."""
    questions: tuple[Question, ...]

    @cached_property
    def sentences(self) -> list[tuple[int, Span]]:
        """Every sentence of every paragraph, each with its paragraph's index."""
        documents = enumerate(self.corpus.documents)
        return [(index, span) for index, document in documents for span in document.sentences]

    @cached_property
    def fingerprint(self) -> str:
        texts = (f"{d.fingerprint}{d.sentence_starts}" for d in self.corpus.documents)
        return fingerprint([*texts, *(f"{q.text}{q.sentences}" for q in self.questions)])


def open_questions(source: str | Path, store: Store, options: ReadOptions) -> QuestionSet:
    """A file, or XQuAD by its name. A fetched XQuAD and a copy of its file are the same set."""
    path = Path(source)
    if (
        source == XQUAD.name
        and not path.is_file()
        and not (path := xquad_path(store.home)).exists()
    ):
        raise CorefscopeError(f"{source} has not been fetched.", f"Run: corefscope fetch {source}")
    file = open_file(path, options.encoding)
    asked = read_questions(file, suggest_name(stem_of(path)), lenient=options.lenient)
    return replace(asked, corpus=open_gold(asked.corpus, options=options))


def read_questions(source: Source, name: str, *, lenient: bool = False) -> QuestionSet:
    tally, place = Tally(source.name), Place(source.name, None)
    if source.doubt:
        tally.remark(source.doubt)
    documents: list[Document] = []
    questions, earlier_sentences = [], 0
    for key, paragraph in _paragraphs(source):
        here = place._replace(key=key)
        document = text_document(key, _string(here, paragraph, "context"), here)
        original = running_text(document)
        starts = [original.characters(sentence)[0] for sentence in document.sentences]
        for asked in list_of(here, paragraph.get("qas"), dict, "qas"):
            text = _string(here, asked, "question")
            answers = list_of(here, asked.get("answers"), dict, "answers")
            if not answers or asked.get("is_impossible"):
                tally.count(UNANSWERABLE, f"“{shorten(text)}”")
                continue
            sentences = set()
            for answer in answers:
                words, start = _string(here, answer, "text"), answer.get("answer_start")
                if type(start) is int and start >= 0 and original.text.startswith(words, start):
                    first = start + len(words) - len(words.lstrip())
                    sentences.add(earlier_sentences + max(0, bisect_right(starts, first) - 1))
                else:
                    tally.count(MISPLACED, f"“{shorten(words)}”, in {key}")
            if sentences:
                questions.append(Question(encodable(text), len(documents), (*sorted(sentences),)))
        documents.append(document)
        earlier_sentences += len(starts)
    notices = tally.finish(lenient=lenient)
    if not questions:
        raise place.error(f"there is no question with an answer. {_SHAPE}")
    corpus = Corpus(name, tuple(documents), format="text", notices=notices)
    return QuestionSet(corpus, tuple(questions))


def _paragraphs(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with a key of its own: its article's title and its number under that title."""
    numbers: dict[str, int] = {}
    for place, fields in records(source):
        if "data" not in fields:
            raise place.error(f"there is no “data”. {_SHAPE}")
        for article in list_of(place, fields["data"], dict, "data"):
            title = encodable(str(article.get("title") or "paragraph"))
            for paragraph in list_of(place, article.get("paragraphs"), dict, "paragraphs"):
                numbers[title] = numbers.get(title, 0) + 1
                yield f"{title} {numbers[title]}", paragraph


def _string(place: Place, fields: dict[str, Any], name: str) -> str:
    if not isinstance(value := fields.get(name), str):
        raise place.error(f"“{name}” is missing, or is not a string. {_SHAPE}")
    return value
