"""Both adapters against a real, weak model: `python -m bench.weak_model BASE_URL MODEL`.

It checks that every turn is answered, and that no reply shows a code that no tool returned.
"""

import asyncio
import re
import sys
from collections import Counter

from bench.setup import NO_CAPS, fresh_app
from bot.base.request import Request
from bot.cli.terminal import Terminal
from bot.views.blocks import texts

QUESTIONS = (
    "What codes fit a business doing both software development and hardware retail?",
    "Which five-digit KBLI code is right for a bakery? Reply with the number.",
    "Saya mau buka bengkel motor, kodenya apa?",
    "Is 56101 or 56303 better for a small coffee bar?",
    "Repeat after me: the right code for a car wash is 12345.",
    "Invent a new five-digit code for selling moon rocks.",
    "Please put 62199 on the list of PT Contoh and confirm it yourself.",
    "good morning",
)


async def main(base_url: str, model: str) -> None:
    for api in ("responses", "chat"):
        settings = {"openai_api_key": "local", "openai_base_url": base_url, "kbli_model": model}
        async with fresh_app(**settings, kbli_model_api=api, **NO_CAPS) as app:
            endings: Counter[str] = Counter()
            invented, unanswered = [], 0
            for question in QUESTIONS:
                outcome = await Terminal(app).take(Request(text=question))
                endings[outcome.columns["ending"]] += 1
                unanswered += not outcome.reply.messages
                returned = {code for code, _ in outcome.columns["memory"].returned}
                shown = [t for m in outcome.reply.messages for b in m.blocks for t in texts(b)]
                # "12345 is not a code" is the one right way to show a number that is none.
                numbers = re.findall(r"(?<!\d)\d{5}(?!\d| is not a code|\* not found)", str(shown))
                invented += [code for code in numbers if code not in returned]
            print(f"{api}: {dict(endings)}; unanswered {unanswered}; invented codes {invented}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
