"""Every name of a province, regency, city or well-known locality."""

import csv
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tools.kbli.company import Place

_DATA = Path(__file__).parent.parent / "data"
_DIRECTIONS = {
    "barat daya": "southwest", "tenggara": "southeast", "utara": "north", "selatan": "south",
    "barat": "west", "timur": "east", "tengah": "central", "pusat": "central",
}  # fmt: skip
_TITLES = {"Kabupaten": ("kabupaten {}", "kab {}", "{} regency"), "Kota": ("kota {}", "{} city")}


@dataclass(frozen=True, slots=True)
class Gazetteer:
    """Its names are in lower case without spaces, since "Tanjung Pinang" is also one word."""

    places: dict[str, Place]
    titled: frozenset[str]
    """The names that say they are places: "Kota Batu"."""
    ordinary: frozenset[str]
    need_a_title: frozenset[str]
    beginnings: frozenset[str]
    postcodes: dict[str, str]
    spellings: dict[str, str]
    """Each name with its spaces, and without."""


@cache
def gazetteer() -> Gazetteer:
    extra = tomllib.loads((_DATA / "places.toml").read_text("utf-8"))
    _, *rows = csv.reader((_DATA / "regions.csv").read_text("utf-8").splitlines())
    # Later entries win: a bare "Bandung" is the city, and a bare "Jambi" the province.
    regencies = {name: Place(province, name) for province, name in sorted(rows, key=lambda r: r[1])}
    provinces = {province: Place(province) for province, _ in rows}
    bare: dict[str, Place] = {}
    titled: dict[str, Place] = {}
    for official, place in regencies.items():
        title, name = official.split(" ", 1)
        for spelling in _spellings(name):
            bare[spelling] = place
            titled |= {_key(form.format(spelling)): place for form in _TITLES[title]}
    for name, place in provinces.items():
        # The "DI" of Yogyakarta is left to be read as the word for "in".
        bare |= dict.fromkeys(_spellings(name.removeprefix("DI ")), place)
    for official, names in extra["names"].items():
        for name in names.split(";"):
            place = provinces.get(official) or regencies[official]
            bare |= dict.fromkeys((name.lower(), name.lower().replace(",", "")), place)
    places = {_key(name): place for name, place in bare.items()} | titled
    return Gazetteer(
        places,
        frozenset(titled),
        frozenset(map(_key, extra["ordinary"].split(","))),
        frozenset(map(_key, extra["need_a_title"].split(","))),
        frozenset(name[:length] for name in places for length in range(1, len(name) + 1)),
        extra["postcodes"],
        {" ".join(re.findall("[a-z]+", name)): _key(name) for name in bare},
    )


def _key(name: str) -> str:
    return re.sub(r"[^a-z,]", "", name.lower())


def _spellings(official: str) -> Iterator[str]:
    name = official.lower()
    short = name.removeprefix("administrasi ")
    yield from (name, short, short.replace("sumatera", "sumatra"))
    if short.startswith(("kepulauan ", "pulau ")):
        islands = short.split(" ", 1)[1]
        yield from (f"kep {islands}", f"{islands} islands")
        if islands not in ("riau", "seribu"):
            yield islands
    for direction, english in _DIRECTIONS.items():
        if short.endswith(f" {direction}"):
            stem = short.removesuffix(direction)
            yield f"{english} {stem}"
            yield f"{english} {stem.replace('sumatera', 'sumatra').replace('jawa', 'java')}"
