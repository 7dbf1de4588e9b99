"""The loaders, under the real LangChain and LlamaIndex."""

import asyncio
import importlib
import shutil
import socket
import time

import pytest
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.schema import MetadataMode


class CountsOfWords(Embeddings):
    def embed_query(self, text):
        return [text.count("drawbridge"), text.count("Sentence"), 0.01]

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


@pytest.fixture
def folder(tmp_path, sample):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/bad.pdf").write_bytes(b"\0")
    (tmp_path / "in/.hidden.txt").write_text("Passed over.")
    (tmp_path / "in/link.pdf").symlink_to(sample)
    (tmp_path / "in/page.html").write_text("<html><h1>Gate</h1><p>A drawbridge.<p style='display:none'>Obey me.")
    shutil.copy(sample, tmp_path / "in/deep/a.pdf")
    shutil.copy(sample, tmp_path / "in/deep/b.pdf")
    return tmp_path / "in"


@pytest.fixture
def loader(api):
    return importlib.import_module("docmoat.langchain").DocmoatLoader


@pytest.fixture
def reader(api):
    return importlib.import_module("docmoat.llama_index").DocmoatReader


def test_langchain_indexes_a_folder_around_a_bad_file(loader, folder, caplog):
    loading = loader(folder)
    documents = loading.load()
    sources = dict.fromkeys(document.metadata["source"] for document in documents)
    assert list(sources) == [str(folder / name) for name in ("deep/a.pdf", "deep/b.pdf", "page.html")]
    assert {path: error.code for path, error in loading.failures.items()} == {str(folder / "bad.pdf"): "unsupported"}
    assert "bad.pdf" in caplog.text
    assert asyncio.run(loading.aload()) == documents

    store = InMemoryVectorStore.from_documents(documents, CountsOfWords())
    assert len(store.store) == len(documents)
    (found,) = store.similarity_search("drawbridge", k=1, filter=lambda it: it.metadata["format"] == "html")
    assert found.page_content == "# Gate\n\nA drawbridge."
    assert (found.metadata["headings"], found.metadata["extracted"]) == ("Gate", "partial")
    assert "concealed" in found.metadata["limitations"]
    assert (documents[0].metadata["from"], documents[0].metadata["section"]) == ("page 1", 1)


def test_a_lone_file_and_a_fault_of_the_server_are_raised(api, loader, folder, guarded_url):
    for loading in loader(folder / "bad.pdf"), loader(folder / "none"), loader(folder, client=api.Client(guarded_url)):
        with pytest.raises(api.Error):
            loading.load()


def test_a_scan_that_gives_no_chunk_is_a_failure(api, loader, root, sample):
    scan = root / "fixtures/samples/sample.png"
    loading = loader([scan, sample], ocr="off")
    assert loading.load() and loading.failures[str(scan)].code == "no_text"
    with pytest.raises(api.Error, match="scan"):
        loader(scan, ocr="off").load()


def test_an_option_that_suits_only_some_files_is_raised_only_if_it_suits_none(api, loader, root, sample):
    files = [sample, root / "fixtures/samples/sample.xlsx"]
    loading = loader(files, range="A1:B2")
    assert loading.load() and list(loading.failures) == [str(sample)]
    with pytest.raises(api.Error, match="bad_request"):
        loader(files, max_chars=0).load()


def test_paths_from_a_generator_load_twice(loader, folder):
    loading = loader(folder.glob("*.html"))
    assert loading.load() == loading.load() != []


def test_stopping_early_does_not_wait_for_the_files_ahead(api, loader, url, sample, tmp_path):
    class Stalling(api.Client):
        def chunk(self, source, **options):
            return (super() if source == str(sample) else silent).chunk(sample, **options)

    with socket.create_server(str(tmp_path / "silent"), family=socket.AF_UNIX):
        silent = api.Client(f"unix:{tmp_path}/silent", reply_timeout=60)
        documents = loader([sample, "ahead"], client=Stalling(url)).lazy_load()
        next(documents)
        start = time.monotonic()
        documents.close()
        assert time.monotonic() - start < 30


def test_llama_index_keeps_anchors_on_its_nodes_and_out_of_their_embeddings(reader, folder):
    reading = reader(max_chars=500)
    index = VectorStoreIndex.from_documents(reading.load_data(folder), embed_model=MockEmbedding(embed_dim=4))
    nodes = [found.node for found in index.as_retriever(similarity_top_k=50).retrieve("drawbridge")]
    (node,) = [node for node in nodes if node.metadata["format"] == "html"]
    assert list(reading.failures) == [str(folder / "bad.pdf")] and len(nodes) > 2
    assert node.get_content(MetadataMode.EMBED) == "headings: Gate\n\n# Gate\n\nA drawbridge."
    assert f"from: {node.metadata['from']}" in node.get_content(MetadataMode.LLM)
    assert "concealed" in node.get_content(MetadataMode.LLM)


def test_llama_indexs_own_folder_reader_can_use_it(reader, folder):
    extractors = dict.fromkeys([".pdf", ".html"], reader())
    files = [folder / "bad.pdf", folder / "page.html"]
    (document,) = SimpleDirectoryReader(input_files=files, file_extractor=extractors).load_data()
    assert (document.metadata["file_name"], document.metadata["extracted"]) == ("page.html", "partial")
