"""The model's menu. The order is part of the prefix that the provider caches."""

from typing import Any

from tools.answer import ANSWER
from tools.audit_codes import AUDIT_CODES
from tools.compare_codes import COMPARE_CODES
from tools.compose_codes import COMPOSE_CODES
from tools.find_clients import FIND_CLIENTS
from tools.get_code import GET_CODE
from tools.propose_change import PROPOSE_CHANGE
from tools.search_codes import SEARCH_CODES
from tools.tool import Tool

TOOLS: tuple[Tool[Any], ...] = (
    SEARCH_CODES,
    GET_CODE,
    COMPARE_CODES,
    COMPOSE_CODES,
    AUDIT_CODES,
    FIND_CLIENTS,
    PROPOSE_CHANGE,
    ANSWER,
)
