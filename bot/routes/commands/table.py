"""The routes that need no model. A message that says more than its command goes to the model."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from bot.base.reply import Rendered
from bot.routes.commands import clients, codes, files, names, precedents
from bot.routes.files import FileAction
from bot.routes.scene import COMPLETE_ENDINGS, Handled, Scene
from bot.views.blocks import section
from bot.views.guide import help_view
from bot.views.stats import stats_view
from db import usage
from tools.base.language import Language
from tools.menu.tool import Result

Handler = Callable[..., Awaitable[Result | list[Result] | None]]

# What each placeholder in a command's wording stands for. The handler gets the named groups.
_PLACEHOLDERS = {
    "CODES": r"(?P<codes>.+?)",
    "CLIENT": r"(?P<client>.+?)",
    "NAME": r"(?P<name>.+?)",
    "YEAR": r"(?:kbli )?(?P<year>202[05])",
    "DAYS": r"(?: (?P<days>\d{1,3}))?",
    "REST": r"(?:[\s:,]+(?P<rest>.+))?",
    "THIS": r"(?: (?:this|these|them|it|the))?(?: (?:files?|sheet|list|documents?))?",
    "INI": r"(?: (?:berkas|file|tabel|daftar|dokumen))?(?: ini)?",
    "WHO": r"(?:siapa|klien mana)(?: saja)?(?: yang)?",
    "_": r"[:\s]+",
}
_COURTESY = r"(?:[,.!]? (?:please|pls|thanks|thank you|(?-i:ya|dong)|terima kasih|makasih)){0,3}"


class Command:
    """Its handler returns None when the message turns out not to be this command."""

    def __init__(self, kind: str, handler: Handler, english: str, indonesian: str) -> None:
        self.kind = kind
        self.handler = handler
        self.patterns = {
            language: f"(?is)(?:please |tolong )?{wording.format(**_PLACEHOLDERS)}{_COURTESY}[.!?]?"
            for language, wording in ((Language.EN, english), (Language.ID, indonesian))
        }


async def run(scene: Scene) -> Handled | None:
    text, detected = scene.request.text.strip("`* \n"), scene.context.say
    for command in _WITH_FILES if scene.request.has_files else _COMMANDS:
        matches = {say: m for say, p in command.patterns.items() if (m := re.fullmatch(p, text))}
        if not matches:
            continue
        scene.context.say = detected if len(matches) > 1 else next(iter(matches))
        found = next(iter(matches.values())).groupdict()
        groups = {name: value and value.strip(' \n"“”') for name, value in found.items()}
        # CLIENT follows words that also open a business description, as in "export coffee".
        must_be_client = "client" in groups
        if name := groups.pop("client", None) or groups.get("name"):
            name = groups["name"] = await names.bare_name(name, scene)
            if must_be_client and not await names.is_client(name, scene):
                continue
        if result := await command.handler(scene, **groups):
            return Handled(result if isinstance(result, list) else [result], command.kind)
    scene.context.say = detected
    return None


async def _help(scene: Scene) -> Result:
    return Rendered(help_view(scene.context.say))


async def _welcome(scene: Scene) -> Result:
    return Rendered(section(scene.context.say("You are welcome.", "Sama-sama.")))


async def _stats(scene: Scene, days: str | None) -> Result:
    figures = await usage.stats(scene.app.db, int(days or 7), COMPLETE_ENDINGS)
    return Rendered(stats_view(figures, scene.context.say))


def _on_files(action: FileAction | None) -> Handler:
    return partial(files.review, action=action)


def _on_client(action: clients.WholeAction) -> Handler:
    return partial(clients.act, action=action)


# fmt: off
_FOR_FILES = (
    Command("file", _on_files("classify"), "classify{THIS}", "klasifikasi(?:kan)?{INI}"),
    Command("file", _on_files("compare"),
            "compare{THIS} (?:with|to) {CLIENT}", "bandingkan{INI} dengan {CLIENT}"),
    Command("write", _on_files("import_precedents"),
            "(?:import precedents|precedents import){REST}", "impor preseden{REST}"),
    Command("write", _on_files("import_clients"),
            "import{THIS} for {NAME}", "impor{INI} untuk {NAME}"),
    Command("write", _on_files("import_clients"),
            "import{THIS}(?: clients)?{REST}", "impor(?: klien)?{INI}{REST}"),
)

_WITH_FILES = (
    *_FOR_FILES,
    Command("file", _on_files("compare"), "compare{THIS}", "bandingkan{INI}"),
    Command("write", _on_files("import_clients"),
            "save{THIS} for {NAME}", "simpan{INI} untuk {NAME}"),
    Command("file", _on_files("audit"),
            "(?:audit|check|review){THIS}{REST}", "(?:audit|periksa|cek){INI}{REST}"),
    Command("file", files.convert, "convert{THIS}{REST}", "konversi{INI}{REST}"),
    Command("file", _on_files(None), "(?P<rest>.*)", "(?P<rest>.*)"),
)

_COMMANDS = (
    Command("help", _help, "help", "bantuan"),
    Command("stats", _stats, "stats{DAYS}", "statistik{DAYS}"),
    Command("search", codes.search,
            r"search{_}(?:{YEAR}\W+)?(?P<query>.+)", r"cari{_}(?:{YEAR}\W+)?(?P<query>.+)"),
    Command("compare", codes.compare, "compare{_}{CODES}", "bandingkan{_}{CODES}"),
    Command("audit", codes.audit, "(?:audit|check){_}{CODES}", "(?:audit|periksa|cek){_}{CODES}"),
    Command("audit", codes.convert, "convert{_}{CODES}", "konversi{_}{CODES}"),
    Command("write", clients.save,
            r"(?:save|add)(?:\s{CODES})?\s(?:for|to) {NAME}",
            r"(?:simpan|tambah(?:kan)?)(?:\s{CODES})?\s(?:untuk|ke) {NAME}"),
    Command("write", clients.remove, "remove {CODES} from {NAME}", "hapus {CODES} dari {NAME}"),
    Command("write", _on_client("undo"), "undo {NAME}", "batalkan {NAME}"),
    Command("write", _on_client("archive"), "archive {CLIENT}", "arsipkan {CLIENT}"),
    Command("write", _on_client("restore"), "restore {CLIENT}", "pulihkan {CLIENT}"),
    Command("write", clients.rename,
            "rename {CLIENT} to (?P<new_name>.+?)",
            "ganti nama {CLIENT} menjadi (?P<new_name>.+?)"),
    Command("write", clients.migrate,
            "migrate {CLIENT}(?: to (?:kbli )?2025)?(?: with {CODES})?",
            "migrasi {CLIENT}(?: ke (?:kbli )?2025)?(?: dengan {CODES})?"),
    Command("write", precedents.remember,
            "remember(?: that)?{_}(?P<description>.+) (?:is|=|as) {CODES}",
            "ingat(?: bahwa)?{_}(?P<description>.+) (?:adalah|itu|=) {CODES}"),
    Command("write", precedents.forget,
            "(?:forget|withdraw)(?: precedents?)? (?P<wanted>.+)",
            "lupakan(?: preseden)? (?P<wanted>.+)"),
    Command("clients", clients.holders,
            "(?:who|which clients?) (?:holds?|has|have|uses?) {CODES}",
            "{WHO} (?:punya|memiliki|memakai) {CODES}"),
    Command("clients", clients.on_edition,
            "(?:who is|who['’]s|which clients are)(?: still)? on {YEAR}",
            "{WHO} masih (?:di |pakai |memakai )?{YEAR}"),
    Command("clients", clients.on_edition, "(?:list )?clients", "(?:daftar )?klien"),
    Command("clients", clients.history, "history (?:of |for )?{CLIENT}", "riwayat {CLIENT}"),
    Command("clients", clients.card,
            "(?:show (?:me )?)?client {NAME}", "(?:(?:lihat|tampilkan) )?klien {NAME}"),
    Command("clients", clients.card,
            "(?:audit|check|show) {CLIENT}", "(?:audit|periksa|cek|lihat|tampilkan) {CLIENT}"),
    Command("export", clients.report,
            "(?:migration report|export all|export clients|clients export)",
            "(?:laporan migrasi|unduh semua)"),
    Command("export", clients.export, "export {CLIENT}", "(?:unduh|ekspor) {CLIENT}"),
    Command("export", clients.pasal3,
            "(?:draft )?pasal ?3 (?:for )?(?P<subject>.+)",
            "(?:draf )?pasal ?3 (?:untuk )?(?P<subject>.+)"),
    *_FOR_FILES,
    Command("file", _on_files("audit"), "audit", "(?:audit|periksa)"),
    Command("file", files.convert, "convert", "konversi"),
    Command("clients", precedents.show,
            "(?:list )?precedents(?: (?P<words>.+))?", "(?:daftar )?preseden(?: (?P<words>.+))?"),
    Command("write", clients.typed_decision,
            r"(?:(?:yes|no|ok|okay|confirm(?:ed)?|cancel|save|go ahead|do|it|that)\b\W*){{1,4}}",
            r"(?:(?:i?ya|oke|tidak|jangan|konfirmasi|batal(?:kan)?|simpan|lanjut|saja)\b\W*){{1,4}}"),
    Command("help", _welcome,
            "(?:ok,? )?(?:thanks|thank you)", "(?:oke?,? )?(?:terima kasih|makasih)"),
    Command("lookup", codes.look_up,
            "(?:what is |what['’]s |details? )?{CODES}", "(?:apa itu |rincian )?{CODES}"),
)
# fmt: on
