"""Plain documents of any size."""

import io
import random
import zipfile
import zlib
from collections.abc import Iterable

OFFICE = "http://schemas.openxmlformats.org"
RELATIONSHIP = f"{OFFICE}/officeDocument/2006/relationships"
SENTENCE = "The quick brown fox jumps over the lazy dog, and then it rests"


def pdf(contents: list[str], more_fonts: str = "") -> bytes:
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(len(contents)))
    tree = f"<</Type/Pages/Count {len(contents)}/Kids[{kids}]/Resources<</Font<</F 3 0 R{more_fonts}>>>>>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree.encode(), b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for content in contents:
        height, packed = max(792, 14 * content.count("Tj") + 144), zlib.compress(content.encode())
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 %d 612 792]/Contents %d 0 R>>" % (792 - height, len(objects) + 2)
        )
        objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(packed), packed))
    file, size = bytearray(b"%PDF-1.4\n"), len(objects) + 1
    table = bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % size)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return bytes(file + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file)))


def page(lines: int, words: str = SENTENCE) -> str:
    return "BT /F 12 Tf 72 720 Td " + "".join(f"({words} {line}.) Tj 0 -14 Td " for line in range(lines)) + "ET"


def relationships(targets: Iterable[tuple[str, str]]) -> str:
    links = (
        f'<Relationship Id="r{n}" Type="{RELATIONSHIP}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(targets)
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{"".join(links)}</Relationships>'


def package(main: str, parts: list[tuple[str, str]]) -> bytes:
    """Each part is its relationship's kind and its XML."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{OFFICE}/package/2006/content-types"/>')
        archive.writestr("_rels/.rels", relationships([("officeDocument", "main.xml")]))
        archive.writestr("main.xml", main)
        archive.writestr("_rels/main.xml.rels", relationships((kind, f"{n}.xml") for n, (kind, _) in enumerate(parts)))
        for number, (_, xml) in enumerate(parts):
            archive.writestr(f"{number}.xml", xml)
    return file.getvalue()


def workbook(rows: Iterable[str], strings: Iterable[str] = ()) -> bytes:
    names = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATIONSHIP}"'
    main = f'<workbook {names}><sheets><sheet name="Data" sheetId="1" r:id="r0"/></sheets></workbook>'
    data = "".join(f'<row r="{number}">{row}</row>' for number, row in enumerate(rows, 1))
    shared = "".join(f"<si><t>{string}</t></si>" for string in strings)
    sheet = f"<worksheet {names}><sheetData>{data}</sheetData></worksheet>"
    return package(main, [("worksheet", sheet), ("sharedStrings", f"<sst {names}>{shared}</sst>")])


def cells(count: int) -> bytes:
    return workbook(
        "".join(f'<c r="{column}{row}"><v>{row}.5</v></c>' for column in "ABCDEFGHIJ")
        for row in range(1, count // 10 + 1)
    )


def shared_strings(count: int) -> bytes:
    return workbook((f'<c t="s"><v>{n}</v></c>' for n in range(count)), (f"string {n}" for n in range(count)))


def word(body: str) -> bytes:
    return package(
        f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>', []
    )


def paragraph(words: str = SENTENCE) -> str:
    return f"<w:p><w:r><w:t>{words}</w:t></w:r></w:p>"


def table_rows(count: int) -> bytes:
    row = "<w:tr>" + 4 * f"<w:tc>{paragraph()}</w:tc>" + "</w:tr>"
    return word(f"<w:tbl>{row * count}</w:tbl>")


def slides(count: int, words: str = SENTENCE) -> bytes:
    names = f'xmlns="{OFFICE}/presentationml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:r="{RELATIONSHIP}"'
    listed = "".join(f'<sldId id="{256 + n}" r:id="r{n}"/>' for n in range(count))
    shapes = f"<sp><txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></txBody></sp>" * 6
    slide = f"<sld {names}><cSld><spTree>{shapes}</spTree></cSld></sld>"
    return package(f"<presentation {names}><sldIdLst>{listed}</sldIdLst></presentation>", [("slide", slide)] * count)


def numbers(size: int) -> bytes:
    """CSV of about this many bytes, with five whole numbers and five prices in each row."""
    dice, rows = random.Random(1), list[str]()
    while size > 0:
        cells = [f"{dice.randrange(100_000)},{dice.uniform(0, 1_000):.2f}" for _ in range(5)]
        rows.append(",".join(cells) + "\n")
        size -= len(rows[-1])
    return "".join(rows).encode()
