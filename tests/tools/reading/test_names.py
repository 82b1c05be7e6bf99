import pytest

from tools.reading.names import is_only_a_name, looks_like_company, name_key


@pytest.mark.parametrize(
    "text",
    [
        "PT Lokal",
        "pt maju jaya",
        "PT Back to Nature",
        "Contoh, PT",
        "Yayasan Beta",
        "PT Akta Jaya",
        "PT Klien 10001",
        "PT " + "A" * 200,
    ],
)
def test_a_company(text):
    assert looks_like_company(text)


@pytest.mark.parametrize("text", ["Contoh Jaya", "Kopi dan Roti", "The Coffee Club", "Kopi Bali"])
def test_a_name_without_a_legal_form(text):
    assert is_only_a_name(text)
    assert not looks_like_company(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "NIB", "NIB-nya", "akta perusahaan", "OSS", "the deed", "the list", "me", "PT PMA"),
        "Pasal 3 harus memuat apa saja?",
        "harus memuat apa saja",
        "PT Maju: 56101",
        "PT Maju 56101 56303",
        "PT Maju and show its history",
        "PT Maju and PT Lain",
        "PT Maju, PMA",
        "PT Maju in Bali",
        "PT Maju's NIB",
    ],
)
def test_not_only_a_name(text):
    assert not is_only_a_name(text)


def test_stored_keys_keep_their_form():
    assert name_key("P.T. Maju-Jaya") == name_key("Maju Jaya, PT") == "ptmajujaya"
