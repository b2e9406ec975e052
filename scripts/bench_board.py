"""Measures the calls that the board makes, and what open boards cost a batch, on an embedded scheduler."""

import argparse
import contextlib
import functools
import io
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

sys.dont_write_bytecode = True
from bench import Mapping, cards, machine, note, table  # noqa: E402

Figures = list[list[str]]

CALLS = 5
BOARDS = 50
# As in scheduler/board: live.js and batch.js.
POLL_SECONDS = 2
PER_PAGE = 60


class Client:
    """One connection, kept alive. http.client takes longer over an answer than the scheduler, on the same cores."""

    def __init__(self, port: int) -> None:
        self.port = port

    @functools.cached_property
    def stream(self) -> io.BufferedRWPair:
        return socket.create_connection(("127.0.0.1", self.port)).makefile("rwb")

    def call(self, method: str, path: str, body: str | None = None) -> bytes:
        sent = (body or "").encode()
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        self.stream.write(f"{head}Content-Length: {len(sent)}\r\n\r\n".encode() + sent)
        self.stream.flush()
        status, length = int(self.stream.readline().split()[1]), 0
        while line := self.stream.readline().strip():
            length = int(line[15:]) if line.startswith(b"content-length:") else length
        content = self.stream.read(length)
        if status >= 300:
            raise RuntimeError(f"{method} {path} gave {status}: {content.decode()}")
        return content

    def read(self, path: str, body: str | None = None) -> dict[str, Any]:
        return dict(json.loads(self.call("GET" if body is None else "POST", path, body)))


