"""The formats, and telling them apart by their content."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from corefscope.formats.columns import conll, conllu
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Place, Reading, shorten, some
from corefscope.formats.records import docbin, fastcoref, sentence_offsets, subtokens, word_offsets
from corefscope.formats.records.fields import encodable, keyed
from corefscope.formats.records.objects import Record, records, start_of_json
from corefscope.formats.records.sides import GOLD, PREDICTED, holds_a_side
from corefscope.formats.source import Source
from corefscope.problems import CorefscopeError, InputError, Notice

FORMATS = {
    "conll": "CoNLL-2012",
    "corefud": "CorefUD CoNLL-U",
    "stanza": "Stanza CoNLL-U",
    "jsonlines": "e2e-coref JSON lines",
    "bert": "BERT coref or coref-hoi JSON lines",
    "s2e": "s2e-coref predictions",
    "wl-coref": "wl-coref JSON lines",
    "fastcoref": "fastcoref or LingMess JSON lines",
    "maverick": "Maverick JSON",
    "allennlp": "AllenNLP JSON",
    "corenlp": "CoreNLP JSON",
    "spacy": "spaCy DocBin",
    "preco": "PreCo JSON lines",
    "huggingface": "Hugging Face OntoNotes rows",
}
"""What each format is called, by the name that `--format` takes."""

_ALIASES = {
    **{"conll2012": "conll", "conll-2012": "conll", "conllu": "corefud", "conll-u": "corefud"},
    **{"jsonl": "jsonlines", "e2e": "jsonlines", "e2e-coref": "jsonlines", "s2e-coref": "s2e"},
    **{"spanbert": "bert", "coref-hoi": "bert", "lingmess": "fastcoref", "docbin": "spacy"},
}
_FILE_READERS: dict[str, Callable[[Source, Reading], Iterator[Draft]]] = {
    "conll": conll.read,
    "corefud": conllu.read,
    "stanza": conllu.read,
    "spacy": docbin.read,
}
_RECORD_READERS: dict[str, Callable[[Iterable[Record], Reading], Iterator[Draft]]] = {
    "jsonlines": word_offsets.read_e2e,
    "bert": subtokens.read_bert,
    "s2e": subtokens.read_s2e,
    "wl-coref": word_offsets.read_wl_coref,
    "fastcoref": fastcoref.read,
    "maverick": word_offsets.read_maverick,
    "allennlp": word_offsets.read_allennlp,
    "corenlp": sentence_offsets.read_corenlp,
    "preco": sentence_offsets.read_preco,
    "huggingface": sentence_offsets.read_hugging_face,
}
_BY_FIELD = {
    "subtoken_map": "bert",
    "cased_words": "wl-coref",
    "clusters_token_offsets": "maverick",
    "clusters_strings": "fastcoref",
    "corefs": "corenlp",
    "mention_clusters": "preco",
}
_OTHER_FILES = {
    b"PK\x03\x04": "a ZIP archive or an office document; unpack it, or save it as text",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file; export it as JSON lines",
    b"\x80": "a Python pickle, which is never opened; save it as JSON",
    b"version https://git-lfs": "a Git LFS pointer; run `git lfs pull` to get the file",
}


class UnknownFormatError(InputError):
    """The file is in none of the formats."""


def format_named(name: str) -> str:
    """The key of `FORMATS` for a name that a user typed."""
    format = _ALIASES.get(name.lower(), name.lower())
    if format not in FORMATS:
        raise CorefscopeError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    return format


def drafts_of(source: Source, reading: Reading) -> Iterator[Draft]:
    asked = reading.options.format and format_named(reading.options.format)
    format = asked or _format_of_file(source)
    if format != "spacy" and (word := source.garbled_word()):
        text = "text that is not UTF-8 was read as Windows-1252, and looks garbled."
        reading.remark(Notice("encoding", text, example=f"“{word}”", cited=True))
    if format in _FILE_READERS:
        drafts = _FILE_READERS[format](source, reading)
    else:
        unread: Iterator[Record] = map(keyed, records(source))
        if (first := next(unread, None)) is None:
            return
        unread = chain([first], unread)
        if not format:
            format = _format_of_record(*first)
            unread = _all_in(format, unread)
        drafts = _RECORD_READERS[format](unread, reading)
    for draft in drafts:
        draft.format = format
        yield draft


def _format_of_file(source: Source) -> str:
    """Empty for JSON, whose format depends on its fields."""
    opening = source.opening
    if docbin.recognises(source.head):
        return "spacy"
    for magic, kind in _OTHER_FILES.items():
        if source.head.startswith(magic):
            raise UnknownFormatError(source.name, None, f"unknown format: this is {kind}.")
    if source.head[257:262] == b"ustar":
        raise UnknownFormatError(
            source.name, None, "unknown format: this is a tar archive; unpack it."
        )
    if start_of_json(opening) is not None:
        return ""
    columns = as_plain_columns(source).opening
    if conllu.recognises(columns):
        return "stanza" if "coref_chains=" in columns else "corefud"
    if conll.recognises(columns):
        return "conll"
    if not opening.strip():
        raise UnknownFormatError(source.name, None, "the file is empty.")
    blank, first = opening[: len(opening) - len(opening.lstrip())], opening.lstrip()[:200]
    found = (
        "it is not text" if "\x00" in opening else f"it starts “{shorten(first.splitlines()[0])}”"
    )
    raise _unknown(Place(source.name, blank.count("\n") + 1), found)


def _format_of_record(place: Place, fields: dict[str, Any]) -> str:
    if "corefscope" in fields and "format_version" in fields:
        cause = "this file is from a corefscope store. Give it by itself, unpacked and in UTF-8."
        raise UnknownFormatError(place.file, place.line, cause)
    for field, format in _BY_FIELD.items():
        if field in fields:
            return format
    sentences = fields.get("sentences")
    if isinstance(sentences, list) and sentences and isinstance(sentences[0], dict):
        return "corenlp" if "tokens" in sentences[0] else "huggingface"
    if "sentences" in fields or "tokens" in fields:
        return "jsonlines"
    if holds_a_side(fields):
        # fastcoref writes `clusters`; a file of one's own may well repeat the text.
        is_fastcoref = "text" in fields and GOLD in fields and PREDICTED not in fields
        by_text = "fastcoref" if is_fastcoref else "jsonlines"
        return "allennlp" if isinstance(fields.get("document"), list) else by_text
    if subtokens.is_s2e(fields):
        return "s2e"
    raise _unknown(place, f"the JSON has the fields {encodable(some(fields, 8)) or '(none)'}")


def _all_in(format: str, records: Iterable[Record]) -> Iterator[Record]:
    """Formats share field names but not offsets, so a mixed file would be misread."""
    for record in records:
        try:
            own = format if format == "s2e" else _format_of_record(*record)
        except UnknownFormatError as error:
            raise InputError(error.file, error.line, error.cause) from None
        if own != format:
            raise record.place.error(
                f"the fields are those of {FORMATS[own]}, but the file began as {FORMATS[format]}."
            )
        yield record


def _unknown(place: Place, found: str) -> UnknownFormatError:
    cause = f"unknown format: {found}. These are read: {', '.join(FORMATS)}; --format names one."
    return UnknownFormatError(place.file, place.line, cause)
