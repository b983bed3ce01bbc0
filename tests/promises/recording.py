"""Answers as small JSON values, and what a later answer may change in them."""

import json
import math
import os
import re
import zlib
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
RECORDING = "RECORD_PROMISES" in os.environ
SOME_TEXT = "(some text)"

# Sentences may be reworded, and the rest depends on the machine.
_FREE = {"warnings", "explanation", "problem", "note", "credit", "home", "path", "hardware"}
_FIGURE = re.compile(r"(?<![\w.])\d+(?:[,.]\d+)*(?!\w)")
_SHORT, _FIGURES = 10, 40


def figures(text):
    """The figures of a text. The first are recorded, and a later text must have them somewhere."""
    return {"figures": " ".join(_FIGURE.findall(text)[: _FIGURES if RECORDING else None])}


def among(items):
    """A list that may grow, in any order."""
    return {"among": sorted(items)}


def plain(value, key=""):
    """A value as JSON. A long list of rows becomes columns, and a long column its digest."""
    if hasattr(value, "columns"):
        table = value if value.index.names == [None] else value.reset_index()
        value = {name: column.tolist() for name, column in table.items()}
    elif hasattr(value, "to_dict"):
        value = value.to_dict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if key in _FREE:
        return SOME_TEXT if value else None
    if isinstance(value, dict):
        if value.keys() in ({"figures"}, {"among"}):
            return value
        return {_heading(name): plain(each, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return _plain_list(value)
    if key == "signature":
        return among(part for part in value.split("|") if not part.startswith("corefscope:"))
    if isinstance(value, float):
        return round(value, 8) if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def _heading(name):
    return " / ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _plain_list(values):
    if len(values) > 1 and all(isinstance(row, dict) for row in values):
        names = dict.fromkeys(name for row in values for name in row)
        return plain({name: [row.get(name) for row in values] for name in names})
    values = [plain(each) for each in values]
    if len(values) <= _SHORT:
        return values
    digest = {"length": len(values), "first": values[:2]}
    if all(isinstance(each, int | float | None) for each in values):
        weighted = (place * (each or 0) for place, each in enumerate(values, 1))
        return digest | {"sum by place": round(sum(weighted), 6)}
    return digest | {"crc32": zlib.crc32(json.dumps(values).encode())}


def broken(then, now, at=""):
    """Each way in which `now` loses or changes something of `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name not in now:
                yield f"{at}/{name} is gone"
            elif name == "figures":
                if lost := Counter(value.split()) - Counter(now[name].split()):
                    yield f"{at} has lost the figures {list(lost)}"
            elif name == "among":
                yield from (f"{at} has lost {each}" for each in value if each not in now[name])
            elif value is not None or name not in _FREE:  # A warning may be added.
                yield from broken(value, now[name], f"{at}/{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from broken(*pair, f"{at}/{place}")
    elif isinstance(then, float) and isinstance(now, int | float):
        if not math.isclose(then, now, rel_tol=1e-7, abs_tol=2e-8):
            yield f"{at} was {then}, and is {now}"
    elif then != now:
        yield f"{at} was {then!r}, and is {now!r}"


class Answers:
    """One file of `answers/`. Call it with a name and today's answer."""

    def __init__(self, name):
        self.file = HERE / "answers" / f"{name}.json"
        self.recorded = json.loads(self.file.read_bytes()) if self.file.exists() else {}

    def __call__(self, name, answer):
        now = json.loads(json.dumps(plain(answer)))
        if RECORDING and name not in self.recorded:
            self.recorded[name] = now
            self.file.write_text(_laid_out(self.recorded) + "\n", encoding="utf-8")
        faults = list(broken(self.recorded[name], now, name))
        assert not faults, "\n".join(faults)


def _laid_out(value, indent=""):
    line = json.dumps(value, ensure_ascii=False)
    if len(line) <= 160 or not isinstance(value, dict):
        return line
    inner = indent + " "
    rows = (f"{inner}{_laid_out(name)}: {_laid_out(each, inner)}" for name, each in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
