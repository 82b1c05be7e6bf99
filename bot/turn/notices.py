"""What code adds under an answer, so that neither the model nor a silence misleads."""

import re
from collections.abc import Sequence

from bot.agent.loop import Stop
from bot.routes.asked import Asked
from bot.turn.first_look import Found
from tools.base.remarks import Remark
from tools.menu.answer import Answer
from tools.menu.audit_codes import Audited
from tools.menu.compose_codes import Composition
from tools.menu.tool import Result

_ASKS_TO_WRITE = re.compile(
    r"(?i)^\W*(?:(?:please|can you|could you|tolong|mohon) )?(?:save|add|remove|delete|rename"
    r"|archive|undo|migrate|remember|simpan|tambah\w*|hapus|ganti nama|arsipkan|batalkan|migrasi"
    r"|ingat)\b"
)
_SPEAKS_OF_A_WRITE = re.compile(
    r"(?i)\b(?:saved|renamed|archived|undone|(?:di|ter)(?:simpan|hapus|catat)|diarsipkan)\b"
    r"|(?:^\W*|\b(?:i|ve|have|been|was|were|now|saya|sudah|telah) )(?:done|added|removed|deleted"
    r"|updated|recorded|confirmed|simpan|hapus|(?:di)?tambah\w*|diubah|diperbarui|dikonfirmasi)\b"
)


def notices(
    turn: Asked, found: Found, results: Sequence[Result], stop: Stop | None, thread_unread: bool
) -> list[Remark]:
    """`stop` is given when the model reached no final reply."""
    catalogue, remarks = turn.knowledge.catalogue, []
    said = " ".join(
        result.summary for result in results if isinstance(result, Answer | Composition)
    )
    about_writing = _ASKS_TO_WRITE.search(turn.message) or _SPEAKS_OF_A_WRITE.search(said)
    if about_writing and not any(result.proposal_id() for result in results):
        remarks.append(Remark("turn.nothing_written"))
    if catalogue.official and not any(isinstance(result, Audited) for result in results):
        unknown = sorted({given.code for given in found.codes if not catalogue.find(given.code)})
        remarks += [Remark("general.not_a_code", code=code) for code in unknown[:5]]
    if thread_unread:
        remarks.append(Remark("turn.thread_unread"))
    if stop and not isinstance(results[0], Answer):
        kind = "turn.own_tools" if any(result.entries() for result in results) else "turn.why_not"
        if kind == "turn.own_tools" or stop.ending != "no_model":
            remarks.append(Remark(kind, why=Remark(f"turn.{stop.ending}", cause=stop.text)))
    return remarks
