"""Real Postgres and a small catalogue for every test. Nothing here can reach the internet."""

import asyncio
import gc
import os
import secrets
import shutil

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url

from bot.base.logs import configure_logs
from bot.base.settings import Settings
from db.embedded import embedded_postgres
from db.engine import Database
from tests import small_catalogue
from tools.kbli.catalogue import Catalogue
from tools.kbli.glossary import load_glossary
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.reference.facts import Facts
from tools.reference.knowledge import Knowledge
from tools.reference.library import Library
from tools.search.engine import Search

OFFICIAL_SOURCE = os.environ.get("KBLI_SOURCE") and os.path.abspath(os.environ["KBLI_SOURCE"])

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # As `kbli-bot` does: by default, the collector walks every catalogue again and again.
    gc.set_threshold(200_000)
    gc.freeze()


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No setting or `.env` of the developer's reaches a test."""
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("KBLI_SOURCE", str(tmp_path / "no-source"))
    monkeypatch.setenv("KBLI_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    configure_logs()


@pytest.fixture(scope="session")
def official_source():
    if not (OFFICIAL_SOURCE and os.path.isdir(OFFICIAL_SOURCE)):
        pytest.skip("needs the official files: set KBLI_SOURCE to their folder")
    return OFFICIAL_SOURCE


@pytest.fixture(scope="session")
def official_catalogue(official_source):
    return Catalogue(*read_official(fetch_files(official_source)), load_glossary())


@pytest.fixture(scope="session")
def official(official_catalogue):
    return Knowledge(official_catalogue, Facts(), Search(official_catalogue))


@pytest.fixture(scope="session")
def knowledge():
    catalogue = Catalogue(small_catalogue.entries(), small_catalogue.conversions(), load_glossary())
    return Knowledge(catalogue, Facts(), Search(catalogue))


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """The server's URL and a connection to it. Its database `prepared` has the small catalogue."""
    with (
        embedded_postgres(tmp_path_factory.mktemp("postgres")) as url,
        psycopg.connect(url, autocommit=True) as admin,
    ):
        # Tests that crash Postgres start their own server, so this one need not wait for the disk.
        admin.execute("ALTER SYSTEM SET fsync = off")
        admin.execute("SELECT pg_reload_conf()")
        admin.execute("CREATE DATABASE prepared TEMPLATE template0")
        asyncio.run(small_catalogue.load(_with_database(url, "prepared")))
        yield url, admin


@pytest.fixture
def new_database(postgres):
    """Makes a database with the small catalogue in it, or with `empty`, one with no tables."""
    url, admin = postgres
    names = []

    def create(empty=False):
        names.append(name := f"test_{secrets.token_hex(6)}")
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {'template0' if empty else 'prepared'}")
        return _with_database(url, name)

    yield create
    # Each takes 8 MB, which would otherwise be written out and kept with pytest's last runs.
    for name in names:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _with_database(url, name):
    return make_url(url).set(database=name).render_as_string(hide_password=False)


@pytest.fixture(scope="session")
def search_cache(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")

    async def build():
        database = Database(_with_database(postgres[0], "prepared"))
        await Library(database, folder).current()
        await database.close()

    asyncio.run(build())
    return folder


@pytest.fixture
def database_url(new_database, search_cache, tmp_path):
    """The test's data folder gets this database's search index, which is slow to build."""
    shutil.copytree(search_cache, tmp_path / "data", dirs_exist_ok=True)
    return new_database()


@pytest.fixture
async def db(database_url):
    database = Database(database_url)
    yield database
    await database.close()
