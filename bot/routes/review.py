"""Audits and compares what was read from files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from tools.base.progress import counted
from tools.base.remarks import Remark
from tools.base.text import listed
from tools.documents.document import Document, about
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, Profile
from tools.reading.names import has_legal_form, name_key
from tools.reading.places import distinct
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import Finding, Line, titled, unclear_input


@dataclass(frozen=True)
class Stated:
    """What the sender said about a file. It fills in what the file itself does not say."""

    edition: Edition | None = None
    profile: Profile = field(default_factory=Profile)

    def apply(self, company: Company) -> Company:
        codes = tuple(replace(c, edition=c.edition or self.edition) for c in company.codes)
        return replace(company, codes=codes, profile=company.profile.over(self.profile))


@dataclass(frozen=True)
class Review:
    audits: list[Audit]
    """One for each company, however many papers it has."""
    by_document: list[list[Audit]]
    pair: tuple[Audit, Audit] | None = None
    """Two papers that may be of one company, each audited alone."""
    gaps: Sequence[Remark] = ()
    """What one paper of a company has and another lacks."""


def review_documents(documents: Sequence[Document], stated: Stated, knowledge: Knowledge) -> Review:
    by_document = [audit_document(document, stated, knowledge) for document in documents]
    audits = [each for results in by_document for each in results]
    if len(audits) < 2 or any(len(results) != 1 for results in by_document):
        return Review(audits, by_document)
    companies = [stated.apply(document.companies[0]) for document in documents]
    is_one = _are_one(companies)
    may_be_one = is_one or sum(bool(company.name or company.nib) for company in companies) < 2
    pair = (audits[0], audits[1]) if may_be_one and len(audits) == 2 else None
    if not is_one:
        return Review(audits, by_document, pair)
    gaps = [
        Remark("files.only_in", codes=listed(codes, 40), here=here.name, there=there.name)
        for (here, mine), (there, theirs) in permutations(zip(documents, audits, strict=True), 2)
        if (codes := [line.code for line in only_in(mine, theirs)])
    ]
    unclear = [f for each in audits for f in each.findings if f.kind == "unclear_input"]
    whole = audit(_joined(companies, audits), knowledge).with_findings(unclear)
    return Review([whole], [[whole] for _ in documents], pair, gaps)


def _are_one(companies: Sequence[Company]) -> bool:
    """The NIB decides. Without it the name does, which a ministry's profile gives without "PT"."""
    numbers = [company.nib for company in companies if company.nib]
    names = [company.name or "" for company in companies]
    keys = {name_key(name if has_legal_form(name) else f"PT {name}") for name in names}
    is_named_alike = all(names) and len(keys) == 1
    return len(set(numbers)) < 2 and (len(numbers) == len(companies) or is_named_alike)


def _joined(companies: Sequence[Company], audits: Sequence[Audit]) -> Company:
    """The NIB's codes, and those of the other papers that have no counterpart there."""
    papers = sorted(zip(companies, audits, strict=True), key=lambda paper: not paper[0].nib)
    codes, profile = [], Profile()
    for number, (company, result) in enumerate(papers):
        earlier = [other for _, other in papers[:number]]
        for line in only_in(result, *earlier):
            known = line.entry.edition if line.entry and not line.assumed else None
            codes.append(replace(line.given, edition=line.given.edition or known))
        profile = profile.over(company.profile)
    places = distinct(place for company in companies for place in company.profile.locations)
    return replace(papers[0][0], codes=tuple(codes), profile=replace(profile, locations=places))


def audit_document(document: Document, stated: Stated, knowledge: Knowledge) -> list[Audit]:
    doubts: dict[int, list[Finding]] = {}
    for row in document.rows:
        if row.remark and row.company is not None:
            finding = unclear_input(about(row.place, row.remark), row.codes, document.name)
            doubts.setdefault(row.company, []).append(finding)
    audits = []
    alike: dict[object, Audit] = {}  # Most companies of an export are like another.
    for index, company in enumerate(counted(document.companies)):
        key = (company.codes, company.profile, company.nib is None)
        if (result := alike.get(key)) is None:
            result = alike[key] = audit(stated.apply(company), knowledge)
        result = replace(result, name=company.name, nib=company.nib)
        audits.append(result.with_findings(doubts[index]) if index in doubts else result)
    return audits


def only_in(first: Audit, *others: Audit) -> list[Line]:
    """Lines of the first list with no counterpart in the others, whatever their editions."""
    theirs = {meaning for other in others for line in other.lines for meaning in _meanings(line)}
    return [line for line in first.lines if theirs.isdisjoint(_meanings(line))]


def _meanings(line: Line) -> Sequence[str]:
    return [titled(option) for option in line.options] or [line.code]
