"""Alerts and queries, through Slack: `python -m bench.alerts EVAL_DIR [CLIENTS]`."""

import asyncio
import csv
import random
import sys
import time
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from datetime import date
from pathlib import Path
from typing import Any

import psutil

from bench.features import Bench
from bench.setup import fresh_app, read_tasks, shared_settings
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack
from tests.replicas import KBLI_BOT, Replica, environment
from tools.reference.dataset import Cells
from tools.reference.facts import shipped

_AN_IMPORT = 5_000


def _changes() -> dict[str, tuple[str, Cells]]:
    risks, limits, rules = (
        shipped()[kind].rows for kind in ("risk_levels", "restrictions", "rules")
    )
    cap = {"rule": "foreign_cap", "extent": "whole", "max_foreign_pct": "49", "region": ""}
    capped = [{**limits[3], **cap, "code": row["code"], "code_2020": ""} for row in risks[::90]]
    return {
        f"{len(capped)} new caps": ("restrictions", [*limits, *capped]),
        "paid-up capital, for every PMA": (
            "rules",
            [{**r, "rupiah": "5000000000"} if r["name"] == "paid_up_capital" else r for r in rules],
        ),
        "a tenth of the risk levels": (
            "risk_levels",
            [row if n % 10 else {**row, "besar": "T"} for n, row in enumerate(risks)],
        ),
    }


async def _measure(label: str, work: Awaitable[Any], bench: Bench) -> None:
    """Memory is that of the server, the command and their jobs together."""
    task, started, peak = asyncio.ensure_future(work), time.perf_counter(), 0
    server = psutil.Process(bench.replica.process.pid)
    before, spent = server.memory_info().rss, _processor_seconds(server)
    while not task.done():
        with suppress(psutil.Error):
            ours = [p for p in psutil.Process().children(True) if "postgres" not in p.name()]
            peak = max(peak, sum(each.memory_full_info().pss for each in ours))
        await asyncio.wait([task], timeout=0.5)
    task.result()
    seconds, grown = time.perf_counter() - started, server.memory_info().rss - before
    await asyncio.sleep(0.3)  # A job's time is counted once its process has been reaped.
    print(
        f"{label}: {seconds:.1f} s ({_processor_seconds(server) - spent:.1f} s of CPU), "
        f"peak {peak / 1e6:.0f} MB, server {grown / 1e6:+.0f} MB"
    )


def _processor_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children(True)))


async def _alert(kind: str, rows: Cells, bench: Bench) -> None:
    """From the start of `facts load` until the digest's workbook is in Slack."""
    file, uploads = bench.folder / "facts.csv", len(bench.slack.uploads)
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([rows[0], *(row.values() for row in rows)])
    options = ("--as-of", str(date.today()), "--source", "benchmark")
    process = await asyncio.create_subprocess_exec(
        KBLI_BOT,
        "facts",
        "load",
        kind,
        file,
        *options,
        env=bench.env,
        stdout=asyncio.subprocess.DEVNULL,
    )
    assert await process.wait() == 0
    await bench.slack.until(lambda: len(bench.slack.uploads) > uploads, 120)


async def main(folder: Path, clients: int) -> None:
    async with AsyncExitStack() as stack:
        slack, model = [await stack.enter_async_context(fake()) for fake in (FakeSlack, FakeOpenAI)]
        app = await stack.enter_async_context(fresh_app())
        settings = shared_settings(app) | {"openai_api_key": "", "kbli_alert_channel": "C1"}
        env = environment(slack, model, **settings)
        replica = await stack.enter_async_context(Replica(env))
        descriptions = [task.text for task in read_tasks(folder / "precedents.csv")]
        random.Random(0).shuffle(descriptions)
        knowledge, scratch = await app.library.current(), app.settings.kbli_data_dir
        bench = Bench(slack, replica, env, knowledge, descriptions, scratch)
        for first in range(0, clients, _AN_IMPORT):
            sheet = bench.sheet(10 * min(_AN_IMPORT, clients - first), first)
            await bench.confirm(await bench.ask("import", 1, klien_xlsx=sheet))
        for label, (kind, rows) in _changes().items():
            await _measure(label, _alert(kind, rows, bench), bench)
        for words in ("what changed", "PMA clients", "which clients have foreign ownership caps?"):
            await _measure(words, bench.ask(words, 1), bench)
        assert replica.problems == slack.violations == []


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 10_000))
