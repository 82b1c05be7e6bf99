"""Makes permits files in OSS's format. The numbers are real; all the wording is ours."""

import json

MINISTER = "Menteri/Kepala Badan"


def row(scale="besar", risk="menengahTinggi", requirements=(), obligations=(), **more):
    licences = {"rendah": [], "tinggi": ["Izin"]}.get(risk, ["Sertifikat Standar"])
    issuers = more.pop("issuers", [("Seluruh", "Gubernur"), ("PMA", MINISTER)])
    return {
        "scale": scale,
        "risk": risk,
        "licenses": licences,
        "licenseDocuments": licences,
        "issuanceTime": None,
        "requirements": [{"text": text, "deadline": "14 Sesuai aturan"} for text in requirements],
        "obligations": [{"text": text, "deadline": None} for text in obligations],
        "authority": [{"parameter": when, "authority": name} for when, name in issuers],
    } | more


def scope(name, *rows, **more):
    return {
        "scope": name,
        "sector": "Wisata",
        "ministry": "Kementerian Wisata",
        "rows": rows,
    } | more


def supporting(name, *requirements, number="007"):
    items = [{"text": text, "html": f"<p>{text}</p>", "deadline": None} for text in requirements]
    issuers = [{"parameter": "seluruh", "authority": "Bupati/Walikota"}]
    return {"ossCode": number, "document": name, "authority": issuers, "requirements": items}


def entry(code, *scopes, also=(), **more):
    source = {"url": f"https://oss.go.id/id/kbli/detail/{code}"}
    return {"code": code, "found": True, "scopes": scopes, "pbUmku": also, "source": source} | more


def file(*entries, on="2026-09-30"):
    meta = {"kbliEdition": "KBLI 2025", "fetchedTo": f"{on}T05:00:00+00:00"}
    return json.dumps({"meta": meta, "entries": entries}, indent=1).encode()


BAR = entry(
    "56301",
    scope(
        "Seluruh",
        row("menengah", issuanceTime="14 Hari", issuers=[("Seluruh", "Gubernur")]),
        row(requirements=["Denah bar", "$4b"], obligations=["Lapor stok"], issuanceTime="14 Hari"),
    ),
    also=[supporting("Surat jual arak", "Foto etalase")],
)
RESTAURANT = entry(
    "56101",
    scope(
        "Restoran",
        row("mikro", "menengahRendah", obligations=["Cuci piring"]),
        row("kecil"),
        row("menengah"),
        row(requirements=["Denah dapur"], issuanceTime="14 Hari"),
    ),
    scope(
        "Warung tenda",
        row("mikro", "menengahRendah", obligations=["Lipat tenda"]),
        row("kecil", "menengahRendah"),
    ),
)
VILLA = entry(
    "55203",
    scope("Seluruh", *(row(s, "menengahRendah", ["Foto vila"]) for s in ("mikro", "menengah"))),
)
FILE = file(BAR, RESTAURANT, VILLA, entry("68112"))
