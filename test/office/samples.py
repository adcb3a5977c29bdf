"""samples.py FOLDER: writes one fictional stock table as people save it, and some documents, good and bad.

old.xls and locked.xlsx (password "sample") are kept beside this file, as the toolbox writes neither format.
"""

import datetime
import io
import shutil
import sys
import zipfile
from pathlib import Path

import docx
import matplotlib
import openpyxl
import pypdf
from PIL import Image
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

folder = Path(sys.argv[1])
HEADER = ["品名", "库存", "日均销量", "盘点日期"]
DAYS = [datetime.datetime(2026, 3, day) for day in (1, 2, 15)]
ROWS = [["咖啡豆", 1200, 150.5, DAYS[0]], ["纸杯", 300, 80, DAYS[1]], ["燕麦奶", 45, 12.25, DAYS[2]]]


def table(separator=",", day="%Y-%m-%d", number=str):
    rows = [[name, number(stock), number(sales), date.strftime(day)] for name, stock, sales, date in ROWS]
    return "".join(separator.join(row) + "\r\n" for row in [HEADER, *rows])


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def web_page():
    rows = "".join("<tr><td>" + line.replace(",", "</td><td>") + "</td></tr>" for line in table().splitlines())
    return f"<html><body><table>{rows}</table></body></html>"


for name, content in {
    "stock-clean.csv": table().encode(),
    "stock-gbk.csv": table().encode("gbk"),
    "stock-bom.csv": table().encode("utf-8-sig"),
    "stock-unicode.txt": table("\t").encode("utf-16"),
    "stock-titled.csv": ("三月库存表,,,\r\n制表人：小林,日期：3月15日,,\r\n,,,\r\n" + table() + "\r\n合计,1545,,\r\n").encode("gbk"),
    "stock-german.csv": ("sep=;\r\n" + table(";", "%d.%m.%Y", german)).encode(),
    "stock-typed.csv": table(",", "%Y年%m月%d日", lambda number: f'" {number:,} "').encode(),
    "stock-american.csv": table(",", "%m/%d/%Y").encode(),
    "stock-units.csv": table().replace("\r\n", "\r\n,件,件/天,\r\n", 1).replace("1200", "1.2E+03").encode(),
    "stock-web.xls": web_page().encode(),
    "doubtful.csv": "code;amount;day\n007;1,200;01/02/2026\n012;3,400;03/04/2026\n".encode(),
    "short-gbk.csv": "e,a\n王五,780\n".encode("gbk"),
    "short-utf8.csv": "e,a\n王五,780\n".encode(),
    "notice-gbk.txt": "食堂每周五供应饺子，开放时间为十一点半到一点。".encode("gbk"),
    "corrupt.docx": b"This is no archive.",
    "empty.csv": b"",
}.items():
    (folder / name).write_bytes(content)
shutil.copy(Path(__file__).with_name("old.xls"), folder / "stock-old.xls")
shutil.copy(Path(__file__).with_name("locked.xlsx"), folder)

book = openpyxl.Workbook()
book.active.title = "库存"
for row in [["三月库存表"], [], HEADER, *ROWS, ["合计", 1545]]:
    book.active.append(row)
book.active.merge_cells("A1:D1")
sales = book.create_sheet("销量")
for row in [["品名", "销量", None], [None, "一月", "二月"], ["咖啡豆", 4400, 4600], ["纸杯", 2300, 2500]]:
    sales.append(row)
for cells in ["A1:A2", "B1:C1"]:
    sales.merge_cells(cells)
book.create_sheet("空白")
book.save(folder / "stock-sheets.xlsx")
(folder / "cut.xlsx").write_bytes((folder / "stock-sheets.xlsx").read_bytes()[:2000])

with zipfile.ZipFile(folder / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
    with archive.open("xl/workbook.xml", "w") as member:
        for _ in range(501):
            member.write(bytes(2**20))

with zipfile.ZipFile(folder / "launch.pptx", "w") as archive:
    archive.writestr("ppt/presentation.xml", "<presentation/>")
    archive.writestr("ppt/slides/slide2.xml", "<slide><p><t>The kiosk opens </t><t>in Suzhou</t></p></slide>")

handbook = docx.Document()
handbook.add_heading("Leave", 1)
handbook.add_paragraph("Employees get 18 days of paid vacation.")
handbook.add_heading("Equipment", 1)
handbook.add_table(rows=1, cols=2).rows[0].cells[0].text = "Laptops are replaced every three years"
handbook.save(folder / "handbook.docx")

pdfmetrics.registerFont(TTFont("Chinese", matplotlib.get_data_path() + "/fonts/ttf/chinese.ttf"))
travel = Canvas(str(folder / "travel.pdf"))
for line in ["差旅制度总则", "上海的住宿标准为每晚六百元"]:
    travel.setFont("Chinese", 12)
    travel.drawString(72, 720, line)
    travel.showPage()
travel.save()

locked = pypdf.PdfWriter(clone_from=folder / "travel.pdf")
locked.encrypt("sample")
locked.write(folder / "locked.pdf")
scan = io.BytesIO()
Image.new("RGB", (200, 300), "white").save(scan, "PDF")
(folder / "scan.pdf").write_bytes(scan.getvalue())
