import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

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


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    with embedded_postgres(folder) as url:
        query(url, "CREATE TABLE kept AS SELECT 'here' AS word")
        query(url, "CHECKPOINT")
        yield folder, url


@pytest.mark.parametrize("pid_file", ["of the running original", "empty", "naming a live process"])
def test_a_copy_starts_whatever_its_pid_file_says(saved, tmp_path, pid_file):
    folder, original = saved
    subprocess.run(["cp", "-r", folder, tmp_path / "copy"], check=True)
    cluster = tmp_path / "copy" / "postgres"
    cluster.chmod(0o755)
    if pid_file != "of the running original":
        stale = (cluster / "postmaster.pid").read_text().replace(str(folder), str(cluster.parent))
        (cluster / "postmaster.pid").write_text("" if pid_file == "empty" else stale)
    with embedded_postgres(cluster.parent) as url:
        assert query(url, "SELECT word FROM kept") == "here"
        assert query(url, "SHOW data_directory") == str(cluster)
    assert query(original, "SELECT word FROM kept") == "here"


def test_a_server_that_stops_is_started_again(saved):
    folder, url = saved
    os.kill(int((folder / "postgres" / "postmaster.pid").read_text().split()[0]), signal.SIGQUIT)
    give_up_at = time.monotonic() + 20
    while time.monotonic() < give_up_at:
        time.sleep(0.1)
        with suppress(psycopg.OperationalError):
            assert query(url, "SELECT word FROM kept") == "here"
            return
    pytest.fail("it stayed down")
