"""A stand-in model that knows the label, but answers only once it has seen official text for it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tests.fakes.openai import Request, Step, calls
from tests.fakes.slack_blocks import walk
from tools.kbli.catalogue import Catalogue
from tools.search.evaluation import Case


@dataclass(frozen=True)
class Task:
    text: str
    activities: Sequence[Case]


def first_look(request: Request) -> Any:
    _, opened, rest = request.user_text.partition("<found>")
    return json.loads(rest.removesuffix("</found>")) if opened else None


def codes_in(payload: Any, with_text: bool) -> set[str]:
    described = (node for node in walk(payload) if "title" in node)
    return {n["code"] for n in described if not with_text or n.get("text") or n.get("covers")}


def next_step(task: Task, request: Request, catalogue: Catalogue, delay: float = 0) -> Step:
    """Its second search is the label's own title: the best rewording that any model could find."""
    seen = [first_look(request), request.tool_results]
    named, supported = codes_in(seen, with_text=False), codes_in(seen, with_text=True)
    wanted, chosen = [], []
    for activity in task.activities:
        if found := sorted(activity.codes & supported):
            chosen.append((activity.query, found[0]))
        elif found := sorted(activity.codes & named):
            wanted.append(("get_code", {"code": found[0]}))
        else:
            titles = [
                entry.title for code in sorted(activity.codes) if (entry := catalogue.get(code))
            ]
            untried = request.round == 1 and first_look(request) is None
            wanted.append(("search_codes", {"query": activity.query if untried else titles[0]}))
    composed = any(item.get("name") == "compose_codes" for item in request.items)
    if wanted and request.round < 5 and not request.forced:
        return calls(*wanted, delay=delay)
    if len(chosen) > 1 and not composed and not request.forced:
        activities = [{"activity": text, "codes": [code]} for text, code in chosen]
        return calls(("compose_codes", {"activities": activities}), delay=delay)
    codes = [{"code": code, "reason": "The official text covers it."} for _, code in chosen]
    return calls(("answer", {"summary": "This fits.", "codes": codes}), delay=delay)
