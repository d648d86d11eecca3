"""Servers on loopback: stand-ins for the Hub and for a model server, and a real Dask cluster."""

import hashlib
import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(respond):
    """`respond(request)` gives a status, headers and a body. Yields the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = respond(self)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

        do_GET = do_HEAD = do_POST = answer

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # The default of 5 resets connections when eight arrive at once.

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def hub(repositories):
    """`repositories` maps OWNER/NAME to folders by revision. The owner `gated` refuses its files."""

    def commit(folder):
        return hashlib.sha1(str(folder).encode()).hexdigest()

    def respond(request):
        parts = unquote(urlsplit(request.path).path).removeprefix("/api").split("/")[2:]
        repo, (verb, revision, *path) = "/".join(parts[:2]), parts[2:] or ["revision", "main"]
        if repo not in repositories:
            return 404, {"X-Error-Code": "RepoNotFound"}, {"error": "Repository not found"}
        folder = {**repositories[repo], **{commit(folder): folder for folder in repositories[repo].values()}}.get(
            revision
        )
        if folder is None:
            return 404, {"X-Error-Code": "RevisionNotFound"}, {"error": "Revision not found"}
        files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
        if verb == "revision":
            return 200, {}, {"id": repo, "sha": commit(folder), "siblings": [{"rfilename": name} for name in files]}
        if verb == "tree":
            return (
                200,
                {},
                [
                    {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for name, data in files.items()
                ],
            )
        if repo.startswith("gated/"):
            return 403, {}, {"error": "Forbidden"}
        if (data := files.get("/".join(path))) is None:
            return 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit(folder)}, {}
        return 200, {"ETag": f'"{hashlib.sha1(data).hexdigest()}"', "X-Repo-Commit": commit(folder)}, data

    return serve(respond)


def chat_reply(text, finish="stop", logprobs=None, **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish,
        "logprobs": logprobs,
    }
    return 200, {}, {"id": "1", "object": "chat.completion", "model": "m", "created": 0, "choices": [choice]}


@contextmanager
def model_server(script):
    """`script(prompt, body, number)` gives a reply's text or a whole response. Yields the base URL and the calls."""
    calls, lock = [], threading.Lock()

    def respond(request):
        body = json.loads(request.body)
        with lock:
            calls.append({**body, "key": request.headers.get("Authorization")})
            number = len(calls)
        outcome = script(body["messages"][-1]["content"] if "messages" in body else body["prompt"], body, number)
        return chat_reply(outcome) if isinstance(outcome, str) else outcome

    with serve(respond) as address:
        yield f"{address}/v1", calls


@contextmanager
def dask_cluster(dask, folder, workers=1, env=None):
    """A scheduler and workers in processes of their own, as an operator starts them. No client is opened here.

    Yields the scheduler's address and the workers' processes.
    """
    port, log = free_port(), folder / "dask.log"
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [[dask, "scheduler", "--port", str(port), *local]]
    commands += [[dask, "worker", address, "--nthreads", "1", "--no-nanny", *local]] * workers
    with log.open("w") as output:
        processes = [
            subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output) for command in commands
        ]
    try:
        deadline = time.monotonic() + 120
        while log.read_text().count("Registered to") < workers:
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
