"""The commands about attached files, or the thread's latest ones."""

from bot.routes.commands.lists import read_list
from bot.routes.files import FileAction, FileArguments, review_files
from bot.routes.scene import Scene
from tools.kbli.catalogue import Edition
from tools.menu.tool import Result
from tools.reading.codes import find_codes


async def review(
    scene: Scene,
    action: FileAction | None,
    rest: str | None = None,
    name: str | None = None,
    otherwise: Edition | None = None,
) -> list[Result] | None:
    # Only what may stand beside a list of codes: an edition, "PMA", a scale, a place.
    stated = read_list(f"00000 {rest or ''}")
    if stated is None or len(stated.codes) > 1:
        return None
    if not await scene.requests_with_files():
        said = [*(earlier.request for earlier in scene.past), *await scene.overhear()]
        # "import for hotels in Bali" describes a business; "audit" can mean a list just above.
        if rest or name or (action == "audit" and any(find_codes(each.text) for each in said)):
            return None
    arguments = FileArguments.with_profile(
        stated.profile, action=action, edition=stated.codes[0].edition, client=name or ""
    )
    return await review_files(arguments, scene, otherwise)


async def convert(scene: Scene, rest: str | None = None) -> list[Result] | None:
    return await review(scene, "audit", rest, otherwise=2020)
