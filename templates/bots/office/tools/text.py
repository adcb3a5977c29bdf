"""The text of a Word, PDF, PowerPoint, Excel or plain file.

python3 -m tools.text FILE           prints it
python3 -m tools.text FILE OUT       writes {"parts": [{"place", "text"}]} or {"problem"} as JSON
"""

import json
import logging
import re
import sys
import zipfile
from pathlib import Path

from .files import Unreadable, kind_of, naming_damage, text_in
from .sheets import sheets_in


def parts_of(path):
    """A list of (place, text), where a place is a page, a slide, a sheet, a heading or nothing."""
    parts = naming_damage(path, lambda: list(READERS[kind_of(path)](path)))
    parts = [(place, text.strip()) for place, text in parts if text.strip()]
    if not parts:
        raise Unreadable(path, "empty")
    return parts


def _pdf(path):
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTContainer, LTImage, LTTextBox
    from pdfminer.pdfdocument import PDFEncryptionError

    def inside(item):
        yield item
        if isinstance(item, LTContainer) and not isinstance(item, LTTextBox):
            for child in item:
                yield from inside(child)

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    pages, has_pictures = [], False
    try:
        for page in extract_pages(str(path), laparams=LAParams(all_texts=True)):
            items = list(inside(page))
            has_pictures = has_pictures or any(isinstance(item, LTImage) for item in items)
            pages.append("".join(item.get_text() for item in items if isinstance(item, LTTextBox)))
    except PDFEncryptionError:
        raise Unreadable(path, "password_protected") from None
    if has_pictures and not "".join(pages).strip():
        raise Unreadable(path, "scanned")
    return [(f"page {number}", text) for number, text in enumerate(pages, 1)]


def _docx(path):
    import docx
    from docx.oxml.ns import qn
    from docx.text.paragraph import Paragraph

    def words(element):
        marks = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:p"): " "}
        return "".join(marks.get(each.tag) or each.text or "" for each in element.iter(qn("w:t"), *marks)).strip()

    document = docx.Document(str(path))
    heading, lines = "", []
    for block in document.element.body:
        if block.tag == qn("w:tbl"):
            lines += [" | ".join(words(cell) for cell in row.iter(qn("w:tc"))) for row in block.iter(qn("w:tr"))]
            continue
        style = Paragraph(block, document).style if block.tag == qn("w:p") else None
        if style is not None and (style.name or "").startswith("Heading"):
            yield heading, "\n".join(lines)
            heading, lines = words(block), []
        lines.append(words(block))
    yield heading, "\n".join(lines)


def _pptx(path):
    from lxml import etree

    with zipfile.ZipFile(path) as archive:
        slides = filter(None, (re.fullmatch(r"ppt/slides/slide(\d+)\.xml", name) for name in archive.namelist()))
        for slide in sorted(slides, key=lambda match: int(match[1])):
            root = etree.fromstring(archive.read(slide[0]), etree.XMLParser(resolve_entities=False))
            lines = ("".join(run.text or "" for run in paragraph.iter("{*}t")) for paragraph in root.iter("{*}p"))
            yield f"slide {slide[1]}", "\n".join(lines)


def _workbook(path):
    for name, rows, _ in sheets_in(path):
        lines = (" | ".join("" if cell is None else str(cell) for cell in row).rstrip(" |") for row in rows)
        yield f"sheet {name}", "\n".join(filter(None, lines))


def _plain(path):
    text = text_in(path)
    if Path(path).suffix.lower() in {".html", ".htm"} and text.strip():
        from lxml import etree, html

        page = html.fromstring(re.sub(r"^\s*<\?xml.*?>", "", text))
        etree.strip_elements(page, "script", "style", with_tail=False)
        text = "\n".join(filter(None, (piece.strip() for piece in page.itertext())))
    return [("", text)]


READERS = {"pdf": _pdf, "docx": _docx, "pptx": _pptx, "xlsx": _workbook, "xls": _workbook, "text": _plain}


def _as_json(path):
    try:
        return {"parts": [{"place": place, "text": text} for place, text in parts_of(path)]}
    except Unreadable as problem:
        return {"problem": problem.cause}


if __name__ == "__main__":
    if len(sys.argv) > 2:
        Path(sys.argv[2]).write_text(json.dumps(_as_json(sys.argv[1])))
        sys.exit()
    try:
        for place, text in parts_of(sys.argv[1]):
            print(f"## {place}\n{text}\n" if place else f"{text}\n")
    except (Unreadable, FileNotFoundError) as problem:
        sys.exit(str(problem))
