"""Loads a generated permits file of the real one's size, and filters the catalogue.

Needs KBLI_SOURCE for the catalogue, and starts its own Postgres.
"""

import asyncio
import json
import multiprocessing
import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from bench.verdicts import BALI, milliseconds, official_knowledge
from db.embedded import embedded_postgres
from db.engine import Database
from db.permits import file_in_use
from tests.sample_permits import entry, row, scope, supporting
from tools.kbli.sources import PERMITS
from tools.menu.browse_codes import browse
from tools.reading.browsing import Wanted
from tools.reference.facts import Facts
from tools.reference.permit_loading import ensure_permits
from tools.reference.permits import listing

_SCALES = {"micro": "mikro", "small": "kecil", "medium": "menengah", "large": "besar"}
_RISKS = {"R": "rendah", "MR": "menengahRendah", "MT": "menengahTinggi", "T": "tinggi"}
_WORDS = "memiliki dokumen laporan standar usaha sertifikat sarana berkala sesuai ketentuan dan"


def generate(path: Path) -> None:
    """The shipped scopes and levels, with 4,410 supporting permits and texts that never repeat."""
    chance, risks = random.Random(1), Facts().risks

    def texts(count: int) -> list[str]:
        return [" ".join(chance.choices(_WORDS.split(), k=24)) for _ in range(count)]

    permits = {code: list[object]() for code in risks}
    for number, code in enumerate(chance.choices(list(risks), k=4_410)):
        permits[code].append(supporting(*texts(12), number=f"{number:012}"))
    entries = [
        entry(
            code,
            *(
                scope(
                    risk.scope or "Seluruh",
                    *(
                        row(
                            _SCALES[scale], _RISKS[level], texts(6), texts(7), issuanceTime="5 Hari"
                        )
                        for scale, level in risk.levels.items()
                        if level
                    ),
                )
                for risk in rows
            ),
            also=permits[code],
        )
        for code, rows in risks.items()
    ]
    path.write_text(json.dumps({"meta": {"fetchedTo": "2026-09-30"}, "entries": entries}))


def peak_memory(done: Event) -> int:
    peak, process = 0, psutil.Process()
    while not done.wait(0.01):
        peak = max(peak, process.memory_info().rss)
    return peak


async def load(folder: Path, url: str) -> None:
    db, facts, done = Database(url), Facts(), Event()
    await db.migrate()
    before = psutil.Process().memory_info().rss
    peak = asyncio.create_task(asyncio.to_thread(peak_memory, done))
    started, worked = time.monotonic(), time.process_time()
    await ensure_permits(db, str(folder))
    seconds, cpu = time.monotonic() - started, time.process_time() - worked
    done.set()
    file, size = await file_in_use(db), (folder / PERMITS).stat().st_size
    assert file is not None
    print(f"Load {size / 1e6:.0f} MB, {file.codes:,} codes: {seconds:.1f} s (target 10)", end="")
    print(f", {cpu:.1f} s of CPU; {(await peak - before) / 1e6:.0f} MB at the peak (target 50)")
    taken = []
    for code in list(facts.risks)[::10]:
        started = time.monotonic()
        await listing(code, db, facts)
        taken.append(time.monotonic() - started)
    print(f"Read one code: {statistics.median(taken) * 1000:.1f} ms")
    await db.close()


def main() -> None:
    with TemporaryDirectory() as scratch, embedded_postgres(folder := Path(scratch)) as url:
        # In another process, so that the memory which it frees cannot hide the load's.
        maker = multiprocessing.get_context("spawn").Process(
            target=generate, args=(folder / PERMITS,)
        )
        maker.start()
        maker.join()
        asyncio.run(load(folder, url))
    knowledge = official_knowledge()
    for wanted in (Wanted(standing="open"), Wanted(standing="open", risk="low")):
        taken = milliseconds(lambda wanted=wanted: browse(wanted, BALI, knowledge), 15)
        print(f"Filter all codes, open and risk {wanted.risk}: {taken:.1f} ms (target 20)")


if __name__ == "__main__":
    main()
