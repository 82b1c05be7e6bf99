"""Slack's Web API on loopback, with its limits and, on request, its faults."""

import asyncio
import itertools
import json
import re
import time
from collections import Counter, defaultdict, deque

from aiohttp import web

from tests.fakes.loopback import Loopback
from tests.fakes.slack_blocks import NEW_BLOCK_TYPES, block_error, hazards, of_type
from tests.fakes.slack_things import Channel, Message, Upload

RATE_LIMITED, SERVER_ERROR = "429", "500"
HANG_UP_BEFORE, HANG_UP_AFTER = "hang up before acting", "hang up after acting"

_SCOPES = {
    "chat.postMessage": "chat:write",
    "conversations.replies": "channels:history",
    "conversations.info": "channels:read",
    "conversations.history": "channels:history",
    "conversations.members": "channels:read",
    "users.conversations": "im:read",
    "users.info": "users:read",
    "users.list": "users:read",
    "assistant.threads.setSuggestedPrompts": "assistant:write",
    "reactions.add": "reactions:write",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
}
_OTHER_SCOPES = "app_mentions:read groups:history groups:read im:history im:read"
_LATER_SCOPES = {"assistant:write", "commands", "mpim:history", "mpim:read"}
_PAGE = 15


class SlackError(Exception):
    pass


