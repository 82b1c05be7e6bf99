"""Tells a client's name from the rest of a sentence."""

import re

from bot.routes.scene import Scene
from tools.clients import lookup
from tools.kbli.company import Profile
from tools.reading.codes import find_codes
from tools.reading.names import LEGAL_FORMS
from tools.reading.profile_words import read_profile

_SENTENCE_WORDS = re.compile(
    r"[,;:] (?![A-Z&]|(?:pt|cv|tbk)\b)|\b(is|are|was|has|have|wants?|needs?|sells?|makes?|asks?"
    r"|will|would|who|which|that|then|but|please|because|as|with|to|my|our|it|they|last|this|the"
    r"|me|us|them|him|her|later|now|review|mau|ingin|akan|punya|adalah|yang|saya|kami|dia|mereka"
    r"|lalu|tapi|tolong|karena|sebagai|ke|tadi|nanti|ini|itu|daftar\w*|menjual|jualan|buka"
    r"|and (?:also|remove|add|set|mark|make|change|tell|show|check|audit)"
    r"|dan (?:juga|hapus|tambah\w*|ubah|periksa|tampilkan))\b"
)
# As in "PT Back to Nature".
_INSIDE_A_TITLE = re.compile(r"\b([A-Z]\S*) (?:(?:to|with|the|ke|yang) )+(?=[A-Z])")
_CALLED_A_CLIENT = re.compile(r"(?i)^(?:(?:the|our|my|a|new) )*(?:client|klien)(?: baru)?:? (?=\S)")


async def bare_name(text: str, scene: Scene) -> str:
    """Without "our client" before it, unless that is how the name was saved."""
    bare = _CALLED_A_CLIENT.sub("", text).strip('"“”')
    return text if bare != text and await lookup.by_name(scene.app.db, text) else bare


def says_more(text: str, scene: Scene) -> bool:
    words = re.findall(r"\w+", text.lower())
    asides = re.split(r"[,(]| - ", text)[1:]
    return bool(
        re.search(r"[?\n]", text)
        or _SENTENCE_WORDS.search(_INSIDE_A_TITLE.sub(r"\1 ", text))
        or sum(word in ("pt", "cv") for word in words) > 1
        or any(read_profile(aside) != Profile() for aside in asides)
        or any(scene.context.knowledge.catalogue.find(each.code) for each in find_codes(text))
    )


async def is_client(text: str, scene: Scene) -> bool:
    """A saved name, or one that starts like a company's."""
    formal = re.split(r"\W", text.lower(), maxsplit=1)[0] in LEGAL_FORMS
    return (formal and not says_more(text, scene)) or bool(await lookup.by_name(scene.app.db, text))


async def may_be_name(text: str, scene: Scene) -> bool:
    """Looser: "client Contoh Jaya" asks for a client; "client grows coffee" is a question."""
    if await is_client(text, scene):
        return True
    words = text.split()
    capitalised = len(words) == 1 or not any(word.islower() for word in words)
    return not says_more(text, scene) and (
        capitalised or bool(await lookup.near_names(scene.app.db, text))
    )
