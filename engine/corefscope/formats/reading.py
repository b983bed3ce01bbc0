"""What every reader is given, and what it gives back."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, repeat
from operator import itemgetter
from typing import Literal, NamedTuple

from corefscope.documents import Choice, Clustering, Detection, Document, Links, Mention, Span
from corefscope.formats import limits
from corefscope.options import ReadOptions
from corefscope.problems import BrokenInputError, InputError, Notice, counted

Side = Literal["gold", "system"]
Listed = tuple[int, int, str]
"""A mention as its file lists it: first word, last word, and the file's name for its entity."""
_Named = tuple[Span, str]


class Place(NamedTuple):
    """The file, line and document that an error message should name."""

    file: str
    line: int | None
    key: str = ""

    def error(self, cause: str, flags: str = "") -> InputError:
        where = f"in document {shorten(self.key, 200)}, " if self.key else ""
        return InputError(self.file, self.line, where + cause, flags)


@dataclass
class Draft:
    """A document as its file has it: in its own words, its mentions not yet checked."""

    place: Place
    document: Document
    """Without entities. Its key, or its words, are empty where the file gives none."""
    mentions: list[Listed]
    """In the order that decides which of two equal spans is kept."""
    length: int | None = None
    """The number of words, where a file without text still tells it."""
    rebuilt: bool = False
    """Words rebuilt from subtokens may have lost case, accents and unknown characters."""
    format: str = ""
    answer: str | None = None
    """A language model's answer as it came, which may be empty."""
    cut_off: bool = False
    """Whether the provider says that the answer ran into the token limit."""
    quoted: list[list[str]] | None = None
    """Entities whose mentions are only strings, in place of words and `mentions`."""
    shaped: list[tuple[Mention, str]] = field(default_factory=list)
    """Zeros and mentions with gaps or empty nodes, already checked, each with its entity."""
    links: Links = field(default_factory=dict)
    detection: Detection | None = None
    choice: Choice | None = None
    """A system's answer to a partial gold's question, in place of `mentions`."""

    def says_the_same(self, other: "Draft") -> bool:
        """Whether the two have the same words and answers, whatever the entities are called."""

        def entities(draft: Draft) -> set[frozenset[object]]:
            groups: defaultdict[object, set[object]] = defaultdict(set)
            for mention in (*draft.mentions, *draft.shaped):
                groups[mention[-1]].add(mention[:-1])
            return set(map(frozenset, groups.values()))

        same_text = (self.document.words, self.quoted) == (other.document.words, other.quoted)
        return same_text and self.choice == other.choice and entities(self) == entities(other)


class NoticeKind(NamedTuple):
    """A kind of irregularity in a file.

    All its cases are counted into one notice. `message` has a {} for the count with its noun.
    """

    code: str
    noun: str
    message: str
    flags: str = ""
    anyway: str = ""
    """Set if it makes the result wrong: what `--lenient` does instead of stopping ("drops it")."""


REPEATED = NoticeKind("repeated_span", "repeated span", "dropped {}, keeping the first of each")
BLANK = NoticeKind("blank_mention", "mention", "left out {} of nothing but white space")
BROKEN = NoticeKind("broken_mention", "broken mention", "dropped {}")


@dataclass
class Tally:
    """The notices about one file or folder.

    A notice that comes with an `anyway` makes the result wrong, and `finish` stops at it.
    """

    name: str
    _counts: Counter[NoticeKind] = field(default_factory=Counter, init=False)
    _examples: dict[NoticeKind, str] = field(default_factory=dict, init=False)
    _remarks: dict[Notice, str] = field(default_factory=dict, init=False)

    def count(self, notice_kind: NoticeKind, example: str, number: int = 1) -> None:
        self._counts[notice_kind] += number
        self._examples.setdefault(notice_kind, example)

    def forget(self, notice_kind: NoticeKind) -> None:
        self._counts.pop(notice_kind, None)
        self._examples.pop(notice_kind, None)

    def remark(self, notice: Notice, anyway: str = "") -> None:
        """Add a notice whose text goes on from the file's name. `anyway` is as in `NoticeKind`."""
        self._remarks[notice] = anyway

    def finish(self, *, lenient: bool, also: Mapping[str, str] = {}) -> tuple[Notice, ...]:
        """Return the warnings. Unless `lenient`, raise at the first that makes the result wrong.

        `also` gives an `anyway`, by code, to notices that are harmless elsewhere.
        """
        found = dict(self._remarks)
        for notice_kind, number in self._counts.items():
            text = f"{notice_kind.message.format(counted(number, notice_kind.noun))}."
            notice = Notice(
                notice_kind.code, text, number, self._examples[notice_kind], True, notice_kind.flags
            )
            found[notice] = notice_kind.anyway
        warnings = []
        for notice, own in found.items():
            anyway = own or also.get(notice.code)
            flags = f"{notice.flags} --lenient {anyway}.".lstrip() if anyway else notice.flags
            if anyway and not lenient:
                error = BrokenInputError(self.name, None, notice.message, flags)
                error.code = notice.code
                raise error
            warnings.append(replace(notice, text=f"{self.name}: {notice.text}", flags=flags))
        return tuple(warnings)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.finish(lenient=True)


