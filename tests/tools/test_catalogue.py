import re
import shutil
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from db import catalogue as stored
from db.engine import Database
from tools.base.remarks import Problem
from tools.kbli.company import GivenCode, Profile
from tools.kbli.notes import parse_notes
from tools.kbli.official import read_official
from tools.kbli.sources import LEVELS_2020, SourceError, fetch_files
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.reference.library import Library


@pytest.fixture
async def empty_library(new_database, tmp_path):
    db = Database(new_database(empty=True))
    await db.migrate()
    yield Library(db, tmp_path), db
    await db.close()


def test_both_editions_are_read_at_all_five_levels(official_source):
    entries, pairs = read_official(fetch_files(official_source))
    levels = Counter((entry.edition, len(entry.code)) for entry in entries)
    assert [levels[2025, n] for n in range(1, 6)] == [22, 87, 257, 519, 1559]
    assert [levels[2020, n] for n in range(1, 6)] == [21, 88, 245, 567, 1789]
    assert len(pairs) == 2560
    debris = re.compile(r"\b[A-Z]{5,} (?:[A-Z]{3,}|\d{3}\b)|â€|&\w+;|^\[")
    assert [e.code for e in entries if debris.search(e.description) or e.title[0] == "["] == []


async def test_the_download_loads_over_http(official_source, empty_library):
    library, _ = empty_library
    handler = partial(SimpleHTTPRequestHandler, directory=official_source)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        assert not (await library.current()).catalogue.official
        await library.ensure_catalogue(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert len((await library.current()).catalogue.leaves(2020)) == 1789


async def test_a_corrupt_file_names_the_cause_and_loads_nothing(
    official_source, empty_library, tmp_path
):
    library, db = empty_library
    source = shutil.copytree(official_source, tmp_path / "source", copy_function=shutil.copyfile)
    (source / LEVELS_2020).write_bytes(b"<html>")
    with pytest.raises(SourceError, match=r"kbli2020_cache\.json.*SHA-256.*KBLI_SOURCE"):
        await library.ensure_catalogue(str(source))
    assert await stored.read_catalogue(db) == ([], [])


async def test_a_damaged_cache_is_built_again(db, tmp_path):
    await Library(db, tmp_path).current()
    (cache,) = tmp_path.glob("*.pickle")
    cache.write_bytes(cache.read_bytes()[:100])
    assert (await Library(db, tmp_path).current()).catalogue.get("62199")


def test_detail_links_only_exclusions_that_exist(knowledge):
    (real,) = detail("46511", None, knowledge).excluded
    (dangling,) = detail("47401", None, knowledge).excluded
    assert [entry.code for entry in real.see] == ["47401"]
    assert dangling.see == []


def test_a_shorter_code_lists_its_children(knowledge):
    found = detail("4649", None, knowledge)
    assert [entry.code for entry in found.children] == ["46491", "46499"]
    assert [entry.code for entry in found.parents] == ["A", "46", "464"]


def test_a_comparison_shows_what_one_code_sends_to_the_other(knowledge):
    found = compare([GivenCode("46511"), GivenCode("47401")], Profile(), knowledge)
    assert "wholesale" in found.question.kind
    assert [len(side.sends_away) for side in found.sides] == [1, 0]
    with pytest.raises(Problem, match="two_to_four"):
        compare([GivenCode("46511")] * 2, Profile(), knowledge)


@pytest.mark.parametrize(
    ("description", "covers"),
    [
        ("Kelompok ini mencakup pembuatan - roti; - kue.", ("pembuatan roti", "kue")),
        ("Kelompok ini mencakup usaha roti.Pembuatan mi masuk kelompok 10740", ("usaha roti",)),
    ],
)
def test_notes_keep_a_lead_in_with_its_list_and_part_run_on_sentences(description, covers):
    assert parse_notes(description).covers == covers
