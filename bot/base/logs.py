"""Structured logs on stderr, with no message text and no secret."""

import logging
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import structlog


def configure_logs(level: int = logging.INFO) -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Stderr(),
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLogs()], force=True)


def describe_error(error: BaseException) -> dict[str, object]:
    """Its type and where it was raised. Its text can quote a user's message, so that stays out."""
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    places = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]
    return {"error": type(error).__name__, "at": places}


class _Stderr:
    def msg(self, line: str) -> None:
        # A full disk or a closed pipe loses the line, but must not stop the work.
        with suppress(OSError):
            print(f"{line}\n", end="", file=sys.stderr, flush=True)

    debug = info = warning = error = critical = msg


class _LibraryLogs(logging.Handler):
    """Libraries put whole payloads in their warnings, so only the place is passed on."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        structlog.get_logger().warning(
            "library_warning",
            logger=record.name,
            place=f"{record.module}.{record.funcName}:{record.lineno}",
            **(describe_error(error) if error else {}),
        )
