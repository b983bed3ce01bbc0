"""Report the files in a folder that could not be read."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from corefscope.formats.reading import Tally, some
from corefscope.formats.source import stem_of
from corefscope.problems import InputError, Notice, counted

_ABOUT_THE_CORPUS = re.compile(
    r"(.*[\W_])?(readme|licen[cs]e|copying)([\W_].*)?|notice|notes|authors|citation|change(s|log)"
    r"|makefile|version|manifest|config|splits?|stat(istic)?s|meta(data)?|(dataset_)?infos?",
    re.I,
)


def note_skipped(
    tally: Tally, skipped: Sequence[InputError], read: Iterable[Path], *, gold: bool = True
) -> None:
    """Name the skipped files. One with the same ending as the gold's files is a lost document."""
    endings = set(map(_ending, set(read))) if gold and skipped else set()
    lost, others = [], []
    for error in skipped:
        file = Path(error.file)
        if _ending(file) in endings and not is_about_the_corpus(file):
            lost.append(error)
        else:
            others.append(file.name)
    if lost:
        names = [Path(error.file).name for error in lost]
        cause = lost[0].cause.partition(" These are read:")[0].removesuffix(".")
        text = (
            f"cannot read {counted(len(lost), 'file')} with the same ending as the gold's other "
            f"files: {some(names, 5)}."
        )
        notice = Notice("skipped_files", text, len(lost), cause, True, "Repair or remove them.")
        tally.remark(notice, anyway="leaves them out")
    if others:
        text = f"skipped {counted(len(others), 'file')} in no known format: {some(others, 5)}."
        tally.remark(Notice("skipped_files", text, len(others), others[0]))


def is_about_the_corpus(file: Path) -> bool:
    """Whether its name is that of a README, a licence or the like."""
    return _ABOUT_THE_CORPUS.fullmatch(stem_of(file)) is not None


def _ending(file: Path) -> str:
    """`.conll` for `dev.conll` and for `dev.conll.gz`."""
    return "".join(Path("x" + file.name.removeprefix(stem_of(file))).suffixes[:1]).lower()
