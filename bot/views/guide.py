"""Help, the App Home tab, and the dialog that asks for a client's name."""

from bot.base.reply import Block
from bot.views.blocks import section
from tools.base.language import Language

_HELP_EN = """\
*Ask in your own words*
• What codes fit a business doing both software development and hardware retail?
• Is 56101 right for a coffee shop? It is a PMA in Bali.
• Drop in an NIB, a deed or a sheet of clients, and I audit it.

*Look up*
`62199` · `search cloud kitchen` · `compare 46511 47401`
`audit 46511, 47401 PMA` · `convert 62019, 68111`

*Clients* (every change is previewed, then confirmed with a button)
`save 62199, 46511 for PT Contoh` · `remove 46511 from PT Contoh`
`client PT Contoh` · `history PT Contoh` · `undo PT Contoh` · `migrate PT Contoh`
`who holds 63122` · `who is still on KBLI 2020` · `migration report`
`export PT Contoh` · `pasal 3 PT Contoh`

*With a file*
`audit` · `classify` · `compare` (two files) · `compare with PT Contoh` · `import`

*Teach me*
`remember that jastip is 47909` · `precedents` · `forget 12` · `stats`"""

_HELP_ID = """\
*Tanyakan dengan kata-kata Anda sendiri*
• Kode apa yang cocok untuk usaha pembuatan aplikasi sekaligus toko komputer?
• Apakah 56101 tepat untuk kedai kopi? Ini PMA di Bali.
• Kirim NIB, akta, atau tabel klien, dan saya periksa.

*Mencari*
`62199` · `cari warung sembako` · `bandingkan 46511 47401`
`periksa 46511, 47401 PMA` · `konversi 62019, 68111`

*Klien* (setiap perubahan dipratinjau, lalu dikonfirmasi dengan tombol)
`simpan 62199, 46511 untuk PT Contoh` · `hapus 46511 dari PT Contoh`
`klien PT Contoh` · `riwayat PT Contoh` · `batalkan PT Contoh` · `migrasi PT Contoh`
`siapa yang punya 63122` · `siapa yang masih KBLI 2020` · `laporan migrasi`
`unduh PT Contoh` · `pasal 3 PT Contoh`

*Dengan berkas*
`periksa` · `klasifikasi` · `bandingkan` (dua berkas) · `bandingkan dengan PT Contoh` · `impor`

*Ajari saya*
`ingat bahwa jastip adalah 47909` · `preseden` · `lupakan 12` · `statistik`"""


def help_view(say: Language) -> list[Block]:
    return [block for part in say(_HELP_EN, _HELP_ID).split("\n\n") for block in section(part)]
