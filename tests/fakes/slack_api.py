"""Slack's Web API on loopback, with its limits and, on request, its faults."""

import itertools
import json
import re
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.fakes import slack_blocks
from tests.fakes.loopback import Loopback
from tests.fakes.slack_blocks import NEW_BLOCK_TYPES, block_error, hazards, of_type

RATE_LIMITED, SERVER_ERROR = "429", "500"
HANG_UP_BEFORE, HANG_UP_AFTER = "hang up before acting", "hang up after acting"

_SCOPES = {
    "chat.postMessage": "chat:write",
    "conversations.replies": "channels:history",
    "conversations.info": "channels:read",
    "users.info": "users:read",
    "reactions.add": "reactions:write",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
}
_OTHER_SCOPES = "app_mentions:read groups:history groups:read im:history im:read"
_PAGE = 15


class SlackError(Exception):
    pass


@dataclass
class Message:
    channel: str
    ts: str
    thread_ts: str
    text: str = ""
    blocks: list = field(default_factory=list)
    metadata: dict | None = None
    user: str = "UBOT"
    files: list = field(default_factory=list)

    @property
    def content(self):
        return "\n".join(slack_blocks.lines(self.blocks))

    @property
    def visible(self):
        """The content before anything is unfolded."""
        return "\n".join(slack_blocks.lines(self.blocks, unfolded=False))

    @property
    def menus(self):
        return of_type(self.blocks, *slack_blocks.MENU_TYPES)

    @property
    def buttons(self):
        return slack_blocks.buttons(self.blocks)

    def as_json(self, with_metadata=False):
        shown = {"type": "message", "ts": self.ts, "thread_ts": self.thread_ts, "user": self.user}
        shown |= {"text": self.text, "blocks": self.blocks, "files": self.files}
        shown |= {"bot_id": "BBOT"} if self.user == "UBOT" else {}
        return shown | ({"metadata": self.metadata} if with_metadata else {})


@dataclass
class Upload:
    name: str
    data: bytes = b""


