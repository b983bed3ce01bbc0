"""Label Studio's JSON export: tasks, each with a text, labelled spans and relations."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from corefscope.formats.annotation.links import ENTITY_LABEL, is_coreference
from corefscope.formats.annotation.standoff import Link, Quoted, draft_of
from corefscope.formats.reading import Draft, NoticeKind, Place, Reading, shorten
from corefscope.formats.records.fields import encodable, keyed, list_of, show, whole_numbers
from corefscope.formats.records.objects import Record
from corefscope.problems import Notice

_LISTS = ("annotations", "completions", "predictions")
"""Before version 1.0, annotations were called completions."""
_ADDRESS = re.compile(r"(?:/data/|(?:https?|s3|gs|azure-blob)://)\S+")

UNANNOTATED = NoticeKind("unannotated_task", "task", "left out {} with no annotation")
SEVERAL = NoticeKind(
    "several_annotations",
    "task",
    "read only the first annotation of {} with several, none of them marked as the ground truth",
)


def fits(fields: dict[str, Any]) -> bool:
    listed = any(isinstance(fields.get(name), list) for name in _LISTS)
    return listed and isinstance(fields.get("data"), dict)


def advice(fields: dict[str, Any]) -> str:
    """Advise on a record of Label Studio's JSON-MIN export. Any other record gives ""."""
    text = "Label Studio's JSON-MIN export leaves out the relations. Export the project as JSON."
    return text if {"annotator", "annotation_id"} <= fields.keys() else ""


def read(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    """Read each task as a document.

    The gold is the annotations. A system is the predictions, if the file has any.
    """
    tasks = list(records)
    annotations = [
        _finished(task, "annotations") + _finished(task, "completions") for task in tasks
    ]
    predictions = [_finished(task, "predictions") for task in tasks]
    if both := any(annotations) and any(predictions):
        reading.has_predictions = reading.has_gold_too = True
    predicted = any(predictions) and (reading.side == "system" or not both)
    if predicted and both:
        text = "has both predictions and annotations. The predictions are read as the system's."
        reading.remark(Notice("predictions_read", text))
    for (place, fields), choices in zip(
        tasks, predictions if predicted else annotations, strict=True
    ):
        if not isinstance(data := fields.get("data"), dict):
            raise place.error("each of Label Studio's tasks must have its text under “data”.")
        place = keyed(Record(place, data)).place
        where = place.key or f"line {place.line}"
        if not choices:
            reading.count(UNANNOTATED, where)
            continue
        truths = [choice for choice in choices if choice.get("ground_truth")]
        if len(choices) > 1 and not truths:
            reading.count(SEVERAL, where)
        results = list_of(place, (truths or choices)[0].get("result"), dict, "result")
        mentions = _mentions(place, results, reading)
        links = list(_links(place, results, mentions, reading))
        if _ADDRESS.fullmatch(text := _text(place, data, results, mentions)):
            cause = f"the task has only the address of its text, “{shorten(text)}”."
            raise place.error(f"{cause} Put the text itself in its place, under “data”.")
        yield draft_of(place, text, mentions, links, reading)


def _finished(task: Record, name: str) -> list[dict[str, Any]]:
    """Without those that were skipped. An export may list predictions by their numbers alone."""
    listed = task.fields.get(name)
    objects = (item for item in listed if type(item) is dict) if isinstance(listed, list) else ()
    return [item for item in objects if not item.get("was_cancelled")]


def _mentions(place: Place, results: list[dict[str, Any]], reading: Reading) -> dict[str, Quoted]:
    """A span has a result for its label, and one more for each choice or note about it."""
    mentions: dict[str, Quoted] = {}
    for number, result in enumerate(results):
        if not isinstance(value := result.get("value"), dict) or "start" not in value:
            continue
        name = encodable(str(result.get("id", f"result {number}")))
        offsets = whole_numbers([value["start"], value.get("end")], 2)
        if "startOffset" in value:
            raise place.error("spans of HTML and paragraphs are not read, only of plain text.")
        if not offsets:
            reading.broken(place, "", f"{show(value)} has no whole numbers for its start and end")
        elif name not in mentions or "labels" in value:
            quote = encodable(quote) if isinstance(quote := value.get("text"), str) else ""
            label = next(filter(ENTITY_LABEL.fullmatch, _strings(value.get("labels"))), "")
            label = label or (mentions[name].label if name in mentions else "")
            quote = quote.replace("\\n", "\n")  # Its editor writes a line break so.
            mentions[name] = Quoted(place.line, label, ((offsets[0], offsets[1]),), quote)
    return mentions


def _links(
    place: Place, results: list[dict[str, Any]], mentions: dict[str, Quoted], reading: Reading
) -> Iterator[Link]:
    for result in (result for result in results if result.get("type") == "relation"):
        if is_coreference(_strings(result.get("labels")), place, reading):
            one, other = (encodable(str(result.get(end))) for end in ("from_id", "to_id"))
            if absent := sorted({one, other} - mentions.keys()):
                reading.broken(place, "", f"there is no mention {shorten(absent[0])}")
            else:
                yield one, other


def _text(
    place: Place, data: dict[str, Any], results: list[dict[str, Any]], mentions: dict[str, Quoted]
) -> str:
    """The project's settings name the field, and are not exported. The quotes show which it is."""
    texts = {name: encodable(text) for name, text in data.items() if isinstance(text, str)}
    if not texts:
        raise place.error("each of Label Studio's tasks must have its text under “data”.")
    named = {"text", *(str(result.get("to_name")) for result in results)}

    def merit(name: str) -> tuple[int, bool, int]:
        quoted = sum(mention.quote in texts[name] for mention in mentions.values())
        return quoted, name in named, len(texts[name])

    return texts[max(texts, key=merit)] if len(texts) > 1 else "".join(texts.values())


def _strings(labels: Any) -> list[str]:
    return [encodable(str(label)) for label in labels] if isinstance(labels, list) else []
