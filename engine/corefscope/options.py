"""What a user can choose about scoring and reading, each declared once.

The commands' flags, the API's keywords, the dashboard's address, the cache keys and the signature
are all derived from these fields.
"""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, Literal, get_args, get_origin

from corefscope import glossary
from corefscope.problems import CorefscopeError, choose_from
from corefscope.version import VERSION

Singletons = Literal["auto", "keep", "drop"]
SyntaxChoice = Literal["auto", "trees", "dependencies", "spacy", "words"]


def _option(default: object, noun: str, help: str, shape: str = "NAME") -> Any:
    """`noun` names it in messages. `help` serves commands and pages, so it names no flag.

    `shape` stands for a value that is free text.
    """
    return field(default=default, metadata={"noun": noun, "help": help, "shape": shape})


def choices(option: Field[Any]) -> tuple[str, ...]:
    """List the values that an option accepts. Empty if any value of its type will do."""
    return get_args(option.type) if get_origin(option.type) is Literal else ()


@dataclass(frozen=True)
class _Options:
    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if choices(option) and value not in choices(option):
                advice = choose_from(choices(option), value)
                raise CorefscopeError(f"Unknown {option.metadata['noun']} {value!r}. {advice}")

    @property
    def chosen(self) -> dict[str, Any]:
        """The options that are not at their default."""
        return {
            f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default
        }


@dataclass(frozen=True)
class Scoring(_Options):
    """Every choice that changes a score."""

    singletons: Singletons = _option(
        "auto",
        "singleton policy",
        f"{glossary.SINGLETON} auto keeps them if the gold annotates them, "
        "unless it is CorefUD data.",
    )
    syntax: SyntaxChoice = _option(
        "auto",
        "syntax source",
        "Where heads and mention types come from. auto uses the best source that is available.",
    )

    documents: Literal["auto", "all", "common", "unseen", "common-unseen"] = _option(
        "auto",
        "choice of documents",
        "Which documents to score. With all, a document that a run lacks is scored as empty; with"
        " common, it is left out. auto means all, unless the run was stored as covering only some"
        " documents. unseen leaves out a run's training documents.",
    )
    match: Literal["auto", "exact", "partial", "head"] = _option(
        "auto",
        "match",
        "When a system's mention matches a gold mention: exact needs the same words, partial needs"
        " it to lie inside the gold mention and cover its head, and head needs the same head. auto"
        " means head on CorefUD data, as in its shared task, and otherwise exact.",
    )
    zeros: Literal["dependent", "linear"] = _option(
        "dependent",
        "matching of zeros",
        "Whether zero mentions are matched by the word that they depend on, or by their position.",
    )

    def signature(self, **found: str) -> str:
        """Describe the options in one line.

        Defaults are left out, so a new option changes no older signature.

        `found` says what an option came to, or what was scored.
        """
        parts = {"corefscope": VERSION, **self.chosen, **found}
        if self.match == "exact":  # What auto comes to on most golds.
            del parts["match"]
        return "|".join(f"{name}:{value}" for name, value in parts.items())


@dataclass(frozen=True)
class ReadOptions(_Options):
    """The options for reading files. They apply to a system's file as they stand."""

    format: str | None = _option(None, "format", "The system file's format. Default: detected.")
    offsets: Literal["auto", "words", "subtokens"] = _option(
        "auto", "offsets", "What the offsets count in a file that has a subtoken_map."
    )
    lenient: bool = _option(
        False,
        "leniency",
        "Go on with input that is known to be broken, and warn instead of stopping.",
    )
    gold_format: str | None = _option(None, "format", "The gold file's format. Default: detected.")
    fields: str | None = _option(
        None,
        "fields",
        "How to read a system's JSON that has its own field names:"
        " words=NAME,clusters=NAME,key=NAME,unit=words|characters,end=included|excluded. Any may be"
        " left out.",
        "FIELDS",
    )
    gold_fields: str | None = _option(
        None, "fields", "Like --fields, but for the gold file.", "FIELDS"
    )
    language: str | None = _option(
        None,
        "language",
        "The text's language, by name or by a code such as cs. It also chooses among the languages"
        " of a CoNLL-2012 folder. Default: detected.",
        "<english|chinese|arabic|...>",
    )
    encoding: str | None = _option(
        None,
        "encoding",
        "The encoding of any file that is not UTF-8, such as cp1250. Default: detected.",
    )
    relations: str | None = _option(
        None,
        "relations",
        "More names of relations that mean coreference, in files that link their mentions, as "
        "brat's, WebAnno's and Label Studio's do.",
        "NAME,NAME",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            advice = "Give a name that Python knows, such as cp1250, latin-1 or koi8-r."
            raise CorefscopeError(f"Unknown encoding {self.encoding!r}. {advice}") from None

    @property
    def for_gold(self) -> "ReadOptions":
        return replace(self, format=self.gold_format, offsets="auto", fields=self.gold_fields)


def from_keywords(keywords: Mapping[str, Any]) -> tuple[Scoring, ReadOptions]:
    """Sort keywords into scoring and reading options. Any other keyword raises a TypeError."""
    scoring = {option.name for option in fields(Scoring)}
    reading = {option.name for option in fields(ReadOptions)}
    for name in keywords.keys() - scoring - reading:
        advice = choose_from(sorted(scoring | reading), name)
        raise TypeError(f"Unexpected keyword argument {name!r}. {advice}")
    return (
        Scoring(**{name: keywords[name] for name in keywords.keys() & scoring}),
        ReadOptions(**{name: keywords[name] for name in keywords.keys() & reading}),
    )


DEFAULT_SCORING = Scoring()
DEFAULT_READING = ReadOptions()
