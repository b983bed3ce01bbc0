"""A mock of an OpenAI-compatible endpoint, on a free port of this machine."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def completion(content, finish_reason="stop", **more):
    choice = {"index": 0, "finish_reason": finish_reason}
    choice["message"] = {"role": "assistant", "content": content}
    return 200, {"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice], **more}


def marked(text):
    """Ida and "She" as one entity."""
    return completion(text.replace("Ida", "[Ida](#cluster_0)").replace("She", "[She](#cluster_0)"))


@contextmanager
def mock_endpoint():
    """Its `reply` maps a text to a status, a body and maybe headers. It keeps its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = body["messages"][-1]["content"].rpartition("Text:\n")[2]
            server.requests.append({**body, "text": text, "key": self.headers["Authorization"]})
            status, reply, *headers = server.reply(text)
            data = json.dumps(reply).encode()
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Retry-After-Ms": 1}
            for name, value in {**usual, "Content-Length": len(data), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.reply = [], marked
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
