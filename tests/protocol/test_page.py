"""Holds docs/protocol.md to the real executable, through programs that know only that page."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

import client
import record

HERE = Path(__file__).resolve().parent
SAMPLES = sorted((HERE.parents[1] / "fixtures" / "samples").glob("sample.*"))
DOCMOAT = os.environ.get("DOCMOAT", "docmoat")


def blocks(*arguments):
    reading = json.loads(
        subprocess.check_output([DOCMOAT, "read", "--format", "json", *arguments], input=b"One\n\nTwo")
    )
    return [block for section in reading["sections"] for block in section["blocks"]]


class Page(unittest.TestCase):
    def test_the_client_reads_what_the_supervisor_reads(self):
        documents = [sample for sample in SAMPLES if sample.suffix in (".pdf", ".docx", ".pptx", ".txt")]
        self.assertEqual(len(documents), 4)
        for sample in documents:
            texts = [block["text"] for block in blocks(sample) if block["text"]]
            self.assertEqual(list(client.read(sample.read_bytes())), texts)

    def test_the_supervisor_reads_the_python_worker(self):
        read = [(block["anchor"], block["text"]) for block in blocks("-", "--worker", HERE / "worker.py")]
        self.assertEqual(read, [("line 1", "One"), ("line 3", "Two")])

    def test_the_page_accounts_for_every_golden_frame(self):
        lines = (HERE / "golden.txt").read_text().splitlines()
        self.assertGreater(len(lines), 20)
        for line in lines:
            name, _, frame = line.partition(": ")
            kind = name.split()[0] if name.startswith(("Setup", "Request")) else "Frame"
            words = record.describe_frame(kind, bytes.fromhex(frame))
            for word in name.split():
                self.assertIn(word, words)

    def test_the_recorder_shows_a_whole_exchange(self):
        command = [sys.executable, HERE / "record.py", "read", SAMPLES[0].with_suffix(".docx")]
        lines = [line for line in subprocess.check_output(command, text=True).splitlines() if line[0] != " "]
        self.assertEqual([line.split()[1] for line in lines[:3] + lines[-1:]], ["Setup", "Ready", "Request", "End"])
        self.assertIn("The moat holds.", "".join(lines))
