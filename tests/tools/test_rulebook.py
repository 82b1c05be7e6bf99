"""The rulebook's table and its look-up. bench/rules.py measures the look-up's accuracy."""

from datetime import date

import pytest

from tools.base.language import Language, UserError
from tools.reference.facts import Facts, FactTable, shipped
from tools.reference.rulebook import Note, Notes, Rulebook
from tools.search.questions_concepts import is_question, load_concepts, turns_on_a_code

LATER = date(2027, 1, 1)
NOTES = [
    Note(1, "What is our fee for setting up a PMA?", "Rp 25 million.", "Ani", LATER),
    Note(2, "Dokumen apa yang kita minta untuk pendirian PMA?", "Paspor, alamat.", "Ani", LATER),
    Note(3, "How slow is the DPMPTSP in Badung?", "Allow three weeks.", "Ani", LATER),
    Note(4, "What is our fee for a deed amendment?", "Rp 8 million.", "Ani", LATER),
    Note(5, "Who handles tax questions?", "Our partner firm upstairs.", "Ani", LATER),
    Note(6, "How does a client get a police clearance?", "At the Polda.", "Ani", LATER),
]


@pytest.fixture(scope="module")
def rulebook():
    return Rulebook(Facts())


def keys(found):
    return [entry.key for entry in found]


def with_table(kind, change):
    rows = change([dict(row) for row in shipped()[kind].rows])
    return Rulebook(Facts([FactTable(kind, "a test", LATER, rows)]))


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("brp modal disetor utk PMA skrg?", "capital-minimum"),
        ("minimun capitl for pma??", "capital-minimum"),
        ("Our client PT Laut forgot its LKPM twice. What now?", "lkpm-missed"),
        ("LKPM DEADLINE", "lkpm-when"),
        ("menengah tinggi udah boleh buka?", "risk-medium-high"),
        ("menengah rendah udah boleh buka?", "risk-medium-low"),
        ("How many days does a PKKPR take?", "kkpr-time"),
        ("What does a notary charge for a PMA?", "open-fees"),
        ("What is a supporting code?", "supporting"),
        ("satu PT boleh punya lebih dari 1 nib?", "nib"),
        ("Bali-Closure", "bali-closure"),
    ],
)
def test_a_question_finds_its_entry(rulebook, question, key):
    assert keys(rulebook.find(question))[0] == key


@pytest.mark.parametrize(
    "message",
    [
        "we rent out a villa with a chef near the beach",
        "jual pulsa dan token listrik, kodenya apa?",
        "What is the tax on paid-up capital?",
        "berapa lama visa turis bisa diperpanjang?",
        "restoran jepang PMA modal 10M di kuta",
        "Australian couple opening a beach club, capital around 15 billion",
        "which retail codes are not reserved for MSMEs?",
        "Pasal 3 harus memuat apa saja?",
        "compare the first two",
        "how long does that take?",
        "?",
        "",
    ],
)
def test_descriptions_and_other_fields_find_nothing(rulebook, message):
    assert rulebook.find(message) == []


@pytest.mark.parametrize(
    ("message", "asks", "needs_a_code"),
    [
        ("lahan tambak dihitung investasi ga sih", True, False),
        ("how much capital does a lender need", True, False),
        ("bule boleh buka homestay", True, True),
        ("a café in Ubud: which code, and how much capital?", True, True),
        ("sorry, it is a PMA in Lombok", False, False),
    ],
)
def test_what_a_message_asks_for(message, asks, needs_a_code):
    assert (is_question(message), turns_on_a_code(message)) == (asks, needs_a_code)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("izinnya, sahamnya", "izin, saham"),
        ("mdl dstr", "modal disetor"),
        ("kagak sesuai", "tidak sesuai"),
        ("lodged", "submit"),
        ("several", "multiple"),
        ("shares", "stake"),
    ],
)
def test_forms_of_a_word_have_its_concepts_and_no_others(typed, meant):
    read = load_concepts().read
    assert read(typed).concepts == read(meant).concepts != frozenset()


