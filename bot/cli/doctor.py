"""`kbli-bot doctor`: checks each part of the set-up, and says how to fix it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from bot.agent.model import ModelError, Prompt, Said
from bot.agent.prices import PRICES
from bot.base.logs import configure_logs
from bot.base.settings import Settings, load_settings
from bot.slack.api import check_socket, open_slack
from bot.slack.manifest import OPTIONAL_SCOPES, SCOPES
from bot.turn.app import App, open_app
from db import permits, usage
from db.engine import DatabaseSetupError
from tools.base.language import UserError
from tools.menu.registry import TOOLS

_STALE_AFTER_DAYS = 180
_OVERDUE_SECONDS = 300


@dataclass(frozen=True)
class Check:
    state: Literal["ok", "warn", "FAIL"]
    subject: str
    line: str


async def doctor() -> None:
    configure_logs(logging.ERROR)  # Each failure gets a line of its own below.
    settings, failed = load_settings(), []
    for checks in (_slack(settings), _app(settings)):
        async for check in checks:
            print(f"{check.state:4}  {check.subject}: {check.line}")
            failed += [check.subject] if check.state == "FAIL" else []
    if failed:
        raise UserError(f"To fix: {', '.join(failed)}.")


async def _slack(settings: Settings) -> AsyncIterator[Check]:
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret):
        yield Check("warn", "Slack", "Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN to use it in Slack.")
        return
    try:
        async with open_slack(settings) as slack:
            yield Check("ok", "Slack", f"SLACK_BOT_TOKEN works, as {slack.identity.user_id}.")
            if slack.identity.scopes is None:
                yield Check(
                    "warn", "scopes", "Slack did not list them. Compare with kbli-bot manifest."
                )
            elif missing := ", ".join(sorted(set(SCOPES) - slack.identity.scopes)):
                yield Check("FAIL", "scopes", f"Add {missing}, then reinstall the app.")
            else:
                yield Check("ok", "scopes", "All that it needs are granted.")
            for scope, adds in OPTIONAL_SCOPES.items():
                if slack.identity.scopes is not None and scope not in slack.identity.scopes:
                    yield Check("warn", "scopes", f"Add {scope} and reinstall, for {adds}.")
            if settings.slack_app_token:
                await check_socket(slack, settings.slack_app_token.get_secret_value())
                yield Check("ok", "Socket Mode", "SLACK_APP_TOKEN works, and a websocket opens.")
    except UserError as error:
        yield Check("FAIL", "Slack", str(error))


async def _app(settings: Settings) -> AsyncIterator[Check]:
    try:
        async with open_app(settings, with_model=True) as app:
            where = (
                "DATABASE_URL"
                if settings.database_url
                else f"embedded, in {settings.kbli_data_dir}"
            )
            await app.db.check_writable()
            yield Check("ok", "database", f"Reachable, migrated and writable ({where}).")
            waiting = await usage.backlog(app.db)
            if waiting.seconds > _OVERDUE_SECONDS:
                line = f"{waiting.turns} unanswered, the oldest for {waiting.seconds / 60:.0f} min."
                yield Check("warn", "queue", f"{line} Start kbli-bot serve, or read its log.")
            for checks in (_data(app), _models(app)):
                async for check in checks:
                    yield check
    except (UserError, DatabaseSetupError) as error:
        yield Check("FAIL", "database", str(error))


async def _data(app: App) -> AsyncIterator[Check]:
    try:
        await app.library.ensure_catalogue(app.settings.kbli_source)
        yield Check("ok", "catalogue", "Both editions and the conversion table are loaded.")
    except UserError as error:
        yield Check("FAIL", "catalogue", f"{error} Then run kbli-bot catalogue.")
    if file := await permits.file_in_use(app.db):
        yield Check("ok", "permits", f"{file.codes:,} codes, as of {file.as_of}.")
    else:
        fix = "kbli-bot serve and kbli-bot permits fetch them if the source has them"
        yield Check("warn", "permits", f"Not loaded, so answers give only risk and licence. {fix}.")
    for table in (await app.library.current()).facts.tables.values():
        age = (date.today() - table.as_of).days
        line = f"As of {table.as_of}, {age} days old."
        if age > _STALE_AFTER_DAYS:
            yield Check("warn", table.kind, f"{line} Load a newer table with kbli-bot facts load.")
        else:
            yield Check("ok", table.kind, line)


async def _models(app: App) -> AsyncIterator[Check]:
    if app.model is None:
        yield Check(
            "warn", "model", "Set OPENAI_API_KEY. Until then, answers come from search alone."
        )
    for model in filter(None, (app.model, app.lookup_model)):
        # Only a real request with our tools shows that the model, the API and the credit all work.
        prompt = Prompt("Reply with one word.", TOOLS, [Said("user", "Ready?")])
        try:
            await asyncio.wait_for(model.respond(prompt), min(app.settings.kbli_turn_deadline, 30))
            yield Check("ok", "model", f"{model.name} answers.")
        except TimeoutError:
            yield Check("FAIL", "model", f"{model.name}: no answer in time.")
        except ModelError as error:
            details = "".join(f" {name}={value}" for name, value in error.details.items())
            yield Check("FAIL", "model", f"{model.name}: {error}.{details}")
        if model.name not in PRICES and app.settings.kbli_input_price is None:
            fix = "Set KBLI_INPUT_PRICE and KBLI_OUTPUT_PRICE"
            yield Check(
                "warn", "price", f"{model.name} is counted as the dearest known model. {fix}."
            )
