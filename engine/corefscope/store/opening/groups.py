"""Systems of several runs: from names and globs to runs that each know their system."""

import glob
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.formats.source import stem_of
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import BrokenInputError, CorefscopeError, InputError, Notice
from corefscope.store.files.listings import RunInfo
from corefscope.store.names import folded
from corefscope.store.opening.inputs import Gold, System, open_gold, open_inputs
from corefscope.store.storage import Store

Groups = Mapping[str, Sequence[System]]
"""Each system's runs. A string may be a glob of files, or of stored runs' names."""


def open_systems(
    gold: Gold,
    systems: Sequence[System] = (),
    groups: Groups | None = None,
    *,
    store: Store | None = None,
    options: ReadOptions = DEFAULT_READING,
) -> tuple[Corpus, list[Run]]:
    """Open the inputs as `open_inputs` does, and record each group's name as its runs' system.

    The name of a stored system stands for all its runs. With no system and no group, the runs are
    all that are stored on the gold, less the oracles.
    """
    store = (store or Store()).as_listed()
    corpus = open_gold(gold, store=store, options=options, alone=not (systems or groups))
    is_stored = isinstance(gold, Corpus) or (isinstance(gold, str) and not _exists(gold))
    listed = store.runs(corpus.label) if is_stored else []
    stored = [info for info in listed if not info.provenance.oracle]
    if systems or groups:
        named = [each for system in systems for each in _runs_of(system, stored)]
    elif corpus.holds_predictions and not isinstance(gold, Corpus):
        named = [gold]
    else:
        named = list(dict.fromkeys(info.name for info in stored if not info.problem))
        damaged = (Notice("unopened_run", info.problem) for info in stored if info.problem)
        corpus = replace(corpus, notices=(*corpus.notices, *damaged))
    found = members(named, groups or {}, [info.name for info in stored])
    names, sources = [group for group, _ in found], [source for _, source in found]
    try:
        corpus, runs = open_inputs(corpus, sources, store=store, options=options, groups=names)
    except InputError as error:
        twice = isinstance(error, BrokenInputError) and error.code == "repeated_document"
        for path in (Path(each) for each in systems if isinstance(each, str | Path)):
            if path in Path(error.file).parents:
                error.flags = error.flags or _group_advice(path)
            elif twice and path.name == error.file and path.is_dir():
                error.flags = f"{_group_advice(path)} {error.flags}"
        raise
    for at, (system, run) in enumerate(zip(named, runs, strict=False)):
        if isinstance(system, str | Path) and os.path.isdir(system):  # noqa: PTH112
            notices = (
                replace(n, flags=_group_advice(system)) if n.code == "repeated_document" else n
                for n in run.notices
            )
            runs[at] = replace(run, notices=tuple(notices))
    return corpus, in_groups(runs, names)


def members(
    systems: Sequence[System], groups: Groups, stored: Sequence[str] = ()
) -> list[tuple[str, System]]:
    """Every run to open, after the name of its group, which is "" for one that stands alone."""
    found: list[tuple[str, System]] = [("", system) for system in systems]
    for name, patterns in groups.items():
        if not (name and patterns):
            raise CorefscopeError("A group needs a name, and at least one run.")
        own: list[System] = []
        for pattern in patterns:
            matches = _matches(name, pattern, stored) if isinstance(pattern, str) else [pattern]
            own += [each for each in matches if not isinstance(each, str | Path) or each not in own]
        found += [(name, each) for each in own]
    return found


def in_groups(runs: Sequence[Run], groups: Sequence[str]) -> list[Run]:
    for run, group in zip(runs, groups, strict=True):
        if not group and (name := run.provenance.system or run.name) in groups:
            raise CorefscopeError(f"{name} names both a group and a system. Rename the group.")
    return [
        replace(run, provenance=replace(run.provenance, system=group)) if group else run
        for run, group in zip(runs, groups, strict=True)
    ]


def parse_groups(arguments: Iterable[str]) -> dict[str, list[str]]:
    """Parse arguments of the form `NAME=GLOB`.

    A name that is repeated has the runs of all its globs.
    """
    groups: dict[str, list[str]] = {}
    for argument in arguments:
        name, _, pattern = argument.partition("=")
        # A bare glob may hold the sign too, as `out/epoch=*` does.
        if not (name.strip() and pattern) or files_of(argument):
            raise CorefscopeError(
                f"{argument!r} is not a group.", "Write --group NAME=GLOB, as in 'big=big/*.conll'."
            )
        groups.setdefault(name.strip(), []).append(pattern)
    return groups


def files_of(pattern: str) -> list[Path]:
    """What a glob finds, with `run_2` before `run_10`. A path that exists is not a glob."""
    path = os.path.expanduser(pattern)  # noqa: PTH111
    found = [path] if _exists(path) else glob.glob(path, recursive=True)  # noqa: PTH207
    return [Path(each) for each in sorted(found, key=_in_counting_order)]


def _matches(group: str, pattern: str, stored: Sequence[str]) -> Sequence[System]:
    names = {name for name in stored if fnmatchcase(folded(name), folded(pattern))}
    paths = files_of(pattern)
    # A trained model's folder often has the name of its run.
    if names and all(path.is_dir() for path in paths):
        return sorted(names, key=_in_counting_order)
    if not paths:
        raise CorefscopeError(f"The group {group} is empty: {pattern} matches no file and no run.")
    return paths


def _group_advice(folder: str | Path) -> str:
    """For one that does not read as one run, and may be a folder of seeds."""
    group = f"--group '{stem_of(Path(folder))}={Path(folder, '*')}'"
    return f"The folder was read as one run. If it holds several, give {group}."


def _runs_of(system: System, stored: Sequence[RunInfo]) -> Sequence[System]:
    if not isinstance(system, str) or os.path.isfile(system):  # noqa: PTH113
        return [system]
    own = (info for info in stored if folded(system) == folded(info.provenance.system or info.name))
    return list(dict.fromkeys(info.name for info in own)) or [system]


def _exists(path: str) -> bool:
    return os.path.exists(path)  # noqa: PTH110


def _in_counting_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)
