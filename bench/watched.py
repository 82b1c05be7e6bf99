"""`kbli-bot serve`, noting each stall of its event loop in a file: `python -m bench.watched FILE`.

A stall counts for no more than the processor time spent in it, so a busy machine adds none.
"""

import asyncio
import signal
import sys
import time
import traceback
from pathlib import Path

from bot.cli.main import main
from bot.serve import server

_TICK_SECONDS = 0.002
_WORTH_NOTING_SECONDS = 0.01
_ROOT = str(Path(__file__).parents[1])


async def _watch(file: Path) -> None:
    places = []

    def note_place(_, frame) -> None:
        frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_stack(frame)]
        ours = [
            f"{Path(name).relative_to(_ROOT)}:{line}"
            for name, line in frames
            if name.startswith(_ROOT) and "site-packages" not in name and name != __file__
        ]
        places.append(" < ".join(ours[:-2][:3]) or "a library or another thread")

    signal.signal(signal.SIGALRM, note_place)
    while True:
        places.clear()
        signal.setitimer(signal.ITIMER_REAL, _WORTH_NOTING_SECONDS, _WORTH_NOTING_SECONDS)
        wall, processor = time.monotonic(), time.process_time()
        await asyncio.sleep(_TICK_SECONDS)
        stall = min(time.monotonic() - wall - _TICK_SECONDS, time.process_time() - processor)
        if stall > _WORTH_NOTING_SECONDS:
            with file.open("a") as out:
                print(stall, max(places, key=places.count, default=""), file=out)


if __name__ == "__main__":
    stalls, serve = Path(sys.argv[1]), server.serve

    async def watched(settings) -> None:
        await asyncio.gather(_watch(stalls), serve(settings))

    server.serve, sys.argv[1] = watched, "serve"
    main()
