"""A run as a stored file. It is stand-off: offsets and fingerprints, and no corpus text."""

from dataclasses import asdict, fields, replace
from pathlib import Path

from corefscope.documents import Alignment, Choice, Detection, Prediction, Provenance, Run
from corefscope.formats.records.candidates import decode_detection, encode_detection
from corefscope.store.files.entities import check_mentions, decode_entities, encode_entities
from corefscope.store.files.envelope import (
    Record,
    decode_notices,
    encode_notices,
    pack,
    reading,
    unpack,
)
from corefscope.store.files.links import decode_links, encode_links

# The JSON type of a provenance field, by the type of its default.
_STORED_AS: dict[type, type | tuple[type, ...]] = {str: str, tuple: list, type(None): (int, float)}


def encode_run(run: Run) -> bytes:
    predictions = run.predictions
    unquoted = [replace(n, example="", cited=False) if n.cited else n for n in run.notices]
    header: Record = {
        "name": run.name,
        "corpus": run.corpus,
        "split": run.split,
        "provenance": {
            name: value
            for name, value in asdict(run.provenance).items()
            if value not in ("", None, ())
        },
        **encode_notices(unquoted),
        "mentions": sum(
            len(entity) for prediction in predictions.values() for entity in prediction.entities
        ),
        "fingerprints": {key: prediction.fingerprint for key, prediction in predictions.items()},
    }
    if run.declares_documents:
        header["declares_documents"] = True
    return pack(
        "run", header, (_record(key, prediction) for key, prediction in predictions.items())
    )


def _record(key: str, prediction: Prediction) -> Record:
    entities = encode_entities(prediction.entities, prediction.heads, with_text=False)
    record: Record = {"key": key, **entities}
    if prediction.choice:
        record["choice"] = prediction.choice
    if prediction.alignment:
        record["alignment"] = asdict(prediction.alignment)
    if detection := prediction.detection:
        record["detection"] = encode_detection(detection)
    return record | encode_links(prediction.links)


def read_run_file(path: Path) -> Run:
    with reading(path, "run"):
        header, records = unpack(path, "run")
        predictions = {
            key: _prediction(record, header["fingerprints"][key]) for key, record in records.items()
        }
        check_mentions(header, (found.entities for found in predictions.values()))
        return Run(
            name=header["name"],
            predictions=predictions,
            corpus=header["corpus"],
            split=header["split"],
            provenance=decode_provenance(header),
            notices=decode_notices(header),
            declares_documents=bool(header.get("declares_documents")),
        )


def _prediction(record: Record, fingerprint: str) -> Prediction:
    entities, heads = decode_entities(record)
    detection, links = _detection(record), decode_links(record)
    choice = Choice(*map(bool, record["choice"])) if "choice" in record else None
    alignment = _alignment(record)
    return Prediction(
        entities, fingerprint, detection, heads, alignment, choice=choice, links=links
    )


def _alignment(record: Record) -> Alignment | None:
    if not (stored := record.get("alignment")):
        return None
    known: Record = {f.name: stored[f.name] for f in fields(Alignment) if f.name in stored}
    known["changed"] = tuple(stored["changed"])
    return Alignment(**known)


def _detection(record: Record) -> Detection | None:
    if not (stored := record.get("detection")):
        return None
    return decode_detection(stored, record["key"])


def decode_provenance(header: Record) -> Provenance:
    """Read a run's provenance, ignoring fields that a later release of the same format adds."""
    values: Record = {}
    for field in fields(Provenance):
        if (value := header["provenance"].get(field.name)) is None:
            continue
        if not isinstance(value, _STORED_AS[type(field.default)]):
            raise TypeError(f"its {field.name} cannot be {value!r:.40}")
        values[field.name] = tuple(value) if isinstance(value, list) else value
    return Provenance(**values)
