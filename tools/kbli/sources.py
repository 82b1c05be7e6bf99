"""Fetches the official catalogue's files, which are not ours to redistribute."""

import hashlib
import http.client
import sys
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from tools.base.language import UserError

LEAVES_2025 = "KBLI-2025-Lengkap.csv"
LEVELS_2025 = "kbli_2025.json"
LEVELS_2020 = "kbli2020_cache.json"

_HOST = "https://raw.githubusercontent.com"
_SILENCE_SECONDS = 10
_FILE_SECONDS = 120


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


def _fetch(file: SourceFile, source: str | None, advance: Callable[[int], None]) -> bytes:
    base = source or file.folder_url
    folder_url = base if "://" in base else Path(base).expanduser().resolve().as_uri()
    url = f"{folder_url.rstrip('/')}/{file.name}"
    give_up_at = time.monotonic() + _FILE_SECONDS
    data = bytearray()
    try:
        with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS) as response:
            while len(data) <= file.size and (chunk := response.read1(65_536)):
                if time.monotonic() > give_up_at:
                    raise TimeoutError("the download is too slow")
                data += chunk
                advance(len(chunk))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise SourceError(file.name, error) from error
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise SourceError(file.name, "wrong SHA-256 checksum, so it is corrupt or another version")
    return bytes(data)
