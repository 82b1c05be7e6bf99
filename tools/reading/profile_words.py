"""What people's words say about a company's ownership, scale, location and age."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tools.kbli.company import Place, Profile, Scale
from tools.reading.places import distinct
from tools.reading.scanner import scan
from tools.reading.spans import NEAR, Kind, Span, line_before, masked, plain, verbose_pattern
from tools.reading.vocabulary import ASKING

FACTS: tuple[Kind, ...] = ("ownership", "foreign_share", "scale", "place", "existing")

# What stands before a fact. Each group's name says what that makes of it.
_LEAD = verbose_pattern(
    r"""\b(?: (?P<denied> not|non|no|never|no\ longer|bukan|bkn|tidak|tak|gak|nggak|tanpa|without
                | \w{2,5}n'?t | instead\ of | rather\ than | outside(?:\ of)? | luar | except
              | selain )
              (?:\ (?:an?|pt|in|di|ada|lagi|be|have|any|punya|based|located|really)){0,3}
            | (?P<past> was|were|formerly|previously|used\ to\ be|dulu(?:nya)?|tadinya|eks|ex|bekas
                | (?:chang|conver|switch|mov|ubah|pindah)\w*(?:\ \w+)?\ (?:from|dari) )
              (?:\ (?:an?|pt|in|di)){0,2}
            | (?P<others> customers?|clients|suppliers?|farmers|buyers|tourists|guests|competitors?
                | pelanggan|pemasok|petani|pembeli|tamu|turis|made|grown|sourced|serving|serves?
                | melayani|kepada|(?:lending|loans|sells?|selling|services?)\ to|advis(?:es|ing)
                | helps?|helping|membantu|(?:jasa|konsultan)\ (?:pendirian|pengurusan)
                | (?:consult\w+|accounting|services?)\ for | lives?|living|tinggal )
              (?:\ (?:are|for|to|untuk|in|di|pt|mostly)){0,2}
        )[ -]{1,2}$"""
)
_CORRECTION = verbose_pattern(
    r"""\b(actually|sorry|correction|i\ meant?|oops|wait|make\ that|maaf|ralat|koreksi|ternyata
          |sebenarnya|maksud(nya|\ saya)|eh)\b"""
)
_ADDITION = verbose_pattern(r"\b(also|too|as\ well|juga)\b")
_SENTENCE = re.compile(r"(?:[^.?!;\n]|\.(?=\S))+[.?!;]*")
_CLAUSE = re.compile(r"(?:(?! [-–—] |\b(?:but|so|tapi|jadi)\b)[^,:])+")
_ASKS = verbose_pattern(
    rf"""^\W*((and|so|but|also|then|hi|ok|please)\W+)?
         (is|are|can|could|may|do|does|must|should|will|would|when|where|any|bisa|boleh)\b
      | \b(?!(?:which|who)\ (?:is|are|was|sells?|wants?|has|runs?
        |owns?)\b(?<!^which\ is)(?<!^which\ are))
        ({"|".join(ASKING)})\b
      | \b(bisa|boleh|perlu|wajib|harus)\b.{{0,60}}\b(gak|ga|nggak|ngga|tidak|tdk|kah)\W*$"""
)
_GENERAL = verbose_pattern(
    r"""\b(explain|tell\ me|define|definition|differences?|compared?\ to|rules?|requirements?
      |minimum
          |minimal|(closed|open|restricted|reserved)\ (to|for)|in\ general|generally|usually|pmas
          |(list|show)\ (me|all|the|codes)|moratorium|jelaskan|beda(nya)?|perbedaan|aturan|ketentuan
          |(per)?syarat(an|nya)?|tertutup|terbuka|dilarang|umumnya|biasanya|pengertian|clients
          |wonder(ing)?|(mau|ingin)\ (tanya|tahu))\b"""
)
_SUPPOSES = verbose_pattern(
    r"\b(if|suppose|supposing|assuming|imagine|whether|kalau|kalo|klo|jika|bila|apabila|seandainya|misal\w*)\b"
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


def read_cell(text: str) -> Profile:
    """For a cell, a label or the words beside a list, where even "PMA?" is no question."""
    return _profile(text, _facts(text))


def read_scale(text: str) -> Scale | None:
    return read_cell(text).scale


def read_foreign_owned(text: str) -> bool | None:
    return False if text.strip().lower() == "pt lokal" else read_cell(text).foreign_owned


def read_locations(text: str) -> tuple[Place, ...]:
    """A company can be in several, and a regional rule binds it in each: "Bali, DKI Jakarta"."""
    return read_cell(text).locations


def _facts(text: str) -> list[Span]:
    """Without what is denied, past or about others. "Not a PMA" is a fact of its own."""
    words, facts, previous_end, lead = plain(text), [], 0, None
    for span in scan(text):
        if span.kind == "company" and re.match(r"(?i)PT\W+PMA\b", span.value):
            span = span._replace(kind="ownership", value=True)
        if span.kind not in FACTS:
            continue
        before = line_before(words, span.start, min(NEAR, span.start - previous_end))
        if not (span.kind == "place" and before in (" or ", " atau ", " and ", " dan ", " ")):
            found = _LEAD.search(before)
            lead = found.lastgroup if found else None
        elif facts and facts[-1].end == previous_end:
            lead = None
        previous_end = span.end
        if not lead:
            facts.append(span)
        elif lead == "denied" and span.kind in ("ownership", "existing") and span.value:
            facts.append(span._replace(value=False))
    return facts


def _standings(text: str) -> Iterator[tuple[Span, bool]]:
    """Each fact, and whether it is said of the company or only supposed."""
    if not (facts := _facts(text)):
        return
    # Facts become \0 and names \1, so that a full stop or a word inside one misleads nothing.
    shape = masked(plain(text), [span for span in scan(text) if span.kind == "company"], "\1")
    shape = masked(shape, facts)
    starts = [fact.start for fact in facts]

    def within(part: re.Match[str]) -> list[Span]:
        return facts[bisect_right(starts, part.start() - 1) : bisect_right(starts, part.end() - 1)]

    for sentence in _SENTENCE.finditer(shape):
        if not within(sentence):
            continue
        clauses = list(_CLAUSE.finditer(shape, *sentence.span()))
        written = sentence[0]
        is_question = "?" in written or any(_ASKS.search(clause[0]) for clause in clauses)
        is_general = (
            is_question
            or _GENERAL.search(written)
            or any(_GENERAL.search(text[f.start : f.end]) for f in within(sentence))
        )
        is_specific = False
        for clause in clauses:
            subject, supposing = _THE_COMPANY.search(clause[0]), _SUPPOSES.search(clause[0])
            asks = _ASKS.search(clause[0]) or _GENERAL.search(clause[0])
            is_specific = bool(subject) or (is_specific and not asks)
            for fact in within(clause):
                position = fact.start - clause.start()
                if is_question and _ASKED_ABOUT.search(clause[0][max(0, position - 60) : position]):
                    continue
                if supposing and supposing.start() < position:
                    yield fact, False
                elif asks and subject:
                    yield fact, subject.start() <= fact.end - clause.start() + 1
                else:
                    yield fact, is_specific or not is_general


def _profile(text: str, facts: list[Span]) -> Profile:
    if not facts:
        return Profile()
    words = plain(text)
    corrections = [] if _ADDITION.search(words) else [c.end() for c in _CORRECTION.finditer(words)]

    def latest(*kinds: Kind) -> list[Span]:
        """Those since the last correction that concerns them."""
        said = [fact for fact in facts if fact.kind in kinds and fact.value is not None]
        index = bisect_right(corrections, said[-1].start) if said else 0
        return [fact for fact in said if not index or fact.start >= corrections[index - 1]]

    owners = latest("ownership", "foreign_share")
    shares = [fact for fact in owners if fact.kind == "foreign_share"]
    foreign_owned = _only([bool(fact.value) for fact in shares or owners])
    return Profile(
        foreign_owned,
        _only([fact.value for fact in latest("scale")]),
        distinct(fact.value for fact in latest("place")),
        foreign_share=_only([round(fact.value, 2) for fact in shares]) if foreign_owned else None,
        existing=_only([fact.value for fact in latest("existing")]),
    )


def _only(answers: list[Any]) -> Any:
    return answers[0] if len(set(answers)) == 1 else None
