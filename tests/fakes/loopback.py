"""What both fakes are made of: a server on a free loopback port, and waiting on what it sees."""

import asyncio

from aiohttp import web


class Loopback:
    def __init__(self):
        self.violations = []
        self._changed = asyncio.Event()

    def routes(self):
        raise NotImplementedError

    async def __aenter__(self):
        app = web.Application(client_max_size=100_000_000)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def notify(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, predicate, timeout=10):
        async with asyncio.timeout(timeout):
            while not (result := predicate()):
                await self._changed.wait()
        return result
