"""What differs between two versions of a client's list."""

from dataclasses import dataclass
from typing import Literal

from tools.clients.records import Client, HeldCode


@dataclass(frozen=True)
class CodeDifference:
    mark: Literal["added", "removed", "changed", "kept"]
    held: HeldCode
    was: HeldCode | None = None
    """Only when changed."""


def code_differences(before: Client | None, after: Client) -> list[CodeDifference]:
    """Every code of either version, the changed ones first."""
    old = {held.key: held for held in before.codes} if before else {}
    new = {held.key: held for held in after.codes}
    differences = []
    for key, held in (old | new).items():
        if key not in new:
            differences.append(CodeDifference("removed", held))
        elif key not in old:
            differences.append(CodeDifference("added", held))
        elif old[key] != held:
            differences.append(CodeDifference("changed", held, old[key]))
        else:
            differences.append(CodeDifference("kept", held))
    return sorted(differences, key=lambda difference: difference.mark == "kept")
