"""From a path to text: folders, compression, encodings, line ends and the size limit."""

import bz2
import gzip
import io
import json
import lzma
import re
import zlib
from codecs import BOM_UTF8, iterdecode
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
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
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1256", "gb18030", "cp932", "cp949")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_ASCII = bytes(range(128))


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

    @cached_property
    def _unicode(self) -> str | None:
        """The form of Unicode that the first bytes tell, if the whole file is valid in it."""
        form = json.detect_encoding(self.data)
        with suppress(UnicodeError):
            chunks = (self.data[at : at + _CHUNK] for at in range(0, len(self.data), _CHUNK))
            deque(iterdecode(chunks, form), 0)
            return form
        return None

    @cached_property
    def encoding(self) -> str:
        if self._unicode and (self._unicode != "utf-8" or b"\0" not in self.data[:100]):
            return self._unicode
        import chardet  # Dear to load, and it mistakes the byte order of JSON in UTF-16.

        pages = _CODE_PAGES[:1] if self._few_accents else _CODE_PAGES
        found = chardet.detect(self.data, max_bytes=self.limit, include_encodings=pages + _UNICODE)
        return found["encoding"] or self._unicode or pages[0]

    @cached_property
    def _few_accents(self) -> bytes:
        """Its bytes beyond ASCII, if too few to tell “naïve” from Czech “naďve”."""
        kinds = bytes(set(self.data.translate(None, _ASCII)))
        return kinds if len(kinds) <= 2 else b""

    @cached_property
    def doubt(self) -> Notice | None:
        """Unless the file is Unicode, or surely Western with no UTF-8 mixed in."""
        page = self.encoding.lower()
        if "utf" in page:
            return None
        readings = {self._few_accents.decode(other, "replace") for other in _CODE_PAGES[:2]}
        if "1252" in page and len(readings) == 1 and self.data.decode(errors="ignore").isascii():
            return None
        word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", self.opening)
        text = f"is not UTF-8, and was read as {self.encoding}. Save it as UTF-8 if that is wrong."
        return Notice("encoding", text, example=f"“{word[0]}”" if word else "", cited=bool(word))

    def text(self) -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, "replace")

    @cached_property
    def opening(self) -> str:
        """The first text, for detection."""
        return self.tidy(self.text().read(_OPENING).replace("\ufeff", ""))

    def passages(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first and without its last line end.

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
        """What `passages` gives, as a whole. An ordinary file is that already."""
        data, half = self.data, limits.LINE_CHARACTERS // 2
        short = all(data.find(b"\n", at, at + half) >= 0 for at in range(0, len(data) - half, half))
        marked = b"\r" in data or b"\x1a" in data or (b"\xef" in data and BOM_UTF8 in data)
        if short and not marked and self.encoding == self._unicode == "utf-8" and self.tidy is str:
            return data
        whole = io.BytesIO()
        whole.writelines(f"{passage}\n".encode() for _, passage in self.passages())
        return whole.getvalue()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, with their numbers and without the white space around them."""
        for first, passage in self.passages():
            for number, line in enumerate(passage.split("\n"), first):
                if line := line.strip(" \t"):
                    yield number, line

    def beside(self, suffix: str) -> "Source":
        """The file of the same name that a format keeps the rest in."""
        other = self.path and self.path.with_name(stem_of(self.path) + suffix)
        if not other or not other.is_file():
            cause = f"can only be read with its {suffix} file beside it, in a folder on the disk."
            raise InputError(self.name, None, cause)
        return open_file(other)


def stem_of(path: Path) -> str:
    """`dev` for `dev.conll.gz`; a folder's whole name."""
    if path.is_dir():
        return path.resolve().name
    return (path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz") else path).stem


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file under a folder but the hidden ones."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(map(_is_hidden, file.relative_to(path).parts))
    )
    if not files:
        raise InputError(path, None, "the folder holds no file.")
    return files


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def open_file(path: Path) -> Source:
    name, limit = str(path), limits.FILE_BYTES
    try:
        limits.check_bytes(name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else _read(file, limit)
        return replace(open_bytes(name, data, limit), path=path)
    except FileNotFoundError:
        raise InputError(path, None, "there is no such file or folder.") from None
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}.") from None


def open_bytes(name: str, data: bytes, limit: int) -> Source:
    limits.check_bytes(name, len(data), limit)
    if decompress := next((d for m, d in _DECOMPRESSORS.items() if data.startswith(m)), None):
        try:
            data = _read(decompress(io.BytesIO(data)), limit)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = f"the compressed file is damaged or cut off ({error})."
            raise InputError(name, None, cause) from None
        limits.check_bytes(name, len(data), limit)
    return Source(name, data, limit)


def _read(stream: IO[bytes], limit: int) -> bytes:
    """Stops just past the limit: a pipe or a compressed file does not tell its size."""
    data = io.BytesIO()
    while data.tell() <= limit and (chunk := stream.read(_CHUNK)):
        data.write(chunk)
    return data.getvalue()
