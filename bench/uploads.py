"""Files through Slack and the shell: `python -m bench.uploads`. Needs KBLI_SOURCE."""

import asyncio
import random
import time
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from typing import Any

import psutil

from bench.papers import deed_of, oss_export, sample
from bench.setup import fresh_app, shared_settings
from tests.fakes.openai import FakeOpenAI
from tests.fakes.slack import FakeSlack
from tests.replicas import KBLI_BOT, Replica, environment
from tests.sample_files import make_pdf
from tests.sample_papers import make_scan


async def main() -> None:
    async with AsyncExitStack() as stack:
        slack, model = [await stack.enter_async_context(fake()) for fake in (FakeSlack, FakeOpenAI)]
        app = await stack.enter_async_context(fresh_app())
        catalogue = (await app.library.current()).catalogue
        env = environment(slack, model, **shared_settings(app), openai_api_key="")
        bot = psutil.Process((await stack.enter_async_context(Replica(env))).process.pid)

        async def send(user: str, *files: Any) -> None:
            await slack.reply_to(await slack.mention("", files=list(files), user=user), 600)

        async def watch(label: str, work: Awaitable[Any]) -> None:
            """Meanwhile someone else keeps sending a small file."""
            task, started = asyncio.ensure_future(work), time.monotonic()
            server = whole = slowest = 0.0
            while not task.done():
                asked, other = time.monotonic(), asyncio.ensure_future(send("U2", small))
                while not other.done():
                    with suppress(psutil.Error):
                        sizes = [p.memory_full_info().pss for p in (bot, *bot.children(True))]
                        server, whole = max(server, sizes[0]), max(whole, sum(sizes))
                    await asyncio.wait([other], timeout=0.1)
                slowest = max(slowest, time.monotonic() - asked)
                await asyncio.wait([task], timeout=1)
            print(
                f"{label}: {time.monotonic() - started:.1f} s; the server {server / 1e6:.0f} MB, "
                f"{whole / 1e6:.0f} MB with its jobs; another's small file at most {slowest:.1f} s"
            )

        small = slack.add_file("small.csv", b"KBLI\n56101")
        await send("U2", small)
        await watch("at rest", asyncio.sleep(1))
        padded = (
            make_pdf("KBLI 56101")
            + b"%"
            + random.Random(0).randbytes(19 * 10**6).hex().encode()[: 19 * 10**6]
        )
        large = [slack.add_file(f"{n}.pdf", padded) for n in range(5)]
        await watch(
            "20 messages of five 19 MB files",
            asyncio.gather(*(send("U1", *large) for _ in range(20))),
        )
        deed = make_scan(deed_of(sample(catalogue, 0, 10), 0, pages=16), 300, black_and_white=True)
        await watch("a scanned deed of 16 pages", send("U1", slack.add_file("akta.pdf", deed)))
        export = app.settings.kbli_data_dir / "export.xlsx"
        export.write_bytes(oss_export(catalogue, 30_000))
        await watch("30,000 rows", send("U1", slack.add_file(export.name, export.read_bytes())))
        for options in (["--json"], []):
            started = time.monotonic()
            command = KBLI_BOT, "audit", f"--file={export}", *options
            shell = await asyncio.create_subprocess_exec(
                *command, env=env, stdout=asyncio.subprocess.DEVNULL
            )
            assert await shell.wait() == 0
            print(f"30,000 rows from the shell {options}: {time.monotonic() - started:.1f} s")


if __name__ == "__main__":
    asyncio.run(main())
