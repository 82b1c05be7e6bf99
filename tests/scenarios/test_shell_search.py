"""`kbli-bot search` takes a short way once the index is cached, and must find the same."""

import json
import os
import subprocess
import sys

SEARCH = """
import atexit, sys
from bot.cli.main import main
atexit.register(lambda: print("sqlalchemy" in sys.modules))
main()
"""


def test_a_stale_index_is_built_again_and_then_gives_the_same_results(database_url, sql, tmp_path):
    def search():
        command = [sys.executable, "-c", SEARCH, "search", "toko laptop", "--json"]
        env = os.environ | {"DATABASE_URL": database_url, "KBLI_DATA_DIR": str(tmp_path / "own")}
        found, long_way = subprocess.check_output(command, env=env, text=True).splitlines()
        return json.loads(found)["results"], long_way == "True"

    search()
    sql("UPDATE data_versions SET version = 'newer' WHERE subject = 'catalogue'")
    first, long_way = search()
    assert first[0]["code"] == "47401"
    assert long_way
    assert search() == (first, False)


async def test_it_sees_a_precedent_confirmed_since(bot, ask, confirm, database_url):
    await confirm(await ask("remember zorblat stall is 47401"))
    env = os.environ | {
        "DATABASE_URL": database_url,
        "KBLI_DATA_DIR": str(bot.app.settings.kbli_data_dir),
    }
    command = [sys.executable, "-c", SEARCH, "search", "zorblat stall"]
    lines = subprocess.check_output(command, env=env, text=True).splitlines()
    assert lines[0].startswith("47401")
    assert lines[0].endswith("[precedent]")
    assert lines[-1] == "False"
