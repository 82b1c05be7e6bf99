"""Favours the codes whose kind of activity a query names: make, sell, rent, repair, teach."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tools.kbli.catalogue import Entry
from tools.kbli.glossary import Kind
from tools.search.postings import Vector

CUED = 0.8
"""What a full cue adds to the score of its kind's codes, as a share."""
SERVICE = 0.3
"""Services keep part of any cue: "bikin aplikasi" is no manufacturing, "toko kopi" no retail."""
UNCUED = {"wholesales": -0.3, "brokers": -0.3, "retails": -0.1}
"""Whoever trades or brokers nearly always says so."""
SELLS = {"retails": 0.8, "wholesales": 0.6}
"""With the customer unstated, a seller is more often a retailer."""
SELLS_MEALS = 0.35
SELLS_OWN = 0.5
"""Whoever makes or grows the goods needs no other code to sell them."""
STALL_RETAILS = 0.8
"""A "warung" or "kedai" serves food a little more often than it sells goods."""


class Kinds:
    def __init__(self, kinds: Sequence[str], entries: Sequence[Entry]) -> None:
        self._cued = {kind: (np.array(kinds) == kind) * 1.0 for kind in get_args(Kind)}
        eateries = np.array([entry.code.startswith("56") for entry in entries])
        sellers = np.array([SELLS.get(kind, 0.0) for kind in kinds])
        self._cued["sells"] = sellers + SELLS_MEALS * eateries
        self._cued["stall"] = self._cued["retails"] * STALL_RETAILS + eateries
        self._cued["teaches"] = 1.0 * np.array([entry.code.startswith("85") for entry in entries])
        self._uncued = np.array([UNCUED.get(kind, 0.0) for kind in kinds])

    def of_kind(self, kind: str) -> NDArray[np.bool_]:
        return np.asarray(self._cued[kind] > 0)

    def is_of_goods(self, at: int) -> bool:
        return not self._cued["serves"][at]

    def factors(self, cues: Mapping[str, float]) -> Vector:
        cued = np.zeros(len(self._uncued))
        for kind, strength in cues.items():
            if kind == "sells" and max(cues.get("makes", 0), cues.get("grows", 0)) >= 1:
                strength *= SELLS_OWN
            cued += strength * self._cued[kind]
        cued = np.where(cued > 0, cued, cued + self._uncued)
        with_goods = (cue for kind, cue in cues.items() if kind not in ("teaches", "stall"))
        cued += SERVICE * max([0, *with_goods]) * self._cued["serves"]
        return 1 + CUED * np.clip(cued, -1, 1)
