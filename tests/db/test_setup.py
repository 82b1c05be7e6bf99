"""A database that cannot be used gets a line that names the cause."""

import psycopg
import pytest
from sqlalchemy import make_url

from db.engine import Database, DatabaseSetupError


async def refusal(url):
    db = Database(url)
    with pytest.raises(DatabaseSetupError) as raised:
        await db.migrate()
    await db.close()
    return str(raised.value)


def changed(url, sql, **parts):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(sql)
    return make_url(url).set(**parts).render_as_string()


@pytest.mark.parametrize(
    "theirs",
    [
        "CREATE TABLE alembic_version AS SELECT 'ae1027a6acf' AS version_num",
        "CREATE TABLE alembic_version AS SELECT '0001' AS version_num",
        "CREATE TABLE clients (id int)",
    ],
)
async def test_another_programs_database(new_database, theirs):
    assert "another program" in await refusal(changed(new_database(empty=True), theirs))


async def test_a_role_that_may_not_create_tables(new_database):
    grants = "CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC"
    assert "must own" in await refusal(changed(new_database(empty=True), grants, username="guest"))


async def test_an_encoding_that_is_not_utf8(database_url):
    create = "CREATE DATABASE ascii ENCODING 'SQL_ASCII' TEMPLATE template0"
    assert "ENCODING 'UTF8'" in await refusal(changed(database_url, create, database="ascii"))
