import io

import docx
import pytest
from docx.oxml import OxmlElement

from tests.sample_files import make_docx, make_pdf
from tests.tools.documents.reading import QUOTED, doubts, lists, read


@pytest.fixture(params=["docx", "pdf", "txt"])
def deed(request):
    """Reads a Pasal 3 in which "|" ends a line and "^" a page."""

    def read_deed(article):
        text = f"Pasal 3|{article}|Pasal 4|Modal terbagi atas 10.120 saham".replace("|", "\n")
        lines = text.replace("^", "\n")
        files = {"docx": make_docx(*lines.split("\n")), "pdf": make_pdf(*text.split("^"))}
        return read(files.get(request.param, lines), f"akta.{request.param}")

    return read_deed


@pytest.mark.parametrize(
    "article",
    [
        "Kode KBLI Nomor : 56101|KBLI No. 47111",
        "KBLI No. 56101 dan No. 47111",
        "Warung (KBLI: 56101 dan 47111)",
        "Warung, yang termasuk dalam kelompok 56101;|Toko, dalam kelompok 47111",
        "Warung, kelompok 56101 dan 47111",
        "Warung (56.101)|KBLI 4 7 1 1 1",
        "Warung 56101 (lima puluh enam ribu|seratus satu) dan 47111 (empat tujuh satu satu satu)",
        "Warung--56101------|-----47111",
        "Warung, Kode KBLI-----|-----Nomor : 56101|Toko, Kode KBLI Nomor^2|47111",
        "Klasifikasi Baku Lapangan Usaha Indonesia Tahun 2020 Nomor 56101|Toko (No. 47111)",
        "2.1.56101 Warung|b.47111 Toko",
        "Warung (56101), luas 10.110 m2, senilai Rp 10.120|Toko (47111)",
        "Pengolahan sisa menjadi pakan (56101), penghapusan cat (47111)",
        "semula di Bogor menjadi di Depok.|KBLI 56101, tanpa menghapus KBLI 47111",
    ],
)
def test_ways_to_write_codes(deed, article):
    document = deed(article)
    assert (lists(document), doubts(document)) == ({None: "56101 47111"}, ())


@pytest.mark.parametrize(
    "article",
    [
        "Menghapus KBLI 47111.|Menambah KBLI 56101.",
        "menghapus KBLI 47111 serta menambah KBLI 56101",
        "Menghapus kegiatan usaha:|a. Toko (47111).|sehingga menjadi:|a. Warung (56101)",
        "semula KBLI 47111 menjadi KBLI 56101",
        "Semula:|47111|56101|Menjadi:|56101",
        "Semula berbunyi:|Pasal 3|47111|Bunyi baru:|Pasal 3|56101|Direksi menjadi: A",
        "KBLI 56101 tetap dan KBLI 47111 dihapus",
        "KBLI 47111 diubah menjadi 56101",
        "mengganti KBLI 47111 dengan KBLI 56101",
        "KBLI 56101 (semula 47111)",
        "Toko (47111)|Warung (56101)|Rapat menyetujui menghapus KBLI 47111.",
    ],
)
def test_a_removed_code_is_left_out_and_named(deed, article):
    document = deed(article)
    assert lists(document) == {None: "56101"}
    assert doubts(document) == ("Left out, as the text removes or replaces them: 47111.",)


@pytest.mark.parametrize(
    ("article", "codes", "doubt"),
    [
        ("Penambahan dan penghapusan KBLI 56101", "56101", "56101 was read as held"),
        ("menghapus KBLI 47111; 56101", "56101", "56101 was read as held"),
        ("Menghapus:|a. 47111.|Lainnya 56101.|Direksi menjadi: A", "56101", "was read as held"),
        ("KBLI 56101 s.d. 56301", "56101", "56301 could be a code"),
        ("KBLI 56101|Toko, termasuk dalam kelompok 47111", "56101", "47111 could be a code"),
        ("KBLI 1111, 5610 dan 561011", "01111", "5610, 561011 could be a code"),
    ],
)
def test_what_is_ambiguous_is_said(deed, article, codes, doubt):
    document = deed(article)
    assert lists(document) == {None: codes}
    assert doubt in " ".join(doubts(document))


def test_numbers_in_a_quoted_description_are_not_held(deed):
    document = deed(f"KBLI 52291|{QUOTED}")
    assert (lists(document), doubts(document)) == ({None: "52291"}, ())


@pytest.mark.parametrize(
    ("article", "edition"),
    [
        ("sesuai KBLI 2025|KBLI 52291", 2025),
        ("Penyesuaian KBLI 2025|KBLI 52291", None),
        ("PENYESUAIAN|KBLI 2025|KBLI 52291", None),
        ("dari KBLI 2020 ke KBLI 2025|KBLI 52291", None),
        ("Semula (KBLI 2020):|47111|Menjadi:|52291", None),
    ],
)
def test_editions(deed, article, edition):
    assert [given.edition for given in deed(article).companies[0].codes] == [edition]


@pytest.mark.parametrize(
    "table",
    [
        [["No", "Kegiatan", "Nomor"], [1, "Warung", 56101]],
        [["No", "Kode", "Uraian"], [1, "56.101", "Warung"]],
        [["Semula", "Menjadi"], [47111, 56101]],
        [["KBLI", "Keterangan"], [47111, "Dihapus"], [56101, "Tetap"]],
    ],
)
def test_tables(table):
    assert lists(read(make_docx("Pasal 3", table), "akta.docx")) == {None: "56101"}


def test_struck_and_deleted_codes_are_left_out_and_named():
    word = docx.Document()
    word.add_paragraph("Pasal 3")
    word.add_paragraph().add_run("KBLI 56101").font.strike = False
    word.add_paragraph("KBLI ").add_run("47111").font.strike = True
    word.styles["Quote"].font.double_strike = True
    word.add_paragraph("KBLI 46491", style="Quote")
    deletion, run, text = map(OxmlElement, ("w:del", "w:r", "w:delText"))
    text.text = "56301"
    run.append(text)
    deletion.append(run)
    word.add_paragraph("KBLI ")._p.append(deletion)
    word.save(output := io.BytesIO())
    document = read(output.getvalue(), "akta.docx")
    assert lists(document) == {None: "56101"}
    assert doubts(document)[0].endswith("marked as deleted: 47111, 46491, 56301.")
