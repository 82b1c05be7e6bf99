"""The baseline: a textbook tool loop over our own tools, search and prompt.

It has no prefetch, cache or truncation, and no tool but the final answer ends it. Run as a module,
it is a Slack bot with Bolt's defaults, for `bench.serving`.
"""

import asyncio
import json
import sys
from datetime import timedelta
from typing import Any

from slack_bolt import App as BoltApp
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

from bot.agent.loop import instructions
from bot.agent.model import Item, Prompt, Said, ToolOutput
from bot.agent.truncation import compact
from bot.base.settings import load_settings
from bot.turn.app import App, open_app
from bot.views.for_model import in_words
from tools.base.language import Language
from tools.menu.registry import TOOLS
from tools.menu.turn_input import TurnInput

_MAX_CALLS = 10


async def textbook_turn(app: App, question: str, titles_only: bool) -> str:
    assert app.model
    knowledge = await app.library.current()
    turn = TurnInput(
        db=app.db,
        knowledge=knowledge,
        id=0,
        user_id="",
        channel="",
        thread="",
        language=Language.EN,
        proposal_lifetime=timedelta(0),
        message=question,
    )
    tools = {tool.name: tool for tool in TOOLS}
    transcript: list[Item] = [Said("user", question)]
    for _ in range(_MAX_CALLS):
        reply = await app.model.respond(Prompt(instructions(), TOOLS, transcript))
        transcript.append(reply)
        for call in reply.calls:
            if call.name == "answer":
                return str(json.loads(call.arguments)["summary"])
            tool = tools[call.name]
            result = await tool.run(tool.arguments.model_validate_json(call.arguments), turn)
            turn.given.add(result.entries())
            output = in_words(result.for_model(), knowledge)
            for candidate in output.get("candidates", []) if titles_only else []:
                for key in set(candidate) - {"code", "title"}:
                    del candidate[key]
            transcript.append(ToolOutput(call.id, compact(output)))
    return "No answer."


async def _serve() -> None:
    settings, loop = load_settings(), asyncio.get_running_loop()
    assert settings.slack_bot_token and settings.slack_app_token
    async with open_app(settings, with_model=True) as app:
        await app.library.current()
        client = WebClient(settings.slack_bot_token.get_secret_value(), settings.slack_api_url)
        bolt = BoltApp(client=client)
        bolt.event("message")(lambda: None)

        @bolt.event("app_mention")
        def answer(event: dict[str, Any], say: Any) -> None:
            turn = textbook_turn(app, event["text"], titles_only=False)
            say(asyncio.run_coroutine_threadsafe(turn, loop).result(), thread_ts=event["ts"])

        SocketModeHandler(bolt, settings.slack_app_token.get_secret_value()).connect()
        print(json.dumps({"level": "info", "event": "ready", "port": 0}), file=sys.stderr)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_serve())