class SlackApi(Loopback):
    bot_token, app_token = "xoxb-test", "xapp-test"
    bot_user_id, team_id = "UBOT", "T1"

    def __init__(self):
        super().__init__()
        self.scopes = {*_SCOPES.values(), *_OTHER_SCOPES.split()}
        self.threads = defaultdict(list)
        self.calls = Counter()
        self.ephemerals, self.uploads, self.homes, self.modals, self.mentions = [], [], [], [], []
        self.refuses_new_blocks = False
        self.fault_source = lambda method: None
        self._faults = defaultdict(deque)
        self._users, self._channels, self._files, self._by_ts = {}, {}, {}, {}
        self._serial = itertools.count(1)
        self._clock = 0.0

    @property
    def api_url(self):
        return f"{self.url}/api/"

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._call),
            web.get("/files/{id}", self._download),
            web.post("/files/{id}", self._upload),
        ]

    def fail(self, method, fault, times=1):
        """The fault is one of this module's constants, or an error code."""
        self._faults[method].extend([fault] * times)

    def add_user(self, user_id, guest=False, team=None):
        self._users[user_id] = {"is_restricted": guest, "team_id": team or self.team_id}

    def add_channel(self, channel, ext_shared):
        self._channels[channel] = {"is_ext_shared": ext_shared}

    def add_file(self, name, data):
        file_id = f"F{next(self._serial)}"
        self._files[file_id] = Upload(name, data)
        return self._file(file_id)

    def next_ts(self):
        self._clock = max(time.time(), self._clock + 2e-6)
        return f"{self._clock:.6f}"

    def store(self, channel, thread_ts=None, **fields):
        ts = self.next_ts()
        message = self._by_ts[ts] = Message(channel, ts, thread_ts or ts, **fields)
        self.threads[channel, message.thread_ts].append(message)
        return message

    async def _call(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        arguments = {**request.query, **(await request.json() if is_json else await request.post())}
        token = arguments.get("token") or request.headers.get("Authorization", "").split(" ")[-1]
        fault = (
            self._faults[method].popleft() if self._faults[method] else self.fault_source(method)
        )
        self.calls[method] += 1
        self.notify()
        if fault == RATE_LIMITED:
            refusal = {"ok": False, "error": "ratelimited"}
            return web.json_response(refusal, status=429, headers={"Retry-After": "1"})
        if fault == SERVER_ERROR:
            return web.Response(status=500, text="<html>Server error</html>")
        try:
            if token != (self.app_token if method.startswith("apps.") else self.bot_token):
                raise SlackError("invalid_auth")
            if method in _SCOPES and _SCOPES[method] not in self.scopes:
                raise SlackError("missing_scope")
            if fault not in (None, HANG_UP_AFTER):
                raise SlackError(fault)
            body = {"ok": True} | (getattr(self, method.replace(".", "_"))(arguments) or {})
        except SlackError as error:
            body = {"ok": False, "error": str(error)}
        if fault in (HANG_UP_BEFORE, HANG_UP_AFTER):
            request.transport.abort()
        return web.json_response(body, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _check(self, blocks, text, most_blocks=50):
        if self.refuses_new_blocks and of_type(blocks, *NEW_BLOCK_TYPES):
            raise SlackError("invalid_blocks")
        error = "msg_too_long" if len(text) > 4_000 else block_error(blocks, most_blocks)
        if error := error or (None if blocks or text else "no_text"):
            self.violations.append(error)
            raise SlackError(error)
        self.violations += hazards(blocks, text)
        self.mentions += re.findall(r"<@(\w+)", json.dumps(blocks))
        return {"blocks": blocks, "text": text}

    def _content(self, arguments):
        return self._check(arguments.get("blocks") or [], arguments.get("text") or "")

    def auth_test(self, _):
        return {"user_id": self.bot_user_id, "bot_id": "BBOT", "team_id": self.team_id}

    def apps_connections_open(self, _):
        return {"url": f"{self.url.replace('http', 'ws')}/socket"}

    def chat_postMessage(self, arguments):
        if (arguments.get("unfurl_links"), arguments.get("unfurl_media")) != (False, False):
            self.violations.append("unfurling is on")
        where = arguments["channel"], arguments.get("thread_ts")
        message = self.store(*where, metadata=arguments.get("metadata"), **self._content(arguments))
        return {"ts": message.ts, "channel": message.channel}

    def chat_update(self, arguments):
        if arguments["ts"] not in self._by_ts:
            raise SlackError("message_not_found")
        vars(self._by_ts[arguments["ts"]]).update(self._content(arguments))

    def chat_postEphemeral(self, arguments):
        where = arguments["channel"], self.next_ts(), arguments.get("thread_ts")
        self.ephemerals.append(Message(*where, user=arguments["user"], **self._content(arguments)))

    def conversations_replies(self, arguments):
        if (arguments["channel"], arguments["ts"]) not in self.threads:
            raise SlackError("thread_not_found")
        parent, *replies = self.threads[arguments["channel"], arguments["ts"]]
        replies = [m for m in replies if float(m.ts) > float(arguments.get("oldest", 0))]
        start = int(arguments.get("cursor") or 0)
        with_metadata = arguments.get("include_all_metadata") in ("1", "true")
        page = [m.as_json(with_metadata) for m in (parent, *replies[start : start + _PAGE])]
        cursor = str(start + _PAGE) if start + _PAGE < len(replies) else ""
        return {"messages": page, "response_metadata": {"next_cursor": cursor}}

    def conversations_info(self, arguments):
        return {"channel": self._channels.get(arguments["channel"], {"is_ext_shared": False})}

    def users_info(self, arguments):
        user = self._users.get(arguments["user"], {"team_id": self.team_id})
        return {"user": user | {"real_name": f"User {arguments['user']}"}}

    def reactions_add(self, arguments):
        if arguments["timestamp"] not in self._by_ts:
            raise SlackError("message_not_found")

    reactions_remove = reactions_add

    def views_publish(self, arguments):
        self._check(arguments["view"]["blocks"], "", most_blocks=100)
        self.homes.append(arguments["view"])

    def views_open(self, arguments):
        self._check(arguments["view"]["blocks"], "", most_blocks=100)
        if len(arguments["view"]["title"]["text"]) > 24:
            raise SlackError("invalid_arguments")
        self.modals.append(arguments["view"])

    def files_info(self, arguments):
        return {"file": self._file(arguments["file"])}

    def files_getUploadURLExternal(self, arguments):
        file = self.add_file(arguments["filename"], b"")
        return {"file_id": file["id"], "upload_url": file["url_private"]}

    def files_completeUploadExternal(self, arguments):
        files = [self._file(each["id"]) for each in json.loads(arguments["files"])]
        self.uploads += [self._files[file["id"]] for file in files]
        self.store(arguments["channel_id"], arguments.get("thread_ts"), files=files)
        return {"files": files}

    def _file(self, file_id):
        file = self._files[file_id]
        url = f"{self.url}/files/{file_id}"
        return {"id": file_id, "name": file.name, "size": len(file.data), "url_private": url}

    async def _download(self, request):
        signed_in = request.headers.get("Authorization") == f"Bearer {self.bot_token}"
        if not signed_in or "files:read" not in self.scopes:
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        return web.Response(body=self._files[request.match_info["id"]].data)

    async def _upload(self, request):
        self._files[request.match_info["id"]].data = await request.read()
        return web.Response(text="OK")
