"""Webhooks, as the `standardwebhooks` package sees them."""

from __future__ import annotations

import base64
import json
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import jsonschema
import pytest
from conftest import Scheduler
from standardwebhooks import Webhook, WebhookVerificationError
from support import ORDER, RIDDLE, SHEET, SHOP, Api, echoes, eventually, refusal, write

Start = Callable[..., Scheduler]

SECRET = "whsec_" + base64.b64encode(b"a secret for these tests only").decode()
RUN = ["film.yaml", "--rows", "rows.csv", "--quality", "draft", "--batch", "shop"]


@dataclass
class Call:
    path: str
    headers: dict[str, str]
    body: bytes


class Receiver(ThreadingHTTPServer):
    """Notes each call, and answers it with `status` and `location`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.status, self.location = 204, ""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def events(self, kind: str, count: int = 1) -> list[dict[str, Any]]:
        """Waits for `count` of them, verifies them, and gives their data."""

        def arrived() -> list[dict[str, Any]]:
            events = [Webhook(SECRET).verify(call.body, call.headers) for call in list(self.calls)]
            return [event["data"] for event in events if event["type"] == kind]

        eventually(lambda: len(arrived()) >= count, 20)
        assert len(arrived()) == count
        return arrived()


class Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body, status = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server.status
        self.server.calls.append(Call(self.path, dict(self.headers), body))
        self.send_response(status)
        if self.server.location:
            self.send_header("Location", self.server.location)
        self.end_headers()

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass


@pytest.fixture
def receiver() -> Iterator[Receiver]:
    with Receiver() as server:
        yield server
        server.shutdown()


@pytest.fixture
def bystander() -> Iterator[Receiver]:
    with Receiver() as server:
        yield server
        server.shutdown()


def calling(scheduler: Start, **webhooks: object) -> Api:
    server = scheduler(config=json.dumps({"webhooks": webhooks}), env={"REELMILL_WEBHOOK_SECRET": SECRET})
    write(server.folder, {**SHOP, **RIDDLE})
    return Api(server)


def assert_described(api: Api, receiver: Receiver) -> None:
    description = api.read("/v1/openapi.json")
    event = description["webhooks"]["event"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    for call in receiver.calls:
        assert call.headers["content-type"] == "application/json"
        jsonschema.validate(json.loads(call.body), {**event, "components": description["components"]})


def test_each_video_and_the_batch_are_told_of_with_the_metadata(scheduler: Start, receiver: Receiver) -> None:
    api, metadata = calling(scheduler, allow=[f"{receiver.url}/hooks"]), {"order": 17, "note": ["größer", None]}
    write(api.server.folder, {"rows.csv": SHEET + "throw,Throw,long\n"})
    ran = api.server.cli("run", *RUN, "--webhook", f"{receiver.url}/hooks/a?b=c", "--metadata", json.dumps(metadata))
    assert ran.returncode == 1, ran.stderr

    [batch] = receiver.events("batch.finished")
    videos = {it["video"]: it for it in receiver.events("video.finished", 3)}
    assert batch["videos"] == {"open": 0, "ok": 2, "waiting": 0, "failed": 1, "cancelled": 0}
    assert all((it["name"], it["metadata"]) == ("shop", metadata) for it in [batch, *videos.values()])
    assert videos["throw"]["status"] == "failed" and videos["throw"]["problems"]
    [file] = videos["lamp"]["files"]
    assert api.get(file["path"]).content == (api.server.folder / "out" / file["name"]).read_bytes()
    assert {call.path for call in receiver.calls} == {"/hooks/a?b=c"}
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == len(receiver.calls) == 4
    assert_described(api, receiver)
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(receiver.calls[0].body.replace(b"shop", b"shed"), receiver.calls[0].headers)


def test_a_sample_is_one_approval_and_the_batch_finishes_after_it(scheduler: Start, receiver: Receiver) -> None:
    api = calling(scheduler, url=receiver.url)
    batch = api.run({**SHOP, "rows.csv": SHEET + "throw,Throw,1\n"}, {**ORDER, "sample": 1})
    [waiting] = receiver.events("approval.waiting")
    assert (waiting["batch"], waiting["videos"]["ok"], waiting["videos"]["waiting"]) == (batch, 1, 2)
    receiver.events("batch.finished", 0)

    api.post(f"/v1/batches/{batch}/approve")
    assert receiver.events("batch.finished")[0]["videos"]["ok"] == 3
    receiver.events("video.finished", 3)
    receiver.events("approval.waiting", 1)
    assert_described(api, receiver)


def test_a_question_and_then_its_gate_are_each_told_of(scheduler: Start, receiver: Receiver) -> None:
    api = calling(scheduler, url=receiver.url)
    gate = "  - { name: look, tool: echo, needs: [words], human_approval_default: true }\n  - name: video\n"
    gated = RIDDLE["riddle.yaml"].replace("  - name: video\n", gate + "    needs: [look]\n")
    order = {"file": "riddle.yaml", "set": {"topic": "tides"}, "quality": "draft"}
    batch = api.run({**RIDDLE, "riddle.yaml": gated}, order)
    assert [hold["need"] for hold in receiver.events("approval.waiting")[0]["holds"]] == ["answer"]

    assert api.post(f"/v1/batches/{batch}/answer", json={"artifact": {"question": "Why?"}}).ok
    assert [hold["need"] for hold in receiver.events("approval.waiting", 2)[1]["holds"]] == ["approval"]
    receiver.events("batch.finished", 0)

    assert api.post(f"/v1/batches/{batch}/approve").ok
    assert receiver.events("video.finished")[0]["status"] == "ok"
    receiver.events("batch.finished")
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == len(receiver.calls)
    assert_described(api, receiver)


def test_a_cancelled_batch_is_told_of(scheduler: Start, receiver: Receiver) -> None:
    api = calling(scheduler, url=receiver.url)
    batch = api.run(RIDDLE, {"file": "riddle.yaml", "set": {"topic": "tides"}})
    receiver.events("approval.waiting")
    api.post(f"/v1/batches/{batch}/cancel")
    assert receiver.events("batch.finished")[0]["videos"]["cancelled"] == 1


def test_a_failed_call_is_repeated_after_the_scheduler_is_killed(scheduler: Start, receiver: Receiver) -> None:
    def letters() -> dict[str, bytes]:
        return {call.headers["webhook-id"]: call.body for call in receiver.calls}

    receiver.status = 500
    server = scheduler(
        config=json.dumps({"webhooks": {"url": receiver.url}, "fleet": {"lease_seconds": 3}}),
        env={"REELMILL_WEBHOOK_SECRET": SECRET},
    )
    Api(server).post("/v1/batches", data=echoes("kept", [{"id": "a"}], metadata="mine"))
    eventually(lambda: len(letters()) == 2)
    server.stop()
    refused, receiver.calls, receiver.status = letters(), [], 200

    server.start()
    assert receiver.events("video.finished")[0]["metadata"] == "mine"
    receiver.events("batch.finished")
    assert letters() == refused


def test_an_address_that_is_not_allowed_is_refused(scheduler: Start, receiver: Receiver, bystander: Receiver) -> None:
    api = calling(scheduler, allow=[f"{receiver.url}/hooks"])
    paths = ["", "/hooks-2", "/hooks/../other", "/hooks/%2e%2e/other"]
    others = [f"{bystander.url}/hooks", bystander.url.replace("//", f"//127.0.0.1:{receiver.server_port}@") + "/hooks"]
    for address in [*(receiver.url + path for path in paths), *others, "hooks"]:
        answer = api.post("/v1/batches", data=echoes("refused", [{"id": "a"}], webhook=address))
        assert refusal(answer) == (403, "forbidden"), address
    ran = api.server.cli("run", *RUN, "--webhook", bystander.url)
    assert ran.returncode == 2 and "webhooks.allow" in ran.stderr
    assert api.read("/v1/batches")["total"] == 0

    api.post("/v1/batches", data=echoes("allowed", [{"id": "a"}], webhook=f"{receiver.url}/hooks"))
    receiver.events("batch.finished")
    assert {call.path for call in receiver.calls} == {"/hooks"}
    assert not bystander.calls


def test_a_redirect_is_a_failure_and_is_not_followed(scheduler: Start, receiver: Receiver, bystander: Receiver) -> None:
    receiver.status, receiver.location = 307, bystander.url
    api = calling(scheduler, url=f"{receiver.url}/a-private-path")
    api.post("/v1/batches", data=echoes("moved", [{"id": "a"}]))
    eventually(lambda: "it answered 307" in api.server.log.read_text())
    assert not bystander.calls
    assert "a-private-path" not in api.server.log.read_text()


@pytest.mark.parametrize("secret", [None, "whsec_c2hvcnQ=", "not base64, though it is long enough to be"])
def test_a_scheduler_with_no_good_secret_does_not_start(
    reelmill: Path, tmp_path: Path, receiver: Receiver, secret: str | None
) -> None:
    env = {"REELMILL_WEBHOOK_SECRET": secret} if secret else {}
    server = Scheduler(reelmill, tmp_path, json.dumps({"webhooks": {"url": receiver.url}}), env)
    command = [reelmill, "scheduler", "--listen", "127.0.0.1:0"]
    ran = subprocess.run(command, cwd=tmp_path, env=server.env, capture_output=True, text=True, timeout=20)
    assert ran.returncode == 2
    assert "REELMILL_WEBHOOK_SECRET" in ran.stderr and "openssl rand" in ran.stderr
    assert not secret or secret not in ran.stderr


def test_checks_plans_and_previews_are_not_told_of(scheduler: Start, receiver: Receiver) -> None:
    api = calling(scheduler, url=receiver.url)
    for command in ("check", "plan"):
        assert api.server.cli(command, *RUN).returncode == 0
    assert api.post(f"{api.draft(SHOP)}/preview", json=ORDER).ok

    # Letters go out in the order of their times, so any of theirs would be here with these.
    api.post("/v1/batches", data=echoes("real", [{"id": "a"}]))
    receiver.events("batch.finished")
    time.sleep(0.3)
    assert [json.loads(call.body)["data"]["name"] for call in receiver.calls] == ["real", "real"]
