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
_WATCH_SECONDS = 1
_FULL_BELOW_BYTES = 1_000_000


def default_data_dir() -> Path:
    # The server's account cannot enter root's home.
    return (
        Path("/var/lib/kbli-bot") if os.geteuid() == 0 else platformdirs.user_data_path("kbli-bot")
    )


@contextmanager
def embedded_postgres(data_dir: Path) -> Iterator[str]:
    """Yields the server's URL. Any user starts it when it is down; the last one out stops it."""
    cluster = data_dir.resolve() / "postgres"
    with ExitStack() as stack:
        try:
            cluster.parent.mkdir(parents=True, exist_ok=True)
            users = stack.enter_context(_private(cluster.with_suffix(".users")))
            fcntl.flock(users, fcntl.LOCK_SH)
            _ensure_ready(cluster)
        except OSError as error:
            raise EmbeddedPostgresError(error) from error
        stack.callback(_stop_if_last, cluster, users)
        leaving = threading.Event()
        watcher = threading.Thread(target=_keep_up, args=(cluster, leaving), daemon=True)
        watcher.start()
        stack.callback(watcher.join)
        stack.callback(leaving.set)
        yield f"postgresql://kbli@/postgres?host={quote(str(_socket_dir(cluster)))}&port=5432"


def _keep_up(cluster: Path, leaving: threading.Event) -> None:
    """Postgres gives up when its disk is full, and the kernel kills it when memory runs out."""
    while not leaving.wait(_WATCH_SECONDS):
        try:
            # A folder that has gone, as with its volume, must not come back as an empty one.
            if (cluster / "PG_VERSION").exists() and not _is_running(cluster):
                _ensure_ready(cluster)
        except (EmbeddedPostgresError, OSError) as error:
            import structlog

            structlog.get_logger().warning("embedded_postgres_down", cause=str(error))


def _ensure_ready(cluster: Path) -> None:
    with _private(cluster.with_suffix(".lock")) as starting:
        fcntl.flock(starting, fcntl.LOCK_EX)
        started, give_up_at = False, time.monotonic() + _WAIT_SECONDS
        while not _is_ready(cluster):
            running = _is_running(cluster)
            if (started and not running) or time.monotonic() > give_up_at:
                output = cluster.with_suffix(".log").read_text(errors="replace")
                raise EmbeddedPostgresError(_cause(output, cluster))
            if not running:
                _start(cluster)
                started = True
            time.sleep(_POLL_SECONDS)


def _start(cluster: Path) -> None:
    version_file = cluster / "PG_VERSION"
    binaries = find_binaries(int(version_file.read_text()) if version_file.exists() else None)
    account = server_account(cluster)
    prefix = run_as(account, cluster.parent, binaries)
    if not version_file.exists():
        _create(cluster, [*prefix, str(binaries / "initdb")], account)
    _adopt(cluster, account)
    sockets = _socket_dir(cluster)
    _own_folder(sockets, account)
    # No server is running, so these are from a power loss or a copy, whatever pid they name.
    for stale in (cluster / "postmaster.pid", sockets / f"{_SOCKET}.lock"):
        stale.unlink(missing_ok=True)
    command = [
        *(*prefix, str(binaries / "postgres"), "-D", str(cluster), "-p", "5432"),
        *("-c", "listen_addresses=", "-c", f'unix_socket_directories="{sockets}"'),
        # A failed statement can hold a user's words.
        *("-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"),
    ]
    with _private(cluster.with_suffix(".log")) as log, _private(_running_lock(cluster)) as running:
        log.truncate(0)
        fcntl.flock(running, fcntl.LOCK_EX)
        # In a session of its own, so that Ctrl-C lets running turns finish before it stops.
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", _KEEPER, cluster.with_suffix(".users"), *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            start_new_session=True,
            pass_fds=[running.fileno()],
        )
    threading.Thread(target=keeper.wait, daemon=True).start()


def _adopt(cluster: Path, account: tuple[int, int]) -> None:
    """A copy belongs to whoever made it, and may be open to others. Postgres refuses both."""
    if os.geteuid() == 0 and cluster.stat().st_uid == 0:
        # The folder itself goes last, so that an interrupted run is taken up again.
        for path in (*cluster.rglob("*"), cluster):
            os.chown(path, *account, follow_symlinks=path == cluster)
    if cluster.stat().st_uid != account[0]:
        raise EmbeddedPostgresError(f"{cluster} belongs to another user")
    cluster.chmod(0o700)


def _create(cluster: Path, initdb: list[str], account: tuple[int, int]) -> None:
    """Under another name first, so that an interrupted run leaves no half-made cluster."""
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    _own_folder(draft, account)
    # Trust is safe because only the owner can reach the socket.
    options = ["-D", str(draft), "-U", "kbli", "-A", "trust", "-E", "UTF8", "--locale=C"]
    done = subprocess.run([*initdb, *options], capture_output=True, text=True, cwd="/")
    if done.returncode:
        raise EmbeddedPostgresError(_cause(done.stderr, cluster))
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
    return _pid_file(cluster)[7:8] == ["ready"] and _answers(_socket_dir(cluster) / _SOCKET)


def _is_running(cluster: Path) -> bool:
    """Unlike a pid, a lock cannot outlive its processes, be reused, or be copied."""
    with _private(_running_lock(cluster)) as running:
        try:
            fcntl.flock(running, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    # A server that something else started holds no lock, but its pid file names its socket.
    match _pid_file(cluster):
        case [_, folder, _, port, sockets, *_] if folder == str(cluster):
            return _answers(Path(sockets) / f".s.PGSQL.{port}")
    return False


def _running_lock(cluster: Path) -> Path:
    """Locked before a start, and inherited by every process of the server."""
    return cluster.with_suffix(".running")


def _pid_file(cluster: Path) -> list[str]:
    try:
        lines = (cluster / "postmaster.pid").read_text(errors="replace").splitlines()
    except FileNotFoundError:
        return []
    return [line.strip() for line in lines]


def _answers(path: Path) -> bool:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
        probe.connect(str(path))
        return True
    return False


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


def _cause(output: str, cluster: Path) -> str:
    if shutil.disk_usage(cluster.parent).free < _FULL_BELOW_BYTES:
        return "its disk is full"  # And so its log may be empty.
    lines = output.strip().splitlines() or ["it did not start"]
    return next((line for line in lines if re.search("PANIC|FATAL|error", line)), lines[-1]).rstrip(
        "."
    )
