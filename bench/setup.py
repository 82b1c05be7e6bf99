"""A throwaway database with the official catalogue, for benchmarks. Needs KBLI_SOURCE."""

import json
import statistics
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from bench.simulated_model import Task
from bot.base.settings import Settings
from bot.cli.evaluate import read_cases
from bot.turn.app import App, open_app
from db.embedded import embedded_postgres
from tools.reference.permit_loading import ensure_permits
from tools.search.evaluation import Case

NO_CAPS = {"kbli_user_daily_dollars": 1e6, "kbli_workspace_daily_dollars": 1e6}


@asynccontextmanager
async def fresh_app(model: Any = None, **overrides: Any) -> AsyncIterator[App]:
    """The real model is never used: only the given fake, or none."""
    with tempfile.TemporaryDirectory() as folder, embedded_postgres(Path(folder)) as url:
        wiring = {
            "database_url": url,
            "kbli_data_dir": folder,
            "openai_api_key": model and model.api_key,
            "openai_base_url": model and model.base_url,
        }
        settings = Settings(**wiring | overrides)
        async with open_app(settings, with_model=True) as app:
            await app.library.ensure_catalogue(settings.kbli_source)
            await ensure_permits(app.db, settings.kbli_source)
            await app.library.current()
            yield app


def shared_settings(app: App) -> dict[str, Any]:
    """What another process needs to use the same data."""
    assert app.settings.database_url
    url = app.settings.database_url.get_secret_value()
    return {"database_url": url, "kbli_data_dir": app.settings.kbli_data_dir}


def read_tasks(file: Path) -> list[Task]:
    if file.suffix != ".jsonl":
        return [Task(case.query, [case]) for case in read_cases(file)]
    return [
        Task(
            brief["brief"],
            [Case(a["text"], frozenset(a["codes"]), "") for a in brief["activities"]],
        )
        for brief in map(json.loads, file.read_text().splitlines())
    ]


def spread(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    median, p95 = statistics.median(ordered), ordered[round(0.95 * (len(ordered) - 1))]
    return (
        f"median {median * 1e3:,.1f} ms, p95 {p95 * 1e3:,.1f} ms, max {ordered[-1] * 1e3:,.1f} ms"
    )
