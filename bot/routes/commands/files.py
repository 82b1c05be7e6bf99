"""The commands about attached files, or the thread's latest ones."""

from functools import partial

from bot.routes.asked import Asked
from bot.routes.commands.grammar import Command, Handler
from bot.routes.files import review_files
from tools.kbli.catalogue import Edition
from tools.menu.review_files import FileAction, FileRequest
from tools.menu.tool import Result
from tools.reading.codes import find_codes
from tools.reading.lists import read_qualifiers


async def _review(
    turn: Asked,
    action: FileAction | None,
    rest: str | None = None,
    name: str | None = None,
    otherwise: Edition | None = None,
) -> list[Result] | None:
    if (stated := read_qualifiers(rest or "")) is None:
        return None
    if not await turn.requests_with_files():
        said = [*(earlier.request for earlier in turn.past), *(await turn.overhear() or ())]
        # "import for hotels in Bali" describes a business; "audit" can mean a list just above.
        if rest or name or (action == "audit" and any(find_codes(each.text) for each in said)):
            return None
    edition, profile = stated
    wanted = FileRequest(action, edition or otherwise, profile.over(turn.profile), name or "")
    return await review_files(wanted, turn)


def _do(action: FileAction | None, otherwise: Edition | None = None) -> Handler:
    return partial(_review, action=action, otherwise=otherwise)


# fmt: off
_FOR_FILES = (
    Command("file", _do("classify"), "classify{THIS}", "klasifikasi(?:kan)?{INI}"),
    Command("file", _do("compare"),
            "compare{THIS} (?:with|to) {CLIENT}", "bandingkan{INI} dengan {CLIENT}"),
    Command("write", _do("import_precedents"),
            "(?:import precedents|precedents import){REST}", "impor preseden{REST}"),
    Command("write", _do("import_clients"), "import{THIS} for {NAME}", "impor{INI} untuk {NAME}"),
    Command("write", _do("import_clients"),
            "import{THIS}(?: clients)?{REST}", "impor(?: klien)?{INI}{REST}"),
)
WITH_FILES = (
    *_FOR_FILES,
    Command("file", _do("compare"), "compare{THIS}", "bandingkan{INI}"),
    Command("write", _do("import_clients"), "save{THIS} for {NAME}", "simpan{INI} untuk {NAME}"),
    Command("file", _do("audit"),
            "(?:audit|check|review){THIS}{REST}", "(?:audit|periksa|cek){INI}{REST}"),
    Command("file", _do("audit", 2020), "convert{THIS}{REST}", "konversi{INI}{REST}"),
    Command("file", _do(None), "(?P<rest>.*)", "(?P<rest>.*)"),
)
COMMANDS = (
    *_FOR_FILES,
    Command("file", _do("audit"), "audit", "(?:audit|periksa)"),
    Command("file", _do("audit", 2020), "convert", "konversi"),
)
# fmt: on
