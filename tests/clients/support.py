"""What the tests of the API, the webhooks and the agents' tools share."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import requests
from conftest import Scheduler

T = TypeVar("T")

TOKEN = "a-token-for-these-tests-only"
FILM = """
profile: 320x180
scenes:
  - { type: title, text: "{{ product }}", seconds: "{{ seconds }}" }
"""
SHEET = "id,product,seconds\nkettle,Kettle,1\nlamp,Lamp,1\n"
SHOP = {"film.yaml": FILM, "rows.csv": SHEET}
ORDER = {"file": "film.yaml", "rows": "rows.csv", "quality": "draft"}

# A paid tool, which notes each of its calls in a hidden file.
SWATCH = {
    "tools/swatch/tool.yaml": f"""
name: swatch
capability: image
command: [{json.dumps(sys.executable)}, swatch.py]
price: {{ per_call_usd: 0.02 }}
""",
    "tools/swatch/swatch.py": """
import json, sys
request = json.load(sys.stdin)
colour, path = request["input"]["prompt"], request["work_dir"] + "/swatch.svg"
open(".calls", "a").write(colour + "\\n")
shape = f'<rect width="16" height="9" fill="{colour}"/><circle r="5" fill="white"/>'
open(path, "w").write(f'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="9">{shape}</svg>')
print(json.dumps({"output": {"file": {"$file": path}}, "cost_usd": 0.01}))
""",
}

# A pipeline with one director stage.
RIDDLE = {
    "skills/riddle.md": "Write one riddle about the topic.\n",
    "riddle.yaml": """
name: riddle
inputs: { topic: { type: text } }
stages:
  - name: words
    skill: riddle
    produces:
      type: object
      properties: { question: { type: string } }
      required: [question]
      additionalProperties: false
    with: { topic: "{{ topic }}" }
  - name: video
    pipeline: template
    with:
      film: { profile: 320x180, scenes: [{ type: title, text: "{{ words.question }}", seconds: 1 }] }
""",
}


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def eventually(look: Callable[[], T | None], seconds: float = 30) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"it did not happen within {seconds} s"
        time.sleep(0.05)
    return found


class Api(requests.Session):
    """Takes paths in place of addresses, and sends the scheduler's token unless it is a `stranger`."""

    def __init__(self, server: Scheduler, *, stranger: bool = False) -> None:
        super().__init__()
        self.server, self.trust_env = server, False
        if server.token and not stranger:
            self.headers["Authorization"] = f"Bearer {server.token}"

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # noqa: ANN401
        return super().request(method, self.server.url + url, **{"timeout": 60, **options, "allow_redirects": False})

    def read(self, path: str, **query: object) -> dict[str, Any]:
        answer = self.get(path, params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def draft(self, files: dict[str, str]) -> str:
        """Gives the path of a new draft that holds `files`."""
        draft = f"/v1/drafts/{self.post('/v1/drafts').json()['id']}"
        for name, text in files.items():
            answer = self.put(f"{draft}/files", params={"path": name}, data=text.encode())
            assert answer.status_code == 204, answer.text
        return draft

    def run(self, files: dict[str, str], order: dict[str, Any]) -> str:
        """Gives the id of a batch that has come to rest."""
        answer = self.post(f"{self.draft(files)}/start", json=order)
        assert answer.status_code == 200, answer.text
        return self.rested(answer.json()["batch"])

    def rested(self, batch: str) -> str:
        eventually(lambda: self.read(f"/v1/batches/{batch}")["rows_open"] == 0)
        return batch

    def upload(self, content: bytes) -> str:
        """Gives its hash. Python has no BLAKE3, so that comes from the refusal of a wrong one."""
        refusal = self.put(f"/v1/files/{'0' * 64}", data=content).json()["error"]
        digest = next(word for word in refusal.replace(",", " ").split() if len(word) == 64)
        assert self.put(f"/v1/files/{digest}", data=content).status_code == 204
        return digest

    def video_file(self, batch: str, video: str) -> str:
        return self.read(f"/v1/batches/{batch}/videos/{video}")["line"]["package"]["videos"][0]["file"]["$file"]


def echoes(name: str, rows: list[dict[str, Any]], **keys: object) -> bytes:
    """A submission whose rows each run one empty job."""
    manifest = {"name": "echoes", "stages": [{"name": "say", "tool": "echo"}]}
    batch = {"name": name, "pipeline": "echoes", "manifests": {"echoes": manifest}, "rows": len(rows), **keys}
    return "\n".join(map(json.dumps, [batch, *({"inputs": {}, **row} for row in rows)])).encode()


@contextlib.contextmanager
def serving(reelmill: Path, folder: Path, config: str = "") -> Iterator[Api]:
    """A scheduler with a token, for the tests of one module to share."""
    server = Scheduler(reelmill, folder, config, {"REELMILL_TOKEN": TOKEN})
    server.start()
    try:
        yield Api(server)
    finally:
        server.stop()


def refusal(answer: requests.Response) -> tuple[int, str]:
    assert answer.headers.get("Content-Type") == "application/json", (answer.status_code, answer.text[:200])
    assert answer.json().get("error"), answer.text[:500]
    return answer.status_code, answer.json()["code"]
