"""What all views share: the reader's language, and how a code or a finding is written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.base.actions.clients import SaveList
from bot.base.actions.codes import LONGEST_QUERY, Compare, MarkRight, ShowDetails
from bot.base.reply import Block
from bot.base.request import JAKARTA
from bot.views.blocks import bold, button, context, escape, person, section
from bot.views.findings import Worded, merged, worded
from tools.base.language import Language
from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.reference.knowledge import Knowledge
from tools.rules.findings import RISK_NOTES, Finding, Severity
from tools.search.excerpt import excerpt

_MARKS: dict[Severity, str] = {"blocks": "🛑", "review": "⚠️", "note": "•"}


@dataclass(frozen=True)
class Page:
    knowledge: Knowledge
    say: Language
    turn_id: int = 0
    names: Mapping[str, str] = field(default_factory=dict)
    has_one_list: bool = False
    """A turn remembers one list to save, so several lists get no Save button."""

    def code(self, entry: Entry) -> str:
        return bold(entry.code) + (f" (KBLI {entry.edition})" if entry.edition != 2025 else "")

    def titled(self, entry: Entry, longest: int = 200) -> str:
        """The official title, and for English readers our unofficial name in italics."""
        english = self.knowledge.catalogue.english_name(entry) if self.say is Language.EN else None
        line = f"{self.code(entry)} {escape(shorten(entry.title, longest))}"
        return f"{line} · _{escape(english)}_" if english else line

    def heading(self, entry: Entry) -> str:
        return self.titled(entry).replace(" · _", "\n_")

    def quoted(self, official_text: str, longest: int = 180) -> str:
        return f"“{escape(excerpt(official_text, (), longest))}”" if official_text else ""

    def person(self, user_id: str) -> str:
        return person(user_id, self.names.get(user_id, user_id))

    def details_button(self, entry: Entry, query: str = "") -> Block:
        return button(self.say("Details", "Rincian"), ShowDetails.of([entry], query))

    def right_button(self, entry: Entry, query: str) -> Block | None:
        if not (0 < len(query) <= LONGEST_QUERY and entry.is_leaf and entry.edition == 2025):
            return None
        label = self.say("This one is right", "Ini yang benar")
        return button(label, MarkRight.of([entry], query))

    def compare_button(self, entries: Sequence[Entry]) -> Block | None:
        if len(entries) < 2:
            return None
        return button(self.say("Compare", "Bandingkan"), Compare.of(entries[:4]))

    def save_button(self) -> Block | None:
        if not self.has_one_list:
            return None
        return button(
            self.say("Save for a client", "Simpan untuk klien"),
            SaveList(turn_id=self.turn_id, language=self.say),
        )

    def severity(self, severity: Severity) -> str:
        names = {"blocks": "Menghalangi", "review": "Tinjau", "note": "Catatan"}
        return self.say(severity.capitalize(), names[severity])

    def worded(self, finding: Finding) -> Worded:
        return worded(finding, self.knowledge, self.say)

    def findings(self, findings: Iterable[Finding]) -> list[Block]:
        """Serious ones in full; notes in small print, with each basis given once."""
        blocks: list[Block] = []
        notes: dict[str, list[str]] = {}
        for finding in merged(findings):
            words = self.worded(finding)
            mark, message = _MARKS[finding.severity], escape(words.message)
            if finding.severity == "note":
                action = "" if finding.kind in RISK_NOTES else escape(words.action)
                notes.setdefault(words.basis, []).append(f"{mark} {message} {action}".strip())
                continue
            blocks += section(
                f"{mark} *{self.severity(finding.severity)}:* {message}",
                words.action and f"→ {escape(words.action)}",
            )
            blocks += context(self.basis(words.basis))
        for basis, lines in notes.items():
            blocks += context(*lines, self.basis(basis))
        return blocks

    def basis(self, basis: str) -> str:
        return basis and f"{self.say('Basis', 'Dasar')}: {escape(basis)}"

    def more(self, count: int) -> str:
        return self.say(f"…and {count:,} more", f"…dan {count} lainnya") if count > 0 else ""


def when(moment: datetime) -> str:
    return moment.astimezone(JAKARTA).strftime("%Y-%m-%d %H:%M %Z")
