"""Chunks within an embedding model's budget, counted again by the Python library that embedding code uses."""

import json
import random
import subprocess

import pytest
import requests
from tokenizers import Tokenizer


@pytest.fixture
def tokenizer_file(root):
    """That of sentence-transformers/all-MiniLM-L6-v2, which cuts and pads every text to 128 tokens."""
    return root / "target/minilm/tokenizer.json"


@pytest.fixture
def prose(tmp_path):
    dice, words = random.Random(1), ["moat", "the", "portcullis", "Überlagerung", "城堡", "3.14159", "a_b", "🙂"]
    sentences = [f"Mark{number} {' '.join(dice.choices(words, k=dice.randint(2, 25)))}." for number in range(400)]
    (tmp_path / "a.md").write_text(" ".join(sentences))
    return tmp_path / "a.md"


@pytest.mark.parametrize("budget", [32, 256])
def test_no_chunk_has_more_tokens_than_the_budget_and_most_come_near(docmoat, root, tokenizer_file, prose, budget):
    tokenizer = Tokenizer.from_file(tokenizer_file).compile()

    def tokens(text):
        return len(tokenizer.encode(text, padding=None, truncation=None))

    flags = ["--tokenizer", tokenizer_file, "--max-tokens", str(budget)]
    samples = [root / f"fixtures/samples/sample.{kind}" for kind in ["pdf", "docx", "xlsx", "html"]]
    chunks = list(map(json.loads, subprocess.check_output([docmoat, "chunk", prose, *samples, *flags]).splitlines()))
    assert max(tokens(chunk["text"]) for chunk in chunks) <= budget
    own = [chunk["text"] for chunk in chunks if chunk["file"] == str(prose)]
    assert " ".join(own).replace("\\", "") == prose.read_text()
    assert sum(map(tokens, own)) > 0.6 * budget * len(own)


def test_a_server_counts_with_the_tokenizer_that_it_was_started_with(
    docmoat, serving, url, tokenizer_file, prose, tmp_path
):
    flags = ["--tokenizer", tokenizer_file]
    local = subprocess.check_output([docmoat, "chunk", prose, "--max-tokens", "100", "--format", "json", *flags])
    with serving(tmp_path / "log", *flags) as own:
        reply = requests.post(f"{own}/v1/chunk?max_tokens=100&name=a.md", prose.read_bytes())
    assert reply.json()["chunks"] == json.loads(local)["chunks"]
    assert requests.post(f"{url}/v1/chunk?max_tokens=100", b"words").status_code == 400