class SlackApi(Loopback):
    bot_token, app_token = "xoxb-test", "xapp-test"
    bot_user_id, team_id = "UBOT", "T1"

    def __init__(self):
        super().__init__()
        self.scopes = {*_SCOPES.values(), *_OTHER_SCOPES.split(), *_LATER_SCOPES}
        self.threads = defaultdict(list)
        self.calls = Counter()
        self.ephemerals, self.uploads, self.homes, self.modals, self.mentions = [], [], [], [], []
        self.refuses_new_blocks = self.refuses_sockets = self.down = self.revoked = False
        self.upload_seconds = 0
        self.statuses, self.prompts = {}, {}
        self.channels = defaultdict(Channel)
        self._tickets = set()
        self.fault_source = lambda method: None
        self._faults = defaultdict(deque)
        self._users, self._files, self._by_ts = {}, {}, {}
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
            web.get("/redirect", self._redirect),
        ]

    def fail(self, method, fault, times=1):
        """The fault is one of this module's constants, or an error code.

        The method can also be "upload" or "download", for a file's bytes.
        """
        self._faults[method].extend([fault] * times)

    def install_first_manifest(self):
        """The app as it was first released: no agent, no shortcut and no group messages."""
        self.scopes -= _LATER_SCOPES

    def add_user(self, user_id, guest=False, team=None, bot=False):
        self._users[user_id] = {"is_restricted": guest, "is_bot": bot}
        self._users[user_id] |= {"team_id": team} if team else {}

    def add_channel(self, channel, ext_shared=False, **traits):
        self.channels[channel] = Channel(ext_shared, **traits)

    def top_level(self, channel):
        """What the bot has posted outside any thread. A user's direct messages are in D + id."""
        firsts = [
            thread[0] for (where, _), thread in self.threads.items() if where == channel and thread
        ]
        return [m for m in firsts if m.user == self.bot_user_id and m.ts == m.thread_ts]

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
        if fault == SERVER_ERROR or self.down:
            return web.Response(status=500, text="<html>Server error</html>")
        try:
            if token != (self.app_token if method.startswith("apps.") else self.bot_token):
                raise SlackError("invalid_auth")
            if self.revoked and token == self.bot_token:
                raise SlackError("token_revoked")
            if method in _SCOPES and _SCOPES[method] not in self.scopes:
                raise SlackError("missing_scope")
            if fault not in (None, HANG_UP_AFTER):
                raise SlackError(fault)
            body = {"ok": True} | (getattr(self, method.replace(".", "_"))(arguments) or {})
        except SlackError as error:
            body = {"ok": False, "error": str(error)}
        self.notify()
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
        self._tickets.add(ticket := str(next(self._serial)))
        return {"url": f"{self.url.replace('http', 'ws')}/socket?ticket={ticket}"}

    def _channel(self, channel):
        if not self.channels[channel].joined:
            raise SlackError("channel_not_found")
        if self.channels[channel].group_dm and "mpim:read" not in self.scopes:
            raise SlackError("missing_scope")
        return self.channels[channel]

    def chat_postMessage(self, arguments):
        if (arguments.get("unfurl_links"), arguments.get("unfurl_media")) != (False, False):
            self.violations.append("unfurling is on")
        channel = re.sub("^(?=U)", "D", arguments["channel"])
        where = self._place(channel, arguments.get("thread_ts"))
        message = self.store(*where, metadata=arguments.get("metadata"), **self._content(arguments))
        return {"ts": message.ts, "channel": message.channel}

    def _place(self, channel, thread_ts):
        if not self.channels[channel].joined or channel.startswith("U"):
            raise SlackError("channel_not_found")
        if thread_ts and not self.channels[channel].threads:
            raise SlackError("restricted_action_non_threadable_channel")
        return channel, thread_ts

    def chat_update(self, arguments):
        if arguments["ts"] not in self._by_ts:
            raise SlackError("message_not_found")
        vars(self._by_ts[arguments["ts"]]).update(self._content(arguments))

    def chat_postEphemeral(self, arguments):
        where = arguments["channel"], self.next_ts(), arguments.get("thread_ts")
        note = Message(*where, user=arguments["user"], **self._content(arguments))
        # Slack says ok, but shows nothing in a thread that has no replies yet.
        if not note.thread_ts or len(self.threads.get((note.channel, note.thread_ts), [])) > 1:
            self.ephemerals.append(note)

    def conversations_replies(self, arguments):
        if (arguments["channel"], arguments["ts"]) not in self.threads:
            raise SlackError("thread_not_found")
        parent, *replies = self.threads[arguments["channel"], arguments["ts"]]
        page = self._messages(replies, arguments)
        return page | {"messages": [parent.as_json(), *page["messages"]]}

    def conversations_history(self, arguments):
        here = [m for m in self._by_ts.values() if m.channel == arguments["channel"]]
        return self._messages([m for m in reversed(here) if m.ts == m.thread_ts], arguments)

    def _messages(self, messages, arguments):
        with_metadata = arguments.get("include_all_metadata") in ("1", "true")
        newer = [m for m in messages if float(m.ts) > float(arguments.get("oldest", 0))]
        return _page("messages", [m.as_json(with_metadata) for m in newer], arguments)

    def conversations_info(self, arguments):
        return {"channel": {"is_ext_shared": self._channel(arguments["channel"]).ext_shared}}

    def conversations_members(self, arguments):
        return _page("members", self._channel(arguments["channel"]).members, arguments)

    def users_conversations(self, arguments):
        direct = sorted({channel for channel, _ in self.threads if channel.startswith("D")})
        return _page("channels", [{"id": each, "user": each[1:]} for each in direct], arguments)

    def users_info(self, arguments):
        user_id = arguments["user"]
        usual = {"id": user_id, "team_id": self.team_id, "is_bot": user_id == self.bot_user_id}
        return {"user": usual | {"real_name": f"User {user_id}"} | self._users.get(user_id, {})}

    def users_list(self, arguments):
        ids = sorted({member for each in self.channels.values() for member in each.members})
        return _page("members", [self.users_info({"user": i})["user"] for i in ids], arguments)

    def reactions_add(self, arguments):
        self._reactions(arguments).add(arguments["name"])

    def reactions_remove(self, arguments):
        if arguments["name"] not in self._reactions(arguments):
            raise SlackError("no_reaction")
        self._reactions(arguments).remove(arguments["name"])

    def _reactions(self, arguments):
        if arguments["timestamp"] not in self._by_ts:
            raise SlackError("message_not_found")
        return self._by_ts[arguments["timestamp"]].reactions

    def agents_sessions_setStatus(self, arguments):
        if "assistant:write" not in self.scopes:
            raise SlackError("not_authorized")
        if arguments["status"] not in ("processing", "active", "suspended", "closed"):
            self.violations.append("invalid_status")
        self.statuses[arguments["thread_ts"]] = arguments["status"]

    def assistant_threads_setSuggestedPrompts(self, arguments):
        if len(arguments["prompts"]) > 4:
            self.violations.append("too many prompts")
        self.prompts[arguments["channel_id"]] = arguments["prompts"]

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
        self.store(*self._place(arguments["channel_id"], arguments.get("thread_ts")), files=files)
        self.uploads += [self._files[file["id"]] for file in files]
        return {"files": files}

    def _file(self, file_id):
        file = self._files[file_id]
        url = f"{self.url}/files/{file_id}"
        return {"id": file_id, "name": file.name, "size": len(file.data), "url_private": url}

    async def _redirect(self, request):
        raise web.HTTPFound(request.query["to"])

    async def _download(self, request):
        if self.down or (self._faults["download"] and self._faults["download"].popleft()):
            return web.Response(status=500)
        signed_in = request.headers.get("Authorization") == f"Bearer {self.bot_token}"
        if not signed_in or "files:read" not in self.scopes:
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        return web.Response(body=self._files[request.match_info["id"]].data)

    async def _upload(self, request):
        data = await request.read()
        await asyncio.sleep(self.upload_seconds)
        if self.down or (self._faults["upload"] and self._faults["upload"].popleft()):
            return web.Response(status=500)
        self._files[request.match_info["id"]].data = data
        return web.Response(text="OK")


def _page(key, items, arguments):
    end = int(arguments.get("cursor") or 0) + _PAGE
    cursor = str(end) if end < len(items) else ""
    return {key: items[end - _PAGE : end], "response_metadata": {"next_cursor": cursor}}
