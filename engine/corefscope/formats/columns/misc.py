"""Coreference in CoNLL-U's MISC column: CorefUD 1.x and 0.x, GUM's older labels, and Stanza's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from corefscope.formats.columns.brackets import Bracket, Fault, Marked, bracket, paired, parse_cell
from corefscope.formats.columns.nodes import Nodes

_CHAINS = re.compile(r"(?<![^|])(?:coref_chains=|ner=(?=(?:start|middle|end|unit)-))([^|\s]*)")
"""Stanza 1.11 to 1.13 write the chains as a second `ner`."""
_CHAIN = re.compile(r"(start|middle|end|unit)-(?:repr-)?id(\d+)")
_OLD_SPAN = re.compile(r"MentionSpan(\[\d+\])?=([^|\s]*)")
_TYPE_FIRST = re.compile(r"\([a-z]+-\d+(?![^-()])")
_BARRED = re.compile(r"(?<![^|])Entity=([^|]*+(?:\|[^|=]++(?!=))*+)")
"""Up to the next attribute: `(place-3|person-8)` opens one mention and closes another."""
_USUAL = ("eid", "etype", "head")
_JUNK: Bracket = ("", "", "", "", "")


def marked(nodes: Nodes, fields: Sequence[str], fault: Fault) -> list[Marked]:
    """Read the mentions that the MISC column marks. `fields` is the file's `global.Entity`."""
    miscs = nodes.miscs(b"Entity=")
    cells = [f"|{misc}".partition("|Entity=")[2].partition("|")[0] for misc in miscs.values()]
    if first := next(filter(None, cells), ""):  # `NamedEntity=` is another attribute.
        if not fields and _TYPE_FIRST.match(first):  # GUM before version 2.8.
            fields = ("etype", "eid")
            cells = ["".join(_BARRED.findall(misc)[:1]) for misc in miscs.values()]
        return paired(zip(miscs, map(_parser(tuple(fields) or _USUAL), cells), strict=True), fault)
    if miscs := nodes.miscs(b"MentionSpan"):
        return list(_listed_on_heads(miscs, nodes.row_of, fault))
    chains = (
        (row, _CHAINS.search(misc)) for row, misc in nodes.miscs(b"(?:coref_chains|ner)=").items()
    )
    return paired(((row, _stanza_brackets(match[1])) for row, match in chains if match), fault)


@lru_cache(maxsize=16)
def _parser(fields: tuple[str, ...]) -> Callable[[str], list[Bracket]]:
    """From a cell to its brackets. One pattern does it where the fields are in the usual order."""
    names = [{"GRP": "eid", "entity": "etype"}.get(field, field) for field in fields]
    usual = [name for name in _USUAL if name in names]
    if names[: len(usual)] == usual == list(_USUAL[: len(usual)]) and usual:
        more = "".join("-?([^-()]*+)" if name in usual else "()" for name in _USUAL[1:])
        return re.compile(rf"\(([^-()]++){more}[^()]*+(\)?)|([^-()]++)[^()]*+\)|\S+").findall

    def parse(label: str, shut: str, closed: str) -> Bracket:
        # A closing bracket has the id alone, or the whole label again.
        values = dict(zip(names, (label or closed).split("-"), strict=False))
        entity = values.get("eid", label or closed)
        return bracket(entity, label, shut, values.get("etype", ""), values.get("head", ""))

    return lambda cell: [parse(b[0], b[3], b[4]) for b in _or_junk(parse_cell(cell.strip()))]


def _or_junk(brackets: Sequence[Bracket] | None) -> Sequence[Bracket]:
    return [_JUNK] if brackets is None else brackets


def _stanza_brackets(cell: str) -> Iterator[Bracket]:
    """From `start-repr-id0,unit-id1`. Stanza gives a word one such mark for each mention."""
    for mark in map(_CHAIN.fullmatch, cell.split(",")):
        if not mark:
            yield _JUNK
        elif mark[1] != "middle":
            yield bracket(mark[2], mark[1] != "end", mark[1] != "start")


def _listed_on_heads(
    miscs: dict[int, str], row_of: Callable[[int, str], int], fault: Fault
) -> Iterator[Marked]:
    """CorefUD 0.x gives each mention on its head: `ClusterId[2]=c7|MentionSpan[2]=3-5,8`."""
    for row, misc in miscs.items():
        for layer, span in _OLD_SPAN.findall(misc):
            values = dict(pair.partition("=")[::2] for pair in misc.strip().split("|"))
            entity, kind = (values.get(name + layer, "") for name in ("ClusterId", "ClusterType"))
            bounds = [piece.split("-") for piece in span.split(",")]
            pieces = [(row_of(row, ids[0]), row_of(row, ids[-1])) for ids in bounds]
            if not entity or not all(0 <= first <= last for first, last in pieces):
                fault(row, entity, f"has no ClusterId, or no words {span[:60]} in the sentence")
                continue
            head = sum(max(0, min(last, row) - first + 1) for first, last in pieces)
            for number, (first, last) in enumerate(pieces, 1):
                name = f"{entity}[{number}/{len(pieces)}]" if len(pieces) > 1 else entity
                yield [first, last, name, kind, str(head)]
