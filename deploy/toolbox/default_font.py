"""default_font.py FONT: makes matplotlib fall back on FONT for every character that its own lacks."""

import sys
from pathlib import Path

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

REGULAR = 400
# Latin, punctuation and signs, kana, the common Han characters, and full-width forms.
KEPT = [(0x20, 0x24F), (0x2000, 0x26FF), (0x3000, 0x33FF), (0x4E00, 0x9FFF), (0xFE30, 0xFFEF)]

font = TTFont(sys.argv[1], fontNumber=0)
if "fvar" in font:
    # A variable font would be drawn at its thinnest. Cutting it first makes fixing its weight several times quicker.
    cutter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"]))
    cutter.populate(unicodes=[code for first, last in KEPT for code in range(first, last + 1)])
    cutter.subset(font)
    font = instantiateVariableFont(font, {"wght": REGULAR}, inplace=True)
    font["OS/2"].usWeightClass = REGULAR

family = font["name"].getBestFamilyName()
for record in font["name"].names:
    if record.nameID == 1:
        record.string = family
font.save(Path(matplotlib.get_data_path(), "fonts/ttf/chinese.ttf"))

# As a family of its own it still serves where a script names a font that is not here, such as SimHei.
settings = Path(matplotlib.get_data_path(), "matplotlibrc").resolve()
lines = [line for line in settings.read_text().splitlines() if not line.startswith(("font.family", "#font.family"))]
settings.unlink()  # It may be a hard link into conda's cache.
settings.write_text("\n".join([*lines, f"font.family: sans-serif, {family}", ""]))