@dataclass
class Reading(Tally):
    """One file or folder being read."""

    options: ReadOptions
    side: Side
    words_only: bool = False
    """A run keeps no tags or trees, so a reader may save itself the work."""
    advice: str = ""
    """What to type, should the file's fields turn out not to be those of its format."""
    in_folder: bool = False
    """A text file in a folder is one answer, and any other has one on each line."""
    has_predictions: bool = False
    """Whether the file has a field of predictions beside the gold's."""
    has_gold_too: bool = False
    """Whether, in some such document, the gold's field is not empty."""
    without_prediction: Place | None = None
    """The first document that has only the gold's field."""
    unread_prediction: str = ""
    """A field that may hold the system's entities, where the gold's field was read for them."""
    trained_on: list[str] = field(default_factory=list)
    """The fingerprints of the documents that the file says its system was trained on."""
    has_links: bool = False
    """Whether a relation or a label has joined any mentions."""
    other_relations: Counter[str] = field(default_factory=Counter)
    """By name, those that are not known as coreference."""

    def broken(self, place: Place, entity: str, cause: str) -> None:
        """Report a mention that cannot be read: raise an error, or only count it if lenient."""
        error = place.error(f"entity {shorten(entity)} {cause}" if entity else cause)
        if not self.options.lenient:
            raise BrokenInputError(error.file, error.line, f"{error.cause}.", "--lenient drops it.")
        self.count(BROKEN, f"line {place.line}: {error.cause}" if place.line else error.cause)

    def within(
        self, place: Place, mention: Listed, length: int, unit: str = "word", of: str = ""
    ) -> bool:
        """Whether a mention, end included, lies in a document of `length` units."""
        start, end, entity = mention
        if 0 <= start <= end < length:
            return True
        fault = "starts after its end" if start > end else f"is outside the {counted(length, unit)}"
        fault += of or ("" if start > end else " of the document")
        where = f"{unit}s {start} to {end}, counting from 0"
        self.broken(place, entity, f"has a mention ({where}) that {fault}")
        return False

    def all_within(self, place: Place, mentions: Iterable[Listed], length: int) -> list[Listed]:
        return [m for m in mentions if 0 <= m[0] <= m[1] < length or self.within(place, m, length)]

    def entities(
        self,
        mentions: Iterable[Listed],
        document: Document,
        shaped: Iterable[tuple[Mention, str]] = (),
    ) -> Clustering:
        """Groups checked mentions. Of equal spans, the first listed stays."""
        owners: dict[tuple[int, int], str] = {}
        for start, end, entity in mentions:
            if (pair := (start, end)) not in owners:
                owners[pair] = entity
            else:
                self.count(REPEATED, "" if REPEATED in self._counts else cite(document, start, end))
        # Plain tuples sort, and become spans, many times as fast as spans do.
        pairs = sorted(owners)
        spans = map(tuple.__new__, repeat(Span), pairs)
        named = zip(spans, map(owners.__getitem__, pairs), strict=True)
        groups: defaultdict[str, list[Span]] = defaultdict(list)
        for span, owner in self._with_shaped(named, shaped, document) if shaped else named:
            groups[owner].append(span)
        return tuple(map(tuple, groups.values()))

    def _with_shaped(
        self, named: Iterable[_Named], shaped: Iterable[_Named], document: Document
    ) -> list[_Named]:
        """In canonical order. Only mentions among the same words need a closer look."""
        merged: list[_Named] = []
        for _, among in groupby(sorted([*named, *shaped], key=_words), _words):
            same = list(among)
            if len(same) > 1:
                firsts = dict(reversed(same))
                if len(firsts) < len(same):
                    self.count(REPEATED, cite(document, *same[0][0]), len(same) - len(firsts))
                same = sorted(firsts.items(), key=itemgetter(0))
            merged += same
        return merged


def _words(named: _Named) -> tuple[int, ...]:
    return named[0][:]


def without_blanks(draft: Draft, reading: Reading) -> Draft:
    """Remove the words that are only white space.

    The draft must have no layer besides its words.
    """
    words = draft.document.words
    kept = [index for index, word in enumerate(words) if word.strip()]
    if len(kept) == len(words):
        return draft
    mentions = []
    for mention in draft.mentions:
        if reading.within(draft.place, mention, len(words)):
            start, end, entity = mention
            first, last = bisect_left(kept, start), bisect_right(kept, end) - 1
            if first <= last:
                mentions.append((first, last, entity))
            else:
                reading.count(BLANK, f"word {start} of {draft.place.key or 'a document'}")
    starts = {bisect_left(kept, start) for start in draft.document.sentence_starts} - {len(kept)}
    document = Document(draft.place.key, tuple(words[i] for i in kept), tuple(sorted({0, *starts})))
    return Draft(draft.place, document, mentions)


def check_length(place: Place, words: int) -> None:
    if words > limits.DOCUMENT_WORDS:
        raise InputError(place.file, place.line, limits.too_many_words())


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def cite(document: Document, start: int, end: int) -> str:
    """A span with its text, for a message."""
    text = shorten(document.text(Span(start, min(end, start + 60))))
    return f"“{text}”, words {start} to {end} of {document.key}"


def some(names: Iterable[str], shown: int = 10) -> str:
    """Join the first few names for a message, and count the others."""
    names = list(names)
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(shorten(name, 200) for name in names[:shown]) + more
