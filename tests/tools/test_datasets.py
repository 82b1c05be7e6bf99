from datetime import date

import pytest

from db import catalogue as stored
from tools.base.language import UserError
from tools.reference.facts import FactTable, shipped
from tools.reference.index_cache import Indexed, read_index, with_precedents
from tools.reference.library import Library
from tools.search.engine import Precedent

LATER = date(2027, 1, 4)


def risk(code, level, scope="Seluruh"):
    return {"code": code, "scope": scope, "mikro": level, "kecil": "", "menengah": "", "besar": ""}


def test_two_versions_are_compared_row_by_row():
    table = shipped()["risk_levels"]
    old = table.version("a", LATER, [risk("56101", "R"), risk("56301", "R"), risk("56303", "R")])
    new = table.version("b", LATER, [risk("56303", "R"), risk("56101", "T"), risk("62199", "R")])
    difference = new.since(old)
    assert [row.code for row in difference.added] == ["62199"]
    assert [row.code for row in difference.removed] == ["56301"]
    assert [(was.mikro, now.mikro) for was, now in difference.changed] == [("R", "T")]


def test_a_new_date_alone_is_no_change():
    table = shipped()["restrictions"]
    redated = [{**row, "as_of": str(LATER)} for row in reversed(table.rows)]
    assert not table.version("b", LATER, redated).since(table)


async def test_a_change_rebuilds_only_its_own_part(db, tmp_path):
    library = Library(db, tmp_path)
    first = await library.current()
    written = (tmp_path / "search-index.pickle").stat().st_mtime_ns
    await library.load_facts(FactTable("risk_levels", "test", LATER, [risk("56101", "T")]), False)
    second = await library.current()
    async with db.transaction() as connection:
        await stored.mark_changed(connection, "precedents")
    third = await library.current()
    assert second.search is first.search
    assert list(second.facts.risks) == ["56101"]
    assert third.facts is second.facts
    assert third.catalogue is first.catalogue
    assert list((await Library(db, tmp_path).current()).facts.risks) == ["56101"]
    assert (tmp_path / "search-index.pickle").stat().st_mtime_ns == written


async def test_a_table_of_no_known_kind_is_refused(db, tmp_path):
    with pytest.raises(UserError, match="The tables are risk_levels, restrictions"):
        await Library(db, tmp_path).load_facts(FactTable("risks", "test", LATER, []), False)


async def test_a_code_does_not_lose_its_cap_unasked_for_having_a_row_in_another_table(db, tmp_path):
    table = shipped()["restrictions"].rows
    rows = [row for row in table if row["code"] == "53200"]
    others = {row["code"] for row in table} - {"", "53200"}
    with pytest.raises(UserError, match=f"lifts every rule on {len(others)} codes"):
        await Library(db, tmp_path).load_facts(FactTable("restrictions", "x", LATER, rows), False)


def test_the_cache_is_written_again_for_a_bulk_of_precedents_and_not_for_one(knowledge, tmp_path):
    many = [Precedent(number, f"warung nomor {number}", "56101") for number in range(2_002)]
    indexed = with_precedents(
        tmp_path, Indexed("v", knowledge.catalogue, knowledge.search), many[1:]
    )
    with_precedents(tmp_path, indexed, many)
    assert read_index(tmp_path).precedents == 2_001
