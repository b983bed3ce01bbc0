"""Getting a manifest's files from a host or a folder, each checked against its SHA-256."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx

from corefscope.formats.atomic import write_atomic
from corefscope.problems import CorefscopeError
from corefscope.store.public.corpora import PublicCorpus, RemoteFile

DEFAULT_HOST = "https://raw.githubusercontent.com"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 300
_CONNECTIONS = 4
_PASSING = {408, 429, 500, 502, 503, 504}
_RESUME = "What has arrived is kept: fetch again to go on from there."

Progress = Callable[[int, int, str], None]
"""Called with the steps done, the steps in all, and what is happening."""


def download(
    corpus: PublicCorpus, wanted: Sequence[RemoteFile], folder: Path, progress: Progress
) -> None:
    """Put the files under `folder`. Those that are there already, and intact, are left alone."""
    missing = [file for file in wanted if not _is_there(folder / file.path, file)]
    mirror = os.environ.get("COREFSCOPE_MIRROR") or DEFAULT_HOST
    root = f"{corpus.repository}/{corpus.commit}"
    done = len(wanted) - len(missing)
    if not mirror.lower().startswith(("http://", "https://")):
        source = url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
        for number, file in enumerate(missing, done + 1):
            write_atomic(folder / file.path, _copy(Path(source).expanduser() / root, file))
            progress(number, len(wanted), "Copying")
        return
    with (
        httpx.Client(timeout=30, follow_redirects=True) as client,
        ThreadPoolExecutor(_CONNECTIONS) as pool,
    ):
        host = _Host(client, f"{mirror.rstrip('/')}/{root}")
        pending = {pool.submit(host.save, file, folder) for file in missing}
        try:
            while pending:  # Progress is reported from the caller's thread, as Streamlit needs.
                progress(len(wanted) - len(pending), len(wanted), host.activity)
                try:
                    finished = next(as_completed(pending, timeout=0.5))
                except TimeoutError:
                    continue
                pending.remove(finished)
                finished.result()
        finally:
            host.stopped.set()
            pool.shutdown(cancel_futures=True)
    progress(len(wanted), len(wanted), "Downloading")


def _intact(data: bytes, file: RemoteFile) -> bool:
    return hashlib.sha256(data).hexdigest() == file.sha256


def _is_there(path: Path, file: RemoteFile) -> bool:
    return path.is_file() and _intact(path.read_bytes(), file)


def _copy(root: Path, file: RemoteFile) -> bytes:
    path = root / file.path
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CorefscopeError(
            f"Cannot read {path}: {error.strerror}. COREFSCOPE_MIRROR must be a URL or a folder "
            "laid out as OWNER/REPOSITORY/COMMIT/PATH."
        ) from error
    # Git on Windows checks text files out with CRLF.
    for spelling in (data, data.replace(b"\r\n", b"\n")):
        if _intact(spelling, file):
            return spelling
    raise CorefscopeError(f"{path} is not the expected file: its SHA-256 differs.")


class _Host:
    """When the host asks one connection to wait, all of them wait."""

    def __init__(self, client: httpx.Client, base: str) -> None:
        self.client = client
        self.base = base
        self.activity = "Downloading"
        self.stopped = threading.Event()
        self.gate = threading.Lock()

    def save(self, file: RemoteFile, folder: Path) -> None:
        url = f"{self.base}/{file.path}"
        for attempt in range(1, ATTEMPTS + 1):
            with self.gate:
                if self.stopped.is_set():
                    return
            asked = None
            try:
                with self.client.stream("GET", url) as response:
                    cause = f"the host answered {response.status_code} {response.reason_phrase}"
                    asked = _retry_after(response.headers.get("Retry-After", ""))
                    if response.is_success:
                        if _intact(data := _body(response, file.size), file):
                            write_atomic(folder / file.path, data)
                            return
                        cause = "what arrived is not the expected file (its SHA-256 differs)"
                    elif asked is None and response.status_code not in _PASSING:
                        break
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = str(error).rstrip(".") or type(error).__name__
            if asked is not None and asked > LONGEST_WAIT_SECONDS:
                cause += f" and asks for a wait of {asked / 60:.0f} minutes"
                break
            if attempt < ATTEMPTS:
                self._pause(FIRST_WAIT_SECONDS * 2 ** (attempt - 1), asked)
        raise CorefscopeError(
            f"Cannot download {url}: {cause}. {_RESUME} "
            "COREFSCOPE_MIRROR names another host or a folder."
        )

    def _pause(self, backoff: float, asked: float | None) -> None:
        if asked is None:
            self.stopped.wait(backoff)
            return
        until = datetime.now(UTC).timestamp() + asked
        with self.gate:
            self.activity = f"Waiting {asked:.0f} s, as the host asks"
            self.stopped.wait(max(0, until - datetime.now(UTC).timestamp()))
            self.activity = "Downloading"


def _body(response: httpx.Response, size: int) -> bytes:
    """Reading stops once there is more than the manifest's size."""
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > size:
            break
    return bytes(data)


def _retry_after(value: str) -> float | None:
    """The header holds seconds or a date (RFC 9110, section 10.2.3)."""
    if value.strip().isdecimal():
        return float(value)
    try:
        when = parsedate_to_datetime(value)
    except ValueError:
        return None
    return max(0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
