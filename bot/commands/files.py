"""The commands about attached files, or the thread's latest ones."""

from bot.commands.lists import read_list
from bot.files.tool import FileAction, FileArguments, review_files
from bot.scene import Scene
from tools.tool import Result


async def review(
    scene: Scene, action: FileAction | None, rest: str | None = None, name: str | None = None
) -> list[Result] | None:
    # Only what may stand beside a list of codes: an edition, "PMA", a scale, a place.
    stated = read_list(f"00000 {rest or ''}")
    if stated is None or len(stated.codes) > 1:
        return None
    # "import for hotels in Bali" describes a business, unless there is a file.
    if (rest or name) and not await scene.requests_with_files():
        return None
    arguments = FileArguments.with_profile(
        stated.profile, action=action, edition=stated.codes[0].edition, client=name or ""
    )
    return await review_files(arguments, scene)
