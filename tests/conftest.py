"""Real Postgres and a small catalogue for every test. Nothing here can reach the internet."""

import asyncio
import os
import secrets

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
def new_database(tmp_path_factory):
    """Makes a database with the small catalogue in it, or with `empty`, one with no tables."""
    with embedded_postgres(tmp_path_factory.mktemp("postgres")) as admin_url:

        def create(name, template):
            with psycopg.connect(admin_url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            return make_url(admin_url).set(database=name).render_as_string(hide_password=False)

        asyncio.run(small_catalogue.load(create("prepared", "template0")))
        yield lambda empty=False: create(
            f"test_{secrets.token_hex(6)}", "template0" if empty else "prepared"
        )


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture
async def db(database_url):
    database = Database(database_url)
    yield database
    await database.close()
