"""The Slack app's manifest. `manifest.json` at the top level is this, printed."""

from typing import Any

SCOPES = (
    "app_mentions:read", "channels:history", "channels:read", "chat:write",
    "files:read", "files:write", "groups:history", "groups:read",
    "im:history", "im:read", "reactions:write", "users:read",
)  # fmt: skip

_EVENTS = ("app_home_opened", "app_mention", "message.channels", "message.groups", "message.im")


def manifest(url: str | None = None) -> dict[str, Any]:
    """For Socket Mode, or given the bot's public address, for HTTP."""
    address = {"request_url": f"{url.rstrip('/')}/slack/events"} if url else {}
    return {
        "display_information": {
            "name": "kbli",
            "description": "Finds, compares and audits KBLI business codes",
        },
        "features": {
            "bot_user": {"display_name": "kbli", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {"bot_events": list(_EVENTS), **address},
            "interactivity": {"is_enabled": True, **address},
            "socket_mode_enabled": url is None,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
