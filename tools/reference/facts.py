"""Regulatory facts as data. Each carries its basis and date, and an operator can replace them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from tools.base.language import UserError
from tools.kbli.company import Scale
from tools.reading.places import provinces_in
from tools.reference.dataset import Cells, Dataset, shipped_csv
from tools.reference.issuing_times import IssuingTimes
from tools.reference.rulebook_rows import shipped_rulebook

TableKind = str
RiskLevel = Literal["R", "MR", "MT", "T"]
RuleName = Literal[
    "editions", "wholesale_retail", "supporting_codes", "licences",
    "scale_unavailable", "investment_per_unit", "paid_up_capital",
    "producer_retail", "earlier_approvals",
]  # fmt: skip
LimitKind = Literal[
    "closed", "foreign_cap", "reserved_for_msme", "partnership", "other_requirements", "regional",
    "single_purpose", "limited_purpose", "joint_venture", "sector_duty", "sector_unknown",
    "sector_capital", "scale_unavailable", "not_a_business",
]  # fmt: skip
Code = Annotated[str, Field(pattern=r"^\d{5}$")]
# "41*" is every code that begins so. Without the star, a code that lost its zero would pass.
Group = Annotated[str, Field(pattern=r"^\d{2,4}\*$"), AfterValidator(lambda group: group[:-1])]

_OPTIONAL_RULES = ("producer_retail", "earlier_approvals")
_OPTIONAL_COLUMNS = ("basis_id", "caveat_en", "caveat_id", "rupiah", "higher_cap_pct")


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)


class RiskRow(_Row):
    code: Code
    scope: str = ""
    mikro: RiskLevel | None = None
    kecil: RiskLevel | None = None
    menengah: RiskLevel | None = None
    besar: RiskLevel | None = None

    @cached_property
    def levels(self) -> dict[Scale, RiskLevel | None]:
        return {
            "micro": self.mikro,
            "small": self.kecil,
            "medium": self.menengah,
            "large": self.besar,
        }

    def at(self, scale: Scale | None) -> list[RiskLevel]:
        """The level at one scale, or with none given at each; empty where OSS lists none."""
        levels = [self.levels[scale]] if scale else self.levels.values()
        return [level for level in levels if level]


class Sourced(_Row):
    basis: str
    as_of: date
    confidence: Literal["high", "medium"]
    basis_id: str = ""
    """In Indonesian, where the basis is more than a regulation's number."""


class Rule(Sourced):
    name: RuleName
    rupiah: int = 0

    @model_validator(mode="after")
    def _complete(self) -> Self:
        # A cell such as "10" or "2.5" would otherwise pass for rupiah.
        if self.name in ("investment_per_unit", "paid_up_capital") and self.rupiah < 1_000_000:
            raise ValueError(f"{self.name} needs its whole amount in rupiah")
        return self


class Restriction(Sourced):
    code: Code | Group | None = None
    rule: LimitKind
    extent: Literal["whole", "part"]
    max_foreign_pct: int | None = Field(default=None, ge=0, le=100)
    region: str = ""
    activity_en: str
    activity_id: str
    condition_en: str = ""
    condition_id: str = ""
    code_2020: str = Field(default="", pattern=r"^\d{5}( \d{5})*$")
    """The codes that the regulation names, if it predates KBLI 2025."""
    caveat_en: str = ""
    caveat_id: str = ""
    """What is weak about our source, which is shown with the basis."""
    rupiah: int | None = Field(default=None, ge=1_000_000)
    """The paid-up capital that a sector's law sets, where it is known."""
    higher_cap_pct: int | None = Field(default=None, ge=0, le=100)
    """The cap for those holders that the condition names."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.rule == "foreign_cap" and self.max_foreign_pct is None:
            raise ValueError("a foreign_cap row needs max_foreign_pct")
        if self.rule == "regional" and provinces_in(self.region) != [self.region]:
            raise ValueError("a regional row needs a province, such as Bali or DKI Jakarta")
        if self.code is None and self.rule != "closed":
            raise ValueError("only a closed field may lack a code")
        return self


@dataclass(frozen=True)
class FactTable:
    """A version of a dataset that an operator loaded."""

    kind: TableKind
    source: str
    as_of: date
    rows: Cells


class Facts:
    def __init__(
        self,
        loaded: Iterable[FactTable] = (),
        issuing_days: Mapping[str, int] | None = None,
        base: Mapping[TableKind, Dataset[Any]] | None = None,
    ) -> None:
        """Of a shipped and a loaded table, the later date wins; the loaded one on a tie."""
        self.tables = dict(base or shipped())
        self.issuing_times = IssuingTimes(issuing_days or {})
        for table in loaded:
            if (in_use := self.tables.get(table.kind)) and table.as_of >= in_use.as_of:
                self.tables[table.kind] = in_use.version(table.source, table.as_of, table.rows)
        self.risks: dict[str, list[RiskRow]] = defaultdict(list)
        for risk in self.tables["risk_levels"].records:
            self.risks[risk.code].append(risk)
        self.restrictions: dict[str | None, list[Restriction]] = defaultdict(list)
        self.restrictions_2020: dict[str, list[Restriction]] = defaultdict(list)
        for kind in ("restrictions", "sector_limits"):
            for restriction in self.tables[kind].records:
                self.restrictions[restriction.code].append(restriction)
                for old in restriction.code_2020.split():
                    self.restrictions_2020[old].append(restriction)
        self._limits: dict[str, tuple[Restriction, ...]] = {}
        named = {rule.name: rule for rule in self.tables["rules"].records}
        if missing := set(get_args(RuleName)) - {*named, *_OPTIONAL_RULES}:
            raise UserError(f"The rules table has no row for {', '.join(sorted(missing))}.")
        self.rules: dict[RuleName, Rule] = {r.name: r for r in shipped()["rules"].records} | named
        self.risk_source = Sourced(
            basis=f"OSS; {self.rules['licences'].basis}",
            as_of=self.tables["risk_levels"].as_of,
            confidence="high",
        )

    def limits_on(self, code: str) -> tuple[Restriction, ...]:
        """The rows on a 2025 code, and then those on the groups above it."""
        if code not in self._limits:
            groups = (self.restrictions.get(code[:digits], ()) for digits in (5, 4, 3, 2))
            self._limits[code] = tuple(row for rows in groups for row in rows)
        return self._limits[code]


@cache
def shipped() -> dict[TableKind, Dataset[Any]]:
    """Every dataset has a line here, and can then be replaced with `facts load`."""
    september = date(2026, 9, 30)
    datasets: list[Dataset[Any]] = [
        Dataset(
            "risk_levels",
            RiskRow,
            ("code", "scope"),
            "OSS portal, transcribed from letsgobjones/legal-navigator-data",
            september,
            shipped_csv("risk_levels"),
        ),
        Dataset(
            "restrictions",
            Restriction,
            ("code", "rule", "region", "activity_en"),
            "Perpres 10/2021 jo. 49/2021 and others, transcribed from Bali-Zero/Teman2",
            september,
            shipped_csv("restrictions"),
            _OPTIONAL_COLUMNS,
        ),
        Dataset(
            "sector_limits",
            Restriction,
            ("code", "rule", "region", "activity_en"),
            "sector laws, as secondary sources report them",
            date(2027, 1, 4),
            shipped_csv("sector_limits"),
            _OPTIONAL_COLUMNS,
        ),
        Dataset(
            "rules",
            Rule,
            ("name",),
            "the regulations named in each row",
            september,
            shipped_csv("rules"),
            ("basis_id",),
        ),
        shipped_rulebook(),
    ]
    return {dataset.kind: dataset for dataset in datasets}
