"""Model calls and input against a textbook loop, simulated: `python -m bench.cost EVAL_DIR`."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

from bench.setup import NO_CAPS, fresh_app, read_tasks
from bench.simulated_model import Task, codes_in, first_look, next_step
from bench.textbook import textbook_turn
from bot.base.request import Request
from bot.cli.terminal import Terminal
from tests.fakes import openai
from tools.kbli.catalogue import Catalogue

FILES = ("enquiries.csv", "briefs.jsonl", "field.csv", "survey.csv")


async def drive(
    turn: Callable[[str], Awaitable[object]],
    tasks: Sequence[Task],
    model: openai.FakeOpenAI,
    catalogue: Catalogue,
) -> tuple[list[list[openai.Request]], float]:
    """Each task's requests, and our own time a turn: the simulated model takes none."""
    requests, started = [], time.perf_counter()
    for task in tasks:
        model.requests, model.brain = [], partial(next_step, task, catalogue=catalogue)
        await turn(task.text)
        requests.append(model.requests)
    return requests, (time.perf_counter() - started) / len(tasks)


async def main(folder: Path) -> None:
    async with openai.FakeOpenAI() as model, fresh_app(model, **NO_CAPS) as app:
        catalogue = (await app.library.current()).catalogue
        loops: dict[str, Callable[[str], Awaitable[object]]] = {
            "ours": lambda text: Terminal(app).take(Request(text=text)),
            "textbook, titles only": partial(textbook_turn, app, titles_only=True),
            "textbook, with text": partial(textbook_turn, app, titles_only=False),
        }
        for name in FILES:
            tasks = read_tasks(folder / name)
            print(f"\n{name}: {len(tasks)} cases, simulated model")
            for label, turn in loops.items():
                requests, seconds = await drive(turn, tasks, model, catalogue)
                calls = mean(map(len, requests))
                size = mean(sum(request.size for request in each) for each in requests)
                if label == "ours":
                    ours = calls, size
                    print(f"  {_first_requests(tasks, requests)}")
                print(
                    f"  {label:22} {calls:.2f} calls, {size:6,.0f} "
                    f"characters, {seconds * 1e3:3.0f} ms"
                    f"; ours is {ours[0] / calls:.2f} and {ours[1] / size:.2f} of that"
                )
        assert model.violations == []


def _first_requests(tasks: Sequence[Task], requests: Sequence[Sequence[openai.Request]]) -> str:
    held = [
        bool(each) and bool(activity.codes & codes_in(first_look(each[0]), with_text=True))
        for task, each in zip(tasks, requests, strict=True)
        for activity in task.activities
    ]
    size = median(each[0].size for each in requests if each)
    return f"first request: {size:,.0f} characters at the median, a right code for {mean(held):.3f}"


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
