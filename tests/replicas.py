"""The bot as a process of its own, which tests and benchmarks can kill."""

import asyncio
import json
import os
import sys
from pathlib import Path

KBLI_BOT = str(Path(sys.executable).with_name("kbli-bot"))


def environment(slack, model, **settings):
    """Points a process at the fakes and at nothing else."""
    wiring = {
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
        "SLACK_API_URL": slack.api_url,
        "OPENAI_API_KEY": model.api_key,
        "OPENAI_BASE_URL": model.base_url,
        "KBLI_HOST": "127.0.0.1",
        "PORT": "0",
    }
    return {**os.environ, **wiring, **{name.upper(): str(v) for name, v in settings.items()}}


class Replica:
    def __init__(self, env, command=(KBLI_BOT, "serve")):
        self._env = env
        self._command = command
        self.problems = []
        """Its log lines at level error, and any that are not JSON."""

    async def __aenter__(self):
        self.process = await asyncio.create_subprocess_exec(
            *self._command, env=self._env, stderr=asyncio.subprocess.PIPE
        )
        ready = asyncio.get_running_loop().create_future()
        self._reader = asyncio.create_task(self._read_logs(ready))
        self.port = await asyncio.wait_for(ready, 90)
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        self._reader.cancel()
        await self.process.wait()

    async def _read_logs(self, ready):
        async for line in self.process.stderr:
            record = json.loads(line) if line.startswith(b"{") else {"level": "error"}
            if record["level"] == "error":
                self.problems.append(line.decode().strip())
            elif record["event"] == "ready":
                ready.set_result(record["port"])
        if not ready.done():
            ready.set_exception(RuntimeError(f"the replica did not start: {self.problems}"))
