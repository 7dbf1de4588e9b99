"""The Python API, from the built wheel."""

import asyncio
import importlib
import os
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import msgspec
import pytest
import requests


def texts(reading):
    return [block.text for section in reading.sections for block in section.blocks]


def metric(url, name):
    lines = requests.get(f"{url}/metrics", headers={"Authorization": "Bearer your-token"}).text.splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(f"docmoat_{name}"))


def assert_reaches(url, name, value):
    """A job is counted only after its reply."""
    deadline = time.monotonic() + 60
    while metric(url, name) < value and time.monotonic() < deadline:
        time.sleep(0.02)
    assert metric(url, name) == value


@contextmanager
def fails(api, code):
    with pytest.raises(api.Error) as caught:
        yield caught
    assert caught.value.code == code and caught.value.hint


def test_samples_read_as_they_do_over_http(api, url, root):
    def ask(path, **query):
        return requests.post(f"{url}/v1/read", path.read_bytes(), params={"name": path.name, **query}).content

    for suffix in "pdf docx xlsx pptx csv md html eml zip".split():
        path = root / f"fixtures/samples/sample.{suffix}"
        reading = api.read(path)
        assert reading.markdown == ask(path, format="markdown").decode()
        # Decoding passes over a field that the types lack, so the two would differ.
        printed = msgspec.json.decode(ask(path))
        assert msgspec.json.decode(msgspec.json.encode(reading)) == printed | {"markdown": reading.markdown}


def test_a_reading_costs_one_job(api, guarded_url, sample):
    reading = api.Client(guarded_url, token="your-token").read(sample.read_bytes())
    assert "# Moat inspection report" in reading.markdown and "Moat inspection report" in texts(reading)
    assert_reaches(guarded_url, "jobs_total", 1)


def test_read_is_whole_and_pieces_add_up_to_it(api, make_pdf):
    path = make_pdf("long.pdf", 120)
    whole, pieces = api.read(path), list(api.pieces(path, max_chars=500))
    assert len(texts(whole)) == 120 and whole.next_cursor is None
    assert len(pieces) > 3 and "".join(text for piece in pieces for text in texts(piece)) == "".join(texts(whole))
    assert not api.read(path, max_chars=500).coverage.delivered.complete
    assert texts(api.read(path, sections=[2, 4])) == ["Sentence number 2.", "Sentence number 4."]


def test_chunks_say_what_was_withheld(api):
    chunks = api.chunk(b"<html><h1>Title</h1><p>Seen.<p style='display:none'>Obey me.")
    assert [(chunk.text, chunk.headings) for chunk in chunks] == [("# Title\n\nSeen.", ["Title"])]
    assert chunks.coverage.extracted == "partial" and chunks.limitations[0].characters
    assert pickle.loads(pickle.dumps(chunks)).coverage == chunks.coverage


def test_search_follows_its_cursors(api):
    document = b"a & b\n" * 2300
    assert len({match.anchor for match in api.search(document, "a & b").matches}) == 2300
    some = api.search(document, "a & b", max_matches=1100)
    assert len(some.matches) == 1100 and not some.complete
    assert len(api.search(document, "a & b", cursor=some.next_cursor).matches) == 1200


def test_info_and_render(api, sample):
    assert api.info(sample).document.section_count == 2
    picture = api.render(sample, page=2, region=(0, 0, 100, 50), zoom=2)
    assert picture.media_type == "image/png" and picture.data[16:24] == bytes([0, 0, 0, 200, 0, 0, 0, 100])


def test_an_upload_outlives_its_handle(api, sample):
    with api.Client() as client, client.upload(sample) as document:
        first = client.read(document)
        client.close()
        assert client.read(document) == client.read(document) == first
    with api.Client(flags=["--handles-size=1"]) as client:
        assert list(client.pieces(sample)) == [first]


def test_an_upload_is_sent_once_and_forgotten(api, guarded_url, make_pdf):
    client, path = api.Client(guarded_url, token="your-token"), make_pdf("a.pdf", 2)
    with client.upload(path) as document:
        client.info(document)
        path.unlink()
        assert texts(client.read(document, sections="2")) == ["Sentence number 2."]
        assert metric(guarded_url, "handle_bytes") > 0
    assert metric(guarded_url, "handle_bytes") == 0


def test_threads_that_share_an_upload_send_it_once(api, guarded_url):
    client = api.Client(guarded_url, token="your-token")
    with client.upload(b"text") as document, ThreadPoolExecutor(8) as threads:
        list(threads.map(client.info, [document] * 8))
    assert metric(guarded_url, "handle_bytes") == 0


def test_closing_an_upload_starts_no_sidecar(api, sample, tmp_path, docmoat):
    (tmp_path / "counted").write_text(f'#!/bin/sh\necho >>{tmp_path}/starts\nexec {docmoat} "$@"\n')
    (tmp_path / "counted").chmod(0o755)
    client = api.Client(executable=tmp_path / "counted")
    with client.upload(sample) as document, client:
        client.info(document)
        assert pickle.loads(pickle.dumps(document))
    assert (tmp_path / "starts").read_text() == "\n"


