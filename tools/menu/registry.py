"""The model's menu. The order is part of the prefix that the provider caches."""

from typing import Any

from tools.menu.answer import ANSWER
from tools.menu.audit_codes import AUDIT_CODES
from tools.menu.browse_codes import BROWSE_CODES
from tools.menu.compare_codes import COMPARE_CODES
from tools.menu.compose_codes import COMPOSE_CODES
from tools.menu.find_clients import FIND_CLIENTS
from tools.menu.get_code import GET_CODE
from tools.menu.propose_change import PROPOSE_CHANGE
from tools.menu.search_codes import SEARCH_CODES
from tools.menu.tool import Tool

TOOLS: tuple[Tool[Any], ...] = (
    SEARCH_CODES,
    GET_CODE,
    COMPARE_CODES,
    COMPOSE_CODES,
    AUDIT_CODES,
    BROWSE_CODES,
    FIND_CLIENTS,
    PROPOSE_CHANGE,
    ANSWER,
)
