"""Times every reader on the longest message, filled in the ways that slow a scanner down.

Run: python -m bench.reading
"""

import sys
import time
from contextlib import suppress

from tools.base.remarks import Problem
from tools.reading.codes import typed_codes
from tools.reading.figures import figures_in
from tools.reading.lists import by_company, read_list
from tools.reading.markup import without_markup
from tools.reading.profile_words import read_premise
from tools.reading.scanner import scan

LENGTH, TARGET_MS = 8000, 50
FILLINGS = (
    "\n", " ", "1", "1 ", "1.", "a", "A ", ", ", "*", "*a ", "_a", " _a", ":a", '"a ', "(", "? ",
    "56101 ", "56101\n", "56101 - Bar; ", "ab 56101 ", "a 56000 b ", "Jl. Bali 80361 ", "Bali ",
    "in Bali, ", "Bali 56101 ", "PT ", "PT A ", "PT A: 56101 ", "koperasi a ", "A, PT ", "PMA ",
    "PMA? ", "is it a PMA, ", "not local, ", "40% foreign ", "asing ", "KBLI 2025 ", "Rp 5 ",
    "one ", "Pasal 1-99, ", "PP 28/2025 ", "ISO 9001 ", "2 May ", "1. ", "é ",
    "My client is a PMA in Canggu with Rp 10 billion; is 56101 right under PP 28/2025? ",
)  # fmt: skip
READERS = (scan, without_markup, typed_codes, read_list, by_company, read_premise, figures_in)


def main() -> int:
    scan("Bali")
    slowest = []
    for offset, reader in enumerate(READERS):
        times = []
        for filling in FILLINGS:
            # No two texts are equal, so that no scan is remembered.
            text = (filling * LENGTH)[: LENGTH - 1] + "zyxwvuq"[offset]
            started = time.process_time()
            with suppress(Problem):
                reader(text)
            times.append((round(1000 * (time.process_time() - started), 1), filling))
        times.sort(reverse=True)
        print(f"{reader.__name__:15} median {times[len(times) // 2][0]} ms, slowest {times[:4]}")
        slowest.append(times[0][0])
    return int(max(slowest) > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
