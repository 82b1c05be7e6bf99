"""What people's words say about a company's ownership, scale, location and age."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from tools.kbli.company import Place, Profile, Scale
from tools.reading.places import distinct
from tools.reading.scanner import scan
from tools.reading.spans import (
    NEAR,
    Kind,
    Span,
    line_before,
    masked,
    plain,
    verbose_pattern,
    word_set,
    words_of,
)
from tools.reading.stakes import foreign_total
from tools.reading.vocabulary import ASKING, DOING, FILLER, GRAMMAR, PAPERS

FACTS: tuple[Kind, ...] = (
    "ownership", "foreign_share", "scale", "place", "location_count", "existing",
)  # fmt: skip
_SMALL_WORDS = GRAMMAR | FILLER
_NO_BUSINESS = _SMALL_WORDS | DOING | PAPERS | word_set(
    """client klien owner owners owned shares office branch moved moving outside different another
    actually sorry kantor cabang pindah luar lain ternyata maaf ralat"""
)  # fmt: skip

# What stands before a fact. Each group's name says what that makes of it.
_LEAD = verbose_pattern(
    r"""\b(?: (?P<denied> not|non|no|never|no\ longer|bukan|bkn|tidak|tak|gak|nggak|tanpa|without
                | (?:is|are|was|do|does|ai)n'?t | instead\ of | rather\ than | outside(?:\ of)?
                | luar | except | selain )
              (?:\ (?:an?|pt|in|di|ada|lagi|be|have|any|punya|based|located|really)){0,3}
            | (?P<past> was|were|formerly|previously|used\ to\ be|dulu(?:nya)?|tadinya|eks|ex|bekas
                | (?:chang|conver|switch|mov|ubah|pindah)\w*(?:\ \w+)?\ (?:from|dari) )
              (?:\ (?:an?|pt|in|di)){0,2}
            | (?P<others> customers?|clients|suppliers?|farmers|buyers|tourists|guests|competitors?
                | pelanggan|pemasok|petani|pembeli|tamu|turis|made|grown|sourced|serving|serves?
                | melayani|kepada|(?:lending|loans|sells?|selling|services?)\ to|advis(?:es|ing)
                | helps?|helping|membantu|(?:jasa|konsultan)\ (?:pendirian|pengurusan)
                | (?:consult\w+|accounting|services?)\ for | lives?|living|tinggal )
              (?:\ (?:is|are|an?|for|to|untuk|in|di|pt|mostly)){0,3}
        )[ -]{1,2}$"""
)
# The lead of one fact then holds for the next: "not in Bali or Lombok".
_GOES_ON = {
    True: verbose_pattern(r"\ ((or|and|atau|dan)\ )?"),
    False: verbose_pattern(r"\ (to\ )?(set\ up|open|start|mendirikan|buka|bikin)(\ an?)?(\ pt)?\ "),
}
_CORRECTION = verbose_pattern(
    r"""\b(actually|sorry|correction|i\ meant?|oops|wait|make\ that|maaf|ralat|koreksi|ternyata
          |sebenarnya|maksud(nya|\ saya)|eh)\b"""
)
ADDITION = verbose_pattern(r"\b(also|too|as\ well|juga)\b")
# An earlier licence protects nothing that is added now.
ADDS_A_CODE = verbose_pattern(
    r"\b(add(s|ing)?|expand\w*|new\ (code|kbli|activity)|(men|n|t)ambah\w*|(kode|kbli)\ baru)\b"
)
_SENTENCE = re.compile(r"(?:[^.?!;\n]|\.(?=\S))+[.?!;]*")
_CLAUSE = re.compile(r"(?:(?! [-–—] |\b(?:but|so|tapi|jadi)\b)[^,:])+")
_ASKS = verbose_pattern(
    rf"""^\W*((and|so|but|also|then|hi|ok|please)\W+)?
         (is|are|can|could|may|do|does|must|should|will|would|when|where|any|bisa|boleh)\b
      | \b(?!(?:which|who)\ (?:is|are|was|sells?|wants?|has|runs?|owns?)\b
          (?<!^which\ is)(?<!^which\ are))
        ({"|".join(ASKING)})\b
      | \b(bisa|boleh|perlu|wajib|harus)\b.{{0,60}}\b(gak|ga|nggak|ngga|tidak|tdk|kah)\W*$"""
)
_GENERAL = verbose_pattern(
    r"""\b(explain|tell\ me|define|in\ general|pmas|(list|show)\ (me|all|the|codes)|wonder(ing)?
          |jelaskan|pengertian|(mau|ingin)\ (tanya|tahu))\b
      | \b(closed|open|restricted|reserved)\ (to|for)\ (an?\ )?(pt\ )?(\0|foreign)
      | ^\W*(an?\ |pt\ )?\0+\ (can|cannot|may|must|needs|clients
                              |((tidak|gak|ga)\ )?(boleh|bisa|wajib|harus))\b"""
)
# A long description of a business may hold one of these by chance.
_RULE_WORD = verbose_pattern(
    r"""\b(definition|differences?|compared?\ to|rules?|requirements?|minimum|minimal|generally
          |usually|moratorium|restrictions?|limits?|caps?|beda(nya)?|perbedaan|aturan|ketentuan
          |(per)?syarat(an|nya)?|batas(an)?|tertutup|terbuka|dilarang|umumnya|biasanya
          |(our|all|my)\ clients|paid.up|modal\ (disetor|dasar)(?!\W+(rp|\d)))\b"""
)
_SHORT_SENTENCE = 10
# These ask, but about a business that someone has in hand.
_WHICH_CODE = verbose_pattern(
    r"""\b((what|which)('s\ the|\ is\ the)?\ (kbli\ code|kbli|code)s?
          (\ (do|should)\ (i|we)\ \w+)?\ for
         |(kbli|kode)(\ kbli)?(\ apa)?(\ yang\ \w+)?\ (untuk|buat|utk)
         |(you|please|tolong|bantu)\ (audit|check|cek|periksa))\b"""
)
_TOPIC = verbose_pattern(r"\W*(for|as|about|regarding|re|untuk|buat|utk|sebagai|soal|tentang)\b")
_SAME_COMPANY = verbose_pattern(r"\b(i|we|it|they|saya|kami|dia|mereka)\b")
_SUPPOSES = verbose_pattern(
    r"""\b(if|suppose|supposing|assuming|imagine|whether
          |kalau|kalo|klo|jika|bila|apabila|seandainya|misal\w*)\b"""
)
_THE_COMPANY = verbose_pattern(
    r"""\b( (my|our|their|his|her)\b(?!\ (clients|question|list)) | client\b
      | klien(nya)?\b(?!\ (mana|apa|yang))
          | (this|the)\ (company|business|pt|owner|investor) | this(?=\ \0)
            | (?<=\0\ )(ini|kami|saya)
          | (perusahaan|usaha|pt|kantor)(nya|\ (ini|kami|saya|kita|tersebut))
          | it's|it\ is|its\ an?|they're|they\ (are|want|have|run)|we're|we\ (are|want|have|run
            |plan)
          | i'm\ (an?|opening)|i\ am\ (an?|opening)|i\ (run|own)|i\ want\ to\ (open|start|set)
          | (kami|saya|dia|mereka)(?=\ (\0|punya|adalah|(mau|ingin|akan)\ (buka|bikin
            |mendirikan))) )
      | \x01"""
)
# "Is it a PMA?" and "must it become a PMA?" neither say nor suppose that it is one.
_ASKED_ABOUT = verbose_pattern(
    r"""( ^\W*(is|are|apakah|apa)\ (it|they|this|we|ini|dia|\x01+|(the|my|our|this)\ \w+
      |klien(\ \w+)?)
          (\ (still|already|masih|sudah|itu|termasuk))?
        | \b(be|become|jadi|menjadi) )(\ (an?|pt|in|di)){0,2}\ $"""
)


def read_profile(text: str) -> Profile:
    """What the text says of the company under discussion. A general question says nothing."""
    return _profile(text, [fact for fact, is_stated in _standings(text) if is_stated])


def read_premise(text: str) -> Profile:
    """All that the text supposes for its own answer: "can a foreigner run a gym in Bali?"."""
    stated, supposed = read_profile(text), _profile(text, [fact for fact, _ in _standings(text)])
    places = distinct((*stated.locations, *supposed.locations))
    return replace(stated.over(supposed), locations=places)


def denied_places(text: str) -> tuple[Place, ...]:
    """Of "not in Bali or Lombok" and "di luar Bali"."""
    return tuple(s.value for s, lead in _with_leads(text) if s.kind == "place" and lead == "denied")


@lru_cache(maxsize=256)
def read_cell(text: str) -> Profile:
    """For a cell, a label or the words beside a list, where even "PMA?" is no question."""
    return _profile(text, _facts(text))


def own_words(text: str) -> str:
    """What may be left to describe a business, without codes, facts, names and small words."""
    rest = masked(plain(text), (span for span in scan(text) if span.kind != "place_name"))
    return " ".join(word for word in words_of(rest) if word.removesuffix("nya") not in _NO_BUSINESS)


def read_scale(text: str) -> Scale | None:
    return read_cell(text).scale


def read_foreign_owned(text: str) -> bool | None:
    return False if text.strip().lower() == "pt lokal" else read_cell(text).foreign_owned


def read_locations(text: str) -> tuple[Place, ...]:
    """A company can be in several, and a regional rule binds it in each: "Bali, DKI Jakarta"."""
    return read_cell(text).locations


def _facts(text: str) -> list[Span]:
    """Without what is denied, past or about others. "Not a PMA" is a fact of its own."""
    return [
        span._replace(value=False) if lead else span
        for span, lead in _with_leads(text)
        if not lead or (lead == "denied" and span.kind in ("ownership", "existing") and span.value)
    ]


def _with_leads(text: str) -> Iterator[tuple[Span, str | None]]:
    words, previous_end, lead = plain(text), 0, None
    for span in scan(text):
        if span.kind == "company" and re.match(r"(?i)PT\W+PMA\b", span.value):
            span = span._replace(kind="ownership", value=True)
        if span.kind not in FACTS:
            continue
        before = line_before(words, span.start, min(NEAR, span.start - previous_end))
        if not (previous_end and _GOES_ON[span.kind == "place"].fullmatch(before)):
            found = _LEAD.search(before)
            lead = found.lastgroup if found else None
        previous_end = span.end
        yield span, lead


def _standings(text: str) -> Iterator[tuple[Span, bool]]:
    """Each fact, and whether it is said of the company or only supposed."""
    if not (facts := _facts(text)):
        return
    # Facts become \0 and names \1, so that a full stop or a word inside one misleads nothing.
    shape = masked(plain(text), [span for span in scan(text) if span.kind == "company"], "\1")
    shape = masked(shape, facts)
    starts = [fact.start for fact in facts]

    def within(part: re.Match[str]) -> list[Span]:
        return facts[bisect_left(starts, part.start()) : bisect_left(starts, part.end())]

    words = plain(text)
    for sentence in filter(within, _SENTENCE.finditer(shape)):
        clauses = list(_CLAUSE.finditer(shape, *sentence.span()))
        asking = [bool(_ASKS.search(clause[0])) for clause in clauses]
        is_question = "?" in sentence[0] or any(asking)
        on_rules = _is_on_rules(sentence[0], words[sentence.start() : sentence.end()])
        is_specific = False
        for clause, asks in zip(clauses, asking, strict=True):
            said = clause[0]
            subject, supposing = _THE_COMPANY.search(said), _SUPPOSES.search(said)
            is_about_it = is_specific and not (asks and not _SAME_COMPANY.search(said))
            # "A cafe in Bali, which code?" and "which code for a cafe in Bali?"
            introduces = any(asking) and not asks and not _TOPIC.match(said)
            describes = (introduces or _WHICH_CODE.search(said)) and not on_rules
            facts_here = within(clause)
            has_a_subject = len(facts_here) > 1 or not _SMALL_WORDS.issuperset(words_of(said))
            is_specific = bool(subject or is_about_it or (describes and has_a_subject))
            for fact in facts_here:
                position = fact.start - clause.start()
                if is_question and _ASKED_ABOUT.search(said[max(0, position - NEAR) : position]):
                    continue
                if supposing and supposing.start() < position:
                    yield fact, False
                elif subject and (asks or on_rules):
                    yield fact, subject.start() <= fact.end - clause.start() + 1
                else:
                    yield fact, is_specific or not (is_question or on_rules)


def _is_on_rules(shape: str, written: str) -> bool:
    is_short = "?" in shape or len(words_of(shape)) <= _SHORT_SENTENCE
    return any(map(_GENERAL.search, (shape, written))) or (
        is_short and bool(_RULE_WORD.search(written))
    )


def _profile(text: str, facts: list[Span]) -> Profile:
    if not facts:
        return Profile()
    words = plain(text)
    corrections = [] if ADDITION.search(words) else [c.end() for c in _CORRECTION.finditer(words)]

    def latest(*kinds: Kind) -> list[Span]:
        """Those since the last correction that concerns them."""
        said = [fact for fact in facts if fact.kind in kinds and fact.value is not None]
        index = bisect_right(corrections, said[-1].start) if said else 0
        return [fact for fact in said if not index or fact.start >= corrections[index - 1]]

    owners = latest("ownership", "foreign_share")
    shares = [fact for fact in owners if fact.kind == "foreign_share"]
    foreign_owned = _only([bool(fact.value) for fact in shares or owners])
    existing = _only([fact.value for fact in latest("existing")])
    return Profile(
        foreign_owned,
        _only([fact.value for fact in latest("scale")]),
        distinct(fact.value for fact in latest("place")),
        foreign_share=foreign_total(words, shares) if foreign_owned and shares else None,
        existing=None if existing and ADDS_A_CODE.search(words) else existing,
        location_count=max((fact.value for fact in latest("location_count")), default=None),
    )


def _only(answers: list[Any]) -> Any:
    return answers[0] if len(set(answers)) == 1 else None
