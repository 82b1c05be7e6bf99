import random
import re
from dataclasses import replace

import pytest

from tools.clients.impact import Impact, shifts
from tools.clients.queries import Sieve
from tools.clients.records import Client, HeldCode
from tools.kbli.company import GivenCode, Place
from tools.kbli.covering import covering_text
from tools.reading.register import ClientQuery, read_client_query
from tools.reading.spans import plain
from tools.reference.facts import Facts, shipped
from tools.reference.snapshot import restored, snapshot, table_changes
from tools.rules.audit import audit

BALI = (Place("Bali"),)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("which Bali PMAs does the closure hit?", ClientQuery("regional", BALI, True)),
        ("Which of our clients are affected by the Bali moratorium", ClientQuery("regional", BALI)),
        ("PMA mana di Bali yang terkena penutupan?", ClientQuery("regional", BALI, True)),
        ("how many clients are over the foreign ownership cap?", ClientQuery("over_cap")),
        ("clients with blocking findings", ClientQuery("blocked")),
        ("which clients need to amend their deed?", ClientQuery("amend_deed")),
        ("klien lokal yang belum migrasi", ClientQuery(foreign_owned=False, edition=2020)),
        ("who's still on KBLI 2020", ClientQuery(edition=2020)),
        ("siapa yang punya 56101", ClientQuery(codes=(GivenCode("56101"),))),
        ("klien PMA di Bali", ClientQuery(None, BALI, True)),
        ("daftar klien", ClientQuery()),
        ("Which clients hold 56303 in Bali?", ClientQuery(None, BALI, None, (GivenCode("56303"),))),
        ("who can hold 56303?", None),
        ("who is hit by the Bali closure?", None),
        ("are PMAs restricted in Bali?", None),
        ("which codes are closed to PMAs?", None),
        ("our client is a PMA in Bali", None),
        ("klien kami PMA di Bali", None),
        ("clients not in Bali", None),
        ("which clients hold 46511 and 47401?", None),
        ("clients that are blocked or in Bali", None),
        ("which clients sell coffee?", None),
    ],
)
def test_a_query_is_read_whole_or_not_at_all(text, query):
    assert read_client_query(text) == query


def changed(kind, change):
    table = shipped()[kind]
    return Facts(base=shipped() | {kind: replace(table, rows=change(table.rows))})


def with_cells(code, **cells):
    return lambda rows: [row | cells if row["code"] == code else row for row in rows]


def test_a_level_at_another_scale_or_a_new_label_hits_nobody(knowledge):
    codes = tuple(HeldCode(code=code, edition=2025) for code in ("62199", "56303"))
    client = Client(name="PT A", foreign_owned=True, locations=BALI, codes=codes)
    for before, count in (
        (changed("risk_levels", with_cells("62199", mikro="T")), 0),
        (changed("risk_levels", with_cells("62199", besar="T")), 1),
        (changed("restrictions", with_cells("56303", activity_en="Kiosks", basis="PP 1")), 0),
        (changed("restrictions", with_cells("56303", extent="part")), 1),
    ):
        assert len(Impact(before, knowledge).on(client)) == count


@pytest.mark.parametrize("kind", ["risk_levels", "restrictions", "sector_limits", "rules"])
def test_the_short_cut_finds_what_two_audits_find(official, kind):
    chance = random.Random(kind)
    if kind == "rules":
        other = {"rupiah": "7000000", "confidence": "medium"}
        before = changed(kind, lambda rows: [row | other for row in rows])
    else:
        before = changed(kind, lambda rows: chance.sample(rows, len(rows) // 2))
    entries = official.catalogue.leaves(2020) + official.catalogue.leaves(2025)
    impact, earlier, hit = Impact(before, official), replace(official, facts=before), 0
    for _ in range(150):
        client = Client(
            name="PT A",
            nib=chance.choice([None, "1234567890123"]),
            foreign_owned=chance.choice([True, True, False, None]),
            locations=chance.choice([(), BALI]),
            business=chance.choice([None, None, "online marketplace and villa rental"]),
            codes=[HeldCode(code=e.code, edition=e.edition) for e in chance.sample(entries, 6)],
        )
        slow = shifts(*(audit(client.as_company(), each).findings for each in (earlier, official)))
        assert set(impact.on(client)) == set(slow)
        hit += bool(slow)
    assert hit > 10


def test_a_table_that_did_not_exist_is_new_and_an_unreadable_one_is_named():
    today = Facts()
    earlier = snapshot(today) | {"restrictions": None, "risk_levels": [{"code": "1"}]}
    del earlier["sector_limits"]
    before, not_compared = restored(earlier, today)
    assert not_compared == ["risk_levels", "restrictions"]
    assert [(each.kind, each.removed) for each in table_changes(before, today)] == [
        ("sector_limits", 0)
    ]


def test_a_remainder_code_still_reads_as_one():
    description = (
        "Kelompok ini mencakup pembuatan layangan yang belum tercakup dalam kelompok 11111 s.d. "
        "11114,seperti layangan hias (tidak termasuk benangnya). Pembuatan gasing dikelompokkan "
        "dalam subgolongan 2222. Kelompok ini tidak mencakup balon, lihat kelompok 33333."
    )
    assert covering_text(description) == (
        "pembuatan layangan yang tidak diklasifikasikan di tempat lain, seperti layangan hias"
    )


def test_no_official_text_leaves_an_exclusion_or_a_pointer_in_a_deed(official_catalogue):
    stray = re.compile(
        r"(?i)tidak mencakup|(?<!yang )tidak termasuk|(?<!ruang )\blihat\b|subgolongan|\b\d{5}\b"
        r"|\b(?:kelompok|golongan) (?:\d|ini\b)|[,;] ?[,;]|\s[,;.]|\(\)"
    )
    texts = {each.code: covering_text(each.description) for each in official_catalogue.leaves()}
    assert {code: found[0] for code in texts if (found := stray.search(texts[code]))} == {}
    assert min(map(len, texts.values())) > 10


def test_a_table_that_was_only_saved_again_hits_nobody(official):
    flattened = {
        kind: replace(table, rows=[{k: plain(v) for k, v in row.items()} for row in table.rows])
        for kind, table in shipped().items()
        if kind != "rulebook"
    }
    before = Facts(base=shipped() | flattened)
    codes = [HeldCode(code=entry.code, edition=2025) for entry in official.catalogue.leaves()]
    assert table_changes(before, official.facts)
    assert not Impact(before, official).on(Client(name="PT A", foreign_owned=True, codes=codes))


def test_a_query_says_whom_it_cannot_be_sure_of(knowledge):
    def found(query, code="56303", **record):
        client = Client(name="PT A", codes=[HeldCode(code=code, edition=2025)], **record)
        match = Sieve(query, knowledge).match(client)
        return match and match.is_sure

    closure, badung = ClientQuery("regional"), (Place("Bali", "Kabupaten Badung"),)
    assert found(closure, foreign_owned=True, locations=badung) is True
    assert found(closure, foreign_owned=True) is False
    assert found(closure, locations=BALI) is False
    assert found(closure, foreign_owned=False, locations=BALI) is None
    assert found(closure, "62199", foreign_owned=True, locations=BALI) is None
    assert found(ClientQuery(places=badung), locations=BALI) is False
    assert found(ClientQuery("over_cap"), "53200", foreign_share=40) is None
    assert found(ClientQuery("over_cap"), "53200", foreign_share=60) is True
    assert found(ClientQuery("over_cap"), "53200", foreign_owned=True) is False
