"""The rulebook and the firm's notes, from Slack and the command line."""

import csv
import json

from tests.scenarios.test_answers import answer
from tools.reference.facts import shipped

FEE = "add note What is our fee for setting up a PMA? Rp 25 million, with the *deed*. <!channel>"


async def test_the_command_answers_with_a_basis_or_says_that_it_cannot(bot, model, ask):
    content = (await ask("aturan kapan lapor LKPM?")).content
    assert "15 April" in content
    assert "Dasar: BKPM 5/2025 Pasal 285(3) · per 2026-11-23 · keyakinan sedang" in content
    assert "Not sourced" in (await ask("rules can a foreigner join a CV?")).content
    assert "not in my sources" in (await ask("rules what is the VAT rate?")).content
    assert "`lkpm-when`" in (await ask("rules")).content
    assert model.requests == []


async def test_a_business_that_starts_with_the_word_is_no_command(bot, model, ask):
    model.script(answer(summary="Tell me more."))
    assert (await ask("rules of origin advice and wholesale of coffee")).content == "Tell me more."


async def test_a_note_is_added_replaced_and_withdrawn_through_previews(bot, ask, confirm):
    preview = await ask(FEE)
    question = "rules how much do we charge to incorporate a PMA?"
    assert "Not sourced" in (await ask(question)).content
    await confirm(preview)
    content = (await ask(question)).content
    assert "Rp 25 million" in content and "The firm's own note #1" in content
    assert "<!channel>" not in content and "Not sourced" not in content

    await confirm(
        await ask("ganti catatan 1: Rp 30 juta. Sudah termasuk akta? Ya."), label="Konfirmasi"
    )
    assert "Rp 30 juta. Sudah termasuk akta? Ya." in (await ask(question)).content
    assert "#2 What is our fee" in (await ask("notes fee")).content
    assert "There is no note 1" in (await ask("note 1")).content

    await confirm(await ask("withdraw note 2"))
    assert "Not sourced" in (await ask(question)).content
    assert "question and then the answer" in (await ask("add note we charge a lot")).content


async def test_a_sheet_becomes_notes_and_says_what_it_left_out(bot, slack, ask, confirm):
    sheet = (
        "Tanya jawab kantor;;\r\nNo;Jawaban;Pertanyaan\r\n"
        '1;"Paspor\r\nAlamat";Berkas untuk KPPA?\r\n2;;Tarif NIB?\r\n3;KTP;berkas untuk KPPA\r\n'
    )
    preview = await ask("impor catatan", files=[slack.add_file("faq.csv", sheet.encode("cp1252"))])
    assert "4: Catatan memerlukan" in preview.content and "5: dilewati" in preview.content
    await confirm(preview, label="Konfirmasi")
    assert "Paspor\nAlamat" in (await ask("aturan dokumen buat KPPA apa aja?")).content
    refusal = await ask("import notes", files=[slack.add_file("x.csv", b"client,code\nA,62199\n")])
    assert "headed Question and Answer" in refusal.content


async def test_stats_lists_what_found_nothing_until_it_is_answered_or_erased(
    bot, ask, confirm, sql, settled
):
    for text in (
        "what is the VAT rate?",
        "What's the VAT rate",
        "fee for setting up a PMA?",
        "nib",
    ):
        await ask(f"rules {text}")
    await settled()
    listed = (await ask("stats")).content.partition("Questions that found nothing")[2]
    assert "2× What's the VAT rate" in listed and "1× fee for" in listed and "nib" not in listed
    await confirm(await ask(FEE))
    assert "1× fee for" not in (await ask("stats")).content
    sql("UPDATE turns SET memory = NULL")
    assert "VAT" not in (await ask("stats")).content


async def test_the_command_line_reads_a_file_and_an_operator_loads_a_newer_table(run, tmp_path):
    rows = [row | {"see": ""} for row in shipped()["rulebook"].rows if row["id"].startswith("lkpm")]
    rows[1]["answer_en"] = "Monthly, above {paid_up_capital}."
    table, questions = tmp_path / "rulebook.csv", tmp_path / "questions.txt"
    with table.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    await run("facts", "load", "rulebook", table, "--as-of", "2026-12-01", "--source", "a test")
    questions.write_text("When do we have to file the LKPM?\n\nwe bake bread\n")
    printed = await run("rules", "--file", questions, "--json")
    asked, described = map(json.loads, printed.splitlines())
    assert (
        asked["results"][0].items()
        >= {
            "id": "lkpm-when",
            "answer": "Monthly, above Rp 2.5 billion.",
            "basis": "BKPM 5/2025 Pasal 285(3)",
            "confidence": "medium",
        }.items()
    )
    assert described == {"query": "we bake bread", "results": []}
