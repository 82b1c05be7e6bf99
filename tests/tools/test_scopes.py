import pytest

from tools.kbli.company import Company, GivenCode, Profile
from tools.rules.audit import audit, offered
from tools.rules.verdict import verdict


def audited(knowledge, code, business, scope=""):
    given = GivenCode(code, edition=2025, scope=scope)
    return audit(Company((given,), Profile(foreign_owned=True, business=business)), knowledge)


@pytest.mark.parametrize(
    ("code", "business", "levels"),
    [
        ("56101", "warung makan", []),
        ("56101", "a warteg", []),
        ("56101", "restaurant", ["MT"]),
        ("56101", "steak house", ["MT"]),
        ("47724", "cosmetics market stall", []),
        ("47724", "cosmetics for the local market", ["MR"]),
        ("75002", "klinik hewan", []),
        ("75002", "animal hospital", ["MT"]),
        ("96230", "spa medis", ["T"]),
        ("70209", "port security consulting", ["MT"]),
        ("70209", "consulting", ["R", "MT"]),
    ],
)
def test_the_licence_and_its_refusal_follow_the_described_scope(official, code, business, levels):
    result = audited(official, code, business)
    assert result.verdicts[0].licence.levels == levels
    assert ("scale_unavailable" in {f.kind for f in result.findings}) == (not levels)
    assert result.lines[0].given.scope == "", "a guess must not be saved as the NIB's scope"


def test_the_scope_on_an_nib_wins_over_a_description(official):
    assert audited(official, "56101", "warung makan", "Restoran").outcome == "clear"


def test_offered_codes_follow_the_description_too(official):
    pma, entry = Profile(foreign_owned=True), official.require("56101")
    assert verdict(entry, pma, official, "warung makan").ownership.reason == "scale"
    found = offered([GivenCode("56101")], pma, official, description="warung makan")
    assert found.outcome == "review"
