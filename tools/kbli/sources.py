"""Fetches the official catalogue and OSS's permits, which are not ours to redistribute."""

import hashlib
import http.client
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.error import HTTPError, URLError

from rich.console import Console
from rich.progress import Progress

from tools.base.language import UserError

LEAVES_2025 = "KBLI-2025-Lengkap.csv"
LEVELS_2025 = "kbli_2025.json"
LEVELS_2020 = "kbli2020_cache.json"
PERMITS = "oss_licensing.json"
PERMITS_CREDIT = "OSS portal, copied by letsgobjones/legal-navigator-data"

_HOST = "https://raw.githubusercontent.com"
_SILENCE_SECONDS = 10
_FILE_SECONDS = 120
_FAILURES = (OSError, ValueError, http.client.HTTPException)
# It has no known checksum or exact size, so it is checked by its shape.
_PERMITS_FOLDER = (
    f"{_HOST}/letsgobjones/legal-navigator-data/84daf18c5a50cf1c32a630b84abd82a62057caae/oss"
)
_PERMITS_BYTES, _PERMITS_SECONDS = 200_000_000, 900


@dataclass(frozen=True)
class SourceFile:
    name: str
    folder_url: str
    size: int
    sha256: str


FILES = (
    SourceFile(
        LEAVES_2025,
        f"{_HOST}/brofatkur/blegal-kbli/06d1e92f2cb046ac621e9846732296ca713623ad/data-source",
        1_230_801,
        "6cd9398741ccbcf338becf1dbd968ab508c3a2e11b1f409d21c0f31d837e44e5",
    ),
    SourceFile(
        LEVELS_2025,
        f"{_HOST}/tiomultazem/kbli-2025/41564b8d6c872985869bb8ab159f55bfbd8cab73",
        1_609_791,
        "e90de9fbfadb67f4e3288c076cc786a4f4dd9e9c34366d7c5a922dfedf3e2d63",
    ),
    SourceFile(
        LEVELS_2020,
        f"{_HOST}/suryahardiansyah/kbli-agent-mvp/007a3933d12429a620359562d709ba1f5cbe5c0f/data",
        1_890_426,
        "67ffcc65f8c12a2b106c9ed19c180375d48e57f196c118d20bd6e92a7e00590e",
    ),
)


class SourceError(UserError):
    def __init__(self, name: str, cause: object) -> None:
        super().__init__(
            f"Could not load the official catalogue: {name}: {cause}. "
            "Set KBLI_SOURCE to a folder or base URL that holds its three files."
        )


def fetch_files(source: str | None) -> dict[str, bytes]:
    """All three files, checksummed, from a folder, a base URL or (by default) their publishers."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Fetching the KBLI catalogue", total=sum(f.size for f in FILES))
        return {
            file.name: _fetch(file, source, lambda size: progress.advance(bar, size))
            for file in FILES
        }


def fetch_permits(source: str | None, into: BinaryIO) -> bool:
    """False when `source` lacks the file, which is optional there."""
    try:
        for chunk in _chunks(source or _PERMITS_FOLDER, PERMITS, _PERMITS_SECONDS):
            if into.tell() > _PERMITS_BYTES:
                raise ValueError(f"it is over {_PERMITS_BYTES // 10**6} MB")
            into.write(chunk)
    except _FAILURES as error:
        if source and _is_absent(error):
            return False
        raise UserError(f"Could not download the permits: {PERMITS}: {error}.") from error
    return True


def _is_absent(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        error.close()
        return error.code in (403, 404)  # A bucket that cannot be listed answers 403.
    return isinstance(error, URLError) and isinstance(error.reason, FileNotFoundError)


def _fetch(file: SourceFile, source: str | None, advance: Callable[[int], None]) -> bytes:
    data = bytearray()
    try:
        for chunk in _chunks(source or file.folder_url, file.name, _FILE_SECONDS):
            data += chunk
            advance(len(chunk))
            if len(data) > file.size:
                break
    except _FAILURES as error:
        raise SourceError(file.name, error) from error
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise SourceError(file.name, "wrong SHA-256 checksum, so it is corrupt or another version")
    return bytes(data)


def _chunks(folder: str, name: str, seconds: float) -> Iterator[bytes]:
    folder_url = folder if "://" in folder else Path(folder).expanduser().resolve().as_uri()
    give_up_at = time.monotonic() + seconds
    url = f"{folder_url.rstrip('/')}/{name}"
    with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS) as response:
        while chunk := response.read1(65_536):
            if time.monotonic() > give_up_at:
                raise TimeoutError("the download is too slow")
            yield chunk
