import io
import zipfile

from python_calamine import load_workbook

from bot.views.workbook import Sheet, workbook


def test_every_cell_comes_back_as_the_text_that_went_in():
    texts = ["01111", "=1+1", " padded ", "a & <b>", "<r><t>x</t></r>", "two\nlines", "_x0041_"]
    rows = [*([text, None, 0] for text in texts), ["bell\a", "", "😀" * 20_000]]
    data = workbook("x", [Sheet("S", ["A", "B", "C"], rows)]).data

    opened = load_workbook(io.BytesIO(data))
    read = opened.get_sheet_by_name("S", load_merged_cells=False).to_python()
    assert read[1:-1] == [[text, "", "0"] for text in texts]
    assert read[-1] == ["bell\a", "", "😀" * 16_000]
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        assert b'<dimension ref="A1:C9"/>' in book.read("xl/worksheets/sheet1.xml")
