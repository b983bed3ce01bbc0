"""Pasted and uploaded texts as a corpus that the store can keep."""

from collections.abc import Sequence
from pathlib import PurePath

from corefscope.documents import Corpus, Document, fingerprint
from corefscope.formats import Upload, limits, text_document
from corefscope.formats.plain_text import running_text, text_in, text_or_empty
from corefscope.formats.reading import Place, Tally
from corefscope.formats.source import open_bytes
from corefscope.formats.text_rows import SUFFIXES, read_rows
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.store.names import suggest_name

MOST_WORDS = 100_000
_MOST_CHARACTERS = 20 * MOST_WORDS


def pasted_corpus(texts: dict[str, str]) -> Corpus:
    """Make a corpus from each pasted document's key and text.

    It is named after the first words of the last.
    """
    for text in texts.values():
        if not text.strip():
            raise CorefscopeError("The box is empty. Type or paste some text.")
        _check_size(len(text.split(maxsplit=MOST_WORDS)), len(text))
    documents = [text_document(key, text) for key, text in texts.items()]
    return _named(" ".join([word for word in documents[-1].words if word.isalnum()][:4]), documents)


def uploaded_corpus(uploads: Sequence[Upload]) -> Corpus:
    """Make a corpus from uploaded text files, or JSON lines with `id` and `text`.

    It is named after the first.
    """
    documents: dict[str, Document] = {}
    notices: list[Notice] = []
    for upload in uploads:
        source, path = (
            open_bytes(upload.name, upload.data, limits.UPLOAD_BYTES),
            PurePath(upload.name),
        )
        _check_size(0, len(source.data) // 4)
        if path.suffix.lower() in SUFFIXES:
            rows = read_rows(source, path.stem).corpus
            found = rows.documents
            notices += rows.notices
        else:
            tally = Tally(upload.name)
            found = (text_or_empty(path.stem, text_in(source, tally), Place(upload.name, None)),)
            notices += tally.notices
        for document in found:
            if documents.setdefault(document.key, document) is not document:
                raise CorefscopeError(f"Two of the texts are called {document.key}. Rename one.")
        _check_size(sum(len(document.words) for document in documents.values()), 0)
    if not (worded := [document for document in documents.values() if document.words]):
        raise CorefscopeError("The files hold no text.")
    if empty := [key for key, document in documents.items() if not document.words]:
        text = f"Left out {counted(len(empty), 'empty text')}."
        notices.append(Notice("empty_text", text, len(empty), empty[0], cited=True))
    return _named(PurePath(uploads[0].name).stem, worded, notices)


def _check_size(words: int, characters: int) -> None:
    if words > MOST_WORDS or characters > _MOST_CHARACTERS:
        raise CorefscopeError(
            f"This page takes up to {MOST_WORDS:,} words at a time. The manual's page on your own"
            " text says how to run a system on more."
        )


def _named(title: str, documents: Sequence[Document], notices: Sequence[Notice] = ()) -> Corpus:
    """The name ends in a digest, so the same text is kept once, and another never replaces it."""
    digest = fingerprint(part for d in documents for part in (d.key, running_text(d).text))
    name = f"{suggest_name(title[:20] or 'text')} {digest[:8]}"
    return Corpus(name, tuple(documents), format="text", notices=tuple(notices))
