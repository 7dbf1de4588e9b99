"""Both clients, through a proxy that has TLS and serves docmoat under a path."""

import os
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests

PYTHON = "import docmoat; print(docmoat.read(b'Sent safely.').markdown)"
NODE = "console.log((await (await import('docmoat')).read(Buffer.from('Sent safely.'))).markdown)"


@pytest.fixture
def proxy(url, tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path.startswith("/moat/v1/")
            reply = requests.post(url + self.path[5:], self.rfile.read(int(self.headers["Content-Length"]))).content
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))

    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", "key", "-out", "cert"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/moat/"
        server.shutdown()


@pytest.mark.parametrize("command", [[sys.executable, "-c", PYTHON], ["node", "--input-type=module", "-e", NODE]])
def test_only_a_trusted_certificate_gets_the_document(command, proxy, site, node_project, tmp_path):
    def run(**trust):
        env = os.environ | {"PYTHONPATH": str(site), "DOCMOAT_SERVER": proxy} | trust
        return subprocess.run(command, env=env, cwd=node_project, capture_output=True, text=True)

    assert "Sent safely." in run(SSL_CERT_FILE=f"{tmp_path}/cert", NODE_EXTRA_CA_CERTS=f"{tmp_path}/cert").stdout
    assert "unreachable" in (refused := run().stderr) and "CERT" in refused
