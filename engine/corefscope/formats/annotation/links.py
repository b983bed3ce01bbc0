"""Which relations and labels mean coreference, and the entities that links make.

Every reader of relations asks here, so that a name means the same in all formats.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from corefscope.formats.reading import NoticeKind, Place, Reading, shorten, some
from corefscope.problems import Notice

_COREFERENCE = frozenset(
    """coref corefs corefer corefers coreference coreferences coreferent coreferential coreferring
    corefwith coreferswith coreferentwith corefto corefof ident identity identical identicalto
    corefident ana anaphor anaphora anaphoric cata cataphor cataphora cataphoric antecedent
    hasantecedent antecedentof equiv equivalent equivalence same sameas sameentity alias""".split()
)
_FILLER = re.compile(r"^(?:entity|event|mention)(?=.)|(?:link|rel|relation|chain|layer)s?$")
"""What adds nothing to a name: `Event_coreference` and `CorefLink` are coreference."""
_KINDS_OF_COREFERENCE = frozenset({"appos", "apposition", "pred", "disc", "bound"})
"""GUM's coreference layer has these as kinds of link, but LitBank keeps `appos` out of entities."""
_ENTITY_TYPES = frozenset(
    """per person people org organization organisation loc location place gpe fac facility veh
    vehicle misc other object thing abstract event time date animal plant substance quantity
    product group mention markable entity""".split()
)
ENTITY_LABEL = re.compile(r".+-\d+|(?:entity|cluster|chain|coref|e|c)[ _#]?\d+", re.I)
"""A label that says which entity is meant, such as `Emma-0` or `Cluster 2`."""

OTHER_RELATION = NoticeKind(
    "other_relation",
    "relation",
    "passed over {} other than coreference",
    "If some of them mean coreference, name them with --relations.",
)
UNLINKED = NoticeKind("unlinked_document", "document", "no coreference links the mentions of {}")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def names_coreference(name: str, reading: Reading) -> bool:
    """Whether the whole name, without case or punctuation, is known or asked for as coreference."""
    asked = filter(None, map(_plain, (reading.options.relations or "").split(",")))
    return _FILLER.sub("", plain := _plain(name)) in _COREFERENCE or plain in asked


def says_nothing(name: str) -> bool:
    """Whether a name, such as `Relation` or `MentionLink`, leaves open what the link means."""
    return not _FILLER.sub("", _plain(name))


def is_coreference(
    names: Sequence[str], place: Place, reading: Reading, *, in_coreference_layer: bool = False
) -> bool:
    """Whether a relation with these labels joins its mentions. If not, it is counted.

    A relation without any label is coreference.
    """
    named = [name for name in names if _plain(name)]
    kinds = _KINDS_OF_COREFERENCE if in_coreference_layer else ()
    if not named or any(names_coreference(n, reading) or _plain(n) in kinds for n in named):
        reading.has_links = True
        return True
    reading.other_relations.update(named)
    where = Path(place.file).name + (f", line {place.line}" if place.line else "")
    reading.count(OTHER_RELATION, f"“{shorten(named[0])}”, in {where}")
    return False


def check_linked(reading: Reading) -> None:
    """Refuse a whole file or folder that has relations, if none of them is known as coreference."""
    if reading.other_relations and not reading.has_links:
        counts = reading.other_relations.most_common()
        names = some(f"“{shorten(name)}” ({number:,})" for name, number in counts)
        cause = f"no relation is known as coreference, so no mention is linked. There are: {names}."
        notice = Notice(
            "no_link", cause, flags="Name those that mean coreference with --relations NAME,NAME."
        )
        reading.remark(notice, anyway="reads each mention as a singleton")


def are_entity_types(labels: Collection[str]) -> bool:
    """Whether labels such as `person` say what kind of thing is meant, and not which one."""
    return 2 * sum(_plain(label) in _ENTITY_TYPES for label in labels) >= len(labels)


def entity_names(mentions: Iterable[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Group linked mentions into entities: map each mention to one that stands for its group."""
    parents = {mention: mention for mention in mentions}

    def root(mention: str) -> str:
        while (parent := parents[mention]) != mention:
            parents[mention] = mention = parents[parent]
        return mention

    for one, other in links:
        parents[root(one)] = root(other)
    return {mention: root(mention) for mention in parents}
