"""A private Postgres on a socket only, shared by all processes that use the same data folder."""

import fcntl
import hashlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

import platformdirs

from db.postgres_binaries import EmbeddedPostgresError, find_binaries, run_as, server_account

_KEEPER = Path(__file__).with_name("postgres_keeper.py")
_SOCKET = ".s.PGSQL.5432"
_WAIT_SECONDS = 120
_POLL_SECONDS = 0.005


def default_data_dir() -> Path:
    # The server's account cannot enter root's home.
    return (
        Path("/var/lib/kbli-bot") if os.geteuid() == 0 else platformdirs.user_data_path("kbli-bot")
    )


@contextmanager
def embedded_postgres(data_dir: Path) -> Iterator[str]:
    """Yields the server's URL. The first process in starts it, and the last one out stops it."""
    data_dir = data_dir.resolve()
    cluster, users_file = data_dir / "postgres", data_dir / "postgres.users"
    with ExitStack() as stack:
        try:
            data_dir.mkdir(parents=True, exist_ok=True)
            users = stack.enter_context(_private(users_file))
            with _private(data_dir / "postgres.lock") as starting:
                fcntl.flock(starting, fcntl.LOCK_EX)
                fcntl.flock(users, fcntl.LOCK_SH)
                if not _is_ready(cluster):
                    _start(cluster, users_file)
        except OSError as error:
            raise EmbeddedPostgresError(error) from error
        stack.callback(_stop_if_last, cluster, users)
        yield f"postgresql://kbli@/postgres?host={quote(str(_socket_dir(cluster)))}&port=5432"


def _start(cluster: Path, users_file: Path) -> None:
    version_file = cluster / "PG_VERSION"
    binaries = find_binaries(int(version_file.read_text()) if version_file.exists() else None)
    account = server_account(cluster)
    prefix = run_as(account, cluster.parent, binaries)
    if not version_file.exists():
        _create(cluster, [*prefix, str(binaries / "initdb")], account)
    sockets = _socket_dir(cluster)
    _own_folder(sockets, account)
    command = [
        *(*prefix, str(binaries / "postgres"), "-D", str(cluster), "-p", "5432"),
        *("-c", "listen_addresses=", "-c", f'unix_socket_directories="{sockets}"'),
        # A failed statement can hold a user's words.
        *("-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"),
    ]
    log_file = cluster.with_suffix(".log")
    with _private(log_file) as log:
        log.truncate(0)
        # In a session of its own, so that Ctrl-C lets running turns finish before it stops.
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", _KEEPER, users_file, *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            start_new_session=True,
        )
    threading.Thread(target=keeper.wait, daemon=True).start()
    give_up_at = time.monotonic() + _WAIT_SECONDS
    while not _is_ready(cluster):
        if keeper.returncode is not None or time.monotonic() > give_up_at:
            raise EmbeddedPostgresError(_cause(log_file.read_text(errors="replace")))
        time.sleep(_POLL_SECONDS)


def _create(cluster: Path, initdb: list[str], account: tuple[int, int]) -> None:
    """Under another name first, so that an interrupted run leaves no half-made cluster."""
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    _own_folder(draft, account)
    # Trust is safe because only the owner can reach the socket.
    options = ["-D", str(draft), "-U", "kbli", "-A", "trust", "-E", "UTF8", "--locale=C"]
    done = subprocess.run([*initdb, *options], capture_output=True, text=True, cwd="/")
    if done.returncode:
        raise EmbeddedPostgresError(_cause(done.stderr))
    draft.rename(cluster)


def _stop_if_last(cluster: Path, users: IO[str]) -> None:
    with suppress(OSError):
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not _is_ready(cluster):
            return
        pid_file = cluster / "postmaster.pid"
        os.kill(int(pid_file.read_text().split()[0]), signal.SIGINT)
        give_up_at = time.monotonic() + _WAIT_SECONDS
        while pid_file.exists() and time.monotonic() < give_up_at:
            time.sleep(_POLL_SECONDS)


def _is_ready(cluster: Path) -> bool:
    """The pid file says "ready" after a crash too, so the socket must also answer."""
    try:
        status = (cluster / "postmaster.pid").read_text().splitlines()[7:8]
        if [line.strip() for line in status] != ["ready"]:
            return False
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(_socket_dir(cluster) / _SOCKET))
    except OSError:
        return False
    return True


def _socket_dir(cluster: Path) -> Path:
    """The cluster's own folder, unless its path is too long or too odd for a socket."""
    if re.fullmatch(r"[A-Za-z0-9_ ./-]{1,85}", str(cluster)):
        return cluster
    return Path("/tmp") / f"kbli-{hashlib.sha256(os.fsencode(cluster)).hexdigest()[:16]}"


def _own_folder(folder: Path, account: tuple[int, int]) -> None:
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
        os.chown(folder, *account)
    if folder.lstat().st_uid != account[0]:
        raise EmbeddedPostgresError(f"{folder} belongs to another user")


def _private(path: Path) -> IO[str]:
    return open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600))


def _cause(output: str) -> str:
    lines = output.strip().splitlines() or ["it did not start"]
    return next((line for line in lines if re.search("FATAL|error", line)), lines[-1]).rstrip(".")
