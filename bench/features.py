"""Every feature through Slack, small and large: `python -m bench.features EVAL_DIR [PART…]`."""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.setup import fresh_app, read_tasks, shared_settings, spread
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack
from tests.replicas import KBLI_BOT, Replica, environment
from tests.sample_files import make_docx, make_pdf, make_xlsx
from tools.kbli.company import Company, GivenCode, Profile
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit


@dataclass
class Bench:
    slack: FakeSlack
    replica: Replica
    env: dict[str, str]
    knowledge: Knowledge
    descriptions: Sequence[str]
    folder: Path

    def codes(self, count: int, seed: int) -> list[str]:
        return [entry.code for entry in random.Random(seed).sample(self.old_codes, count)]

    def __post_init__(self) -> None:
        self.old_codes = self.knowledge.catalogue.leaves(2020)

    def sheet(self, rows: int, first_client: int = 0) -> bytes:
        """Ten 2020 codes a client; every other client is foreign-owned and described."""
        table = [["Klien", "KBLI 2020", "Status modal", "Kegiatan usaha"]]
        for n in range(first_client, first_client + rows // 10):
            profile = (
                ["PMA", self.descriptions[n % len(self.descriptions)]] if n % 2 else ["PMDN", ""]
            )
            table += [[f"PT Uji {n}", code, *profile] for code in self.codes(10, n)]
        return bytes(make_xlsx(table))

    async def ask(self, message: str, uploads: int = 0, **files: bytes) -> Any:
        attached = [
            self.slack.add_file(name.replace("_", "."), data) for name, data in files.items()
        ]
        expected = len(self.slack.uploads) + uploads
        reply = await self.slack.reply_to(await self.slack.mention(message, files=attached), 600)
        await self.slack.until(lambda: len(self.slack.uploads) >= expected, 60)
        return reply

    async def confirm(self, preview: Any) -> None:
        await self.slack.click(preview, "Confirm")
        await self.slack.until(lambda: "Saved" in preview.content, 120)

    async def watch(self, label: str, work: Awaitable[Any]) -> Any:
        """Times the work, while someone else keeps asking and memory is sampled."""
        task, started = asyncio.ensure_future(work), time.perf_counter()
        ended: list[float] = []
        task.add_done_callback(lambda _: ended.append(time.perf_counter()))
        others, peak, bot = [], 0, psutil.Process(self.replica.process.pid)
        spent = _job_seconds(bot)
        while not ended:
            others.append(await _timed(self.ask("62199")))
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in (bot, *bot.children(True))))
            await asyncio.wait([task], timeout=0.2)
        after, spent = bot.memory_info().rss, _job_seconds(bot) - spent
        print(
            f"{label}: {ended[0] - started:.2f} s (job CPU {spent:.1f} s), {peak / 1e6:.0f} MB in"
            f" all, then the server {after / 1e6:.0f} MB; others {spread(others)}"
        )
        return task.result()

    async def audits(self) -> None:
        for size in (10, 100):
            seconds = []
            for seed, business in enumerate(self.descriptions[:200]):
                company = Company(
                    tuple(map(GivenCode, self.codes(size, seed))), Profile(True, business=business)
                )
                started = time.perf_counter()
                audit(company, self.knowledge)
                seconds.append(time.perf_counter() - started)
            print(f"audit of {size} codes of 2020, PMA, described: {spread(seconds)}")

    async def files(self) -> None:
        lines = [f"KBLI {code}" for code in self.codes(5, 0)]
        await self.watch(
            "first file after start-up", self.ask("", nib_pdf=make_pdf("\n".join(lines)))
        )
        await self.watch("deed", self.ask("", akta_docx=make_docx("Pasal 3", *lines)))
        await self.watch(
            "PDF, 200 pages", self.ask("", nib_pdf=make_pdf(*["\n".join(lines * 8)] * 200))
        )
        for rows in (5_000, 50_000):
            data = self.sheet(rows)
            await self.watch(f"workbook, {rows:,} rows", self.ask("", 1, klien_xlsx=data))
            (self.folder / "klien.xlsx").write_bytes(data)
            await self.shell("audit", "--json", "--file", str(self.folder / "klien.xlsx"))
            cells = [[self.descriptions[n % len(self.descriptions)]] for n in range(rows)]
            data = make_xlsx([["Deskripsi usaha"], *cells])
            await self.watch(f"classify {rows:,}", self.ask("classify", 1, usaha_xlsx=data))

    async def portfolio(self, size: int = 1_000) -> None:
        """Imports that many clients in two halves, reports on them and migrates them."""
        server = psutil.Process(self.replica.process.pid)
        await self.ask("62199")
        at_first = server.memory_info().rss
        for first in (0, size // 2):
            data = self.sheet(size * 5, first)
            preview = await self.watch(
                f"import {size // 2:,} clients", self.ask("import", 1, klien_xlsx=data)
            )
            await self.watch("confirm it", self.confirm(preview))
        await self.watch(f"migration report, {size:,} clients", self.ask("migration report", 1))
        preview = await self.watch(f"migrate all, {size:,} clients", self.ask("migrate all", 1))
        book = self.slack.uploads[-1].data
        await self.watch("its workbook, sent back", self.ask("", 1, decisions_xlsx=book))
        await self.watch("confirm it", self.confirm(preview))
        await self.slack.click(preview, "Undo")
        undo = await self.watch("preview its undo", self.slack.reply_to(preview, 600))
        await self.watch("confirm it", self.confirm(undo))
        grown = server.memory_info().rss - at_first
        print(f"the server: {at_first / 1e6:.0f} MB at first, then {grown / 1e6:+.0f} MB")

    async def large_portfolio(self) -> None:
        await self.portfolio(10_000)

    async def clients(self) -> None:
        await self.large_portfolio()
        reads = (
            "client PT Uji {}",
            "history PT Uji {}",
            "client PT Ujji {}",
            "who holds 63122",
            "who is still on KBLI 2020",
        )
        for command in (*reads, "save 62199 for PT Uji {}"):
            seconds = [await _timed(self.ask(command.format(n))) for n in range(0, 10_000, 199)]
            print(f"{command.format('N')}, 10,000 clients: {spread(seconds)}")
            await asyncio.sleep(2)
        await self.watch("export one client", self.ask("export PT Uji 1", 1))
        await self.shell("clients", "export", "--json")

    async def shell(self, *arguments: str) -> None:
        process = await asyncio.create_subprocess_exec(
            KBLI_BOT, *arguments, env=self.env, stdout=asyncio.subprocess.DEVNULL
        )
        print(f"kbli-bot {' '.join(arguments[:3])}: {await _timed(process.wait()):.2f} s")
        assert process.returncode == 0


def _job_seconds(bot: psutil.Process) -> float:
    """Of the jobs that have ended, which are the fork server's children."""
    times = [child.cpu_times() for child in bot.children()]
    return float(sum(each.children_user + each.children_system for each in times))


async def _timed(work: Awaitable[Any]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def main(folder: Path, parts: Sequence[str]) -> None:
    async with AsyncExitStack() as stack:
        slack, model = [await stack.enter_async_context(fake()) for fake in (FakeSlack, FakeOpenAI)]
        app = await stack.enter_async_context(fresh_app())
        env = environment(slack, model, **shared_settings(app), openai_api_key="")
        replica = await stack.enter_async_context(Replica(env))
        descriptions = [task.text for task in read_tasks(folder / "precedents.csv")]
        random.Random(0).shuffle(descriptions)
        bench = Bench(
            slack,
            replica,
            env,
            await app.library.current(),
            descriptions,
            app.settings.kbli_data_dir,
        )
        for part in parts or ("audits", "files", "clients"):
            await getattr(bench, part)()
        assert replica.problems == slack.violations == []


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
