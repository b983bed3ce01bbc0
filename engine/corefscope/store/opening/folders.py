"""Which files of a folder make a corpus, and which split each belongs to."""

import re
from dataclasses import dataclass
from pathlib import Path

from corefscope.formats.loading import files_to_read
from corefscope.problems import InputError, Notice, counted

SPLIT_WORDS = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "devel": "dev",
    "development": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
    "conll-2012-test": "conll-2012-test",
}
_ONTONOTES_CODES = {"en": "english", "zh": "chinese", "ar": "arabic"}
_ONTONOTES_LANGUAGES = tuple(_ONTONOTES_CODES.values())


@dataclass(frozen=True)
class Survey:
    """The corpus files that a folder holds, each with its split."""

    files: dict[Path, str | None]
    """Each file with its split."""
    is_conll_2012: bool
    notices: tuple[Notice, ...]


def survey(folder: Path, language: str | None = None) -> Survey:
    """Find a folder's corpus files, and the split of each.

    Splits are told by folders (`development/`), or else by file names (`en-dev.conllu`).
    """
    files = files_to_read(folder)
    gold = [file for file in files if re.search(r"gold_conll(\.gz)?$", file.name)]
    if not gold and any(file.name.endswith("_skel") for file in files):
        raise InputError(
            folder,
            None,
            "holds CoNLL-2012 skeleton files, which have no words, and no *gold_conll file. Run "
            "the shared task's skeleton2conll.sh with your copy of OntoNotes first.",
        )
    notices = []
    if gold and len(gold) < len(files):
        others = counted(len(files) - len(gold), "other file")
        text = f"{folder.name}: read the *gold_conll files, and passed over {others}."
        notices.append(Notice("only_gold_files", text, len(files) - len(gold)))
    if gold:
        files = _in_one_language(folder, gold, language, notices)
    splits = {file: _split_of_folders(file.relative_to(folder)) for file in files}
    if not any(splits.values()):
        by_name = {file: _split_of_name(file) for file in files}
        # A folder of single documents may have one that is about a train.
        suffixes = {file.suffix for file, split in by_name.items() if split}
        if all(split for file, split in by_name.items() if file.suffix in suffixes):
            splits = by_name
    return Survey(splits, bool(gold), tuple(notices))


def _in_one_language(
    folder: Path, files: list[Path], language: str | None, notices: list[Notice]
) -> list[Path]:
    groups: dict[str, list[Path]] = {}
    for file in files:
        words = (*file.relative_to(folder).parent.parts, *file.name.split("."))
        name = next((name for name in _ONTONOTES_LANGUAGES if name in words), "")
        groups.setdefault(name, []).append(file)
    present = [name for name in _ONTONOTES_LANGUAGES if name in groups]
    if not present:
        return files
    chosen = _ONTONOTES_CODES.get(language or "", language) or present[0]
    if chosen not in present:
        raise InputError(folder, None, f"has no files in {chosen}, only in {', '.join(present)}.")
    if language is None and len(present) > 1:
        text = f"{folder.name}: took {chosen} of {', '.join(present)}."
        notices.append(Notice("one_language", text, example=chosen, flags="--language chooses."))
    return groups[chosen] + groups.get("", [])


def _split_of_folders(relative: Path) -> str | None:
    return next(
        filter(None, (SPLIT_WORDS.get(part.lower()) for part in relative.parent.parts)), None
    )


def _split_of_name(file: Path) -> str | None:
    named = {
        SPLIT_WORDS[word] for word in re.split(r"[\W_]+", file.name.lower()) if word in SPLIT_WORDS
    }
    return named.pop() if len(named) == 1 else None
