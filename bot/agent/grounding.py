"""Keeps codes that no tool returned out of the model's prose."""

import re
import unicodedata

from tools.tool import Context

# "62199", also spelt "62.199" or "621 99" after a word for code; and classes such as "KBLI 6219".
_FIVE_DIGITS = re.compile(r"(?<!\d)\d{5}(?!\d)")
_CALLED_A_CODE = re.compile(
    r"(?i)\b(?:kbli|kode|codes?|class|kelompok|subgolongan)\W{1,3}(?!20(?:20|25)\b)"
    r"(\d{2}[. -]\d{3}|\d{3}[. -]\d{2}|\d{4}[.-]\d|\d{4})(?![\d.,]?\d)"
)


def ungrounded_codes(prose: str, context: Context) -> list[str]:
    # Invisible and full-width characters must not smuggle a number past the check.
    plain = "".join(
        character
        for character in unicodedata.normalize("NFKC", prose)
        if unicodedata.category(character) != "Cf"
    )
    mentioned = _FIVE_DIGITS.findall(plain)
    mentioned += [re.sub(r"\D", "", found) for found in _CALLED_A_CODE.findall(plain)]
    returned = {code[:length] for code, _ in context.returned for length in (4, 5)}
    return [code for code in dict.fromkeys(mentioned) if code not in returned]
