"""A tiny public corpus, and a host on loopback that serves it and can misbehave."""

import hashlib
import io
import tarfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from corefscope.store.public.corpora import PublicCorpus, RemoteFile
from support.format_samples import COREFUD

TREES = (
    "(ROOT (S (NP (NNP Zoë) (NNP Lindqvist)) (VP (VBD sold) (NP (PRP$ her) (NN ferry))) (. .)))\n"
    "(ROOT (S (NP (PRP She)) (VP (VBZ misses) (NP (PRP it))) (. .)))\n"
)
SPLIT_OF = {"a": "train", "b": "dev", "c": "dev", "d": "test"}
FILES = {
    **{f"{key}.conllu": COREFUD.replace("nw/ferry", key).encode() for key in SPLIT_OF},
    **{f"{key}.ptb": TREES.encode() for key in SPLIT_OF},
}


class TinyCorpus(PublicCorpus):
    def manifest(self, split=None):
        return [
            RemoteFile(path, SPLIT_OF[path[0]], len(data), hashlib.sha256(data).hexdigest())
            for path, data in FILES.items()
            if split in (None, SPLIT_OF[path[0]])
        ]


TINY = TinyCorpus(
    name="tiny",
    title="Tiny",
    description="Four documents.",
    repository="owner/repository",
    commit="0123456789",
    splits=("train", "dev", "test"),
    conventions="ontonotes",
    authors="Made up for these tests.",
    licence="Apache-2.0.",
)


HANG, DROP = "never answers", "closes the connection without an answer"
ARCHIVE = f"/{TINY.repository}/{TINY.commit}.tar.gz"


def archive(files=FILES):
    """As GitHub packs a commit: everything under one folder."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, data in {"README": b"Other.", **files}.items():
            member = tarfile.TarInfo(f"repository-{TINY.commit}/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix(f"/{TINY.repository}/{TINY.commit}/")
        self.server.asked.append((name, time.time()))
        planned = self.server.answers.get(name)
        usual = (200, {}, FILES[name]) if name in FILES else (404, {}, b"")
        answer = planned.pop(0) if planned else usual
        if answer == HANG:
            self.rfile.read(1)  # Until the client gives up.
        if answer in (HANG, DROP):
            return
        status, headers, body = answer
        self.send_response(status)
        for header, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(header, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """`answers[name]` lists what comes before the true file: (status, headers, body) or a fault."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}
        self.asked = []

    def times(self, name):
        return [when for asked, when in self.asked if asked == name]

    def names(self):
        return sorted(name for name, _ in self.asked)


@contextmanager
def serving():
    with Host() as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
