"""What an agent does, through the official MCP client: each task in two calls and twice the characters wanted."""

import asyncio
import base64
import io
import re

import openpyxl
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

ROWS = 30_020
# A reply's header, fence and last line. A task that wants one word cannot be answered in two.
FRAME = 300


def row(number):
    return [f"Delivery {number} of stone for the north wall", f"Quarry {number % 7} of the hills", number, number * 3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, book = tmp_path_factory.mktemp("root"), openpyxl.Workbook(write_only=True)
    deliveries = book.create_sheet("Deliveries")
    deliveries.append(["What", "From", "Loads", "Tonnes"])
    for number in range(2, ROWS):
        deliveries.append(row(number))
    book.create_sheet("Summary").append(["Total", 450])
    book.create_sheet("Notes").append(["Checked in spring"])
    book.save(folder / "stone.xlsx")
    canvas = Canvas(str(folder / "walls.pdf"))
    for colour in ["red", "blue"]:
        canvas.drawImage(ImageReader(Image.new("RGB", (300, 200), colour)), 72, 400, 300, 200)
        canvas.drawString(72, 380, f"Figure {canvas.getPageNumber()}: The {colour} wall")
        canvas.drawString(72, 200, "The wall stands where it always stood.")
        canvas.showPage()
    canvas.save()
    return folder


@pytest.fixture
def call(docmoat):
    """Gives the content of one call on this file."""

    async def converse(tool, path, arguments):
        server = StdioServerParameters(command=str(docmoat), args=["mcp", "--root", str(path.parent)])
        async with Client(server) as client:
            result = await client.call_tool(tool, {"path": path.name, **arguments})
        assert not result.is_error, result.content
        return result.content

    return lambda tool, path, **arguments: asyncio.run(converse(tool, path, arguments))


def test_read_one_section_of_a_long_pdf(call, root):
    book = root.parent / "shared/conformance/data/large/009-GeoTopo-komprimiert.pdf"
    pdfium = pytest.importorskip("pypdfium2")
    if not book.exists():
        pytest.skip("the conformance suite is not beside the checkout")
    whole = "\n".join(page.get_textpage().get_text_bounded() for page in pdfium.PdfDocument(book))
    wanted = whole[whole.rindex("\n3.2 Fundamentalgruppe") : whole.rindex("\n3.3 Überlagerungen")]
    (reply,) = call("read_document", book, heading="3.2")
    words = set(re.findall(r"[a-zäöü]{8,}", wanted))
    assert sum(word in reply.text for word in words) > 0.97 * len(words)
    assert len(reply.text) <= 2 * len(wanted) and "read to the end of the part" in reply.text


def test_list_a_workbooks_sheets(call, folder):
    wanted = ["Deliveries", "D30019", "What | From | Loads | Tonnes", "Summary", "Notes", "Checked in spring"]
    (reply,) = call("outline_document", folder / "stone.xlsx")
    assert all(word in reply.text for word in wanted), reply.text
    assert len(reply.text) <= 2 * len(" ".join(wanted)) + FRAME


def test_read_eleven_rows_deep_in_it(call, folder):
    wanted = [" | ".join(map(str, row(number))) for number in range(30_000, 30_011)]
    (reply,) = call("read_document", folder / "stone.xlsx", range="Deliveries!30000:30010")
    assert all(line in reply.text for line in wanted) and reply.text.count("Delivery ") == 11
    assert len(reply.text) <= 2 * len("\n".join(wanted))


def test_see_how_a_cell_is_computed(call, root):
    wanted = "=Survey!B3*0+0.075"
    (reply,) = call("read_document", root / "fixtures/samples/sample.xlsx", range="'Old plan'!A1", formulas=True)
    assert wanted in reply.text and len(reply.text) <= 2 * len(wanted) + FRAME, reply.text


def test_look_at_one_figure(call, folder):
    (outline,) = call("outline_document", folder / "walls.pdf")
    number = re.search(r"figure (\d+).*blue wall", outline.text)[1]
    label, image = call("read_document", folder / "walls.pdf", figure=int(number))
    picture = Image.open(io.BytesIO(base64.b64decode(image.data))).convert("RGB")
    red, _, blue = picture.getpixel((picture.width // 2, picture.height // 2))
    assert red < 30 and blue > 225
    assert len(outline.text + label.text) <= 2 * len("Figure 1: The red wall Figure 2: The blue wall") + FRAME
