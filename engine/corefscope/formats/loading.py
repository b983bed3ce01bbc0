"""Reading a file or a folder as the gold, or as a system's output."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from corefscope.documents import Corpus, Document, Provenance, Run
from corefscope.formats import limits
from corefscope.formats.align.keys import genre_of
from corefscope.formats.align.texts import placeholders
from corefscope.formats.align.words import align
from corefscope.formats.annotation import webanno
from corefscope.formats.annotation.links import check_linked
from corefscope.formats.archives import unpacked
from corefscope.formats.character_offsets import CUTTING
from corefscope.formats.detection import UnknownFormatError, drafts_of
from corefscope.formats.folders import is_about_the_corpus, note_skipped
from corefscope.formats.languages import language_asked, language_of_file
from corefscope.formats.marked import answers
from corefscope.formats.reading import Draft, NoticeKind, Reading, Side
from corefscope.formats.records.word_offsets import UNANNOTATED
from corefscope.formats.shapes import ignore_empty_nodes
from corefscope.formats.source import files_in, open_bytes, open_file, stem_of
from corefscope.formats.table import TABLE, format_named
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import InputError, Notice

REPEATED_KEY = NoticeKind(
    "repeated_key", "repeated document key", "numbered {} to tell the documents apart"
)
TWO_GOLDS = NoticeKind(
    "repeated_document",
    "document",
    "has {} twice, with the same key and words but other entities",
    "Remove one of each.",
    anyway="keeps both",
)
WORDLESS = NoticeKind(
    "wordless_document", "document", "there are no words in {}; positions stand in for them"
)
# A system's words are checked against the gold's, but nothing checks the gold's own.
_WRONG_IN_A_RUN = {"brackets_not_last": "reads those documents without mentions"}
_WRONG_IN_A_TEXT = {
    **_WRONG_IN_A_RUN,
    "word_numbers_skip": "reads the rows as they stand",
    "unended_document": "reads what is there",
}
_WRONG_IN_A_GOLD = {**_WRONG_IN_A_TEXT, "broken_mark": "reads the other marks"}
_FEWEST_CUT, _CUT_SHARE = 5, 1 / 4


@dataclass(frozen=True)
class Upload:
    """A file's content, held in memory. It is read as a path is, within the upload limit."""

    name: str
    data: bytes


Input = str | PathLike[str] | Upload


@dataclass(frozen=True)
class Loaded:
    """The documents of a file or folder, as it has them."""

    path: Path
    stem: str
    drafts: list[Draft]
    reading: Reading

    @property
    def format(self) -> str:
        return Counter(draft.format for draft in self.drafts).most_common(1)[0][0]


def read_corpus(
    path: Input,
    options: ReadOptions = DEFAULT_READING,
    *,
    side: Side = "gold",
    unannotated: bool = False,
) -> Corpus:
    """The documents and entities of a file or folder.

    `side` chooses between the gold and the predicted entities of a file that has both. A file
    without any mention is an error unless `unannotated` allows it.
    """
    with _opened(path) as found:
        return corpus_of(load(found, options, side), unannotated=unannotated)


def read_run(path: Input, *, gold: Corpus, options: ReadOptions = DEFAULT_READING) -> Run:
    """A system's output, in the keys and words of `gold`.

    If it covers exactly one split of `gold`, the run's `split` names it.
    """
    with _opened(path) as found:
        return run_of(load(found, options, "system", words_only=True), gold)


def _opened(path: Input) -> AbstractContextManager[Input]:
    return nullcontext(path) if isinstance(path, Upload) else unpacked(Path(path))


def load(path: Input, options: ReadOptions, side: Side, *, words_only: bool = False) -> Loaded:
    where = Path(path.name if isinstance(path, Upload) else path)
    reading = Reading(where.name or str(where), options, side, words_only)
    with _building(where):
        if isinstance(path, Upload):
            source = open_bytes(path.name, path.data, limits.UPLOAD_BYTES, options.encoding)
            drafts = drafts_of(source, reading)
        elif where.is_dir():
            drafts = _folder(where, reading)
        else:
            drafts = drafts_of(open_file(where, options.encoding), reading)
    if not drafts:
        raise InputError(where, None, "holds no document.")
    check_linked(reading)
    return Loaded(where, stem_of(where), drafts, reading)


