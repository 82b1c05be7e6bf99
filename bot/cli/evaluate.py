"""`kbli-bot eval`: scores search, or the whole agent, on a firm's own labelled cases."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from bot.base.request import Request
from bot.cli.session import read_file, session
from bot.cli.terminal import Terminal
from bot.routes.asked import COMPLETE_ENDINGS
from bot.turn.app import App
from tools.base.language import UserError
from tools.base.text import shorten
from tools.documents.reader import read_lines, read_table
from tools.search.evaluation import Case, score


async def evaluate(file: Path, agent: bool, misses: int) -> None:
    cases = read_cases(file)
    async with session(with_model=agent) as app:
        if agent:
            await _score_agent(app, cases, misses)
            return
        scores = score((await app.library.current()).search, cases)
    print(f"{'group':12}{'cases':>7}{'top-1':>8}{'top-5':>8}{'top-15':>8}")
    for group, each in {**scores.groups, "all": scores.overall}.items():
        print(f"{group:12}{each.n:7}{each.top1:8.3f}{each.top5:8.3f}{each.top15:8.3f}")
    _print_misses(
        [
            (m.case, f"rank {m.rank or '>100'}, first {m.first.code if m.first else '-'}")
            for m in scores.misses[:misses]
        ]
    )


def read_cases(file: Path) -> list[Case]:
    """A sheet with query and codes (or description and code), or JSON Lines of briefs."""
    upload = read_file(file)
    try:
        if file.suffix == ".jsonl":
            rows = [
                {"query": each["text"], "codes": " ".join(each["codes"]), "lang": brief.get("lang")}
                for brief in map(json.loads, read_lines(upload))
                for each in brief["activities"]
            ]
        else:
            rows = read_table(upload)
        cases = [
            Case(
                row["query"] if "query" in row else row["description"],
                frozenset(
                    code.zfill(5)
                    for code in re.findall(r"\d+", row["codes"] if "codes" in row else row["code"])
                ),
                row.get("lang") or "all",
            )
            for row in rows
        ]
    except (KeyError, TypeError, ValueError):
        raise UserError(f"{file.name} needs the columns query and codes.") from None
    if unlabelled := next((case for case in cases if not (case.query and case.codes)), None):
        raise UserError(
            f"{file.name} has a row with no query or no code: {shorten(unlabelled.query, 60)!r}."
        )
    if not cases:
        raise UserError(f"{file.name} has no cases.")
    return cases


async def _score_agent(app: App, cases: Sequence[Case], misses: int) -> None:
    if app.model is None:
        raise UserError("--agent needs a model: set OPENAI_API_KEY.")
    turns = [(await Terminal(app).take(Request.typed(case.query))).columns for case in cases]
    # When the model reached no answer, what was shown came from search and is not to its credit.
    answered = [turn["ending"] in COMPLETE_ENDINGS for turn in turns]
    offered = [[code for code, _ in turn["memory"].state.on_screen] for turn in turns]
    first = [
        ok and bool(case.codes & set(codes[:1]))
        for case, codes, ok in zip(cases, offered, answered, strict=True)
    ]
    shown = [bool(case.codes & set(codes)) for case, codes in zip(cases, offered, strict=True)]
    counted = [turn for turn in turns if turn.get("input_tokens") is not None]
    cost = sum(turn.get("cost", 0) for turn in turns)
    print(f"model           {app.model.name}\ncases           {len(cases)}")
    print(f"completed       {mean(answered):.3f}")
    print(f"accuracy        {mean(first):.3f} (the model's first code is right)")
    print(f"right code seen {mean(shown):.3f} (anywhere in the reply)")
    print(f"calls a turn    {mean(turn.get('rounds', 0) for turn in turns):.2f}")
    for direction in ("input", "output"):
        tokens = (
            f"{mean(turn[direction + '_tokens'] for turn in counted):,.0f} a turn"
            if counted
            else "unknown"
        )
        print(f"{direction + ' tokens':16}{tokens}")
    print(f"cost            ${cost:.4f}, ${cost / len(cases):.4f} a turn")
    wrong = [
        (case, f"{turn['ending']}, first {codes[0] if codes else '-'}")
        for case, turn, codes, right in zip(cases, turns, offered, first, strict=True)
        if not right
    ]
    _print_misses(wrong[:misses])


def _print_misses(misses: Sequence[tuple[Case, str]]) -> None:
    if misses:
        print("\nWorst misses")
    for case, got in misses:
        print(f"  {shorten(case.query, 90)}\n    wanted {' '.join(sorted(case.codes))}; {got}")