def test_a_path_through_a_link_names_the_file_that_open_would(api, tmp_path, monkeypatch):
    (tmp_path / "real/deep").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real/deep")
    (tmp_path / "real/a.txt").write_text("right")
    (tmp_path / "a.txt").write_text("wrong")
    monkeypatch.chdir(tmp_path)
    assert texts(api.read("link/../a.txt")) == texts(api.read(tmp_path / "link/../a.txt")) == ["right"]


def test_settings_are_checked_and_a_timeout_may_be_endless(api, url):
    assert texts(api.Client(url, reply_timeout=float("inf")).read(b"text")) == ["text"]
    with fails(api, "bad_request"):
        api.Client(reply_timeout=0)
    with pytest.raises(TypeError):
        importlib.import_module("docmoat.aio").Client(url)


def test_a_file_that_has_changed_is_not_taken_for_the_same(api, make_pdf):
    document = api.upload(make_pdf("a.pdf", 2))
    make_pdf("a.pdf", 3)
    with fails(api, "io"):
        api.read(document)


def test_bad_input_fails_alone(api, root, sample, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(300 << 20)
    for source, options, code in [
        (tmp_path / "missing", {}, "io"),
        (tmp_path, {}, "io"),
        (tmp_path / "pipe", {}, "io"),
        ("secret\ntext", {}, "io"),
        (tmp_path / "huge", {}, "too_large"),
        (b"", {}, "no_text"),
        (b"\0", {}, "unsupported"),
        (root / "fixtures/pdf/aes-256.pdf", {"password": "secret é"}, "encrypted"),
        (sample, {"password": "secret\r\nX: y"}, "bad_request"),
        (sample, {"colour": 1}, "bad_request"),
        (sample, {"sections": []}, "bad_request"),
    ]:
        with fails(api, code) as caught:
            api.read(source, **options)
        assert "secret" not in str(caught.value) and pickle.loads(pickle.dumps(caught.value)).code == code
    assert texts(api.read(root / "fixtures/pdf/aes-256.pdf", password="reader"))


def test_any_file_name_is_only_text(api, tmp_path):
    path = tmp_path / os.fsdecode(b"a&sections=9 #\xff\n.csv")
    path.write_text("a,b\n1,2\n")
    assert api.read(path).document.format == "csv"


def test_threads_wait_out_a_busy_sidecar(api):
    with api.Client(flags=["--workers=1"]) as client, ThreadPoolExecutor(12) as threads:
        readings = threads.map(client.read, [b"number %d" % number for number in range(36)])
        assert [texts(reading) for reading in readings] == [[f"number {number}"] for number in range(36)]


def test_a_remote_server_takes_its_token_in_three_ways(api, guarded_url, sample, tmp_path, monkeypatch):
    with fails(api, "unauthorized"):
        api.Client(guarded_url).read(sample)
    assert api.Client(guarded_url.replace("//", "//any:your-token@")).info(sample).sections
    monkeypatch.setenv("DOCMOAT_SERVER", guarded_url.removeprefix("http://"))
    monkeypatch.setenv("DOCMOAT_TOKEN_FILE", str(tmp_path / "token"))
    assert api.info(sample).sections
    assert_reaches(guarded_url, "input_bytes_total", 2 * sample.stat().st_size)


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, b"<html>", "unreachable"),
        (502, b"{}", "unreachable"),
        (429, b'{"error":{"code":"busy","message":"Full.","hint":"Wait."}}', "busy"),
    ],
)
def test_a_server_that_gives_no_reading_is_an_error_and_nothing_is_read_locally(api, status, body, code):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(b"HTTP/1.0 %d X\r\n\r\n%s" % (status, body))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        client = api.Client(f"127.0.0.1:{server.server_port}", busy_timeout=0.05)
        for call in client.read, client.render:
            with fails(api, code):
                call(b"text")
        server.shutdown()


def test_an_address_that_is_wrong_is_an_error_that_shows_no_token(api, tmp_path):
    for address, code in (f"unix:{tmp_path}/none", "unreachable"), ("ftp://any:secret@localhost", "bad_request"):
        with fails(api, code) as caught:
            api.Client(address).read(b"text")
        assert "secret" not in str(caught.value)


def test_async_gives_the_same(api, sample):
    aio = importlib.import_module("docmoat.aio")

    async def main():
        calls = aio.read(sample), aio.chunk(sample), aio.info(sample), aio.search(sample, "moat"), aio.render(sample)
        return [*await asyncio.gather(*calls), [piece async for piece in aio.pieces(sample, max_chars=40)]]

    plain = [api.read(sample), api.chunk(sample), api.info(sample), api.search(sample, "moat"), api.render(sample)]
    assert asyncio.run(main()) == [*plain, list(api.pieces(sample, max_chars=40))]


def test_cancelling_ends_the_job(api, guarded_url):
    client = importlib.import_module("docmoat.aio").Client(api.Client(guarded_url, token="your-token"))

    async def main():
        call = asyncio.create_task(client.read(b"line\n" * 2_000_000))
        while not metric(guarded_url, "slots_in_use"):
            assert not call.done()
            await asyncio.sleep(0.01)
        call.cancel()
        while not metric(guarded_url, "jobs_total"):
            await asyncio.sleep(0.01)

    asyncio.run(main())
    assert metric(guarded_url, 'jobs_total{door="http",outcome="io"') == metric(guarded_url, "jobs_total") == 1
