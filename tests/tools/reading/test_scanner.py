import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.reading.codes import typed_codes
from tools.reading.figures import figures_in
from tools.reading.lists import read_list, read_qualifiers
from tools.reading.names import looks_like_company
from tools.reading.profile_words import read_premise, read_profile
from tools.reading.scanner import scan

# Each span is written [kind:text], and the scanner must find these and no others.
CASES = """
[code:56101], [code:56303] and class [number:4651]
on the NIB: [code:56101]
berapa modal [code:56101]?
audit [code:75000] klinik hewan
we have [code:92000] aktivitas lain
Aktivitas Pos [code:53100]
Batu Bara [code:20116]
an [standard:ISO 14001] certified coffee roaster
[standard:ISO 9001:2015, 14001 and 45001], [code:10761]
[standard:SNI 01-3553-2006] air minum [code:11051]
[standard:HS code 09012]
[quantity:25000] bags a month
a farm with [quantity:20000] chickens
kapasitas [quantity:15750]
[quantity:10000] m2
[amount:Rp 50000], [amount:USD 2.5 million] or [amount:2,5 M]
up to [percentage:49%] within [period:twelve months] of [date:2 October 2025]
[period:5-10 hari kerja]
[regulation:PP 28/2025] [article:Pasal 212(2)]
[regulation:Keputusan No. 12345 Tahun 2020]
[article:Pasal 3] [code:56101]
[article:Pasal 27(1)], [period:12 months]
[phone:+62 812 3456 56101] or [phone:0361-56101]
[identifier:https://example.com/page/56101]
Jl. [place_name:Surabaya] 5, [place:Jakarta] [postcode:10110]
[ownership:PMA] [place:Bandung] [code:46511]
[code:52291][code_edition: (2020)]
from [edition:KBLI 2020] to [target_edition:2025]
[company:PT Bali Jaya] and [company:cv maju]: [code:46511]
[company:Koperasi Alfa]: [code:46511]; [company:Beta Pte Ltd]: [code:47401]
[code:64141] Koperasi Simpan Pinjam
[company:PT Tiga Bulan] [foreign_share:40% foreign]
PT [ownership:PMA] [place:Bali]
[existing:existing] [ownership:PMDN], [scale:skala kecil]
[percentage:80%] foreign tourists
perdagangan besar produk lokal
nasi [place_name:padang] di [place:Malang]
[place_name:Bali] cattle in [place:Kuta, Lombok]
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_case(case):
    text = re.sub(r"\[\w+:|\]", "", case)
    marked = text
    for span in reversed(scan(text)):
        inside = marked[span.start : span.end]
        marked = f"{marked[: span.start]}[{span.kind}:{inside}]{marked[span.end :]}"
    assert marked == case


pieces = st.sampled_from([*re.split(r"(\W)", CASES), "٣", "İ", "ſ", "\0", "\r", "\u200b"])


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(pieces, max_size=14), st.sampled_from(["", " "]))
def test_any_text_can_be_read(words, separator):
    text = separator.join(words)
    assert all(one.end <= other.start for one, other in pairwise(scan(text)))
    assert set(read_profile(text).provinces) <= set(read_premise(text).provinces)
    for read in (typed_codes, figures_in, read_list, read_qualifiers, looks_like_company):
        read(text)
