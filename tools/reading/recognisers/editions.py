"""Mentions of an edition: the one that codes are in, or the one that they are going to.

Taking old codes for KBLI 2025 hides their changed meanings, while the opposite mistake only adds a
note. So in a request, a wish or a question, 2025 is the target.
"""

import re
from collections.abc import Iterator

from tools.kbli.catalogue import Edition
from tools.reading.spans import Span, line_before, verbose_pattern
from tools.reading.vocabulary import ASKING

# BPS's own correspondence table calls the 2017 revision "KBLI 2015".
EDITIONS: dict[str, Edition] = {"2015": 2017, "2017": 2017, "2020": 2020, "2025": 2025}
CURRENT: Edition = 2025
YEAR = f"(?:{'|'.join(EDITIONS)})"

_MENTION = verbose_pattern(
    rf"""(?<![a-z])(?:kbli|edisi|edition|versi|version|kode)[^\w\0]{{0,3}}(?:tahun\ )?({YEAR})\b
      | \b({YEAR})\ (?:kbli|codes?|edition|version|numbering)\b
      | \b({YEAR})(?=\ ?(?:to|into|ke|menjadi|->|→)\ ?(?:kbli\ )?{YEAR}\b)
      | (?:(?<=\bto\ )|(?<=\bke\ )|(?<=\binto\ )|(?<=jadi\ )|(?<=[>→]\ )|(?<=[>→]))({YEAR})\b
      | \b(?:(?:kode|kbli)\ lama|old\ (?:kbli|codes?))\b(?!\W{{1,2}}{YEAR})"""
)
_ON_A_CODE = verbose_pattern(
    rf"(?<=\d{{5}})\ ?(?:/|[(\[](?:kbli|edisi|versi)?\ ?)({YEAR})\b(?!\ [a-z])[)\]]?"
)
_EITHER = verbose_pattern(rf"{YEAR}\ ?(or|atau|and|dan|vs|/|&)\ ?(kbli\ )?{YEAR}")
_ARTICLE = r"\ ?((the|new|latest|current|kode|format)\ ){0,2}$"
_TOWARDS = verbose_pattern(rf"(\b((?<!according\ )to|into|ke|(men)?jadi|not|bukan)|->|→){_ARTICLE}")
_FROM = verbose_pattern(rf"\b(from|dari){_ARTICLE}")
_AFFIRMED = verbose_pattern(
    rf"""\b(are|is|'re|'s|already|sudah|udah|uses|using|pakai|memakai|menggunakan|adalah|ini|itu
          |sesuai(\ dengan)?|berdasarkan|menurut|mengacu(\ pada)?|according\ to|based\ on|per
          |written|issued)(\ (in|on|under|all))?{_ARTICLE}"""
)
_PREPOSITION = verbose_pattern(
    rf"""\b(for|with|towards?|onto|on|by|of|against|before|after|since|pre|pra|untuk|utk|buat|dengan
          |dgn|menuju|terhadap|sebelum|setelah|sejak|ikut|ikuti|mengikuti|target
          |(?<!\d\ )(in|under|di|pada|dalam)){_ARTICLE}"""
)
_CONVERSION = verbose_pattern(
    r"""conver|konversi|migra|transi[ts]i|equivalent|padanan|become|\b(still|masih|now|sekarang)\b
      | sesuaikan|yesuai|selaras|adjust|\balign|\bupdat|mutakhir|pembah?aruan|perbah?arui|peralihan
      | \bmapping|pemetaan|persiapan|readiness|\b(perubahan|changes?|impact|dampak)\W+(kode\ )?kbli
      | \b(untuk|for|menuju|terhadap|against|sebelum|before|pre|pra|belum(\ sesuai)?|target)
        \W+(kbli\W*)?2025"""
)
_UNSETTLED = verbose_pattern(
    rf"""\b({"|".join(ASKING)}|needs?|wants?|must|should|ha(ve|s)\ to|make|get|bring|move|switch
      |give
      |put|redo|rewrite|translate|map|upgrade|replace\w*|successors?|counterparts?|ready
        |compl[yi]\w*
      |conform\w*|compatible|match\w*|perlu|butuh|harus|mau|ingin|minta|supaya|agar|biar|belum|ganti
      |diganti|pengganti\w*|ubah|diubah|berubah|pindah\w*|jadikan|bikin|buatkan|carikan)\b | \?"""
)
_OF_THE_PAST = verbose_pattern(r"\b(deed|akta|akte|old|older|outdated|lama|dulu|previous)\b")
# A verb that is not known to leave codes as they are: "restate 52291 as KBLI 2025".
_ACTS_ON_A_CODE = verbose_pattern(
    r"""\W*((please|tolong)\ )?
    (?!(audit|check|cek|periksa|compare|bandingkan|save|simpan|add|tambah\w*|remove|hapus|is
      |apakah|and
       |dan|kbli|kode|codes?|permits?|izin|pma|pmdn|has|have|punya|use|pakai|show|lihat|the)\b)
    [a-z]{3,}\ ((the|this|our|codes?|kode|kbli)\ ){0,3}\d{5}"""
)
_VERSION_OF = verbose_pattern(
    r"(\ (version|form|code|number))?\ (of|for|dari|untuk)\ (\w+\ )?\d{5}"
)
_HEADS_CODES = re.compile(r"[ :)]{1,3}\d{5}")
_SENTENCE = re.compile(r"[^.?!;\n]*[.?!;\n]*")


def speaks_of_conversion(text: str) -> bool:
    """In such a text, KBLI 2025 is where the codes are going and not where they are."""
    return bool(_CONVERSION.search(text))


def recognise(text: str) -> Iterator[Span]:
    if not (found := list(_MENTION.finditer(text))):
        return
    undecided, converting = _EITHER.search(text), speaks_of_conversion(text)
    of_the_past = _OF_THE_PAST.search(text)
    sentences = _SENTENCE.finditer(text)
    sentence_end, unsettled = 0, False
    for mention in found:
        while sentence_end <= mention.start():
            sentence = next(sentences)
            sentence_end, unsettled = (
                sentence.end(),
                bool(_UNSETTLED.search(sentence[0]) or _ACTS_ON_A_CODE.match(sentence[0])),
            )
        edition = EDITIONS[mention[mention.lastindex] if mention.lastindex else "2020"]
        before = " ".join(line_before(text, mention.start()).split(" ")[-5:])
        if undecided or _TOWARDS.search(before):
            is_stated = False
        elif edition != CURRENT or _FROM.search(before):
            is_stated = True
        elif converting or _VERSION_OF.match(text, mention.end()):
            is_stated = False
        elif _AFFIRMED.search(before):
            is_stated = not unsettled or bool(_HEADS_CODES.match(text, mention.end()))
        elif _PREPOSITION.search(before):
            is_stated = False
        else:
            is_stated = bool(
                _HEADS_CODES.match(text, mention.end()) or not (unsettled or of_the_past)
            )
        yield Span("edition" if is_stated else "target_edition", *mention.span(), edition)


def on_codes(text: str) -> Iterator[Span]:
    """As in "52291 (2020)" and "52291/2025"."""
    return (
        Span("code_edition", *each.span(), EDITIONS[each[1]]) for each in _ON_A_CODE.finditer(text)
    )
