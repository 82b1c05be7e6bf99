"""One `kbli-bot serve` with default settings: `python -m bench.serving EVAL_DIR [PART…]`."""

import asyncio
import itertools
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import psutil
from sqlalchemy import text

from bench.setup import fresh_app, read_tasks, shared_settings, spread
from bench.simulated_model import Task, next_step
from bot.turn.app import App
from db import turns
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack
from tests.replicas import KBLI_BOT, Replica, environment

_CROWD = 200
_OTHER_COMMANDS = (
    "--help", "ask 47111", "ask kafe", "audit 46511 47401 --pma", "audit 500_CODES --pma",
    "permits 56101", "codes 56", "rules modal disetor", "clients export", "catalogue", "stats",
    "doctor",
)  # fmt: skip


@dataclass
class Bench:
    app: App
    slack: FakeSlack
    model: FakeOpenAI
    tasks: Sequence[Task]

    @property
    def env(self) -> dict[str, str]:
        return environment(self.slack, self.model, **shared_settings(self.app))

    async def timed(self, message: str, user: str = "U1") -> float:
        started = time.time()
        reply = await self.slack.reply_to(await self.slack.mention(message, user=user), 300)
        return float(reply.ts) - started

    def commands(self) -> Iterator[str]:
        """A search, a look-up, a comparison and an audit in turn, over all labelled codes."""
        codes = [min(task.activities[0].codes) for task in self.tasks]
        for n in itertools.count():
            picked = list(dict.fromkeys(codes[(n + 7 * k) % len(codes)] for k in range(5)))
            query = self.tasks[n % len(codes)].text.replace("?", "")
            yield from (
                f"search {query}",
                picked[0],
                f"compare {' '.join(picked[:2])}",
                f"audit {' '.join(picked)}",
            )

    async def latency(self) -> None:
        async with Replica(self.env):
            seconds = [await self.timed(each) for each in itertools.islice(self.commands(), 400)]
        print(f"event to posted answer, no model: {spread(seconds)}")

    async def soak(self) -> None:
        async with Replica(self.env) as replica:
            process, commands = psutil.Process(replica.process.pid), self.commands()

            async def sender(count: int) -> None:
                for _ in range(count):
                    await self.timed(next(commands))

            for done in range(4_000, 20_001, 4_000):
                started = time.perf_counter()
                await asyncio.gather(*(sender(400) for _ in range(10)))
                rate, megabytes = (
                    4_000 / (time.perf_counter() - started),
                    process.memory_info().rss / 1e6,
                )
                print(f"after {done:,} turns: {rate:.0f} a second, {megabytes:.0f} MB")

    async def crowd(self) -> None:
        catalogue = (await self.app.library.current()).catalogue
        self.model.brain = lambda request: next_step(
            next(task for task in self.tasks if task.text in request.user_text),
            request,
            catalogue,
            delay=1,
        )
        bots = {
            "ours": (KBLI_BOT, "serve"),
            "default Bolt, textbook loop": (sys.executable, "-m", "bench.textbook"),
        }
        for name, command in bots.items():
            async with Replica(self.env, command) as replica:
                self.slack.ack_seconds = []
                process = psutil.Process(replica.process.pid)
                before = sum(process.cpu_times()[:2])
                people = zip(range(_CROWD), itertools.cycle(self.tasks))
                seconds = await asyncio.gather(
                    *(self.timed(task.text, f"U{n}") for n, task in people)
                )
                used = sum(process.cpu_times()[:2]) - before
            print(f"{_CROWD} at once, {name}\n  acks: {spread(self.slack.ack_seconds)}")
            print(f"  answers: {spread(seconds)}\n  processor: {used:.1f} s")

    async def claim(self) -> None:
        async with fresh_app() as app:
            print(f"claim, empty table: {spread(await _claims(app, 'a'))}")
            await app.db.run(
                text("""
                    INSERT INTO turns
                        (channel, thread, user_id, event_key, sent_at, is_message, state)
                    SELECT 'C1', n, 'U1', n, n, true, 'done' FROM generate_series(1, 1000000) AS n
                """)
            )
            print(f"claim, 1,000,000 finished: {spread(await _claims(app, 'b'))}")

    async def shell(self) -> None:
        # With no DATABASE_URL, each run also starts and stops the embedded Postgres.
        env = self.env | {
            "DATABASE_URL": "",
            "KBLI_DATA_DIR": str(self.app.settings.kbli_data_dir / "own"),
            **dict.fromkeys(("OPENAI_API_KEY", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"), ""),
            "PYTHONDONTWRITEBYTECODE": "",  # An installed copy has its bytecode.
        }
        seconds = []
        for task in self.tasks[:11]:
            started = time.perf_counter()
            subprocess.run(
                [KBLI_BOT, "search", task.text], env=env, check=True, capture_output=True
            )
            seconds.append(time.perf_counter() - started)
        print(f"kbli-bot search: first run {seconds[0]:.1f} s, then {spread(seconds[1:])}")
        codes = [entry.code for entry in (await self.app.library.current()).catalogue.leaves(2020)]
        for arguments in _OTHER_COMMANDS:
            words = arguments.replace("500_CODES", " ".join(codes[:500])).split()
            started = time.perf_counter()
            subprocess.run([KBLI_BOT, *words], env=env, check=True, capture_output=True)
            print(f"kbli-bot {arguments}: {time.perf_counter() - started:.1f} s")


async def _claims(app: App, prefix: str) -> list[float]:
    seconds = []
    for number in range(300):
        key = f"{prefix}{number}"
        await turns.enqueue(app.db, turns.NewTurn("C1", key, "U1", key, Decimal(number), True, {}))
        started = time.perf_counter()
        (turn,) = await turns.claim(app.db, 100, timedelta(seconds=20))
        seconds.append(time.perf_counter() - started)
        await turns.finish(app.db, turn)
    return seconds


async def main(folder: Path, parts: Sequence[str]) -> None:
    async with AsyncExitStack() as stack:
        slack, model = [await stack.enter_async_context(fake()) for fake in (FakeSlack, FakeOpenAI)]
        bench = Bench(
            await stack.enter_async_context(fresh_app()),
            slack,
            model,
            read_tasks(folder / "enquiries.csv"),
        )
        for part in parts or ("latency", "crowd", "shell", "claim", "soak"):
            await getattr(bench, part)()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
