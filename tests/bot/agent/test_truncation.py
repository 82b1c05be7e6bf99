from hypothesis import given, strategies

from bot.agent.truncation import compact, fit

texts = strategies.text(max_size=20).map(lambda word: word * 60)


@given(strategies.lists(strategies.lists(texts, max_size=20), max_size=5))
def test_a_result_fits_and_says_what_was_left_out(lists):
    payload = {"groups": [{"items": items} for items in lists]}
    fitted = fit(payload, 2_000)
    assert len(compact(fitted)) <= 2_000
    assert fitted == payload or fitted["left_out"]


def test_every_activity_keeps_its_best_candidates():
    payload = {"activities": [{"candidates": [f"{a}{n}" * 20 for n in range(30)]} for a in "ab"]}
    fitted = fit(payload, 1_000)
    assert [each["candidates"][0][:2] for each in fitted["activities"]] == ["a0", "b0"]
    kept = sum(len(each["candidates"]) for each in fitted["activities"])
    assert fitted["left_out"] == {"candidates": 60 - kept}
