"""The soak's files. Each good one holds words of its own, so that an answer shows whose it is."""

import functools
import gzip
import io
import random
import zipfile
import zlib
from pathlib import Path

SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parents[2] / "fixtures" / "samples").glob("sample.*"))]
SCHEMAS = "http://schemas.openxmlformats.org"


def txt(lines: list[str]) -> bytes:
    return "\n".join(lines).encode()


def zipped(members: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word_package(body: str, prolog: str = "") -> bytes:
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    role, namespace = f"{SCHEMAS}/officeDocument/2006/relationships", f"{SCHEMAS}/wordprocessingml/2006/main"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="a" '
        f'Type="{role}/officeDocument" Target="word/document.xml"/></Relationships>',
        "word/document.xml": f'{prolog}<document xmlns="{namespace}"><body>{body}</body></document>',
    }
    return zipped({name: xml.encode() for name, xml in parts.items()})


def docx(lines: list[str]) -> bytes:
    return word_package("".join(f"<p><r><t>{line}</t></r></p>" for line in lines))


def one_page_pdf(content: bytes) -> bytes:
    deflated = zlib.compress(content)
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources%b/Contents 4 0 R>>" % font,
        b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(deflated), deflated),
    ]
    file, table = b"%PDF-1.4\n", b"xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return file + table + b"trailer<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(file)


def pdf(lines: list[str]) -> bytes:
    return one_page_pdf(b"BT /F 12 Tf 14 TL 72 700 Td " + b"".join(b"(%b)' " % line.encode() for line in lines) + b"ET")


def nested(lines: list[str]) -> bytes:
    """Three lines to each level: one in a PDF, and two in a compressed DOCX."""
    rest = {"rest.zip": nested(lines[3:])} if lines[3:] else {}
    return zipped({"a.pdf": pdf(lines[:1])} | ({"b.gz": gzip.compress(docx(lines[1:3]))} if lines[1:] else {}) | rest)


GOOD = [txt, docx, pdf] * 3 + [nested]


def mutated(dice: random.Random) -> bytes:
    file = bytearray(dice.choice(SAMPLES))
    for _ in range(dice.randint(1, 8)):
        file[dice.randrange(len(file))] = dice.randrange(256)
    return bytes(file[: dice.randrange(len(file))] if dice.random() < 0.2 else file)


@functools.cache
def bombs() -> list[bytes]:
    """Each crosses a strict limit, or is refused on sight."""
    innermost = zipped({"zeros": bytes(4 << 20)})
    return [
        functools.reduce(lambda inner, _: zipped({f"{copy}.zip": inner for copy in range(4)}), range(3), innermost),
        zipped({str(number): b"a" for number in range(3_000)}),
        word_package(" " * (40 << 20)),
        word_package("<sdt><sdtContent>" * 5_000 + "</sdtContent></sdt>" * 5_000),
        word_package("<p><r><t>&b;</t></r></p>", '<!DOCTYPE document [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'),
        one_page_pdf(b" " * (40 << 20)),
        b"a\n" * (400 << 10),
    ]
