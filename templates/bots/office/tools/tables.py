"""Reads spreadsheets and CSV files as people really save them.

python3 -m tools.tables FILE              shows what is in each sheet
from tools.tables import read_tables      {sheet: DataFrame}; `frame.attrs["notes"]` says what was left out
"""

import re
import sys
from collections import Counter

import pandas as pd

from .columns import typed
from .files import Unreadable, naming_damage
from .sheets import sheets_in

TOTAL = re.compile(r"(合\s*计|总\s*计|小\s*计|((grand|sub)[ -]?)?totals?)[:：]?", re.IGNORECASE)
ROWS_TO_JUDGE_BY = 200


def read_tables(path, header_rows=None):
    """`header_rows` names a sheet's header by its row number, as in {"Stock": 3}, where the guess is wrong."""
    sheets = naming_damage(path, lambda: list(sheets_in(path)))
    tables = {name: _table(rows, separator, (header_rows or {}).get(name)) for name, rows, separator in sheets}
    tables = {name: table for name, table in tables.items() if table is not None}
    if not tables:
        raise Unreadable(path, "empty")
    return tables


def _filled(row):
    return [cell for cell in row if cell is not None]


def _table(cells, separator, header_row):
    width = max(map(len, cells), default=0)
    cleaned = ([(cell.replace("\xa0", " ").strip() or None) if isinstance(cell, str) else cell for cell in row] for row in cells)
    rows = {number: row + [None] * (width - len(row)) for number, row in enumerate(cleaned, 1) if _filled(row)}
    if not rows:
        return None
    places = [place for place in range(width) if any(row[place] is not None for row in rows.values())]
    rows = {number: [row[place] for place in places] for number, row in rows.items()}

    header_row = header_row or _find_header(rows)
    header = rows[header_row]
    body, notes, last = [], [], max(rows)
    for number, row in rows.items():
        values = list(dict.fromkeys(_filled(row)))
        is_remark = len(header) > 2 and len(values) == 1 and isinstance(values[0], str) and number == last
        if number < header_row or is_remark or TOTAL.fullmatch(str(values[0])):
            notes.append(f"Row {number} is left out: {' | '.join(map(str, values))}")
        elif row != header:
            body.append(row)

    if len(body) > 1 and _are_units(*body[:2]):
        notes.append(f"The row of units is left out: {' | '.join(_filled(body.pop(0)))}")

    columns = {}
    for place, name in enumerate(_names(header, rows.get(header_row - 1))):
        columns[name], doubt = typed([row[place] for row in body], separator)
        if doubt:
            notes.append(f"The column {name} {doubt}")
        elif body and all(row[place] is None for row in body):
            notes.append(f"The column {name} is empty. It may hold formulas that were never calculated.")
    frame = pd.DataFrame(columns)
    frame.attrs["notes"] = notes
    return frame


def _are_units(row, below):
    def has_digits(cell):
        return re.search(r"\d", str(cell))

    pairs = [(cell, under) for cell, under in zip(row, below) if cell is not None]
    return all(isinstance(cell, str) and not has_digits(cell) and has_digits(under) for cell, under in pairs)


def _find_header(rows):
    """The first row that is as wide as most are. A title is narrower, or one merged cell."""
    first = list(rows.items())[:ROWS_TO_JUDGE_BY]
    widths = Counter(len(_filled(row)) for _, row in first)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    for number, row in first:
        names = _filled(row)
        is_merged = any(cell is not None and cell == following for cell, following in zip(row, row[1:]))
        has_sub_header = is_merged and all(isinstance(cell, str) for cell in _filled(rows.get(number + 1, [0])))
        has_bare_corner = row[0] is None and len(names) == usual - 1
        if (len(names) >= usual or has_bare_corner) and len(set(names)) > min(1, usual - 1) and not has_sub_header:
            return number
    return first[0][0]


def _names(header, above):
    is_two_rows = above is not None and len(_filled(above)) == len(header) and len(set(above)) > 1
    seen = Counter()
    for place, cell in enumerate(header):
        parts = dict.fromkeys(_filled([above[place] if is_two_rows else None, cell]))
        name = " ".join(" ".join(map(str, parts)).split()) or f"Column {place + 1}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} {seen[name]}"


if __name__ == "__main__":
    try:
        for sheet, table in read_tables(sys.argv[1]).items():
            print(f"## {sheet}: {len(table)} rows")
            print(", ".join(f"{name} ({kind})" for name, kind in table.dtypes.items()))
            print(table.head(10).to_csv(index=False), *table.attrs["notes"][:30], sep="\n")
    except (Unreadable, FileNotFoundError) as problem:
        sys.exit(str(problem))
