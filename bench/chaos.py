"""Turns and confirms on two replicas, under faults: `python -m bench.chaos [SEED [SMALL_DISK]]`.

The seed fixes the workload and the order of faults; their timing varies with the machine.
SMALL_DISK is a folder on a filesystem of its own, of 200 MB to 1 GB, which the run may fill.
"""

import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import text

from bench.faults import LARGEST_DISK_TO_FILL, OUTAGES, QUICK, Faults
from db import usage
from db.embedded import embedded_postgres
from db.engine import Database
from tests import small_catalogue
from tests.fakes import openai, slack_api
from tests.fakes.slack import FakeSlack
from tests.replicas import Replica, environment

_CODES = ("62199", "46511", "56101", "53200", "10761")
_TURNS_A_THREAD = 4
_PATIENCE_SECONDS = 400
_SLOW_UPLOAD_SECONDS = 12
_SLACK_FAULTS = (
    slack_api.RATE_LIMITED,
    "rate_limited",
    slack_api.SERVER_ERROR,
    slack_api.HANG_UP_BEFORE,
    slack_api.HANG_UP_AFTER,
)
_MODEL_FAULTS = (
    openai.error(429, "rate_limit_exceeded"),
    openai.error(429, "slow_down", retry_after=60, retry_after_ms=200),
    openai.hang(),
    openai.error(500, "server_error"),
    openai.trickle(),
    openai.garbage(),
)


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    answered: int = 0
    written: int = 0


class Chaos:
    def __init__(self, seed: int, slack: FakeSlack, model: openai.FakeOpenAI) -> None:
        self.report = Report()
        self.expected: list[tuple[Any, list[str]]] = []
        self.flat_channels: list[str] = []
        self.workbooks: list[list[slack_api.Message]] = []
        self._seed = seed
        self._slack = slack
        self._dice = random.Random(seed)
        slack.retry_pauses = (0.1, *[1] * 60)
        slack.fault_source = self._slack_fault
        model.brain = self._model_step

    async def converse(self, number: int, start_after: float) -> None:
        """Several messages in one thread, sent without waiting for the answers."""
        await asyncio.sleep(start_after)
        dice, first, markers = random.Random(f"{self._seed} {number}"), None, []
        for code in dice.sample(_CODES, _TURNS_A_THREAD):
            words, marker = dice.choice([(code, f"*{code}*"), ("toko laptop", "*47401*")])
            thread = {"thread_ts": first.ts} if first else {}
            sent = await self._slack.mention(words, user=f"U{number}", **thread)
            if not sent.acked:
                self.report.failures.append(f"{sent.ts} was never acknowledged")
            first = first or sent
            markers.append(marker)
        self.expected.append((first, markers))
        for _ in markers:
            await self._slack.reply_to(first, _PATIENCE_SECONDS)

    async def save(self, number: int, start_after: float) -> None:
        await asyncio.sleep(start_after)
        sent = await self._slack.mention(f"save 62199 for PT Uji {number}", user=f"U{number}")
        self.expected.append((sent, ["Saved"]))
        preview = await self._slack.reply_to(sent, _PATIENCE_SECONDS)
        button = slack_api.Message(**vars(preview))
        # A person double-clicks, and clicks again if Slack shows an error.
        while not any(
            await asyncio.gather(
                *(self._slack.click(button, "Confirm", f"U{number}") for _ in "12")
            )
        ):
            await asyncio.sleep(1)
        await self._slack.until(lambda: "Saved" in preview.content, _PATIENCE_SECONDS)

    async def ask_where_threads_are_off(self, number: int, start_after: float) -> None:
        await asyncio.sleep(start_after)
        self._slack.add_channel(channel := f"CFLAT{number}", threads=False)
        self.flat_channels.append(channel)
        await self._slack.mention("62199", channel=channel)
        await self._slack.until(lambda: self._slack.top_level(channel), _PATIENCE_SECONDS)

    async def get_a_workbook(self, number: int, start_after: float) -> None:
        await asyncio.sleep(start_after)
        rows = "".join(f"PT Berkas {n},62199\n" for n in range(30))
        file = self._slack.add_file("clients.csv", f"Company,KBLI\n{rows}".encode())
        sent = await self._slack.mention("audit", user=f"U{number}", files=[file])
        self.workbooks.append(thread := self._slack.threads[sent.channel, sent.ts])
        await self._slack.until(lambda: any(m.files for m in thread[1:]), _PATIENCE_SECONDS)

    async def disturb(self, faults: Faults, names: Sequence[str], seconds: float) -> None:
        stop_at = time.monotonic() + seconds
        while time.monotonic() < stop_at:
            for name in faults.dice.sample(names, len(names)):
                await asyncio.sleep(faults.dice.uniform(1, 3))
                self.report.faults[name] += 1
                await getattr(faults, name)()
                if name not in QUICK:
                    await faults.health_becomes(200)
        await faults.health_becomes(200)

    def _slack_fault(self, method: str) -> str | None:
        if method in ("auth.test", "apps.connections.open") or self._dice.random() > 0.05:
            return None
        fault = self._dice.choice(_SLACK_FAULTS)
        self.report.faults[f"Slack {fault}"] += 1
        return fault

    def _model_step(self, _: openai.Request) -> openai.Step:
        if self._dice.random() < 0.15:
            fault = self._dice.choice(_MODEL_FAULTS)
            self.report.faults[f"model {fault.kind}"] += 1
            return fault
        answer = {"summary": "A shop.", "codes": [{"code": "47401"}]}
        return openai.calls(("answer", answer), delay=self._dice.uniform(0, 1))


