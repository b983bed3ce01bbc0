"""WebAnno and INCEpTION TSV 3: entities as chains, as related spans, or as a feature of spans."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from corefscope.formats.annotation.links import (
    ENTITY_LABEL,
    UNLINKED,
    are_entity_types,
    entity_names,
    is_coreference,
    names_coreference,
    says_nothing,
)
from corefscope.formats.annotation.webanno_rows import SIGNATURE, Extent, Layer, Row, Sheet, sheets
from corefscope.formats.reading import Draft, NoticeKind, Reading, shorten, some
from corefscope.formats.source import Source

_NUMBERED = re.compile(r"(.*?)(?:\[(\d+)\])?")
_CHAIN = re.compile(r"(.*)(?<!\\)->(\d+)-(\d{1,9})")
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
# What layers and features are called.
_MENTIONS = re.compile(r"referent|mention|markable|co-?ref", re.I)
_KIND = re.compile(r".*(?:type|label|relation|kind|value)", re.I)
_NUMBERING = re.compile(
    r"(?:(?:co-?ref(?:erence)?|entity|referent|character)_?)?"
    r"(?:(?:cluster|chain|set|group)_?(?:id|index|number|name)?|identifier)"
    r"|(?:co-?ref(?:erence)?|entity|referent|character)_?(?:id|index|number|name)|eid",
    re.I,
)
_NAMING = re.compile(r"entity|referent|character|co-?ref(?:erence)?|name", re.I)

NAMED = NoticeKind(
    "entities_by_feature",
    "document",
    "mentions with the same value of a feature are read as one entity in {}",
)

_Mentions = list[tuple[Extent, str]]


def recognises(opening: str) -> bool:
    return bool(SIGNATURE.search(opening[:2000]))


def final_versions(files: list[Path]) -> list[Path]:
    """Of an exported project, keep the curated documents, and the annotated ones that are not.

    A project has `source/DOCUMENT`, `annotation/DOCUMENT/USER.tsv` and
    `curation/DOCUMENT/CURATION_USER.tsv`.
    """
    earlier = set()
    for file in (f for f in files if f.suffix == ".tsv" and _is_in_a_project(f)):
        earlier.add(file.parents[2] / "source")
        if file.parent.parent.name == "curation":
            earlier.add(file.parents[2] / "annotation" / file.parent.name)
    final = [file for file in files if file.stem != "INITIAL_CAS" and file.parent not in earlier]
    return final or files


def _is_in_a_project(file: Path) -> bool:
    return file.parent.parent.name in ("annotation", "curation") and bool(file.parent.suffix)


def named_by(file: Path) -> Path:
    """The path that names a file's document. In a project, that is its folder, `story.txt`."""
    return file.parent if _is_in_a_project(file) or file.stem == "CURATION_USER" else file


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    for sheet in sheets(source):
        yield sheet.draft(list(_chains(sheet, reading)) or _spans(sheet, reading))


def _extend(extents: dict[str, Extent], name: str, row: Row) -> None:
    extents[name] = (extents.get(name, (row,))[0], row)


def _title(layer: Layer) -> str:
    """The name that its author gave it: `Coref`, of `webanno.custom.Coref`."""
    return layer.name.rpartition(".")[2]


def _named_for_coreference(layers: list[Layer], reading: Reading) -> list[Layer]:
    return [layer for layer in layers if names_coreference(_title(layer), reading)]


def _chains(sheet: Sheet, reading: Reading) -> Iterator[tuple[Extent, str]]:
    """`ana->2-3` marks the rows of chain 2's third mention, and labels its link to the next.

    If some chain layers are named for coreference, the others are only counted.
    """
    chains = [layer for layer in sheet.layers if layer.kind == "CH"]
    chosen = _named_for_coreference(chains, reading) or chains
    for layer, column in ((own, column) for own in chains for column in own.columns):
        extents: dict[str, Extent] = {}
        labels: dict[tuple[str, int, str], str] = {}
        for row in sheet.rows:
            for match in filter(None, map(_CHAIN.match, row.values(column))):
                _extend(extents, name := f"{match[2]}-{match[3]} of column {column + 1}", row)
                labels[match[2], int(match[3]), name] = match[1]
        links = []
        for one, other in pairwise(sorted(labels)):
            place = sheet.place._replace(line=extents[one[2]][0].line)
            label = labels[one] if layer in chosen else _title(layer)
            if one[0] == other[0] and is_coreference(
                [label], place, reading, in_coreference_layer=True
            ):
                links.append((one[2], other[2]))
        if layer in chosen:
            entities = entity_names(extents, links)
            yield from ((extent, entities[name]) for name, extent in extents.items())


