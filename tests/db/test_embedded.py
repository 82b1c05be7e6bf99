import subprocess
import sys
import time

import psycopg
import pytest

from db import postgres_binaries
from db.embedded import embedded_postgres
from db.postgres_binaries import EmbeddedPostgresError

HOLD = """
import pathlib, sys
from db.embedded import embedded_postgres
with embedded_postgres(pathlib.Path(sys.argv[1])) as url:
    print(url, flush=True)
    input()
"""


def query(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


def hold(folder):
    command = [sys.executable, "-c", HOLD, folder]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_data_survives_in_a_long_private_path_with_spaces(tmp_path):
    parent = tmp_path / "only mine"
    parent.mkdir(mode=0o700)
    folder = parent / ("a long, odd name " * 8).strip()
    with embedded_postgres(folder) as url:
        query(url, "CREATE TABLE kept AS SELECT 'ĉ' AS word")
        assert query(url, "SHOW listen_addresses") == ""
    assert not (folder / "postgres" / "postmaster.pid").exists()
    with embedded_postgres(folder) as url:
        assert query(url, "SELECT word FROM kept") == "ĉ"
    assert parent.stat().st_mode & 0o777 == 0o700


def test_two_processes_share_one_server_and_a_killed_one_leaves_no_orphan(tmp_path):
    with hold(tmp_path) as first, hold(tmp_path) as second:
        url = first.stdout.readline().strip()
        assert second.stdout.readline().strip() == url
        first.communicate("\n")
        assert query(url, "SELECT 1") == 1
        second.kill()
    give_up_at = time.monotonic() + 20
    while (tmp_path / "postgres" / "postmaster.pid").exists():
        assert time.monotonic() < give_up_at
        time.sleep(0.02)


def test_the_packaged_binaries_serve_when_none_is_installed(tmp_path, monkeypatch):
    packaged = [folder for folder in postgres_binaries._folders() if "pixeltable" in str(folder)]
    monkeypatch.setattr(postgres_binaries, "_folders", lambda: packaged)
    with embedded_postgres(tmp_path) as url:
        assert query(url, "SHOW server_version").startswith("18")


def test_a_cluster_of_another_version_is_not_touched(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("99\n")
    with pytest.raises(EmbeddedPostgresError, match="PostgreSQL 99"), embedded_postgres(tmp_path):
        pass
