"""Getting a manifest's files from a host or a folder, each checked against its SHA-256."""

import hashlib
import os
import tarfile
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
from filelock import FileLock

from corefscope.formats.atomic import write_atomic
from corefscope.problems import CorefscopeError, counted
from corefscope.store.public.corpora import Public, RemoteFile

DEFAULT_HOST = "https://raw.githubusercontent.com"
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 300
TIMEOUT_SECONDS = 30
_BLOCK_SECONDS = 1800  # How long GitHub's file host can go on answering 429.
_CONNECTIONS = 4
_PASSING = {408, 429, 500, 502, 503, 504}
_RESUME = "What has arrived is kept: fetch again to go on from there."
_MIRROR = "COREFSCOPE_MIRROR names another host or a folder."

Progress = Callable[[int, int, str], None]
"""Called with the steps done, the steps in all, and what is happening."""


class _BlockedError(CorefscopeError):
    """The host has had too many requests."""


def download(
    public: Public, wanted: Sequence[RemoteFile], folder: Path, progress: Progress
) -> None:
    """Put the files under `folder`. Those that are there already, and intact, are left alone.

    Only the wanted files are asked for. If the host refuses so many requests, the rest come from
    the archive of the whole repository, which is kept beside `folder` for its other corpora.
    """
    missing = {file.path: file for file in wanted if not _is_there(folder / file.path, file)}
    mirror = os.environ.get("COREFSCOPE_MIRROR") or DEFAULT_HOST
    root = f"{public.repository}/{public.commit}"

    def report(activity: str) -> None:
        progress(len(wanted) - len(missing), len(wanted), activity)

    if not mirror.lower().startswith(("http://", "https://")):
        source = url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
        for path in list(missing):
            write_atomic(folder / path, _copy(Path(source).expanduser() / root, missing.pop(path)))
            report("Copying")
        return
    base = f"{mirror.rstrip('/')}/{root}"
    on_github = f"{public.address}/archive/{public.commit}"
    archive_url = f"{on_github if mirror == DEFAULT_HOST else base}.tar.gz"
    archive = folder.parent / "repository.tar.gz"
    _unpack(archive, missing, folder, report)
    with _client() as client:
        try:
            _one_by_one(_Host(client, base), missing, folder, report)
        except _BlockedError:  # GitHub serves archives from another host, which counts apart.
            _save_archive(client, archive_url, archive, report)
            _unpack(archive, missing, folder, report)
            if missing:
                raise
    report("Downloading")


def _client() -> httpx.Client:
    try:
        return httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=True)
    except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
        raise CorefscopeError(
            f"Nothing can be downloaded with this environment's proxy or certificates: {error}",
            "Check ALL_PROXY, HTTPS_PROXY and SSL_CERT_FILE.",
        ) from error


def _save_archive(
    client: httpx.Client, url: str, archive: Path, report: Callable[[str], None]
) -> None:
    """Download it unless it is there. It cannot be resumed, so only a whole one is kept."""
    unfinished = archive.with_suffix(".part")
    with (
        suppress(httpx.HTTPError, httpx.InvalidURL, OSError),
        FileLock(archive.with_suffix(".lock")),
    ):
        if archive.exists():
            return
        try:
            with client.stream("GET", url) as response, unfinished.open("wb") as file:
                for chunk in response.raise_for_status().iter_bytes(1 << 20):
                    file.write(chunk)
                    size = f"{file.tell() / 1e6:.0f} MB so far"
                    report(f"The host refuses single files. Downloading all it has: {size}")
            unfinished.replace(archive)
        finally:
            unfinished.unlink(missing_ok=True)


def _unpack(
    archive: Path, missing: dict[str, RemoteFile], folder: Path, report: Callable[[str], None]
) -> None:
    """Take what the archive has out of `missing`. A damaged archive is deleted."""
    if not missing or not archive.is_file():
        return
    try:
        with tarfile.open(archive, mode="r:gz") as members:
            for member in members:
                file = missing.get(member.name.partition("/")[2])
                stream = file and member.size == file.size and members.extractfile(member)
                if file and stream and _intact(data := stream.read(), file):
                    write_atomic(folder / missing.pop(file.path).path, data)
                    report("Unpacking")
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        archive.unlink(missing_ok=True)


def _one_by_one(
    host: "_Host", missing: dict[str, RemoteFile], folder: Path, report: Callable[[str], None]
) -> None:
    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        pending = {pool.submit(host.save, file, folder): path for path, file in missing.items()}
        try:
            while pending:
                report(host.activity)
                for finished in wait(pending, timeout=0.5, return_when=FIRST_COMPLETED).done:
                    finished.result()
                    del missing[pending.pop(finished)]
        finally:
            host.stopped.set()
            pool.shutdown(cancel_futures=True)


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
            f"Cannot read {path}: {error.strerror}.",
            "COREFSCOPE_MIRROR must be a URL or a folder laid out as OWNER/REPOSITORY/COMMIT/PATH.",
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
            asked, status = None, 0
            try:
                with self.client.stream("GET", url) as response:
                    status = response.status_code
                    cause = f"the host answered {status} {response.reason_phrase}"
                    asked = _retry_after(response.headers.get("Retry-After", ""))
                    if response.is_success:
                        if _intact(data := _body(response, file.size), file):
                            write_atomic(folder / file.path, data)
                            return
                        cause = "what arrived is not the expected file (its SHA-256 differs)"
                    elif asked is None and status not in _PASSING:
                        break
            except httpx.TimeoutException:
                cause = f"nothing arrived for {TIMEOUT_SECONDS} seconds"
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = str(error).rstrip(".") or type(error).__name__
            if asked is not None and asked > LONGEST_WAIT_SECONDS:
                cause += f" and asks for a wait of {asked / 60:.0f} minutes"
                break
            if attempt == ATTEMPTS:
                break
            if asked is not None:
                self._hold_all(asked)
            elif status == 429:  # 5, 15, 45 and 135 seconds.
                self._hold_all(10 * FIRST_WAIT_SECONDS * 3 ** (attempt - 1))
            else:
                self.stopped.wait(FIRST_WAIT_SECONDS * 2 ** (attempt - 1))
        failure = f"Cannot download {url}: {cause}."
        if status == 429 or asked:
            seconds = asked or _BLOCK_SECONDS
            when = datetime.now() + timedelta(seconds=seconds)
            again = f"Try again at about {when:%H:%M}, in {counted(round(seconds / 60), 'minute')}."
            raise _BlockedError(f"{failure} {again} {_RESUME}", _MIRROR)
        if not status:
            failure = f"{urlsplit(url).hostname} cannot be reached. Check the network. {failure}"
        raise CorefscopeError(f"{failure} {_RESUME}", _MIRROR)

    def _hold_all(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        with self.gate:
            self.activity = f"Waiting {seconds:.0f} s, as the host is busy"
            self.stopped.wait(max(0, until - time.monotonic()))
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
