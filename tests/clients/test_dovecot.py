"""Dovecot's own indexer, which hands each attachment to its Tika URL."""

import shutil
import subprocess
import tempfile
from email.message import EmailMessage
from pathlib import Path

SETTINGS = """
base_dir = {home}/run
ssl = no
mail_location = maildir:{home}/mail
mail_plugins = fts fts_xapian
plugin {{
  fts = xapian
  fts_xapian = partial=3 full=20
  fts_tika = {url}/tika/
  fts_enforced = yes
}}
"""


def mail_with(content, subtype):
    mail = EmailMessage()
    mail.set_content("See the attachment.")
    mail.add_attachment(content, maintype="application", subtype=subtype, filename="attached")
    return mail.as_bytes()


def test_files_that_are_refused_do_not_end_the_index_run(serving, make_pdf, tmp_path):
    attachments = [
        (b"a" * 30_000_000, "msword"),
        (make_pdf("long.pdf", 3).read_bytes(), "pdf"),
        (b"\0\1", "msword"),
        (make_pdf("short.pdf", 1).read_bytes(), "pdf"),
    ]
    limits = ["--max-input", "1MB", "--max-sections", "2"]
    with tempfile.TemporaryDirectory() as folder, serving(tmp_path / "log", *limits) as url:
        home = Path(folder)
        for name in ("cur", "new", "tmp"):
            (home / "mail" / name).mkdir(parents=True)
        for number, attachment in enumerate(attachments, 1):
            (home / f"mail/new/{number}.mail").write_bytes(mail_with(*attachment))
        (home / "dovecot.conf").write_text(SETTINGS.format(home=home, url=url))
        # Dovecot opens no mailbox as root.
        owner = {"user": "nobody", "group": "nogroup"} if home.owner() == "root" else {}
        for path in [home, *home.rglob("*")] if owner else []:
            shutil.chown(path, **owner)

        def doveadm(*args):
            command = ["/usr/bin/doveadm", "-c", home / "dovecot.conf", *args]
            environment = {"HOME": folder, "USER": "nobody"}
            run = subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True, **owner)
            assert run.returncode == 0 and "Error" not in run.stderr, run.stderr
            return run.stdout

        doveadm("index", "INBOX")
        assert doveadm("search", "body", "Sentence").split()[1:] == ["4"]
