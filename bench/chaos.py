"""Turns and confirms on two replicas, under faults: `python -m bench.chaos [SEED]`.

The seed fixes the workload and the order of faults; their timing varies with the machine.
"""

import asyncio
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg

from db.embedded import embedded_postgres
from tests import small_catalogue
from tests.fakes import openai, slack_api
from tests.fakes.slack import FakeSlack
from tests.replicas import Replica, environment

_CODES = ("62199", "46511", "56101", "53200", "10761")
_TURNS_A_THREAD = 4
_PATIENCE_SECONDS = 240
_SLACK_FAULTS = (
    slack_api.RATE_LIMITED,
    slack_api.SERVER_ERROR,
    slack_api.HANG_UP_BEFORE,
    slack_api.HANG_UP_AFTER,
)
_MODEL_FAULTS = (
    openai.error(429, "rate_limit_exceeded"),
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
            text, marker = dice.choice([(code, f"*{code}*"), ("toko laptop", "*47401*")])
            thread = {"thread_ts": first.ts} if first else {}
            sent = await self._slack.mention(text, user=f"U{number}", **thread)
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

    async def disturb(self, replicas: list[Replica], cluster: Path, seconds: float) -> None:
        stop_at = time.monotonic() + seconds
        dice = random.Random(self._seed)
        while time.monotonic() < stop_at:
            for fault in dice.sample(["kill -9", "Postgres restart", "dropped sockets"], 3):
                await asyncio.sleep(dice.uniform(1, 3))
                self.report.faults[fault] += 1
                if fault == "dropped sockets":
                    await self._slack.drop_sockets()
                elif fault == "Postgres restart":
                    os.kill(
                        int((cluster / "postmaster.pid").read_text().split()[0]), signal.SIGKILL
                    )
                    await asyncio.sleep(3)
                else:
                    victim = dice.choice(replicas)
                    await victim.kill()
                    await victim.__aenter__()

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


async def run(turns: int, confirms: int, seconds: float, seed: int, folder: Path) -> Report:
    async with AsyncExitStack() as stack:
        url = stack.enter_context(embedded_postgres(folder))
        await small_catalogue.load(url)
        slack = await stack.enter_async_context(FakeSlack())
        model = await stack.enter_async_context(openai.FakeOpenAI())
        env = environment(
            slack, model, database_url=url, kbli_data_dir=folder, kbli_turn_deadline=3
        )
        replicas = [await stack.enter_async_context(Replica(env)) for _ in range(2)]
        chaos, threads = Chaos(seed, slack, model), turns // _TURNS_A_THREAD
        outcomes = await asyncio.gather(
            chaos.disturb(replicas, folder / "postgres", seconds),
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
        report.written = len(versions)
        if versions != [1] * confirms:
            report.failures.append(f"{confirms} confirms wrote the versions {Counter(versions)}")
        for first, markers in chaos.expected:
            replies = [message.content for message in slack.bot_messages(first)]
            report.answered += len(replies)
            if len(replies) != len(markers) or not all(map(str.__contains__, replies, markers)):
                report.failures.append(f"wanted {markers}, got {[r[:40] for r in replies]}")
        report.failures += [*slack.violations, *model.violations]
        report.failures += [problem for replica in replicas for problem in replica.problems]
        return report


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with tempfile.TemporaryDirectory() as folder:
        report = asyncio.run(run(1_000, 200, 120, seed, Path(folder)))
    print(f"seed {seed}: {report.answered} answers, {report.written} writes")
    print(f"faults: {dict(sorted(report.faults.items()))}")
    print("\n".join(report.failures) or "none unanswered, doubled, out of order or lost")
    sys.exit(bool(report.failures))


if __name__ == "__main__":
    main()
