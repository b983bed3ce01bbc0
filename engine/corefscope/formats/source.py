"""From a path to text: folders, compression, encodings, line ends and the size limit."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from corefscope.formats import limits
from corefscope.problems import InputError, Notice

_CHUNK = 1 << 14
_OPENING = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")


@dataclass(frozen=True)
class Source:
    """One file, decompressed and within the size limit."""

    name: str
    """As messages show it."""
    data: bytes
    limit: int
    path: Path | None = None
    """None for an upload."""
    tidy: Callable[[str], str] = str
    """Applied to `opening` and `passages`, line for line."""
    stated_encoding: str | None = None
    """The user's word for it. A UTF-8 file is still read as UTF-8, since one option serves all."""

    @cached_property
    def _detected(self) -> str | None:
        """None for what does not look like text."""
        import chardet  # Slow to load, and stored corpora and runs do not need it.

        # These two are written in ASCII, where chardet would take a word such as "+AGE-" for them.
        found = chardet.detect(
            self.data, max_bytes=len(self.data) or 1, exclude_encodings=("utf-7", "hz")
        )
        return found["encoding"] and found["encoding"].lower()

    @property
    def encoding(self) -> str:
        detected = self._detected or "utf-8"
        if not self.stated_encoding or self._detected in _UTF_8:
            return detected
        # "utf-16" leaves the byte order open.
        agrees = detected.startswith(f"{codecs.lookup(self.stated_encoding).name}-")
        return detected if agrees else self.stated_encoding

    @cached_property
    def doubt(self) -> Notice | None:
        """A warning that names the encoding, if it is a guess among the old code pages."""
        if self.stated_encoding or self.encoding.startswith(("ascii", "utf")):
            return None
        word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", self.opening)
        text = f"is not UTF-8, and was read as {self.encoding}."
        example, flags = f"“{word[0]}”" if word else "", "If that is wrong, give --encoding."
        return Notice("encoding", text, example=example, cited=bool(word), flags=flags)

    def text(self) -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, "replace")

    @cached_property
    def opening(self) -> str:
        """The first text, for detection."""
        return self.tidy(self.text().read(_OPENING).replace("\ufeff", ""))

    def passages(self) -> Iterator[tuple[int, str]]:
        """Yield blocks of whole lines, each with its first line's number and no last line end.

        The byte order marks that joining files leaves are gone.
        """
        stream, number, most = self.text(), 1, limits.LINE_CHARACTERS
        # Only the last line of a passage can be over the limit.
        while passage := stream.read(most):
            begun = len(passage) - passage.rfind("\n") - 1
            rest = stream.readline(most + 1 - begun)
            if begun + len(rest.removesuffix("\n")) > most:
                cause = f"the line is over the limit of {most:,} characters."
                raise InputError(self.name, number + passage.count("\n"), cause)
            passage = (passage + rest).replace("\ufeff", "").rstrip("\x1a").removesuffix("\n")
            yield number, self.tidy(passage)
            number += passage.count("\n") + 1

    @cached_property
    def utf8(self) -> bytes:
        """Give the whole text as UTF-8, with the same line ends as `passages`."""
        data, half = self.data, limits.LINE_CHARACTERS // 2
        short = all(data.find(b"\n", at, at + half) >= 0 for at in range(0, len(data) - half, half))
        marked = b"\r" in data or b"\x1a" in data or (b"\xef" in data and codecs.BOM_UTF8 in data)
        # A file that is cut inside a letter is not valid UTF-8 as it stands.
        valid = self._detected in _UTF_8 and data[-1:].isascii()
        if short and not marked and valid and self.tidy is str:
            return data
        whole = io.BytesIO()
        whole.writelines(f"{passage}\n".encode() for _, passage in self.passages())
        return whole.getvalue()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line that is not blank, stripped of white space, with its number."""
        for first, passage in self.passages():
            for number, line in enumerate(passage.split("\n"), first):
                if line := line.strip(" \t"):
                    yield number, line

    def beside(self, suffix: str) -> "Source":
        """Open the file with the same name and another suffix, for formats that use two files."""
        other = self.path and self.path.with_name(stem_of(self.path) + suffix)
        if not other or not other.is_file():
            cause = f"can only be read with its {suffix} file beside it, in the same folder."
            raise InputError(self.name, None, cause)
        return open_file(other, self.stated_encoding)


def stem_of(path: Path) -> str:
    """Give a file's name without endings (`dev` for `dev.conll.gz`), or a folder's whole name."""
    if path.is_dir():
        return path.resolve().name
    return (path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz") else path).stem


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file under a folder but the hidden ones."""
    if not (files := visible_files(path) if path.is_dir() else [path]):
        raise InputError(path, None, "the folder holds no file.")
    return files


def visible_files(path: Path) -> list[Path]:
    """As `files_in`, but empty for an empty folder or a path that does not exist."""
    inside = [f for f in path.rglob("*") if not any(map(_is_hidden, f.relative_to(path).parts))]
    files = [file for file in (path, *inside) if file.is_file()]
    # A broken link among files of its kind stands for a lost document, so reading it must fail.
    endings = {file.suffix for file in files}
    lost = [link for link in inside if link.suffix in endings and not link.exists()]
    return sorted(files + lost)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def open_file(path: Path, encoding: str | None = None) -> Source:
    name, limit = str(path), limits.FILE_BYTES
    try:
        limits.check_bytes(name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else _read(file, limit)
        return replace(open_bytes(name, data, limit, encoding), path=path)
    except FileNotFoundError:
        raise InputError(path, None, "there is no such file or folder.") from None
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}.") from None


def open_bytes(name: str, data: bytes, limit: int, encoding: str | None = None) -> Source:
    limits.check_bytes(name, len(data), limit)
    if decompress := next((d for m, d in _DECOMPRESSORS.items() if data.startswith(m)), None):
        try:
            data = _read(decompress(io.BytesIO(data)), limit)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = f"the compressed file is damaged or cut off ({error})."
            raise InputError(name, None, cause) from None
        limits.check_bytes(name, len(data), limit)
    source = Source(name, data, limit, stated_encoding=encoding)
    if encoding and source.encoding == encoding:
        try:
            codecs.getincrementaldecoder(encoding)().decode(data, final=True)
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            cause = f"the text is not valid {encoding}."
            raise InputError(name, line, cause, "Leave out --encoding to detect it.") from None
    return source


def _read(stream: IO[bytes], limit: int) -> bytes:
    """Stops just past the limit: a pipe or a compressed file does not tell its size."""
    data = io.BytesIO()
    while data.tell() <= limit and (chunk := stream.read(_CHUNK)):
        data.write(chunk)
    return data.getvalue()
