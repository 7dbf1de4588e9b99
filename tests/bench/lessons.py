"""Long documents with the variety of real ones, made up from a seed so that no benchmark is learnt by heart."""

import io
import random
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import documents

WORDS = (
    "the of and to a in is that for it as with was on be by at this from or water bridge tower garden stone market "
    "inspection drawbridge maintenance responsibility approximately north season keeper measured every between"
).split()
FONTS = ["Times-Roman", "Times-Bold", "Times-Italic", "Helvetica", "Courier", "CMMI10"]
ROMAN, BOLD, ITALIC, SANS, MONOSPACED, VARIABLES = range(len(FONTS))
dice = random.Random(1)


def sentence(length: int) -> str:
    words = [dice.choice(WORDS) if dice.random() > 0.04 else str(dice.randrange(2_000)) for _ in range(length)]
    return " ".join(word + "," * (dice.random() < 0.06) for word in words).capitalize().rstrip(",") + "."


def prose(sentences: int) -> str:
    return " ".join(sentence(dice.randint(5, 22)) for _ in range(sentences))


def shown(text: str, font: int, size: float, is_kerned: bool) -> str:
    """TeX and its like move the pen for kerning and blanks. Office programs show whole strings."""
    if not is_kerned:
        return f"/F{font} {size} Tf({text})Tj"
    parts = re.findall(r" |[^ ]{1,6}", text)
    items = "".join("-270" if part == " " else f"({part}){dice.choice(['', '', 10, -12])} " for part in parts)
    return f"/F{font} {size} Tf[{items}]TJ"


def formula() -> str:
    letters = (f"/F{VARIABLES} 10 Tf({letter})Tj" for letter in dice.choices("abfnxyz", k=4))
    scripts = (f"/F0 7 Tf {dice.choice([4, -2])} Ts({dice.randrange(9)})Tj 0 Ts" for _ in range(4))
    signs = ["/F0 10 Tf[-280(=)-280]TJ", "/F0 10 Tf(\\()Tj", "/F0 10 Tf[-220(+)-220]TJ", "/F0 10 Tf[(\\))-270]TJ"]
    return "[-270]TJ" + " ".join(" ".join(term) for term in zip(letters, scripts, signs, strict=True))


def column(left: int, top: float, characters: int, is_kerned: bool, has_formulas: bool) -> Iterator[str]:
    while top > 130:
        if dice.random() < 0.2:
            yield f"BT {left} {top - 8:.2f} Td {shown(sentence(3)[:-1], BOLD, 13, is_kerned)} ET"
            top -= 28
        for index, line in enumerate(re.findall(rf"(.{{1,{characters}}})(?: |$)", prose(dice.randint(1, 4)))):
            first, _, rest = line.partition(" ")
            runs = [shown(f"{first} ", dice.choices([ROMAN, ITALIC, MONOSPACED], [20, 2, 1])[0], 10, is_kerned)]
            if has_formulas and dice.random() < 0.4:
                runs.append(formula())
                rest = rest[:-18]
            runs.append(shown(rest, ROMAN, 10, is_kerned))
            yield f"BT 1 0 0 1 {left + 12 * (index == 0)} {top:.2f} Tm {' '.join(runs)} ET"
            top -= 12.2
        top -= 4


def table(rows: int) -> Iterator[str]:
    for row in range(rows):
        for left in range(72, 540, 78):
            text = dice.choice([dice.choice(WORDS)[:12], f"{dice.uniform(0, 9_000):,.2f}"])
            yield f"q {0.9 if row % 2 else 1} g {left} {700 - 14 * row} 78 14 re B 0 g"
            yield f"BT {left + 3} {704 - 14 * row} Td {shown(text, SANS, 9, False)} ET Q"


def drawing() -> Iterator[str]:
    for _ in range(60):
        points = [f"{dice.uniform(150, 450):.3f} {dice.uniform(560, 710):.3f}" for _ in range(5)]
        yield f"q 0.2 0.3 {dice.random():.2f} RG 0.4 w {points[0]} m {' '.join(points[1:4])} c {points[4]} l S Q"
    yield f"BT 280 630 Td {shown('depth', SANS, 8, False)} ET BT 150 540 Td"
    yield f"{shown(f'Figure 1: {sentence(6)}', ROMAN, 9, False)} ET"


def page(number: int) -> str:
    top, is_kerned, has_formulas = 720, number % 3 > 0, number % 40 >= 32
    marks = [f"BT 72 750 Td {shown('Report of the works', ITALIC, 9, False)} 230 -710 Td({number + 1})Tj ET"]
    if number % 10 in (3, 7):
        marks += drawing() if number % 10 == 3 else table(14)
        top = 490
    if number % 16 == 5:
        marks.append(f"q 1 g BT 72 20 Td {shown(sentence(5), ROMAN, 8, False)} ET Q")
    for left, characters in [(60, 52), (320, 52)] if number % 80 < 30 else [(72, 100)]:
        marks += column(left, top, characters, is_kerned, has_formulas)
    return "\n".join(marks)


