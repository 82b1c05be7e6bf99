"""A workspace with people in it. Their events reach the bot by websocket, or by signed HTTP."""

import asyncio
import hashlib
import hmac
import itertools
import json
import time
from collections import Counter
from contextlib import suppress
from urllib.parse import urlencode
from uuid import uuid4

import aiohttp
from aiohttp import web

from tests.fakes.slack_api import SlackApi
from tests.fakes.slack_blocks import walk

ACK_SECONDS = 3


class FakeSlack(SlackApi):
    signing_secret = "signing-secret"

    def __init__(self):
        super().__init__()
        self.http_urls = []
        self.retry_pauses = (0.1, 1, 3)
        self.ack_seconds = []
        self.sockets = []
        self.last_ack = None
        """What the bot sent back with its latest ack."""
        self._acks = {}
        self._next = itertools.count()
        self._returned = Counter()

    def routes(self):
        return [*super().routes(), web.get("/socket", self._socket)]

    async def __aenter__(self):
        self._http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return await super().__aenter__()

    async def __aexit__(self, *_):
        await self._http.close()
        await super().__aexit__()

    async def mention(self, text, user="U1", channel="C1", twin_order="mention_first", **fields):
        """Sends both copies of the event. The message's `acked` says whether either was taken."""
        message, event = self._message(f"<@{self.bot_user_id}> {text}", user, channel, fields)
        twins = [event | {"type": "app_mention"}, event]
        ordered = twins if twin_order == "mention_first" else reversed(twins)
        message.acked = any(await asyncio.gather(*map(self.send_event, ordered)))
        return message

    async def say(self, text, user="U1", channel="C1", **fields):
        message, event = self._message(text, user, channel, fields)
        message.acked = await self.send_event(event) if self.sockets or self.http_urls else False
        return message

    async def dm(self, text, user="U1", **fields):
        return await self.say(text, user, f"D{user}", channel_type="im", **fields)

    async def open_home(self, user, tab="home"):
        opened = {"type": "app_home_opened", "user": user, "channel": f"D{user}", "tab": tab}
        await self.send_event(opened)

    async def delete(self, message):
        """A parent with replies stays as a tombstone."""
        thread = self.threads[message.channel, message.thread_ts]
        event = {"type": "message", "channel": message.channel, "ts": self.next_ts()}
        event |= {"hidden": True, "previous_message": message.as_json()}
        if message is thread[0] and thread[1:]:
            vars(message).update(text="This message was deleted.", user="USLACKBOT", files=[])
            message.extra = {"subtype": "tombstone"}
            event |= {"subtype": "message_changed", "message": message.as_json()}
        else:
            thread.remove(self._by_ts.pop(message.ts))
            event |= {"subtype": "message_deleted", "deleted_ts": message.ts}
        return await self.send_event(event)

    async def press_stop(self, under, user="U1"):
        where = {"channel": under.channel, "thread_ts": under.thread_ts}
        stopped = {"type": "agent_session_stopped", "user": user, "event_ts": self.next_ts()}
        return await self.send_event(stopped | where)

    async def shortcut(self, message, callback_id="audit", user="U1"):
        about = {"channel": {"id": message.channel}, "message": message.as_json()}
        return await self._interact("message_action", user, callback_id=callback_id, **about)

    async def send_event(self, event, **envelope):
        """Sent again until it is acked, as Slack does."""
        body = {"type": "event_callback", "team_id": self.team_id, "event_id": uuid4().hex}
        for attempt, pause in enumerate((0, *self.retry_pauses)):
            await asyncio.sleep(pause)
            if await self._deliver("events_api", body | {"event": event} | envelope, attempt):
                return True
        return False

    async def click(self, message, label, user="U1"):
        """Never sent again. Returns whether it was acked."""
        button = next(b for b in message.buttons if b["text"]["text"] == label)
        return await self._act(message, button, user)

    async def choose(self, message, *labels, user="U1", menu=None):
        """Picks options by label or value, in the given menu or the first that has them all."""
        for element in [menu] if menu else message.menus:
            options = {k: o for o in element["options"] for k in (o["value"], o["text"]["text"])}
            if all(label in options for label in labels):
                picked = [options[label] for label in labels]
                if element["type"] == "multi_static_select":
                    return await self._act(message, element, user, selected_options=picked)
                (option,) = picked
                return await self._act(message, element, user, selected_option=option)
        raise LookupError(f"No menu offers {labels}")

    async def _act(self, message, element, user, **selected):
        def holds(block):
            parts = [block.get("accessory"), block.get("element"), *block.get("elements", [])]
            return any(part is element for part in parts)

        block = next(filter(holds, walk(message.blocks)), {})
        sent = {key: part for key, part in element.items() if key != "options"} | selected
        return await self._interact(
            "block_actions",
            user,
            channel={"id": message.channel},
            container={"channel_id": message.channel, "message_ts": message.ts},
            message=message.as_json(),
            actions=[sent | {"block_id": block.get("block_id", "b"), "action_ts": self.next_ts()}],
        )

    async def submit_view(self, view, typed=None, user="U1", option=None):
        entered = {
            "plain_text_input": {"value": typed},
            "external_select": {"selected_option": option},
        }
        values = {
            block["block_id"]: {block["element"]["action_id"]: entered[block["element"]["type"]]}
            for block in view["blocks"]
        }
        filled = view | {"id": uuid4().hex, "state": {"values": values}}
        return await self._interact("view_submission", user, view=filled)

    async def type_ahead(self, view, typed, user="U1"):
        """The options that the bot offers for the dialog's menu."""
        (block,) = [b for b in view["blocks"] if b["element"]["type"] == "external_select"]
        menu = {"block_id": block["block_id"], "action_id": block["element"]["action_id"]}
        assert await self._interact("block_suggestion", user, view=view, value=typed, **menu)
        return self.last_ack["options"]

    def bot_messages(self, under):
        thread = self.threads[under.channel, under.thread_ts]
        return [m for m in thread if m.user == self.bot_user_id and not m.files]

    async def reply_to(self, under, timeout=10):
        """The thread's next bot message that has not been returned yet."""
        position = self._returned[under.thread_ts]
        self._returned[under.thread_ts] += 1
        return (await self.until(lambda: self.bot_messages(under)[position:], timeout))[0]

    async def drop_sockets(self):
        for _, transport in list(self.sockets):
            transport.abort()
        self.sockets.clear()

    def _message(self, text, user, channel, fields):
        files = list(fields.pop("files", ()))
        message = self.store(channel, fields.get("thread_ts"), text=text, user=user, files=files)
        message.extra = {key: fields[key] for key in ("bot_id", "attachments") if key in fields}
        event = {
            "type": "message",
            "channel": channel,
            "user": user,
            "text": text,
            "ts": message.ts,
        }
        event |= {"subtype": "file_share", "files": files} if files else {}
        return message, event | {"client_msg_id": uuid4().hex} | fields

    async def _interact(self, kind, user, **fields):
        body = {"type": kind, "user": {"id": user}, "team": {"id": self.team_id}}
        return await self._deliver("interactive", body | {"trigger_id": uuid4().hex} | fields, 0)

    async def _deliver(self, kind, payload, attempt):
        started = time.monotonic()
        with suppress(TimeoutError, ConnectionError, aiohttp.ClientError):
            async with asyncio.timeout(ACK_SECONDS):
                if await (self._by_http if self.http_urls else self._by_socket)(
                    kind, payload, attempt
                ):
                    self.ack_seconds.append(time.monotonic() - started)
                    return True
        return False

    async def _by_socket(self, kind, payload, attempt):
        sockets = await self.until(lambda: self.sockets)
        socket, _ = sockets[next(self._next) % len(sockets)]
        envelope = {"envelope_id": uuid4().hex, "type": kind, "retry_attempt": attempt}
        acked = self._acks[envelope["envelope_id"]] = asyncio.Event()
        try:
            await socket.send_json(
                envelope | {"payload": payload, "accepts_response_payload": False}
            )
            return await acked.wait()
        finally:
            del self._acks[envelope["envelope_id"]]

    async def _by_http(self, kind, payload, attempt):
        body, content_type = json.dumps(payload), "application/json"
        if kind == "interactive":
            body, content_type = urlencode({"payload": body}), "application/x-www-form-urlencoded"
        now = str(int(time.time()))
        signed = hmac.new(self.signing_secret.encode(), f"v0:{now}:{body}".encode(), hashlib.sha256)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": f"v0={signed.hexdigest()}",
        } | ({"X-Slack-Retry-Num": str(attempt)} if attempt else {})
        url = self.http_urls[next(self._next) % len(self.http_urls)]
        async with self._http.post(url, data=body, headers=headers) as response:
            is_json = response.content_type == "application/json"
            self.last_ack = await response.json() if is_json else None
            return response.status == 200

    async def _socket(self, request):
        # An address is good for one handshake, so one that is kept through an outage goes stale.
        fresh = request.query["ticket"] in self._tickets
        self._tickets.discard(request.query["ticket"])
        self.calls["handshake"] += 1
        self.notify()
        if self.refuses_sockets or not fresh:
            return web.Response(status=408)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        connection = (socket, request.transport)
        self.sockets.append(connection)
        self.notify()
        try:
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    self.last_ack = frame.json().get("payload")
                    self._acks.get(frame.json()["envelope_id"], asyncio.Event()).set()
        finally:
            with suppress(ValueError):
                self.sockets.remove(connection)
        return socket
