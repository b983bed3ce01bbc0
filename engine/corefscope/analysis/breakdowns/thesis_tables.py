"""What each of the thesis's tables of errors counts (Pani 2021, chapter 4).

A cell is its row's conditions and its column's together, so a count is the length of a list.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corefscope.analysis.errors.filters import ErrorFilter
from corefscope.analysis.errors.taxonomy import ErrorType

TOTAL = "Total"
OTHERS = "Others"


class Category(NamedTuple):
    """A row or a column of a table, with the conditions that select its errors."""

    label: tuple[str, ...]
    conditions: ErrorFilter
    adds_up: bool = True
    """These rows share no error and make up the total. The others look at the same errors again."""


@dataclass(frozen=True)
class Scheme:
    """The definition of one of the thesis's tables: its title, rows and columns."""

    number: str
    title: str
    note: str
    headings: tuple[str, ...]
    """One for each part of a row's label."""
    rows: Sequence[Category]
    columns: Mapping[str, ErrorFilter]
    """Repeated for each run."""
    totals: tuple[str, ...] = (TOTAL,)
    terms: Mapping[str, str] = field(default_factory=dict)
    """What its labels mean. A column that is one type of error needs no entry."""
    shares_only: bool = False

    @property
    def glossary(self) -> dict[str, str]:
        """Define the table's terms: mention types first, then its types of error, then the rest."""
        first = {term: text for term, text in self.terms.items() if term in TYPE_TERMS}
        kinds = {label: ErrorType(c["type"][0]) for label, c in self.columns.items() if c}
        return {**first, **{label: kind.definition for label, kind in kinds.items()}, **self.terms}


def _columns(**types: ErrorType) -> dict[str, ErrorFilter]:
    return {label: {"type": [kind.value]} for label, kind in types.items()}


_MENTIONS = _columns(Extra=ErrorType.EXTRA_MENTION, Missing=ErrorType.MISSING_MENTION)
_ENTITIES = _columns(Extra=ErrorType.EXTRA_ENTITY, Missing=ErrorType.MISSING_ENTITY)
_PIECES = _columns(Conflated=ErrorType.CONFLATED_ENTITIES, Divided=ErrorType.DIVIDED_ENTITY)
_TYPES = ("name", "nominal", "pronoun")
TYPE_TERMS = {
    "Name": "A mention whose head is a proper noun: “Mara Lind”.",
    "Nominal": "A mention that is neither a name nor a pronoun: “the harbour master”.",
    "Pronoun": "A one-word pronoun or demonstrative: “she”, “its”, “that”.",
}
_OTHER_TERMS = {
    "Zero": "A mention that is understood but not written, such as a dropped subject.",
    "Unknown": "The mention's type is unknown: there are no tags for its language, or it could not"
    " be placed in the text.",
}
_SPAN_LABELS = {
    "NP": "A noun phrase.",
    "POS": "A possessive ending: ’s.",
    "punctuation": "A punctuation mark.",
    "SBAR": "A subordinate clause: “who came late”.",
    "PP": "A prepositional phrase: “of the town”.",
    "DT": "A determiner: “the”.",
    "other": "Any other label, or words that are no single phrase.",
}
_COMPOSITIONS = {
    "0 1 1": "A nominal and a pronoun",
    "1 0 1": "A name and a pronoun",
    "1 1 0": "A name and a nominal",
    "2 0 0": "2 names",
    "0 2 0": "2 nominals",
    "0 0 2": "2 pronouns",
    "3+ 0 0": "3 or more names",
    "0 3+ 0": "3 or more nominals",
    "0 0 3+": "3 or more pronouns",
}
_SINGLETONS = {"1 0 0": "A name alone", "0 1 0": "A nominal alone", "0 0 1": "A pronoun alone"}
PATTERNS = (
    "0 0 1+ | 0 0 1+",
    "0 0 1+ | 0 1+ 1+",
    "0 0 1+ | 0 1+ 0",
    "0 0 1+ | 1+ 1+ 1+",
    "0 0 1+ | 1+ 0 1+",
    "0 0 1+ | 1+ 0 0",
    "0 1+ 0 | 0 1+ 0",
)


def _total(levels: int = 1) -> Category:
    return Category((TOTAL, "")[:levels], {}, adds_up=False)


