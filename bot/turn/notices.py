"""What code adds under an answer, so that neither the model nor a silence misleads."""

import re
from collections.abc import Iterator, Sequence

from bot.agent.loop import Stop
from bot.routes.scene import Scene
from bot.turn.fallback import Found
from tools.base.language import Language
from tools.menu.answer import Answer
from tools.menu.audit_codes import Audited
from tools.menu.propose_change import Preview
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


def notices(scene: Scene, found: Found, results: Sequence[Result], stop: Stop | None) -> list[str]:
    """`stop` is given when the model reached no final reply."""
    say = scene.context.say
    return [*_doubts(scene, found, results), *([_why_no_choice(stop, say)] if stop else [])]


def _doubts(scene: Scene, found: Found, results: Sequence[Result]) -> Iterator[str]:
    say, catalogue = scene.context.say, scene.context.knowledge.catalogue
    said = " ".join(result.summary for result in results if isinstance(result, Answer))
    about_writing = _ASKS_TO_WRITE.search(scene.request.text) or _SPEAKS_OF_A_WRITE.search(said)
    if about_writing and not any(isinstance(result, Preview) for result in results):
        yield say(
            "This reply changed no client or precedent: only Confirm on a preview does.",
            "Balasan ini tidak mengubah klien atau preseden: hanya Konfirmasi pada pratinjau.",
        )
    if catalogue.official and not any(isinstance(result, Audited) for result in results):
        for code in sorted({g.code for g in found.codes if not catalogue.find(g.code)})[:5]:
            yield say(
                f"{code} is not a code in KBLI 2025 or 2020.",
                f"{code} bukan kode di KBLI 2025 maupun 2020.",
            )
    if scene.thread_unread:
        yield say(
            "I could not read the earlier messages in this thread.",
            "Saya tidak dapat membaca pesan sebelumnya di utas ini.",
        )


def _why_no_choice(stop: Stop, say: Language) -> str:
    why = {
        "no_model": say("No model is set up", "Belum ada model yang diatur"),
        "plain_text": say("The model chose no code", "Model tidak memilih kode"),
        "deadline": say("The model ran out of time", "Model kehabisan waktu"),
        "token_budget": say("The turn's token budget is spent", "Jatah token giliran ini habis"),
        "spend_cap": say(
            "Today's model spending cap is reached", "Batas biaya model hari ini tercapai"
        ),
        "model_error": say(f"The model failed: {stop.text}", f"Model gagal ({stop.text})"),
    }.get(stop.ending, say("The model reached no answer", "Model tidak mencapai jawaban"))
    return why + say(
        ". This is what my own tools found; check it against the official text.",
        ". Ini hasil alat saya sendiri; cocokkan dengan teks resminya.",
    )
