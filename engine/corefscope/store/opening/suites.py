"""A suite: a folder of gold files, each a dataset, and folders whose files pair with them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.formats.detection import UnknownFormatError
from corefscope.formats.folders import note_skipped
from corefscope.formats.reading import Tally, some
from corefscope.formats.source import files_in, stem_of
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import CorefscopeError, InputError, Notice, counted
from corefscope.store.opening.groups import Groups, in_groups, members, open_systems
from corefscope.store.opening.inputs import Gold, System, open_gold, open_inputs
from corefscope.store.opening.naming import names_apart
from corefscope.store.storage import Store

_ROLE = re.compile(
    r"[-_.](?:gold|key|pred(?:s|ictions?|icted)?|sys(?:tem)?|out(?:put)?|response)(?=\.|$)"
)
_COREFUD = re.compile(r"-corefud-\w+$")


def open_datasets(
    gold: Gold,
    systems: Sequence[System],
    groups: Groups,
    *,
    by: str | None,
    store: Store | None = None,
    options: ReadOptions = DEFAULT_READING,
) -> dict[str, tuple[Corpus, list[Run]]]:
    """Open a suite if it is to be scored `by` dataset, and otherwise one corpus under its label."""
    if by:
        return open_suite(gold, systems, groups, store=store, options=options)
    corpus, runs = open_systems(gold, systems, groups, store=store, options=options)
    return {corpus.label: (corpus, runs)}


def open_suite(
    gold: Gold,
    systems: Sequence[System] = (),
    groups: Groups | None = None,
    *,
    store: Store | None = None,
    options: ReadOptions = DEFAULT_READING,
) -> dict[str, tuple[Corpus, list[Run]]]:
    """Each dataset with the runs that have it. A run has its folder's name on every dataset."""
    store = (store or Store()).as_listed()
    found = members(systems, groups or {})
    if not found:
        raise CorefscopeError("Name a folder of a system's files, with one file for each dataset.")
    folders = [_folder(source) for _, source in found]
    datasets = _datasets(_folder(gold), store, options)
    suite: dict[str, tuple[Corpus, list[Run]]] = {name: (c, []) for name, c in datasets.items()}
    names = names_apart(list(map(stem_of, folders)), folders, [group for group, _ in found])
    opened = [
        (dataset, replace(run, name=name), group)
        for (group, _), folder, name in zip(found, folders, names, strict=True)
        for dataset, run in _paired(folder, datasets, store, options).items()
    ]
    grouped = in_groups([run for _, run, _ in opened], [group for *_, group in opened])
    for (dataset, *_), run in zip(opened, grouped, strict=True):
        suite[dataset][1].append(run)
    return suite


def _folder(source: object) -> Path:
    if isinstance(source, str | Path) and Path(source).is_dir():
        return Path(source)
    name = source if isinstance(source, str | Path) else "One of the inputs"
    raise CorefscopeError(
        f"{name} is not a folder. To score by dataset, the gold and each run must be a folder with "
        "one file for each dataset."
    )


def _datasets(folder: Path, store: Store, options: ReadOptions) -> dict[str, Corpus]:
    """A dataset has its file's name, with its subfolders where several files have that name."""
    read, skipped = {}, []
    for file in files_in(folder):
        try:
            read[file] = open_gold(file, store=store, options=options)
        except UnknownFormatError as error:
            skipped.append(error)
    if not read:
        raise InputError(folder, None, "holds no file in a known format.")
    tally = Tally(stem_of(folder))
    note_skipped(tally, skipped, read)
    passed_over = tally.finish(lenient=options.lenient)
    stems = Counter(map(stem_of, read))
    datasets: dict[str, Corpus] = {}
    for file, corpus in read.items():
        name = stem_of(file) if stems[stem_of(file)] == 1 else _place(file, folder)
        if name in datasets:
            raise InputError(folder, None, f"has two files for the dataset {name}. Keep one.")
        said = () if datasets else passed_over
        datasets[name] = replace(corpus, name=name, notices=(*said, *corpus.notices))
    return datasets


def _paired(
    folder: Path, datasets: Mapping[str, Corpus], store: Store, options: ReadOptions
) -> dict[str, Run]:
    candidates: dict[str, list[Path]] = {}
    unused = []
    called = _spellings(datasets)
    for file in files_in(folder):
        own = [f"{place}." for place in (_place(file, folder), file.name)]
        own += [_ROLE.sub("", place) for place in own]
        fitting = (name for name in called if any(place.startswith(f"{name}.") for place in own))
        if name := max(fitting, key=len, default=""):
            candidates.setdefault(called[name], []).append(file)
        else:
            unused.append(file)
    if not candidates:
        raise InputError(folder, None, f"has no file named for a dataset: {some(datasets, 5)}.")
    runs: dict[str, Run] = {}
    for name, files in candidates.items():
        read, failures = {}, []
        for file in files:
            try:
                read[file] = open_inputs(datasets[name], [file], store=store, options=options)[1][0]
            except UnknownFormatError as error:  # Such as a log beside the predictions.
                failures.append(error)
        if not read:
            raise failures[0]
        if len(read) > 1:
            both = some([str(file.relative_to(folder)) for file in read], 3)
            raise InputError(folder, None, f"has several files for the dataset {name}: {both}.")
        unused += [file for file in files if file not in read]
        (runs[name],) = read.values()
    first = next(iter(runs))
    said = _passed_over(folder, unused, "that no dataset pairs with")
    return runs | {first: replace(runs[first], notices=(*said, *runs[first].notices))}


def _spellings(datasets: Collection[str]) -> dict[str, str]:
    """What a system may call each dataset: its name, less the gold's endings if that is clear."""
    shorter = {
        (spelling, name)
        for name in datasets
        for spelling in (_ROLE.sub("", name), _COREFUD.sub("", _ROLE.sub("", name)))
    }
    uses = Counter(spelling for spelling, _ in shorter)
    return {s: name for s, name in shorter if uses[s] == 1} | {name: name for name in datasets}


def _place(file: Path, folder: Path) -> str:
    return (file.relative_to(folder).parent / stem_of(file)).as_posix()


def _passed_over(folder: Path, files: Sequence[Path], why: str) -> tuple[Notice, ...]:
    if not files:
        return ()
    names = [file.name for file in files]
    text = f"{stem_of(folder)}: skipped {counted(len(names), 'file')} {why}: {some(names, 5)}."
    return (Notice("skipped_files", text, len(names), names[0]),)
