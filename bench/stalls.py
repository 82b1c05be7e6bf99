"""Times commands, their buttons and awkward messages in Slack: `python -m bench.stalls [PART…]`.

For each it notes the time to the end of its turn, and the longest that the event loop stood still.
"""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from bench.setup import NO_CAPS, fresh_app, shared_settings, spread
from bot.base.request import MAX_MESSAGE
from bot.turn.app import App
from db import usage
from tests.fakes.openai import FakeOpenAI, calls
from tests.fakes.slack import FakeSlack
from tests.fakes.slack_api import Message
from tests.replicas import Replica, environment

_LIMIT_SECONDS = 0.05
_SLACKS_LONGEST_MESSAGE = 40_000
_UNITS = (
    "\n", " \n", "1", "1 ", "1.", "62199 ", "a", "kopi ", "kopi, ", "dan ", "PT A ", "*", "_a", "(",
    "&lt;", ":a", "-", "Rp 1 ", "Bali ", "é", "😀", "bukan ", "PT A: 62199\n", "for ", "? ",
)  # fmt: skip
_OPENINGS = ("", "search ", "audit 62199 ", "save 62199 for ", "remember ", "rules ", "codes ")


def _commands(codes: Sequence[str], words: Sequence[str]) -> Iterator[str]:
    yield from ("help", "stats", "47111", "permits 56101", "codes 56", "codes open to PMA in Bali")
    yield from ("rules minimum capital for a PMA", "remember kedai kopi is 56303", "precedents")
    for size in (3, 40, 500):
        some, client = " ".join(codes[:size]), f"PT Uji {size}"
        described = ", ".join(words[:size])
        yield from (described, f"search {described}", f"is {some} right for a PMA in Bali?", some)
        yield from (f"{verb} {some}" for verb in ("compare", "convert", "pasal 3", "who holds"))
        yield from (f"audit {some} PMA Bali", f"permits {some}", f"save {some} for {client}")
        yield from (f"{verb} {client}" for verb in ("client", "audit", "export", "history"))
        yield from (f"{verb} {client}" for verb in ("pasal 3", "migrate", "undo"))
    yield from ("clients", "migration report", "migrate all clients")


@dataclass
class Bench:
    app: App
    slack: FakeSlack
    stalls: Path
    timings: list[tuple[float, float, str, str]] = field(default_factory=list)

    async def commands(self) -> None:
        catalogue = (await self.app.library.current()).catalogue
        entries = random.Random(1).sample(catalogue.leaves(2020), 500)
        words = [entry.title.split()[-1].lower() for entry in entries]
        for command in _commands([entry.code for entry in entries], words):
            sent = await self._timed(command, self.slack.mention(command))
            for reply in self.slack.bot_messages(sent):
                shown = Message(**vars(reply))
                for label in dict.fromkeys(b["text"]["text"] for b in shown.buttons):
                    await self._timed(f"[{label}] {command}", self.slack.click(shown, label))

    async def awkward(self) -> None:
        for unit in _UNITS:
            for opening in _OPENINGS:
                message = f"{opening}a {unit * ((MAX_MESSAGE - 50) // len(unit))}a"
                await self._timed(message, self.slack.mention(message))
            too_long = f"a {unit * (_SLACKS_LONGEST_MESSAGE // len(unit))}a"
            await self._timed(f"(too long) {too_long}", self.slack.mention(too_long))

    async def _timed(self, name: str, sending: Awaitable[Message]) -> Message:
        self.stalls.write_text("")
        started, sent = time.monotonic(), await sending
        while (await usage.backlog(self.app.db)).turns:
            await asyncio.sleep(0.02)
        noted = [line.partition(" ") for line in self.stalls.read_text().splitlines()]
        stall, place = max(((float(s), place) for s, _, place in noted), default=(0, ""))
        self.timings.append(
            (time.monotonic() - started, stall, f"{name[:36]!r} {len(name)}", place)
        )
        return sent

    def report(self, part: str) -> None:
        print(f"{part}, {len(self.timings)} turns: {spread([t[0] for t in self.timings])}")
        for seconds, _, name, _ in sorted(self.timings, reverse=True)[:8]:
            print(f"  {seconds * 1e3:6,.0f} ms  {name}")
        stalls = sorted((timing[1:] for timing in self.timings), reverse=True)
        over = sum(stall >= _LIMIT_SECONDS for stall, _, _ in stalls)
        print(f"{over} stalled the event loop for 50 ms; the longest stalls:")
        for stall, name, place in stalls[: max(over, 3)]:
            print(f"  {stall * 1e3:6,.0f} ms  {name}  at {place}")
        self.timings.clear()


async def main(parts: Sequence[str]) -> None:
    async with AsyncExitStack() as stack:
        slack, model = [await stack.enter_async_context(fake()) for fake in (FakeSlack, FakeOpenAI)]
        model.brain = lambda _: calls(("answer", {"summary": "Noted."}))
        app = await stack.enter_async_context(fresh_app())
        bench = Bench(app, slack, app.settings.kbli_data_dir / "stalls")
        env = environment(slack, model, **shared_settings(app), **NO_CAPS)
        command = (sys.executable, "-m", "bench.watched", bench.stalls)
        replica = await stack.enter_async_context(Replica(env, command))
        for part in parts or ("commands", "awkward"):
            await getattr(bench, part)()
            bench.report(part)
        print(*replica.problems, sep="\n")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
