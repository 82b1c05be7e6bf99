"""A small stand-in for the official catalogue. The numbers are real; all the wording is ours."""

from dataclasses import asdict

from db.catalogue import replace_catalogue
from db.engine import Database
from tools.kbli.catalogue import Entry

# code | title | what it covers | what it excludes, if anything
_LEAVES_2025 = """
01111 | Kebun jagung | menanam jagung pipil
11010 | Pabrik arak | menyuling minuman keras
10761 | Pabrik kopi | menyangrai dan menggiling kopi
41011 | Kontraktor rumah | membangun rumah tinggal
41012 | Kontraktor kantor | membangun gedung kantor
46100 | Makelar grosir | mencarikan pembeli grosir dengan komisi
46314 | Grosir kopi | menjual biji kopi kepada pelaku usaha
46491 | Grosir alat rumah | menjual alat dapur kepada toko
46499 | Grosir aneka barang rumah | menjual aneka barang rumah kepada toko
46511 | Grosir komputer | menjual laptop kepada toko | eceran laptop, lihat kelompok 47401
46611 | Grosir mobil | menjual mobil baru kepada dealer
47112 | Warung kelontong | menjual sembako kepada warga
47401 | Toko komputer | menjual laptop kepada konsumen | servis laptop, lihat kelompok 99998
47711 | Toko baju | menjual pakaian kepada konsumen
47901 | Lokapasar intermediasi | mempertemukan penjual dan pembeli daring
52291 | Kiriman aneka moda | mengirim barang dengan dua moda sekaligus
52311 | Ekspedisi muatan | mengurus pengiriman barang milik orang lain
53200 | Jasa kurir | mengantar paket
55203 | Sewa vila harian | menyewakan vila kepada wisatawan
56101 | Rumah makan | menyajikan makanan di bangunan tetap
56301 | Bar minuman | menyajikan minuman beralkohol
56303 | Kafe kopi | menyajikan kopi untuk diminum di tempat
56400 | Intermediasi pesan makanan | mempertemukan rumah makan dan pemesan
58120 | Penerbit koran | menerbitkan koran
62199 | Pembuatan aplikasi | menulis perangkat lunak pesanan
68111 | Pengembang perumahan | membangun rumah untuk dijual
68112 | Sewa rumah tahunan | menyewakan rumah tinggal
68127 | Sewa gedung kantor | menyewakan ruang kantor
86103 | Rumah sakit milik swasta | merawat pasien inap
"""

# code | title | heirs
_LEAVES_2020 = """
01111 | Kebun jagung | 01111
45101 | Grosir mobil baru | 46611
46511 | Grosir komputer | 46511
47411 | Toko komputer eceran | 47401
47711 | Toko baju | 47711
52291 | Jasa ekspedisi muatan | 52311
52295 | Kiriman aneka moda | 52291
56101 | Restoran meja layan | 56101 56400
58120 | Penerbit buku alamat | 58120
62019 | Jasa pembuatan program | 62199
63122 | Portal dagang | 46100 47901 56400
68111 | Usaha properti milik sendiri | 68111 68112 68127
"""


def _rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


def entries():
    leaves = [
        Entry(
            2025,
            code,
            title,
            f"Kegiatan ini mencakup {covers}."
            + "".join(f" Kegiatan ini tidak mencakup {text}." for text in excludes),
            code[:4],
        )
        for code, title, covers, *excludes in _rows(_LEAVES_2025)
    ]
    leaves += [
        Entry(2020, code, title, f"Kegiatan ini mencakup {title.lower()}.", code[:4])
        for code, title, _ in _rows(_LEAVES_2020)
    ]
    upper = {
        Entry(leaf.edition, code, f"Bidang {code}", "", code[:-1] if length > 2 else "A")
        for leaf in leaves
        for length in (2, 3, 4)
        if (code := leaf.code[:length])
    }
    return [*leaves, *upper, *(Entry(year, "A", "Aneka usaha", "", None) for year in (2020, 2025))]


def conversions():
    return [(code, heir) for code, _, heirs in _rows(_LEAVES_2020) for heir in heirs.split()]


async def load(database_url):
    db = Database(database_url)
    await db.migrate()
    await replace_catalogue(db, [asdict(entry) for entry in entries()], conversions())
    await db.close()
