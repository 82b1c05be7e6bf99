"""The Slack app's manifest. `manifest.json` at the top level is this, printed."""

from typing import Any

from bot.views.dialogs import suggested_prompts
from tools.base.language import Language

SCOPES = (
    "app_mentions:read", "channels:history", "channels:read", "chat:write",
    "files:read", "files:write", "groups:history", "groups:read",
    "im:history", "im:read", "reactions:write", "users:read",
)  # fmt: skip

OPTIONAL_SCOPES = {
    "assistant:write": "the agent pane, with its working status and Stop button",
    "commands": "the “Audit with kbli” shortcut",
    "mpim:history": "group direct messages",
    "mpim:read": "group direct messages",
}
"""What each adds. The bot works without them."""

AUDIT_SHORTCUT = "audit"

_DESCRIPTION = "Finds, compares and audits KBLI business codes"
_EVENTS = (
    "agent_session_stopped", "app_home_opened", "app_mention",
    "message.channels", "message.groups", "message.im", "message.mpim",
)  # fmt: skip


def manifest(url: str | None = None) -> dict[str, Any]:
    """For Socket Mode, or given the bot's public address, for HTTP."""
    address = {"request_url": f"{url.rstrip('/')}/slack/events"} if url else {}
    menus = {"message_menu_options_url": address["request_url"]} if url else {}
    return {
        "display_information": {"name": "kbli", "description": _DESCRIPTION},
        "features": {
            "bot_user": {"display_name": "kbli", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "agent_view": {
                "agent_description": _DESCRIPTION,
                "suggested_prompts": suggested_prompts(Language.EN),
            },
            "shortcuts": [
                {
                    "name": "Audit with kbli",
                    "type": "message",
                    "callback_id": AUDIT_SHORTCUT,
                    "description": "Checks the KBLI codes in this message and its files",
                }
            ],
        },
        "oauth_config": {"scopes": {"bot": sorted([*SCOPES, *OPTIONAL_SCOPES])}},
        "settings": {
            "event_subscriptions": {"bot_events": list(_EVENTS), **address},
            "interactivity": {"is_enabled": True, **address, **menus},
            "socket_mode_enabled": url is None,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
