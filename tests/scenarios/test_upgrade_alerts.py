"""The first start on a database of version 0.1.0, which did not record its tables."""

from tests.scenarios.test_upgrade import database_url  # noqa: F401

TO_A_PMA = """
    UPDATE clients SET record = record || '{"foreign_owned": true}' WHERE name = 'PT Grosir'
"""


async def test_the_tables_that_are_new_are_news_and_the_others_are_named(start, slack, sql):
    sql(TO_A_PMA)
    await start(kbli_alert_channel="C1")
    await slack.until(lambda: slack.top_level("C1"))
    (digest,) = slack.top_level("C1")
    assert "PT Grosir" in digest.content
    assert "not on record: risk_levels, restrictions, rules." in digest.content
    assert "PT Lama" not in digest.content
