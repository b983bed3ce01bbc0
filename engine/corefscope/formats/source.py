"""From a path to text: folders, compression, encodings, line ends and the size limit."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from corefscope.formats import limits
from corefscope.problems import InputError

_CHUNK = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
}
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 were saved on Windows, even in a file that has both."""
    assert isinstance(error, UnicodeDecodeError)
    byte = bytes(error.object[error.start : error.start + 1])
    return byte.decode("cp1252", "replace"), error.start + 1


codecs.register_error("corefscope-1252", _as_windows_1252)


@dataclass(frozen=True)
class Source:
    """One file, within the size limit. It can be read more than once, and never all at once."""

    name: str
    """As messages show it."""
    opener: Callable[[], IO[bytes]]
    encoding: str
    head: bytes
    """The first bytes, decompressed."""
    limit: int

    @cached_property
    def opening(self) -> str:
        """The first text, for detection."""
        text = self.head.decode(self.encoding, "replace").replace("\ufeff", "")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def garbled_word(self) -> str:
        """The first sign of another script's code page: Western text has no such run of accents."""
        if self.encoding != "utf-8-sig":
            return ""
        run = re.search("[\udcb0-\udcff]{4,20}", self.head.decode("utf-8", "surrogateescape"))
        return run[0].encode("utf-8", "surrogateescape").decode("cp1252") if run else ""

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        errors = "corefscope-1252" if self.encoding == "utf-8-sig" else "replace"
        with io.TextIOWrapper(self.opener(), self.encoding, errors) as stream:
            yield stream

    def passages(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first and without its last line end.

        The byte order marks that joining files leaves are gone.
        """
        with self.text() as stream:
            rest, number = "", 1
            while chunk := stream.read(_CHUNK):
                passage, ended, rest = (rest + chunk.replace("\ufeff", "")).rpartition("\n")
                if ended:
                    yield number, passage
                    number += passage.count("\n") + 1
                if len(rest) > limits.LINE_CHARACTERS:
                    cause = f"the line is over the limit of {limits.LINE_CHARACTERS:,} characters."
                    raise InputError(self.name, number, cause)
            if rest := rest.rstrip("\x1a"):
                yield number, rest


def stem_of(path: Path) -> str:
    """`dev` for `dev.conll.gz`; a folder's whole name."""
    return path.resolve().name if path.is_dir() else file_stem(path)


def file_stem(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSED_SUFFIXES else path).stem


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
    try:
        if path.exists() and not path.is_file():
            # A pipe can be read only once.
            with path.open("rb") as pipe:
                data = io.BytesIO()
                while data.tell() <= limits.FILE_BYTES and (chunk := pipe.read(_CHUNK)):
                    data.write(chunk)
            return open_bytes(str(path), data.getvalue(), limits.FILE_BYTES)
        return _open(str(path), lambda: path.open("rb"), path.stat().st_size, limits.FILE_BYTES)
    except FileNotFoundError:
        raise InputError(path, None, "there is no such file or folder.") from None
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}.") from None


def open_bytes(name: str, data: bytes, limit: int) -> Source:
    return _open(name, partial(io.BytesIO, data), len(data), limit)


def _open(name: str, opener: Callable[[], IO[bytes]], size: int, limit: int) -> Source:
    if size > limit:
        raise InputError(name, None, limits.too_many_bytes(limit))
    with opener() as stream:
        head = stream.read(_CHUNK)
    for magic, decompressor in _DECOMPRESSORS.items():
        if head.startswith(magic):
            opener = partial(_decompressed, opener, decompressor)
            head = _measure(name, opener, limit)
            break
    return Source(name, opener, _encoding(head), head, limit)


def _decompressed(opener: Callable[[], IO[bytes]], decompressor: Callable[..., Any]) -> IO[bytes]:
    with opener() as stream:
        decompressed: IO[bytes] = decompressor(io.BytesIO(stream.read()))
    return decompressed


def _measure(name: str, opener: Callable[[], IO[bytes]], limit: int) -> bytes:
    """Decompresses the whole file while keeping only its head, which it returns."""
    try:
        with opener() as stream:
            head = stream.read(_CHUNK)
            size = len(head)
            while size <= limit and (chunk := stream.read(_CHUNK)):
                size += len(chunk)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = f"the compressed file is damaged or cut short ({error})."
        raise InputError(name, None, cause) from None
    if size > limit:
        raise InputError(name, None, limits.too_many_bytes(limit))
    return head


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # UTF-16 without a mark: every format is largely ASCII, so every other byte is zero.
    even, odd = head[0:4096:2], head[1:4096:2]
    for encoding, zeros, others in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if zeros.count(0) > len(zeros) / 3 and others.count(0) < len(others) / 10:
            return encoding
    return "utf-8-sig"
