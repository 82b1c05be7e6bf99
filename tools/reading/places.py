"""The provinces, regencies and cities that a text names."""

from collections.abc import Iterable

from tools.kbli.company import Place
from tools.reading.recognisers.gazetteer import gazetteer
from tools.reading.recognisers.places import is_postcode_of, recognise
from tools.reading.scanner import spans_of
from tools.reading.spans import plain

__all__ = [
    "distinct",
    "is_postcode_of",
    "place_names",
    "places_in",
    "provinces_in",
    "with_provinces",
]


def places_in(text: str) -> tuple[Place, ...]:
    """Where the text says something is. "Nasi padang" and "PT Bali Jaya" are nowhere."""
    return distinct(span.value for span in spans_of(text, "place"))


def provinces_in(text: str) -> list[str]:
    """Of every place name, in order, whatever it is there for."""
    return [span.value.province for span in recognise(plain(text))]


def with_provinces(text: str) -> str:
    """Each place as its province, so that the Solo of "in Solo" is no English word."""
    text = plain(text)
    for span in reversed(spans_of(text, "place")):
        if span.value.regency:
            text = text[: span.start] + span.value.province + text[span.end :]
    return text


def place_names() -> list[str]:
    """In lower case, and without those that are also everyday words."""
    known = gazetteer()
    everyday = known.ordinary | known.need_a_title
    return [name for name, key in known.spellings.items() if key not in everyday]


def distinct(places: Iterable[Place]) -> tuple[Place, ...]:
    """Sorted. "Canggu, Bali" is one place."""
    every = set(places)
    return tuple(sorted(every - {Place(place.province) for place in every if place.regency}))
