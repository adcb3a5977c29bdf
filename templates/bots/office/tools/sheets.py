"""The cells of a workbook or a CSV file, just as they stand."""

import csv
import io
import os
import re
from collections import Counter

from .files import Unreadable, kind_of, text_in

SEPARATORS = ",;\t|"
# Only a workbook that is loaded whole tells which cells are merged, and that takes fifty times its size.
LOADED_WHOLE_BYTES = 5 * 2**20


def sheets_in(path):
    """Yields (name, rows, separator) for each visible sheet. A merged cell's value stands in all its places."""
    kind = kind_of(path)
    if kind not in READERS:
        raise Unreadable(path, "unsupported")
    yield from READERS[kind](path)


def _spread(rows, merges):
    for top, bottom, left, right in merges:
        for row in rows[top:bottom]:
            row[left:right] = rows[top][left : left + 1] * len(row[left:right])
    return rows


def _xlsx(path):
    import openpyxl

    is_large = os.path.getsize(path) > LOADED_WHOLE_BYTES
    # As a stream, since openpyxl would go by the file's name.
    with open(path, "rb") as file:
        for sheet in openpyxl.load_workbook(file, data_only=True, read_only=is_large).worksheets:
            if sheet.sheet_state != "visible":
                continue
            if is_large:
                sheet.reset_dimensions()
            ranges = [] if is_large else sheet.merged_cells.ranges
            merges = [(each.min_row - 1, each.max_row, each.min_col - 1, each.max_col) for each in ranges]
            yield sheet.title, _spread([list(row) for row in sheet.iter_rows(values_only=True)], merges), None


def _xls(path):
    import xlrd

    book = xlrd.open_workbook(str(path), formatting_info=True, logfile=io.StringIO())

    def value(cell):
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return int(cell.value) if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer() else cell.value

    for sheet in book.sheets():
        if sheet.visibility == 0:
            rows = [[value(cell) for cell in row] for row in sheet.get_rows()]
            yield sheet.name, _spread(rows, sheet.merged_cells), None


def _text(path):
    text = text_in(path)
    if text.lstrip().startswith("<") and re.search(r"<table\b", text, re.IGNORECASE):
        yield from _web_page(text)
        return
    named = re.match(r'"?sep=(.)"?\r?\n', text)
    text = text[named.end() :] if named else text
    separator = named[1] if named else max(SEPARATORS, key=lambda each: _evenness(text, each))
    yield "Sheet1", list(_csv(text, separator)), separator


def _csv(text, separator):
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _evenness(text, separator):
    """How many of the first rows it cuts into the same number of cells, and then that number."""
    widths = Counter(len(row) for row in _csv(text[:50_000], separator) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _web_page(text):
    """Many business systems export a web page under the name .xls."""
    from lxml import html

    for number, table in enumerate(html.fromstring(re.sub(r"^\s*<\?xml.*?>", "", text)).iter("table"), 1):
        rows = [[cell.text_content() for cell in row.xpath("th|td")] for row in table.iter("tr")]
        yield f"Sheet{number}", rows, None


READERS = {"xlsx": _xlsx, "xls": _xls, "text": _text}
