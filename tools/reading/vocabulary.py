"""The small words of English and Indonesian, which are no part of a name or a business."""

from tools.reading.spans import word_set

FILLER = word_set(
    """kbli kode code codes edisi edition versi version from dari and dan serta vs versus with
    dengan or atau in di at for untuk as sebagai a an pt company perusahaan please pls tolong lama
    old based located location locations lokasi berlokasi province provinsi indonesia status"""
)
"""They add nothing to a list of codes."""

ASKING = word_set(
    """what which who whom whose why how whether apa apakah apaan berapa brp bagaimana gimana gmn
    mana manakah kenapa mengapa kapan siapa bisakah bolehkah adakah haruskah perlukah"""
)

GRAMMAR = ASKING | word_set(
    """a an the this that these those my our your their his her its me us them him it they we i you
    he she is are was were be been am has have had do does did can could may might must shall
    should will would not no and or but then so if because as than to into of in on at by for from
    with without under about also too only still now later again instead here there when where
    please pls thanks ok okay right correct valid want wants need needs vs versus
    yang yg ini itu tadi nanti saya aku kami kita dia mereka nya adalah ialah punya mau ingin akan
    sudah udah telah belum masih bisa boleh harus perlu wajib tidak tak gak ga nggak bukan dan atau
    serta tapi tetapi lalu terus kemudian kalau kalo jika karena sebagai ke di dari pada dalam untuk
    utk buat dengan dgn tanpa oleh juga saja aja lagi dulu sekarang ada jadi menjadi ya yah dong deh
    sih kok kan nih tolong mohon makasih benar cocok termasuk"""
)

DOING = word_set(
    """add remove delete save set mark make change tell show check audit compare convert migrate
    export review rename find search give send list use uses holds sell sells makes asks runs owns
    opens plans says tambah tambahkan hapus simpan ubah ganti periksa cek tampilkan bandingkan
    konversi ekspor cari carikan kirim pakai jual menjual jualan buka membuka bikin bergerak
    memiliki memuat minta"""
)

PAPERS = word_set(
    """nib npwp oss akta akte deed deeds kbli kode code codes pasal article articles lkpm siup ahu
    izin permit permits licence license sertifikat certificate daftar list lists file files berkas
    dokumen document spreadsheet sheet excel xlsx csv pdf anggaran draft draf"""
)
"""What codes are written in, which is never a client."""