def table_4_1() -> Scheme:
    return Scheme(
        "4.1",
        "Errors by type",
        "The seven types of Kummerfeld and Klein (2013).",
        ("Error",),
        [*(Category((kind.label,), {"type": [kind.value]}) for kind in ErrorType), _total()],
        {"": {}},
        terms={kind.label: kind.definition for kind in ErrorType},
    )


def table_4_3() -> Scheme:
    terms = {
        "Extra": "The system's mention has words that the gold's lacks.",
        "Missing": "The gold's mention has words that the system's lacks.",
        "Both": "Too long at one end and too short at the other.",
        "Neither": "The same written words, but another head or another unwritten word.",
    }
    names = {label: label[0].upper() + label[1:] for label in _SPAN_LABELS}
    return Scheme(
        "4.3",
        "Span errors, by phrase",
        "The phrase that covers the words by which a mention is too long or too short.",
        ("Phrase",),
        [*(Category((name,), {"span_label": [label]}) for label, name in names.items()), _total()],
        {
            side: {"type": [ErrorType.SPAN_ERROR.value], "span_text": [side.lower()]}
            for side in terms
        },
        terms=terms | {names[label]: text for label, text in _SPAN_LABELS.items()},
    )


def table_4_5(words: Sequence[str], more_types: Sequence[str] = ()) -> Scheme:
    """Define the rows of the thesis's table 4.5.

    `more_types` are those of `zero` and `unknown` that occur.
    """
    kinds = (*_TYPES, *more_types)
    return Scheme(
        "4.5",
        "Mention errors, by type and word",
        "The words are the one-word mentions most often in error, whatever their case.",
        ("By", "Mention"),
        [
            *(Category(("Type", kind.title()), {"mention_type": [kind]}) for kind in kinds),
            Category(("Type", TOTAL), {}, adds_up=False),
            *(Category(("Word", word), {"text": [word]}, adds_up=False) for word in words),
        ],
        _MENTIONS,
        terms=_type_terms(more_types),
    )


def table_4_6(more_types: Sequence[str] = ()) -> Scheme:
    properties: dict[str, tuple[ErrorFilter, str]] = {
        "Text match": ({"match": ["text"]}, "Another mention of the entity has the same words."),
        "Head match": (
            {"match": ["text", "head"]},
            "Another mention of the entity has the same head, or main word. Includes text matches.",
        ),
        "Neither": ({"match": ["neither"]}, "No other mention of the entity has this head word."),
        "Entity type matches": (
            {"entity_type_match": ["matches"]},
            "Another mention of the entity has this one's named-entity type, such as PERSON.",
        ),
        "Entity type differs": (
            {"entity_type_match": ["differs"]},
            "The entity's other mentions have named-entity types, but not this one's.",
        ),
        "Entity type unknown": (
            {"entity_type_match": ["unknown"]},
            "The mention, or the rest of its entity, has no named-entity type.",
        ),
    }
    rows = []
    for kind in (*_TYPES, *more_types):
        of_type = {"mention_type": [kind]}
        for label, (conditions, _) in properties.items() if kind in ("name", "nominal") else ():
            rows.append(Category((kind.title(), label), {**of_type, **conditions}, adds_up=False))
        rows.append(Category((kind.title(), "All"), of_type))
    return Scheme(
        "4.6",
        "Mention errors, by likeness",
        "An extra mention is compared with the system's entity, a missing one with the gold's.",
        ("Type", "Likeness"),
        [*rows, _total(2)],
        _MENTIONS,
        totals=("All", TOTAL),
        terms=_type_terms(more_types) | {k: v[1] for k, v in properties.items()},
    )


def table_4_8(more_types: Sequence[str] = (), *, singletons: bool = False) -> Scheme:
    compositions = _COMPOSITIONS | (_SINGLETONS if singletons else {})
    also = "".join(f", or any {kind} mention" for kind in more_types)
    return Scheme(
        "4.8",
        "Entity errors, by composition",
        "How many names (“Mara”), nominals (“the cook”) and pronouns the entity has.",
        ("Mentions",),
        [
            *(Category((label,), {"composition": [code]}) for code, label in compositions.items()),
            Category((OTHERS,), {"not_composition": list(compositions)}),
            _total(),
        ],
        _ENTITIES,
        terms={OTHERS: f"Three or more mentions, of more than one type{also}."},
    )


