"""Build the shipped corpus `sample` from the bracketed texts in scripts/sample/.

A file is a document, named GENRE_TITLE.txt. A line is a sentence, with `Speaker> ` before it in
talk. `[label some words]` is a mention, and a document's mentions with one label are an entity.

The labels follow OntoNotes: no singletons; a mention takes in its appositions, relative clauses
and possessive 's; predicates, pleonastic "it" and generic "you" are not mentions; an event is
marked on its verb. As in OntoGUM, the "you" that a guide says to its reader is an entity.

A change to the words makes the shipped runs on the sample stale: predict them again.
"""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from corefscope.documents import Corpus, Document, Span, clustering
from corefscope.problems import InputError, counted
from corefscope.store import Store

SOURCES = Path(__file__).parent / "sample"
PARSER = "en_core_web_sm"
CREDIT = (
    "Written for corefscope by a language model, and model-labelled by the OntoNotes conventions "
    "before any system ran on it. Its people and places are invented. Tags, dependencies and "
    f"named entities are machine-parsed, by spaCy's {PARSER}. A tour, not a benchmark. Apache-2.0."
)

_SPEAKER = re.compile(r"([\w ]+)> ")
_PIECE = re.compile(r"\[([a-z]+) |(\])|([^\[\]]+)|\[")


def strip_brackets(line: str) -> tuple[str, list[tuple[str, int, int]]]:
    """The plain sentence, and each mention's label, first character and end."""
    text = ""
    opened: list[tuple[str, int]] = []
    mentions = []
    for label, closing, plain in _PIECE.findall(line):
        if label:
            opened.append((label, len(text)))
        elif closing and opened:
            mentions.append((*opened.pop(), len(text)))
        elif plain:
            text += plain
        else:
            raise ValueError("a bracket has no label or no partner")
    if opened:
        raise ValueError(f"[{opened[-1][0]} is never closed")
    return text, mentions


def read_source(path: Path, nlp: Language) -> Document:
    """The words, sentences, speakers and entities."""
    words: list[str] = []
    starts: list[int] = []
    speakers: list[str] = []
    entities: defaultdict[str, list[Span]] = defaultdict(list)
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        speaker = _SPEAKER.match(line)
        try:
            text, mentions = strip_brackets(line[speaker.end() :] if speaker else line)
        except ValueError as error:
            raise InputError(path, number, str(error)) from error
        sentence = nlp.make_doc(text)
        for label, first, end in mentions:
            if (span := sentence.char_span(first, end)) is None:
                raise InputError(path, number, f"“{text[first:end]}” cuts through a word")
            entities[label].append(Span(len(words) + span.start, len(words) + span.end - 1))
        starts.append(len(words))
        words += [token.text for token in sentence]
        speakers += [speaker[1] if speaker else ""] * len(sentence)
    if alone := [label for label, spans in entities.items() if len(spans) == 1]:
        raise InputError(path, None, f"these labels occur only once: {', '.join(alone)}")
    return Document(
        key=path.stem,
        words=tuple(words),
        sentence_starts=tuple(starts),
        entities=clustering(entities.values()),
        genre=path.stem.partition("_")[0],
        speakers=tuple(speakers) if any(speakers) else None,
    )


def with_syntax(document: Document, nlp: Language) -> Document:
    starts: list[bool | int | None] = [False] * len(document.words)
    for start in document.sentence_starts:
        starts[start] = True
    parsed = nlp(Doc(nlp.vocab, words=list(document.words), sent_starts=starts))
    return replace(
        document,
        tags=tuple(token.tag_ for token in parsed),
        universal_tags=tuple(token.pos_ for token in parsed),
        governors=tuple(-1 if token.head == token else token.head.i for token in parsed),
        relations=tuple(token.dep_ for token in parsed),
        named_entities={Span(name.start, name.end - 1): name.label_ for name in parsed.ents},
    )


def main() -> None:
    nlp = spacy.load(PARSER)
    documents = [with_syntax(read_source(path, nlp), nlp) for path in sorted(SOURCES.glob("*.txt"))]
    corpus = Corpus("sample", tuple(documents), conventions="ontonotes", credit=CREDIT)
    path = Store(Store().shipped).save_corpus(corpus, overwrite=True)
    words = sum(len(document.words) for document in documents)
    print(f"{path}: {counted(len(documents), 'document')}, {counted(words, 'word')}")


if __name__ == "__main__":
    main()