def test_each_entry_answers_its_own_question_in_both_languages(rulebook):
    for rule in rulebook.rules:
        for say in Language:
            assert keys(rulebook.find(rule.question(say)))[:1] == [rule.id]
            assert "{" not in rule.answer(say) and "–" not in rule.answer(say)


def test_a_broad_question_brings_the_entries_around_the_best(rulebook):
    found = keys(rulebook.find("Walk me through setting up a PMA", 6, lenient=True))
    assert found[0] == "licence-order"
    assert {"capital-minimum", "investment-minimum"} <= set(found)


def test_figures_follow_the_tables_that_the_rules_use():
    def raised(rows):
        return [r | {"rupiah": "3500000000"} if r["name"] == "paid_up_capital" else r for r in rows]

    rulebook = with_table("rules", raised)
    assert rulebook.get("capital-minimum").answer(Language.ID).startswith("Rp 3,5 miliar,")
    assert not any("2.5 billion" in rule.answer(Language.EN) for rule in rulebook.rules)

    def eased(rows):
        rows = [row | {"max_foreign_pct": "67"} if row["code"] == "53200" else row for row in rows]
        return [row for row in rows if row["code"] != "56303"]

    rulebook = with_table("restrictions", eased)
    assert "67% for couriers" in rulebook.get("foreign-share").answer(Language.EN)
    assert "67%: courier services (53200)" in rulebook.get("capped-fields").answer(Language.EN)
    in_bali = rulebook.get("bali-closure").answer(Language.EN)
    assert "56305" in in_bali and "56303" not in in_bali


def test_lists_from_the_tables_name_a_field_once_and_mark_a_prefix(rulebook):
    assert rulebook.get("capped-fields").answer(Language.EN).count("loss adjusters") == 1
    assert "501xx, " in rulebook.get("single-purpose").answer(Language.EN)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"id": "nib"}, "more than one row for nib"),
        ({"id": "note-1"}, "belong to the firm's notes"),
        ({"see": "nowhere"}, "names nowhere"),
        ({"basis_en": ""}, "needs basis_en"),
        ({"answer_id": "{modal}"}, "{modal} is not a figure"),
        ({"asks_en": "why\n" * 8000}, "may hold 8,000"),
    ],
)
def test_a_faulty_table_is_refused(cells, cause):
    with pytest.raises(UserError, match=cause):
        with_table("rulebook", lambda rows: [*rows, rows[0] | {"id": "extra"} | cells])


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("berapa biaya bikin PT PMA di kita?", "note-1"),
        ("A Dutch client asks how much we charge to incorporate a foreign company", "note-1"),
        ("which documents do we need to found a PMA?", "note-2"),
        ("is the Badung DPMPTSP slow?", "note-3"),
        ("ongkos ubah akta brp", "note-4"),
        ("who do I ask about tax?", "note-5"),
        ("What is the minimum capital for setting up a PMA?", "capital-minimum"),
        ("Does a new code need a deed amendment?", "code-add"),
        ("bakery in Badung", None),
        ("how do I get a police clearance", "note-6"),
        ("how do I get a divorce", None),
    ],
)
def test_notes_are_found_beside_entries(question, key):
    found = keys(Rulebook(Facts(), Notes(NOTES)).find(question))
    assert (found[0] if found else None) == key


def test_notes_changed_step_by_step_are_found_as_if_read_at_once():
    facts, notes = Facts(), Notes()
    for in_force in (NOTES[:2], NOTES[1:], [], NOTES[3:], NOTES):
        notes = Notes(in_force, notes)
        for note in NOTES:
            found = keys(Rulebook(facts, notes).find(note.question))
            assert found == keys(Rulebook(facts, Notes(in_force)).find(note.question))
            assert (note.key in found) == (note in in_force)
