"""Small files of each format, built in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

import docx
import xlsxwriter


def make_xlsx(rows=None, **sheets):
    """One sheet of rows, or several by name: `make_xlsx(**{"PT Maju": rows})`."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "strings_to_formulas": False}) as book:
        for name, sheet_rows in (sheets or {"Sheet1": rows}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(sheet_rows):
                sheet.write_row(number, 0, row)
    return output.getvalue()


def make_zip(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def make_ods(rows, repeat=1):
    """Every row and cell stands `repeat` times."""
    cell = (
        f'<table:table-cell table:number-columns-repeated="{repeat}" office:value-type="string">'
        "<text:p>{}</text:p></table:table-cell>"
    )
    table = "".join(
        f'<table:table-row table:number-rows-repeated="{repeat}">'
        + "".join(cell.format(escape(str(value))) for value in row)
        + "</table:table-row>"
        for row in rows
    )
    return make_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content>"
            f'<table:table table:name="Sheet1">{table}</table:table></office:document-content>',
        }
    )


def make_docx(*blocks):
    """A string is a paragraph, and a list of rows is a table."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        table = document.add_table(0, len(block[0]))
        for row in block:
            for cell, value in zip(table.add_row().cells, row, strict=True):
                cell.text = str(value)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def make_pdf(*pages, encrypted=False):
    """Each page is a string of lines; an empty one is like a scan."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        shown = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in page.splitlines())
        stream = f"BT /F1 8 Tf 12 TL 30 810 Td {shown} ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    key = "ab" * 32
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>" if encrypted else ""
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode()


def workbook_with_a_cell_at(address):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "KBLI")
        sheet.write(address, "x")
    return output.getvalue()
