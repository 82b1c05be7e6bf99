"""After any sequence of proposals, clicks and undos, replaying the history gives the list."""

import asyncio

from hypothesis import settings, strategies
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    multiple,
    rule,
    run_state_machine_as_test,
)

from bot.base.process import Processes
from bot.base.request import Click, Request
from bot.base.settings import Settings
from bot.cli.terminal import Terminal
from bot.turn.app import App
from db import clients
from db.engine import Database
from tools.clients import lookup
from tools.clients.differences import code_differences
from tools.clients.records import Client
from tools.reference.library import Library

codes = strategies.sampled_from(["62199", "46511", "47401"])


class Machine(RuleBasedStateMachine):
    """Beside the bot runs a model of what it should do: the list of every version's codes."""

    proposals = Bundle("proposals")

    def __init__(self, runner, app, name):
        super().__init__()
        self.run, self.app, self.name = runner.run, app, name
        self.terminal = Terminal(app)
        self.versions, self.decided = [set()], set()

    def propose(self, request, expected):
        ids = self.run(self.terminal.take(request)).columns["memory"].proposals
        return multiple(*((proposal, len(self.versions), expected) for proposal in ids))

    @rule(target=proposals, code=codes)
    def save(self, code):
        return self.propose(
            Request(text=f"save {code} for {self.name}"), self.versions[-1] | {code}
        )

    @rule(target=proposals, code=codes)
    def remove(self, code):
        return self.propose(
            Request(text=f"remove {code} from {self.name}"), self.versions[-1] - {code}
        )

    @rule(target=proposals)
    def undo(self):
        return self.propose(Request(text=f"undo {self.name}"), self.versions[-2:][0])

    @rule(proposal=proposals, button=strategies.sampled_from(["confirm", "confirm", "cancel"]))
    def click(self, proposal, button):
        proposal_id, base, expected = proposal
        self.run(self.terminal.take(Request(click=Click(name=button, value=proposal_id))))
        if button == "confirm" and proposal_id not in self.decided and base == len(self.versions):
            self.versions.append(expected)
        self.decided.add(proposal_id)

    @invariant()
    def history_replays_to_the_current_list(self):
        saved = self.run(lookup.by_name(self.app.db, self.name))
        rows = self.run(clients.history(self.app.db, saved.id, 1_000)) if saved else []
        replayed, before = [set()], None
        for number, row in enumerate(reversed(rows), start=1):
            after = Client.model_validate_json(row.record)
            marks = {d.held.code: d.mark for d in code_differences(before, after)}
            added = {code for code, mark in marks.items() if mark == "added"}
            replayed.append({code for code in replayed[-1] if marks[code] != "removed"} | added)
            before = after
            assert row.version == number
        assert replayed == self.versions
        assert before == (saved and saved.client)


def test_replaying_the_history_gives_the_current_list(database_url, tmp_path):
    db = Database(database_url)
    app = App(Settings(), db, Library(db, tmp_path), Processes())
    names = (f"PT Uji {number}" for number in range(10_000))
    with asyncio.Runner() as runner:
        run_state_machine_as_test(
            lambda: Machine(runner, app, next(names)),
            settings=settings(max_examples=25, stateful_step_count=20),
        )
        assert max(row.version for row in runner.run(clients.everyone(db))) >= 3
        runner.run(db.close())
