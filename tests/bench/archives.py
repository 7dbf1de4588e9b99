"""An archive of small documents beside the same files read one by one, and beside ten times as many."""

import tempfile
import zipfile
from pathlib import Path

import documents
from measure import DOCMOAT, Figure, command, peaks, ratio

MEMBERS = 1_000


def small_documents(count: int) -> dict[str, bytes]:
    def make(index: int) -> tuple[str, bytes]:
        words = f"Bid {index} is for the north moat"
        if index % 3 == 0:
            return f"{index}.pdf", documents.pdf([documents.page(20, words)])
        if index % 3 == 1:
            return f"{index}.docx", documents.word(documents.paragraph(words) * 20)
        return f"{index}.txt", f"{words}\n".encode() * 20

    return dict(map(make, range(count)))


def write_archive(path: Path, count: int) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in small_documents(count).items():
            archive.writestr(name, content)
    return path


def archives() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        usual, tenfold = (write_archive(folder / f"{count}.zip", count) for count in (MEMBERS, 10 * MEMBERS))
        with zipfile.ZipFile(usual) as archive:
            archive.extractall(folder / "loose")
        loose = command(DOCMOAT, "read", *(folder / "loose").iterdir(), "--out-dir", folder / "out", "--overwrite")
        whole, larger = (command(DOCMOAT, "read", file) for file in (usual, tenfold))
        beside = ratio(f"A ZIP of {MEMBERS:,} documents over --out-dir", whole, loose, 1.2, rounds=5)
        growth = ratio("", larger, whole, 12, rounds=3)
        before, after = (peaks(DOCMOAT, "read", file)[0] for file in (usual, tenfold))
    return [
        Figure(beside.label, beside.value, beside.most, beside.detail),
        Figure("Ten times the members: time", growth.value, 12, growth.detail),
        Figure("  and the supervisor's memory", after / before, 10, f"{after:.1f} MB against {before:.1f} MB"),
    ]
