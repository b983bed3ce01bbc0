"""Renaming a stored run, and changing which system it is a run of."""

from dataclasses import replace

from corefscope.formats.atomic import write_together
from corefscope.problems import CorefscopeError
from corefscope.store.files.answers_file import answers_path, encode_answers, with_answers
from corefscope.store.files.listings import RunInfo
from corefscope.store.files.locking import writing
from corefscope.store.files.run_file import encode_run, read_run_file
from corefscope.store.names import check_name, folded
from corefscope.store.storage import Store


def edit_run(store: Store, info: RunInfo, *, name: str, system: str, seed: int | None) -> None:
    """Give a run of the user's this name, system and seed. Tags and notes do not depend on them."""
    if info.shipped:
        raise CorefscopeError(f"{info.name} comes with corefscope and cannot be changed.")
    check_name(name, "run")
    with writing(store.home):
        others = (run for run in store.runs(info.corpus) if run.path != info.path)
        if any(run.split == info.split and folded(run.name) == folded(name) for run in others):
            raise CorefscopeError(f"The run {name} exists already. Choose another name.")
        old = with_answers(read_run_file(info.path), info.path)
        run = replace(old, name=name, provenance=replace(old.provenance, system=system, seed=seed))
        path = info.path.with_name(name + info.path.name.removeprefix(info.name))
        data = encode_run(run)
        answers = encode_answers(run, data)
        # A run is named by its file, so renaming that comes last, and never leaves two of it.
        write_together({info.path: data} | ({answers_path(info.path): answers} if answers else {}))
        if answers:
            answers_path(info.path).replace(answers_path(path))
        info.path.replace(path)
