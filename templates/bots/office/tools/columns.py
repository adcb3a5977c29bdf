"""Turns a column of cells as people type them into numbers or dates. What could mean two things stays text."""

import datetime
import re
import unicodedata

import pandas as pd

NO_VALUE = {"-", "--", "—", "/", "n/a", "#n/a", "nan", "null", "无"}
CURRENCY = re.compile(r"^(-?)[¥$€£]\s*|\s*[元€]$")
WITH_POINT = re.compile(r"[-+]?([1-9]\d{0,2}([, ']\d{3})+|0|[1-9]\d{0,14})(\.\d+)?")
WITH_COMMA = re.compile(r"[-+]?([1-9]\d{0,2}([. ']\d{3})+|0|[1-9]\d{0,14})(,\d+)?")
EXPONENT = re.compile(r"-?\d(\.\d+)?[eE][-+]\d\d?")
TIME = r"(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?)?"
YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?" + TIME)
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})" + TIME)
MONTH_NAMED = ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y"]


def typed(cells, separator):
    """The column, and what has to be said about it, if anything."""
    cells = [unicodedata.normalize("NFKC", cell) if _is_figure(cell) else cell for cell in cells]
    present = [None if isinstance(cell, str) and cell.lower() in NO_VALUE else cell for cell in cells]
    if all(cell is None for cell in present):
        return pd.Series(cells, dtype=object), None

    numbers = _readings(present, _number, [WITH_POINT, WITH_COMMA])
    # Where commas part the cells, or in a workbook, 1,200 is twelve hundred.
    if len(numbers) == 2 and separator == ";":
        return pd.Series(cells, dtype=object), "is left as text: 1,200 or 1.200 could be a thousand or a fraction. Ask."
    if numbers:
        return pd.Series(numbers[0]), None

    dates = _readings(present, _date, [True, False])
    if len(dates) == 2:
        return pd.Series(cells, dtype=object), "is left as text: either the day or the month could come first. Ask."
    if dates:
        return pd.to_datetime(pd.Series(dates[0]), errors="coerce"), None

    odd = [cell for cell in present if cell is not None and not _readings([cell], _number, [WITH_POINT])]
    is_mostly_numbers = 0 < len(odd) < sum(cell is not None for cell in present) / 2
    is_code = all(str(cell).isdigit() for cell in odd)
    note = f"is left as text, for values such as {odd[0]!r}." if is_mostly_numbers and not is_code else None
    return pd.Series(cells, dtype=object), note


def _is_figure(cell):
    return isinstance(cell, str) and not any(character.isalpha() for character in cell)


def _readings(cells, read, ways):
    """The different results of the ways that fit every cell."""
    found = []
    for way in ways:
        try:
            values = [None if cell is None else read(cell, way) for cell in cells]
        except ValueError:
            continue
        if values not in found:
            found.append(values)
    return found


def _number(cell, pattern):
    if isinstance(cell, (int, float)):
        return cell
    text = CURRENCY.sub(r"\1", re.sub(r"^\((.*)\)$", r"-\1", str(cell).replace("−", "-")))
    if EXPONENT.fullmatch(text):
        return float(text)
    digits = text.removesuffix("%").strip()
    if not pattern.fullmatch(digits):
        raise ValueError(cell)
    plain = re.sub(r"[, ']", "", digits) if pattern is WITH_POINT else re.sub(r"[. ']", "", digits).replace(",", ".")
    number = float(plain) if "." in plain else int(plain)
    return number / 100 if text.endswith("%") else number


def _date(cell, is_day_first):
    if isinstance(cell, datetime.datetime):
        return cell
    if parts := YEAR_FIRST.fullmatch(str(cell)):
        return datetime.datetime(*(int(part or 0) for part in parts.groups()))
    if parts := YEAR_LAST.fullmatch(str(cell)):
        first, second, year, *time = (int(part or 0) for part in parts.groups())
        return datetime.datetime(year, *((second, first) if is_day_first else (first, second)), *time)
    for spelling in MONTH_NAMED:
        try:
            return datetime.datetime.strptime(str(cell), spelling)
        except ValueError:
            continue
    raise ValueError(cell)