def pdf(pages: int) -> bytes:
    widths = f"/FirstChar 32/Widths[{'500 ' * 96}]"
    fonts = "".join(
        f"/F{number}<</Subtype/Type1/BaseFont/{name}{widths * (number == VARIABLES)}>>"
        for number, name in enumerate(FONTS)
    )
    return documents.pdf([page(number) for number in range(pages)], fonts)


def rewritten(sample: Path, part: str, pattern: str, content: Callable[[str], str]) -> bytes:
    """The sample with other content in one part, so that its styles and templates are those that a program wrote."""
    file = io.BytesIO()
    with zipfile.ZipFile(sample) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            body = old.read(name)
            if name == part:
                text, count = re.subn(pattern, lambda found: content(found[0]), body.decode(), count=1, flags=re.S)
                assert count, f"{part} has changed"
                body = text.encode()
            new.writestr(name, body, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def word_paragraph() -> str:
    looks = ["", "", "", "<w:b/>", "<w:i/>", '<w:rFonts w:ascii="Calibri"/><w:color w:val="333333"/><w:sz w:val="22"/>']
    runs = "".join(
        f'<w:r>{look and f"<w:rPr>{look}</w:rPr>"}<w:t xml:space="preserve">{prose(1)} </w:t></w:r>'
        for look in dice.choices(looks, k=dice.randint(1, 5))
    )
    return f"<w:p>{runs}</w:p>"


def sheet_row(row: int) -> str:
    values = [f"><v>{row}", f' t="s"><v>{dice.randrange(3)}', f' t="s"><v>{dice.randrange(3)}']
    values += [f' s="{style}"><v>{dice.uniform(0, 50_000):.{style % 3 * 2}f}' for style in (0, 3, 4, 5, 8)]
    values.append(f"><f>D{row}*2</f><v>{dice.random()}" if row % 9 == 0 else f"><v>{dice.randrange(99_999)}")
    cells = "".join(f'<c r="{letter}{row}"{value}</v></c>' for letter, value in zip("ABCDEFGHI", values, strict=True))
    return f'<row r="{row}" spans="1:9">{cells}</row>'


def web_section() -> str:
    items = "".join(f'<li class="item"><a href="/{word}">{word}</a>' for word in dice.choices(WORDS, k=4))
    cells = "".join(f"<tr><td>{word}<td style='text-align:right'>{len(word)}" for word in dice.choices(WORDS, k=3))
    text = f"<p>{prose(3)} <b>{sentence(3)}</b> <span class=note>{prose(1)}</span></p>"
    return f'<div class="card"><h2>{sentence(4)}</h2>{text}<ul>{items}</ul><table>{cells}</table></div>\n'


def all_from(samples: Path) -> Iterator[tuple[str, bytes]]:
    def paragraphs(own: str) -> str:
        return "".join(own + "".join(word_paragraph() for _ in range(30)) for _ in range(300))

    def rows(_: str) -> str:
        return "".join(sheet_row(row) for row in range(1, 20_000))

    yield "book.pdf", pdf(240)
    yield (
        "report.docx",
        rewritten(samples / "sample.docx", "word/document.xml", "(?<=<w:body>).*(?=<w:sectPr)", paragraphs),
    )
    yield "ledger.xlsx", rewritten(samples / "sample.xlsx", "xl/worksheets/sheet2.xml", "<row .*</row>", rows)
    yield (
        "deck.pptx",
        rewritten(samples / "sample.pptx", "ppt/presentation.xml", "<p:sldId .*?>", lambda own: own * 2_000),
    )
    yield (
        "report.odt",
        rewritten(
            samples / "sample.odt", "content.xml", "(?<=<office:text>).*(?=</office:text>)", lambda own: own * 500
        ),
    )
    yield (
        "prices.csv",
        "".join(f"{n},{dice.choice(WORDS)},{dice.random():.3f},{n % 97}\n" for n in range(40_000)).encode(),
    )
    yield "notes.txt", "\n\n".join(prose(4) for _ in range(2_000)).encode()
    rules = "".join(f".{word} > a, #{word} p {{ margin: 4px; color: #223 }}" for word in WORDS)
    style = f"{rules} .card {{ padding: 1em; background: #eee }} .item {{ float: left }} .note {{ font-size: 80% }}"
    yield "page.html", f"<!doctype html><style>{style}</style>{''.join(web_section() for _ in range(800))}".encode()