@contextmanager
def _building(path: Path) -> Iterator[None]:
    """Readers make millions of objects and no cycles: collecting would only slow them down."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except MemoryError:
        raise InputError(path, None, "is too large for the available memory. Split it.") from None
    finally:
        if collecting:
            gc.freeze()  # With `unfreeze`, makes all that was built old without a look at it.
            gc.unfreeze()
            gc.enable()


def files_to_read(folder: Path) -> list[Path]:
    """List a folder's files, except those that a reader opens itself, such as brat's text files."""
    files = webanno.final_versions(files_in(folder))
    companions = {
        file.with_name(file.stem + ending)
        for format in TABLE
        for file in files
        if format.together and file.suffix == format.together[0]
        for ending in format.together[1:]
    }
    return [file for file in files if file not in companions]


def _folder(folder: Path, reading: Reading) -> list[Draft]:
    drafts: list[Draft] = []
    skipped: list[UnknownFormatError] = []
    reading.in_folder = True
    for file in files_to_read(folder):
        try:
            file_drafts = drafts_of(open_file(file, reading.options.encoding), reading)
        except UnknownFormatError as error:
            skipped.append(error)
            continue
        if len(file_drafts) == 1 and not file_drafts[0].document.key:
            named = webanno.named_by(file) if file_drafts[0].format == "webanno" else file
            file_drafts[0].document = replace(file_drafts[0].document, key=stem_of(named))
        drafts.extend(file_drafts)
    if marked := next((draft for draft in drafts if draft.answer is not None), None):
        documents = (error for error in skipped if not is_about_the_corpus(Path(error.file)))
        unmarked = {
            error: answers.unmarked(Path(error.file), marked, reading.options.encoding)
            for error in documents
        }
        drafts.extend(filter(None, unmarked.values()))
        skipped = [error for error in skipped if not unmarked.get(error)]
    if skipped and not drafts:
        raise skipped[0]
    read = (Path(draft.place.file) for draft in drafts)
    note_skipped(reading, skipped, read, gold=reading.side == "gold")
    return drafts


def corpus_of(loaded: Loaded, *, unannotated: bool = False) -> Corpus:
    reading = loaded.reading
    with _building(loaded.path):
        shapes = (mention for draft in loaded.drafts for mention, _ in draft.shaped)
        ignore_empty_nodes(loaded.drafts, (draft.document for draft in loaded.drafts), shapes)
        keys = _distinct_keys(loaded.drafts, loaded.stem, reading)
        documents = tuple(map(_document, loaded.drafts, keys, [reading] * len(loaded.drafts)))
    if not unannotated and not any(d.entities or d.question for d in documents):
        hint = "Its “clusters” are empty; “predicted_clusters” count only as a system's."
        hint = hint if reading.has_predictions else format_named(loaded.format).unmarked
        cause = f"has no gold mention, so there is nothing to score against. {hint}"
        raise InputError(
            loaded.path, None, cause, "" if reading.has_predictions else reading.advice
        )
    if unannotated:
        reading.forget(UNANNOTATED)
    notices = _finish(loaded, _WRONG_IN_A_TEXT if unannotated else _WRONG_IN_A_GOLD)
    return Corpus(
        loaded.stem,
        documents,
        format=loaded.format,
        notices=notices,
        holds_predictions=reading.has_predictions,
        marks_training=bool(reading.trained_on),
    )


def _finish(loaded: Loaded, faults: dict[str, str]) -> tuple[Notice, ...]:
    """A mention may be part of a word, but if many are, the offsets count something else."""
    reading = loaded.reading
    cut = sum(notice.count for notice in reading.notices if notice.code == CUTTING.code)
    if cut >= max(_FEWEST_CUT, _CUT_SHARE * sum(len(draft.mentions) for draft in loaded.drafts)):
        faults = {**faults, CUTTING.code: "reads the offsets as they stand"}
    return reading.finish(lenient=reading.options.lenient, also=faults)


def _distinct_keys(drafts: Sequence[Draft], stem: str, reading: Reading) -> Iterable[str]:
    taken = {draft.document.key for draft in drafts}
    seen: Counter[str] = Counter()
    repeats = len(taken) < len(drafts)
    firsts: dict[tuple[str, tuple[str, ...]], Draft] = {}
    for number, draft in enumerate(drafts, 1):
        key = name = draft.document.key or (stem if len(drafts) == 1 else f"{stem}#{number}")
        seen[name] += 1
        if repeats and (words := draft.document.words):
            first = firsts.setdefault((name, words), draft)
            if first is not draft and not first.says_the_same(draft):
                reading.count(TWO_GOLDS, name)
        if seen[name] > 1:
            reading.count(REPEATED_KEY, name)
            while (key := f"{name}#{seen[name]}") in taken:
                seen[name] += 1
            taken.add(key)
        yield key


def _document(draft: Draft, key: str, reading: Reading) -> Document:
    document, place = draft.document, draft.place._replace(key=key)
    words = document.words
    if not words and (draft.length or draft.mentions):
        if draft.length is None:
            cause = (
                "there is no text, so the file can only be read as a system's output, together with"
                " a gold."
            )
            raise place.error(cause, reading.advice)
        reading.count(WORDLESS, key)
        words = placeholders(draft.length)
    language = language_asked(reading.options.language) or document.language
    document = replace(
        document,
        key=key,
        words=words,
        genre=document.genre or genre_of(key),
        language=language or language_of_file(place.file),
    )
    mentions = reading.all_within(place, draft.mentions, len(words))
    return replace(document, entities=reading.entities(mentions, document, draft.shaped))


def run_of(loaded: Loaded, gold: Corpus) -> Run:
    reading = loaded.reading
    with _building(loaded.path):
        spans = (span for document in gold.documents for e in document.entities for span in e)
        ignore_empty_nodes(loaded.drafts, gold.documents, spans)
        predictions, split = align(loaded.drafts, gold, reading, str(loaded.path))
    faults = dict(_WRONG_IN_A_RUN)
    if not any(each.entities or each.choice for each in predictions.values()):
        faults[answers.UNREAD_JSON.code] = "counts each as a refusal"
        text = f"has no mention at all. {format_named(loaded.format).unmarked}"
        reading.remark(Notice("no_mention", text, 0))
    provenance = Provenance(
        source=loaded.path.name, training_fingerprints=tuple(reading.trained_on)
    )
    if any(p.alignment and p.alignment.stops_at is not None for p in predictions.values()):
        faults["unended_document"] = "scores the rest as empty"
    notices = _finish(loaded, faults)
    return Run(loaded.stem, predictions, gold.name, split, provenance, notices)
