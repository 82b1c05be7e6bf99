"""The connection pool, and bringing the schema up to date."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import psycopg
from pydantic_core import to_json
from sqlalchemy import Connection, Executable, Row, event, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import (
    ArgumentError,
    DBAPIError,
    InterfaceError,
    OperationalError,
    ProgrammingError,
)
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x4B424C49
_POOL_SIZE = 10

UNAVAILABLE = (OperationalError, InterfaceError, PoolTimeoutError, psycopg.OperationalError)
"""Errors that mean the server cannot be reached or written to, not that a query is wrong."""

_NOT_OURS = "DATABASE_URL names a database that another program uses. Give kbli-bot one of its own."


class DatabaseSetupError(Exception):
    """One line that names the cause, with no password in it."""


class Database:
    def __init__(self, url: str) -> None:
        try:
            self._url = make_url(url).set(drivername="postgresql+psycopg")
        except (ArgumentError, ValueError):
            raise DatabaseSetupError("DATABASE_URL is not a postgresql:// URL.") from None
        # Most work is one statement, so BEGIN and COMMIT are sent only by `transaction`.
        self._engine = create_async_engine(
            self._url,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            pool_size=_POOL_SIZE,
            max_overflow=0,
            pool_timeout=10,
            hide_parameters=True,
            json_serializer=_storable_json,
            # A plan prepared while the turns table was small would go on scanning all of it.
            connect_args={
                "connect_timeout": 5,
                "tcp_user_timeout": 15_000,
                "prepare_threshold": None,
                "client_encoding": "utf8",
            },
        )
        event.listen(self._engine.sync_engine, "handle_error", _read_only_is_an_outage)

    def __reduce__(self) -> tuple[type["Database"], tuple[str]]:
        """A job process opens connections of its own."""
        return Database, (self._url.render_as_string(hide_password=False),)

    async def run(
        self, statement: Executable, parameters: Mapping[str, Any] | None = None
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        async with self._engine.connect() as connection:
            result = await connection.execute(statement, parameters)
            return result.all() if result.returns_rows else []

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self._engine.connect() as connection:
            await connection.execution_options(isolation_level="READ COMMITTED")
            async with connection.begin():
                yield connection

    async def notifications(self, channel: str) -> AsyncIterator[None]:
        """Yields for each NOTIFY, on a connection of its own, until that connection is lost."""
        _, arguments = self._engine.dialect.create_connect_args(self._url)
        async with await psycopg.AsyncConnection.connect(autocommit=True, **arguments) as listener:
            await listener.execute(f"LISTEN {channel}")
            async for _ in listener.notifies():
                yield

    async def migrate(self) -> None:
        try:
            if await self._revision() != _latest_revision():
                async with self.transaction() as connection:
                    await connection.execute(
                        text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK}
                    )
                    await connection.run_sync(_upgrade)
        except DBAPIError as error:
            raise _setup_error(error) from None

    async def check_writable(self) -> None:
        """Needs a new page on disk, so it fails on a full server as on a read-only one."""
        try:
            async with self.transaction() as connection:
                await connection.execute(text("CREATE TABLE write_probe AS SELECT 1"))
                await connection.rollback()
        except DBAPIError as error:
            raise DatabaseSetupError(f"Postgres takes no writes: {_cause(error)}") from None

    async def close(self) -> None:
        await self._engine.dispose()

    async def _revision(self) -> str | None:
        try:
            rows = await self.run(
                text("SELECT version_num, to_regclass('turns') AS ours FROM alembic_version")
            )
        except ProgrammingError:
            return None
        if rows and not rows[0].ours:
            raise DatabaseSetupError(_NOT_OURS)
        return rows[0].version_num if rows else None


def _read_only_is_an_outage(context: ExceptionContext) -> None:
    """As in a failover. The pool is discarded too, since it may point at the old primary."""
    error = context.original_exception
    if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
        context.is_disconnect = True
        raise OperationalError(None, None, error)


def _setup_error(error: DBAPIError) -> DatabaseSetupError:
    if isinstance(error.orig, psycopg.errors.DuplicateTable):
        return DatabaseSetupError(_NOT_OURS)
    cause = _cause(error)
    if isinstance(error.orig, psycopg.errors.InsufficientPrivilege):
        cause += ". The role must own the database, or have CREATE on the schema public."
    return DatabaseSetupError(f"Cannot use Postgres (DATABASE_URL): {cause}")


def _cause(error: DBAPIError) -> str:
    return " ".join(str(error.orig).splitlines()[0].split())


def _latest_revision() -> str:
    # Read from the file names, because importing Alembic would slow every command.
    return max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _upgrade(connection: Connection) -> None:
    from alembic import command, config, util

    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise DatabaseSetupError(
            f"DATABASE_URL names a database in {encoding}. Create it with ENCODING 'UTF8'."
        )
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise DatabaseSetupError(f"The database is from a newer kbli-bot: {error}") from None


def _storable_json(value: Any) -> str:
    return without_nul(to_json(value).decode())


def without_nul(json: str) -> str:
    """jsonb refuses NUL, which a file or a model can produce; it is stored as its symbol."""
    # Escaped backslashes are set aside first, so that a typed "\\u0000" is left alone.
    return "\\\\".join(piece.replace("\\u0000", "␀") for piece in json.split("\\\\"))