async def run(
    turns: int, confirms: int, seconds: float, seed: int, folder: Path, outages: Sequence[str] = ()
) -> Report:
    """With outages come the other slow faults: a second try after a hung call, and slow uploads."""
    async with AsyncExitStack() as stack:
        url = stack.enter_context(embedded_postgres(folder))
        await small_catalogue.load(url)
        slack = await stack.enter_async_context(FakeSlack())
        model = await stack.enter_async_context(openai.FakeOpenAI())
        env = environment(
            slack,
            model,
            database_url=url,
            kbli_data_dir=folder,
            kbli_turn_deadline=8 if outages else 3,
        )
        replicas = [await stack.enter_async_context(Replica(env)) for _ in range(2)]
        chaos, threads = Chaos(seed, slack, model), turns // _TURNS_A_THREAD
        faults, extras = Faults(replicas, slack, folder, url, random.Random(seed)), confirms // 10
        slack.upload_seconds = _SLOW_UPLOAD_SECONDS if outages else 0
        outcomes = await asyncio.gather(
            chaos.disturb(faults, [*QUICK * (2 if outages else 1), *outages], seconds),
            *(chaos.ask_where_threads_are_off(n, seconds * n / extras) for n in range(extras)),
            *(chaos.get_a_workbook(n, seconds * n / extras) for n in range(extras)),
            *(chaos.converse(n, seconds * n / threads) for n in range(threads)),
            *(chaos.save(n, seconds * n / confirms) for n in range(confirms)),
            return_exceptions=True,
        )
        report = chaos.report
        report.failures += [repr(outcome) for outcome in outcomes if outcome]
        with psycopg.connect(url, autocommit=True) as db:
            # A second answer could still come from any turn that is not done.
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while db.execute("SELECT 1 FROM turns WHERE state <> 'done'").fetchone():
                    await asyncio.sleep(0.2)
            versions = [row[0] for row in db.execute("SELECT version FROM client_history")]
            report.failures += await _unaccounted_spend(url)
        report.written = len(versions)
        if versions != [1] * confirms:
            report.failures.append(f"{confirms} confirms wrote the versions {Counter(versions)}")
        for first, markers in chaos.expected:
            replies = [message.content for message in slack.bot_messages(first)]
            report.answered += len(replies)
            if len(replies) != len(markers) or not all(map(str.__contains__, replies, markers)):
                report.failures.append(f"wanted {markers}, got {[r[:40] for r in replies]}")
        copies = [len(slack.top_level(channel)) for channel in chaos.flat_channels]
        copies += [sum(len(message.files) for message in each[1:]) for each in chaos.workbooks]
        if copies != [1] * 2 * extras:
            report.failures.append(f"answers without threads, then workbooks, came {copies} times")
        report.failures += [*slack.violations, *model.violations]
        report.failures += [problem for replica in replicas for problem in replica.problems]
        return report


async def _unaccounted_spend(url: str) -> list[str]:
    db = Database(url)
    shown = (await usage.stats(db, 1, [])).kinds[0].dollars
    ((capped,),) = await db.run(text("SELECT sum(dollars) FROM spend WHERE spender = '*'"))
    await db.close()
    return [f"the cap counts ${capped}, and stats ${shown}"] if abs(capped - shown) > 1e-6 else []


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    disk = sys.argv[2] if len(sys.argv) > 2 else None
    if disk and shutil.disk_usage(disk).total > LARGEST_DISK_TO_FILL:
        sys.exit(f"{disk} is on a filesystem of over 1 GB, which this will not fill.")
    outages = [*OUTAGES, "full_disk"] if disk else OUTAGES
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        report = asyncio.run(run(1_000, 200, 240, seed, Path(folder), outages))
    print(f"seed {seed}: {report.answered} answers, {report.written} writes")
    print(f"faults: {dict(sorted(report.faults.items()))}")
    print("\n".join(report.failures) or "none unanswered, doubled, out of order or lost")
    sys.exit(bool(report.failures))


if __name__ == "__main__":
    main()
