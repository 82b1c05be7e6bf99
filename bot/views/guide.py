"""Help, the App Home tab, and the dialog that asks for a client's name."""

from bot.base.reply import Block
from bot.views.blocks import section
from tools.base.language import Language

_HELP_EN = """\
*Ask in your own words*
• What codes fit a business doing both software development and hardware retail?
• Can a foreigner run a gym in Bali?
• When is LKPM due?
• Drop in an NIB, a deed or a sheet of clients, and I audit it.

*Codes*
`62199` · `search cloud kitchen` · `compare 46511 47401`
`audit 46511, 47401 PMA Bali` · `convert 62019, 68111` · `permits 56301 PMA`
`codes accommodation open to a PMA in Bali` · `alternatives to 55203` · `new company`

*Clients* (every change is previewed, then confirmed with a button)
`save 46511 for PT Contoh` · `remove 62019 from PT Contoh` · `undo PT Contoh`
`client PT Contoh` · `history PT Contoh` · `who holds 62019` · `what changed`
`migrate PT Contoh` · `migrate all` · `migration report`
`letter for PT Contoh` · `pasal 3 for PT Contoh` · `export PT Contoh`

*With a file*
`audit` · `classify` · `compare` (two files) · `compare with PT Contoh` · `import`

*Rules, and teaching me*
`rules when is LKPM due` · `add note What is our fee? Ask finance` · `notes`
`remember that a jastip agent is 47901` · `precedents` · `stats`"""

_HELP_ID = """\
*Tanyakan dengan kata-kata Anda sendiri*
• Kode apa yang cocok untuk usaha pembuatan aplikasi sekaligus toko komputer?
• Bolehkah orang asing membuka gym di Bali?
• Kapan lapor LKPM?
• Kirim NIB, akta, atau tabel klien, dan saya periksa.

*Kode*
`62199` · `cari warung sembako` · `bandingkan 46511 47401`
`periksa 53200 asing 40%` · `konversi 62019, 68111` · `izin 56301 PMA`
`kode makanan risiko rendah` · `alternatif 55203` · `perusahaan baru`

*Klien* (setiap perubahan dipratinjau, lalu dikonfirmasi dengan tombol)
`simpan 46511 untuk PT Contoh` · `hapus 62019 dari PT Contoh` · `batalkan PT Contoh`
`klien PT Contoh` · `riwayat PT Contoh` · `siapa yang punya 62019` · `apa yang berubah`
`migrasi PT Contoh` · `migrasi semua` · `laporan migrasi`
`surat untuk PT Contoh` · `pasal 3 untuk PT Contoh` · `unduh PT Contoh`

*Dengan berkas*
`periksa` · `klasifikasi` · `bandingkan` (dua berkas) · `bandingkan dengan PT Contoh` · `impor`

*Aturan, dan mengajari saya*
`aturan kapan lapor LKPM` · `tambah catatan Berapa tarif kita? Tanya keuangan` · `catatan`
`ingat bahwa agen jastip adalah 47901` · `preseden` · `statistik`"""


def help_view(say: Language) -> list[Block]:
    return [block for part in say(_HELP_EN, _HELP_ID).split("\n\n") for block in section(part)]
