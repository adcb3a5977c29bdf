"""Tells what a file really is, whatever its name says, and why it cannot be read."""

import zipfile
from pathlib import Path

import charset_normalizer
import olefile

LARGEST_MB = 50
LARGEST_UNPACKED_MB = 500
# The first that fits is taken. A table has too few words for the library to judge by language.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
MAIN_PARTS = {"xl/workbook.xml": "xlsx", "word/document.xml": "docx", "ppt/presentation.xml": "pptx"}
NEVER_TEXT = {".pdf", ".xlsx", ".xlsm", ".docx", ".pptx"}

CAUSES = {
    "password_protected": "is protected by a password. Ask for a copy without one.",
    "scanned": "is a scan: it holds pictures of pages, and no text. Ask for the original.",
    "corrupt": "is damaged, or is not what its name says. Ask for it again.",
    "too_large": f"is too large: {LARGEST_MB} MB can be read, and {LARGEST_UNPACKED_MB} MB once unpacked.",
    "unsupported": "is in a format that cannot be read. Ask for .docx, .xlsx, .pptx, .pdf or .csv.",
    "empty": "holds no text.",
}


class Unreadable(Exception):
    def __init__(self, path, cause):
        super().__init__(f"{Path(path).name} {CAUSES[cause]}")
        self.cause = cause


def kind_of(path):
    """One of pdf, xlsx, xls, docx, pptx and text."""
    path = Path(path)
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise Unreadable(path, "too_large")
    with path.open("rb") as file:
        start = file.read(1024)
    if not start:
        raise Unreadable(path, "empty")
    if start.startswith(b"PK\x03\x04"):
        return _kind_of_archive(path)
    if start.startswith(olefile.MAGIC):
        return _kind_of_old_file(path)
    if start.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if path.suffix.lower() in NEVER_TEXT:
        raise Unreadable(path, "corrupt")
    return "text"


def text_in(path):
    matches = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=100)
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match):
        raise Unreadable(path, "unsupported")
    return str(match).lstrip("\ufeff")


def naming_damage(path, read):
    """Each reader fails in ways of its own on a broken file."""
    try:
        return read()
    except (Unreadable, FileNotFoundError, ImportError):
        raise
    except MemoryError:
        raise Unreadable(path, "too_large") from None
    except Exception as error:
        raise Unreadable(path, "password_protected" if "encrypted" in str(error).lower() else "corrupt") from error


def _kind_of_archive(path):
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_MB * 2**20:
            raise Unreadable(path, "too_large")
        names = archive.namelist()
    for part, kind in MAIN_PARTS.items():
        if part in names:
            return kind
    raise Unreadable(path, "unsupported")


def _kind_of_old_file(path):
    with olefile.OleFileIO(str(path)) as container:
        if container.exists("EncryptedPackage"):
            raise Unreadable(path, "password_protected")
        if container.exists("Workbook") or container.exists("Book"):
            return "xls"
    raise Unreadable(path, "unsupported")