def single_type_entities(more_types: Sequence[str] = ()) -> Scheme:
    """Define the share of entities with one type of mention, which section 4.2.3 quotes."""
    return Scheme(
        "4.8",
        "Entities of a single mention type",
        "Only names, only nominals or only pronouns.",
        ("Entities",),
        [
            Category(
                ("Of a single type",), {"mention_type": [*_TYPES, *({"zero"} & set(more_types))]}
            )
        ],
        _ENTITIES,
        shares_only=True,
    )


def table_4_9(more_types: Sequence[str] = (), *, singletons: bool = False) -> Scheme:
    matches = {"Same text": ["text"], "Same head": ["text", "head"], "Neither": ["neither"]}
    rows = [
        Category((kind.title(), label), {"mention_type": [kind], "match": match}, match != ["text"])
        for kind in _TYPES
        for label, match in matches.items()
    ]
    for kind in more_types:
        rows.append(Category((kind.title(), "Any"), {"mention_type": [kind], "size": ["2+"]}))
    rows.append(Category((OTHERS, "Several types"), {"mention_type": ["mixed"]}))
    if singletons:
        rows.append(Category((OTHERS, "One mention"), {"size": ["1"]}))
    terms = {
        "Same text": "All the entity's mentions have the same words.",
        "Same head": "All its mentions have the same head, or main word. Includes the same text.",
        "Neither": "The entity's mentions have different head words.",
    }
    return Scheme(
        "4.9",
        "Entity errors of one type",
        "How alike the mentions are, where all are names, all nominals or all pronouns.",
        ("Type", "Likeness"),
        [*rows, _total(2)],
        _ENTITIES,
        terms=_type_terms(more_types) | terms,
    )


def table_4_10(pronouns: Sequence[str]) -> Scheme:
    pairs = {"composition": ["0 1 1", "1 0 1"]}
    return Scheme(
        "4.10",
        "Entity errors, by pronoun",
        "Entities of a pronoun and one other mention: the first two rows of Table 4.8.",
        ("Pronoun",),
        [
            *(Category((pronoun,), {"pronoun": [pronoun]}) for pronoun in pronouns),
            Category((OTHERS,), {**pairs, "not_pronoun": list(pronouns)}),
            Category(("Any pronoun",), pairs, adds_up=False),
        ],
        _ENTITIES,
        totals=("Any pronoun",),
    )


def table_4_12(more_patterns: Sequence[str] = ()) -> Scheme:
    """Define table 4.12: the thesis's seven patterns, and any others that are common here."""
    patterns = sorted([*PATTERNS, *more_patterns], key=lambda pattern: pattern.split(" | ")[0])
    rows = [Category(tuple(map(_holding, p.split(" | "))), {"pattern": [p]}) for p in patterns]
    return Scheme(
        "4.12",
        "Conflated and divided pieces",
        "The piece is the mentions that are out of place. The rest is the entity that they were"
        " wrongly joined to (conflated) or split from (divided)."
        " Nominals are phrases like “the cook”.",
        ("Piece", "Rest of the entity"),
        [*rows, Category((OTHERS, ""), {"not_pattern": patterns}), _total(2)],
        _PIECES,
    )


def pronoun_pieces() -> Scheme:
    """Define the shares of pieces made of pronouns, which section 4.2.4 discusses."""
    return Scheme(
        "4.12",
        "Pieces that are pronouns",
        "A pronoun link error is a piece of pronouns that is both conflated and divided: split"
        " from its own entity and joined to another.",
        ("Pieces",),
        [
            Category(("A single pronoun",), {"composition": ["0 0 1"]}),
            Category(("Pronoun link errors",), {"pronoun_link": ["yes"]}),
        ],
        _PIECES,
        shares_only=True,
    )


def _holding(counts: str) -> str:
    """ "0 1+ 1+" is "Nominals, pronouns"."""
    kinds = "names", "nominals", "pronouns", "zeros", "unknown"
    held = [kind for kind, count in zip(kinds, counts.split(), strict=False) if count != "0"]
    return ", ".join(held).capitalize()


def _type_terms(more_types: Sequence[str]) -> dict[str, str]:
    return TYPE_TERMS | {kind.title(): _OTHER_TERMS[kind.title()] for kind in more_types}
