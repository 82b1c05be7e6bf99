"""What the chaos run does to its own replicas, its own Postgres and the fake Slack."""

import asyncio
import os
import random
import shutil
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil
import psycopg

from tests.fakes.slack import FakeSlack
from tests.replicas import Replica

QUICK = ("kill_9", "postgres_crash", "dropped_sockets")
OUTAGES = ("read_only", "power_loss", "slack_down", "blocked_websockets", "revoked_token")
LARGEST_DISK_TO_FILL = 1_000_000_000


@dataclass
class Faults:
    replicas: Sequence[Replica]
    slack: FakeSlack
    folder: Path
    url: str
    dice: random.Random

    async def kill_9(self) -> None:
        victim = self.dice.choice(self.replicas)
        await victim.kill()
        await victim.__aenter__()

    async def postgres_crash(self) -> None:
        os.kill(self._postmaster(), signal.SIGKILL)
        await self.health_becomes(200)

    async def dropped_sockets(self) -> None:
        await self.slack.drop_sockets()

    async def read_only(self) -> None:
        with psycopg.connect(self.url, autocommit=True) as admin:
            admin.execute("ALTER SYSTEM SET default_transaction_read_only = on")
            admin.execute("SELECT pg_reload_conf()")
            try:
                await self._suffer(5)
            finally:
                admin.execute("ALTER SYSTEM RESET default_transaction_read_only")
                admin.execute("SELECT pg_reload_conf()")

    async def power_loss(self) -> None:
        """Every process dies and the pid file is left empty. The kernel's cache does survive."""
        server = psutil.Process(self._postmaster())
        processes = [server, *server.children()]
        await asyncio.gather(*(replica.kill() for replica in self.replicas))
        self._pid_file.write_text("")
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        await asyncio.sleep(3)
        await asyncio.gather(*(replica.__aenter__() for replica in self.replicas))

    async def full_disk(self) -> None:
        """Postgres also dies meanwhile, and cannot start until there is room."""
        disk, filler = shutil.disk_usage(self.folder), self.folder / "filler"
        assert disk.total <= LARGEST_DISK_TO_FILL
        try:
            with suppress(OSError), filler.open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(65_536))
            await self._suffer(5)
            with suppress(OSError, IndexError):
                os.kill(self._postmaster(), signal.SIGKILL)
            await self._suffer(5)
        finally:
            filler.unlink()

    async def slack_down(self) -> None:
        self.slack.down = True
        await asyncio.sleep(self.dice.choice([12, 25]))
        self.slack.down = False

    async def blocked_websockets(self) -> None:
        self.slack.refuses_sockets = True
        try:
            await self.slack.drop_sockets()
            await self._suffer(8)
        finally:
            self.slack.refuses_sockets = False

    async def revoked_token(self) -> None:
        self.slack.revoked = True
        try:
            await self._suffer(3)
        finally:
            self.slack.revoked = False

    async def health_becomes(self, status: int, patience: float = 120) -> None:
        give_up_at = time.monotonic() + patience
        async with aiohttp.ClientSession() as session:
            for replica in self.replicas:
                while True:
                    async with session.get(f"http://127.0.0.1:{replica.port}/healthz") as response:
                        if response.status == status:
                            break
                        assert time.monotonic() < give_up_at, await response.text()
                    await asyncio.sleep(0.2)

    async def _suffer(self, seconds: float) -> None:
        """Nothing can be answered, and every replica must say so."""
        await asyncio.gather(asyncio.sleep(seconds), self.health_becomes(503, patience=20))

    @property
    def _pid_file(self) -> Path:
        return self.folder / "postgres" / "postmaster.pid"

    def _postmaster(self) -> int:
        return int(self._pid_file.read_text().split()[0])
