import pickle

from bot.base.stored import stored


def test_a_stored_value_travels_as_its_path(tmp_path):
    sent = pickle.dumps(stored("kbli" * 10_000, tmp_path / "value"))
    assert len(sent) < 1000
    assert pickle.loads(sent).count("kbli") == 10_000