def _spans(sheet: Sheet, reading: Reading) -> _Mentions:
    own = [layer for layer in sheet.layers if layer.kind == "RL" and "dkpro.core" not in layer.name]
    coreference = _named_for_coreference(own, reading)
    relations = coreference or own
    if len({layer.features[-1] for layer in relations}) > 1:
        names = some(layer.name for layer in relations)
        raise sheet.place.error(f"any of {names} may hold the coreference. Export only one.")
    # A layer without any annotation is not exported, so there may be no relations.
    spans = [layer for layer in sheet.layers if layer.kind == "SP"]
    bases = [
        *(
            layer
            for layer in spans
            if relations and f"BT_{layer.name}" == relations[0].features[-1]
        ),
        *(layer for layer in spans if _MENTIONS.search(layer.name)),
        *(layer for layer in spans if _named_entities(sheet, layer)),
    ]
    if not bases:
        return []
    extents: dict[str, Extent] = {}
    for row, name, _ in _values(sheet, bases[0].columns[0]):
        _extend(extents, name, row)
    links = []
    for layer in (layer for layer in own if layer.features[-1] == relations[0].features[-1]):
        for line, one, other in _links(sheet, layer, coreference, reading):
            if one in extents and other in extents:
                links.append((one, other))
            else:
                cause = "a relation leads to no mention: it is damaged, or the file is cut off"
                reading.broken(sheet.place._replace(line=line), "", cause)
    entities, file = entity_names(extents, links), Path(sheet.place.file).name
    if not links and (named := _named_entities(sheet, bases[0])):
        reading.has_links = True
        entities |= {name: f"“{value}”" for name, value in named.items()}
        if not _are_numbers(named):
            reading.count(NAMED, f"“{shorten(next(iter(named.values())))}”, in {file}")
    elif extents and not links:
        reading.count(UNLINKED, file)
    return [(extent, entities[name]) for name, extent in extents.items()]


def _values(sheet: Sheet, column: int) -> Iterator[tuple[Row, str, str]]:
    """Each span on each row, with its name and its value. Without a number, the row names it."""
    for row in sheet.rows:
        for match in filter(None, map(_NUMBERED.fullmatch, row.values(column))):
            yield row, match[2] or row.cells[0], match[1]


def _named_entities(sheet: Sheet, layer: Layer) -> dict[str, str]:
    """Each span's entity, if a feature names it. GUM's feature `entity` holds types instead."""
    choices: list[tuple[int, dict[str, str]]] = []
    for feature, column in zip(layer.features, layer.columns, strict=True):
        values = {name: v for _, name, v in _values(sheet, column) if v not in ("*", "_", "")}
        is_alone = len(layer.features) == 1 and _MENTIONS.search(layer.name)
        if not values:
            continue
        if _NUMBERING.fullmatch(feature):
            choices.append((0, values))
        elif _NAMING.fullmatch(feature) and not are_entity_types(values.values()):
            choices.append((1, values))
        elif (is_alone or feature.lower() == "id") and _are_numbers(values):
            choices.append((2, values))
        elif feature.lower() == "label" and all(map(ENTITY_LABEL.fullmatch, values.values())):
            choices.append((3, values))
    return min(choices, key=lambda choice: choice[0], default=(0, {}))[1]


def _are_numbers(values: dict[str, str]) -> bool:
    """Such as `7` or `e7`."""
    return all(value[-1].isdecimal() for value in values.values())


def _links(
    sheet: Sheet, layer: Layer, coreference: list[Layer], reading: Reading
) -> Iterator[tuple[int, str, str]]:
    """`2-6[4_0]` links span 4, at word 2-6, to the span on this row that has no number.

    A link without a label goes by its layer's name. A name such as `Relation` passes for none,
    unless the file has layers that are named for `coreference`.
    """
    named, title = layer in coreference, _title(layer)
    features = list(zip(layer.features, layer.columns, strict=True))[:-1]
    columns = [c for name, c in features if _KIND.fullmatch(name)] or layer.columns[:-1]
    for row in sheet.rows:
        for index, value in enumerate(row.values(layer.columns[-1])):
            labels = [label for c in columns for label in row.values(c)[index : index + 1]]
            place = sheet.place._replace(line=row.line)
            labels = [label.replace("\\", "") for label in labels if label not in ("*", "_")]
            if not labels and (coreference or not says_nothing(title)):
                labels = [title]
            if is_coreference(labels, place, reading, in_coreference_layer=named):
                word, one, other = (
                    m.groups("0") if (m := _SOURCE.fullmatch(value.strip())) else "000"
                )
                yield row.line, word if one == "0" else one, row.cells[0] if other == "0" else other