@contextlib.contextmanager
def scheduler(reelmill: Path) -> Iterator[int]:
    """Over an empty store and cache. Gives its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REELMILL_")}
    command = [str(reelmill), "scheduler", "--listen", f"127.0.0.1:{port}"]
    with tempfile.TemporaryDirectory(prefix="reelmill-bench-") as folder, contextlib.ExitStack() as stack:
        log = Path(folder) / "scheduler.log"
        output = stack.enter_context(log.open("w"))
        process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment, stderr=output))
        stack.callback(process.kill)
        deadline = time.monotonic() + 60
        while '"leading"' not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"bench: the scheduler did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield port


def mixed_row(n: int) -> Mapping:
    """Of fifty rows, one is made, one asks a question, and the rest fail or wait without running."""
    row: Mapping = {"id": f"video-{n:06}", "inputs": {"values": {"delay_ms": 0, "asks": n % 50 == 1}}}
    if n % 50 < 2:
        return row
    if n % 2:
        return row | {"hold": "held until the sample is approved", "awaits_approval": True}
    return row | {"problems": [{"at": "", "message": f"rows.csv row {n}, column `c{n % 7}`: `{n}` is not a price"}]}


def large_batch(client: Client, size: int) -> str:
    """Returns once only the rows that are to stay open are."""
    stages: list[Mapping] = [
        {"name": "wait", "tool": "echo", "with": {"delay_ms": "{{ delay_ms }}"}},
        {"name": "ask", "skill": "ask", "when": "{{ asks }}", "produces": {"type": "object"}},
    ]
    manifest = {"name": "mixed", "inputs": {"delay_ms": {"type": "number"}, "asks": {"type": "bool"}}, "stages": stages}
    batch = {"name": "large", "pipeline": "mixed", "manifests": {"mixed": manifest}, "skills": {"ask": "Say anything."}}
    slow: Mapping = {"values": {"delay_ms": 600_000, "asks": False}}
    stay_open = size // 50
    rows = [mixed_row(n) for n in range(size - stay_open)]
    rows += [{"id": f"video-{n:06}", "inputs": slow} for n in range(size - stay_open, size)]
    submission = "\n".join(map(json.dumps, [batch | {"rows": size}, *rows]))
    path, deadline = f"/v1/batches/{client.read('/v1/batches', submission)['id']}", time.monotonic() + 300
    # `results` does not count a batch's videos, so it warms nothing for the calls that do.
    while client.read(f"{path}/results?skip={2 * size}")["batch"]["rows_open"] > stay_open:
        if time.monotonic() > deadline:
            sys.exit("bench: the large batch's rows did not end")
        time.sleep(0.2)
    return path


def pages(reelmill: Path, options: argparse.Namespace) -> Figures:
    size = options.videos
    with scheduler(reelmill) as port:
        client, start = Client(port), time.perf_counter()
        batch = large_batch(client, size)
        note(f"{size:,} videos were set up in {time.perf_counter() - start:.0f} s")

        def videos(**query: object) -> str:
            return f"{batch}/videos?{urlencode({'limit': PER_PAGE, **query})}"

        def slowest(path: str) -> str:
            seconds = []
            for _ in range(CALLS):
                start = time.perf_counter()
                client.call("GET", path)
                seconds.append(time.perf_counter() - start)
            return f"{max(seconds) * 1000:.1f} ms"

        calls = {
            "The batches": "/v1/batches?limit=100",
            "One batch": batch,
            "Its first page": videos(),
            "Its last page": videos(skip=max(size - PER_PAGE, 0)),
            "By status": videos(status="ok"),
            "By status, the open ones at the end": videos(status="open"),
            "By cause": videos(status="waiting", cause="held until the sample is approved", skip=size // 4),
            "A search for the last id": videos(search=f"{size - 1:06}"),
            "One video": f"{batch}/videos/video-000000",
            "Its decisions": f"{batch}/decisions?video=video-000000",
            "The questions": f"{batch}/questions",
            "1,000 results": f"{batch}/results?skip={size // 2}",
            "The fleet": "/v1/fleet",
        }
        figures = [[f"{name}, slowest of {CALLS}", slowest(path)] for name, path in calls.items()]
        counts = ", ".join(f"{count:,} {status}" for status, count in client.read(batch)["videos"].items() if count)
    return [[f"A batch of {size:,} videos", counts], *figures]


@dataclass
class Board:
    """Asks what one open page of the board asks. Most show the batch; one in five shows another page."""

    client: Client
    batch: str
    number: int
    thumbnails: set[str]
    stamp: object = None

    def poll(self) -> None:
        other = {0: "/v1/batches?limit=100", 5: "/v1/fleet"}.get(self.number % 10)
        if other:
            self.client.call("GET", other)
            return
        summary = self.client.read(self.batch)
        stamp = [summary[key] for key in ("revision", "results", "videos")]
        if stamp == self.stamp:
            return
        self.stamp = stamp
        for video in self.client.read(f"{self.batch}/videos?limit={PER_PAGE}")["videos"]:
            # A browser keeps each picture once it has it.
            if video["status"] == "ok" and video["id"] not in self.thumbnails:
                self.thumbnails.add(video["id"])
                file = video["line"]["package"]["details"]["thumbnail.jpg"]["$file"]
                self.client.call("GET", f"/v1/files/{file}/thumbnail.jpg")


def watch(boards: list[Board], done: threading.Event) -> None:
    """The boards take turns, evenly spread."""
    due = time.monotonic()
    for board in itertools.cycle(boards):
        if done.wait(max(0, due - time.monotonic())):
            return
        board.poll()
        due += POLL_SECONDS / len(boards)


def render(reelmill: Path, rows: int, boards: int) -> float:
    """Seconds from the submission to the last video."""
    with scheduler(reelmill) as port, ThreadPoolExecutor(1) as pool:
        client = Client(port)
        draft = "/v1/drafts/" + client.read("/v1/drafts", "")["id"]
        scenes = [{**scene, "title": "{{ id }}"} for scene in cards(1, [3] * 5) if "title" in scene]
        client.call("PUT", f"{draft}/files?path=film.json", json.dumps({"scenes": scenes}))
        client.call("PUT", f"{draft}/files?path=rows.csv", "id\n" + "".join(f"Branch{n}\n" for n in range(rows)))
        start, done, seen = time.perf_counter(), threading.Event(), 0
        batch = "/v1/batches/" + client.read(f"{draft}/start", '{"file": "film.json", "rows": "rows.csv"}')["batch"]
        watching = pool.submit(watch, [Board(Client(port), batch, n, set()) for n in range(boards)], done)
        try:
            while seen < rows:
                seen += len(client.read(f"{batch}/results?skip={seen}&wait_ms=30000")["results"])
            seconds = time.perf_counter() - start
        finally:
            done.set()
        watching.result()
        if client.read(batch)["videos"]["ok"] != rows:
            sys.exit(f"bench: not every video was made: {client.read(f'{batch}/videos')['causes']}")
        return seconds


def boards(reelmill: Path, options: argparse.Namespace) -> Figures:
    runs = [[render(reelmill, options.renders, count) for count in (0, BOARDS)] for _ in range(options.runs)]
    note("without and with boards: " + "; ".join("{:.2f} s, {:.2f} s".format(*pair) for pair in runs))
    alone, watched = (min(seconds) for seconds in zip(*runs, strict=True))
    return [
        [f"{options.renders} videos rendered with no board open", f"{alone:.2f} s"],
        [f"With {BOARDS} open", f"{watched:.2f} s"],
        ["Ratio", f"{watched / alone:.3f}"],
    ]


def main() -> None:
    parts = {part.__name__: part for part in (pages, boards)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reelmill", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--videos", type=int, default=100_000, help="in the batch whose pages are timed")
    parser.add_argument("--renders", type=int, default=24, help="videos in the batch that boards watch")
    parser.add_argument("--runs", type=int, default=3, help="times to render it each way; the fastest counts")
    options = parser.parse_args()
    print(f"{machine()}.", flush=True)
    chosen = [parts[options.only]] if options.only else parts.values()
    table(["Measure", "Result"], [figure for part in chosen for figure in part(options.reelmill.resolve(), options)])


if __name__ == "__main__":
    main()
