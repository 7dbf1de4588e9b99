"""Draws each script's line of `lines.txt`. Needs Pillow with Raqm, and a folder that holds the Noto fonts.

make.py /usr/share/fonts
"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).parent
FONTS = {
    "arabic": "NotoNaskhArabic-Regular.ttf",
    "cyrillic": "NotoSans-Regular.ttf",
    "devanagari": "NotoSansDevanagari-Regular.ttf",
    "korean": "NotoSansCJK-Regular.ttc",
}

for line in (HERE / "lines.txt").read_text("utf-8").splitlines():
    script, words = line.split(" ", 1)
    font = ImageFont.truetype(next(Path(sys.argv[1]).rglob(FONTS[script])), 36)
    picture = Image.new("L", (int(font.getlength(words)) + 48, 80), 255)
    ImageDraw.Draw(picture).text((24, 52), words, font=font, fill=0, anchor="ls")
    picture.quantize(16).save(HERE / f"{script}.png", optimize=True)
