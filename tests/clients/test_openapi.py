"""The API against its own description, with schemathesis."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import Case, GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from support import ORDER, RIDDLE, SHOP, SWATCH, Api, echoes, refusal, serving, write

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]
BUCKET = "s3://videos/tests"
MIXED = {
    "skills/riddle.md": RIDDLE["skills/riddle.md"],
    "rows.csv": "id,does\nmade,nothing\nfails,fail\nasks,ask\nbought,teal\nunpaid,navy\n",
    "mixed.yaml": """
name: mixed
inputs: { does: { type: text } }
stages:
  - { name: stop, tool: refuse, when: "{{ does == 'fail' }}", with: { message: this row is meant to fail } }
  - { name: words, skill: riddle, when: "{{ does == 'ask' }}", produces: { type: object }, with: { topic: tides } }
  - name: picture
    capability: image
    when: "{{ does in ['teal', 'navy'] }}"
    with: { prompt: "{{ does }}" }
  - name: video
    pipeline: template
    needs: [stop, words, picture]
    with: { film: { profile: 320x180, scenes: [{ type: title, text: Hello, seconds: 1 }] } }
""",
}
STATUSES = {"made": "ok", "fails": "failed", "asks": "waiting", "bought": "ok", "unpaid": "waiting"}


@pytest.fixture(scope="module")
def api(reelmill: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Api]:
    folder = tmp_path_factory.mktemp("described")
    write(folder, SWATCH)
    with serving(reelmill, folder, f"server: {{deliver_to: ['{BUCKET}']}}") as api:
        yield api


def mixed_batch(api: Api, name: str) -> str:
    batch = api.run(MIXED, {"file": "mixed.yaml", "rows": "rows.csv", "quality": "draft", "batch": name})
    assert api.post(f"/v1/batches/{batch}/approve", json={"rows": ["bought"]}).ok
    return api.rested(batch)


@pytest.fixture(scope="module")
def batch(api: Api) -> str:
    """No test changes it."""
    batch = mixed_batch(api, "kept")
    videos = api.read(f"/v1/batches/{batch}/videos")["videos"]
    assert {video["id"]: video["status"] for video in videos} == STATUSES, videos
    return batch


@pytest.fixture(scope="module")
def schema(api: Api) -> schemathesis.BaseSchema:
    return schemathesis.openapi.from_dict(api.read("/v1/openapi.json"))


def send(api: Api, case: Case) -> int:
    answer = case.call_and_validate(api.server.url, headers=dict(api.headers), checks=CHECKS, proxies={"http": ""})
    return answer.status_code


def good_requests(api: Api, batch: str) -> dict[str, list[dict[str, Any]]]:
    """For each operation, in the order in which they are tried. What changes or deletes has its own target."""
    kept, changed = {"id": batch}, {"id": mixed_batch(api, "changed")}
    # It has no videos, so delivering it reaches no bucket.
    empty, doomed = (
        {"id": api.rested(api.post("/v1/batches", data=echoes(name, [{"id": "a"}])).json()["id"])}
        for name in ("empty", "doomed")
    )
    shop, filled, dropped = ({"draft": api.draft(SHOP).rsplit("/", 1)[1]} for _ in range(3))
    digest, video = api.upload(b"some bytes"), api.video_file(batch, "made")
    ranges = [{}, {"headers": {"Range": "bytes=0-9"}}]

    def at(path: dict[str, str], *variants: dict[str, Any]) -> list[dict[str, Any]]:
        return [{"path_parameters": path, **variant} for variant in variants or [{}]]

    return {
        "missing_files": [{"body": {"files": [digest, "0" * 64]}}],
        "upload_file": at({"digest": digest}, {"body": b"some bytes"}),
        "download_file": at({"digest": video}, *ranges),
        "show_file": at({"digest": video, "name": "video.mp4"}, *ranges),
        "submit_batch": [{"body": echoes("submitted", [{"id": "a"}])}],
        "list_batches": [{}],
        "get_batch": at(kept),
        "list_results": at(kept),
        "list_videos": at(kept),
        "get_video": [{"path_parameters": {**kept, "video": name}} for name in STATUSES],
        "list_decisions": at(kept, *({"query": {"video": name}} for name in STATUSES)),
        "list_questions": at(kept),
        "download_archive": at(kept),
        "deliver": at(empty, {"body": {"to": BUCKET}}),
        "answer": at(changed, {"body": {"rows": ["asks"], "artifact": {"question": "Why?"}}}),
        **{verb: at(changed, {"body": {}}) for verb in ("reroll", "reject", "cancel", "retry", "approve")},
        "delete_batch": at(doomed),
        "create_draft": [{}],
        "upload_to_draft": at(filled, {"query": {"path": "media/a.txt"}, "body": b"a"}),
        "plan_draft": at(shop, {"body": ORDER}, {"body": {**ORDER, "set": {"seconds": "long"}}}),
        "preview_draft": at(shop, {"body": ORDER}),
        "start_draft": at(shop, {"body": ORDER}),
        "delete_draft": at(dropped),
        "audit": [{}, {"query": {"batch": batch}}],
        **{name: [{}] for name in ("get_fleet", "list_pipelines", "list_tools", "get_board")},
    }


def generate(api: Api, operation: schemathesis.APIOperation, mode: GenerationMode, path: dict[str, str] | None) -> None:
    pipelines = {pipeline["name"] for pipeline in api.read("/v1/pipelines")["pipelines"]}

    @settings(
        max_examples=12 if path or not operation.path_parameters else 5,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode, path_parameters=path))
    def check(case: Case) -> None:
        # Past the end of the log, it would wait for as long as it is told.
        if "wait_ms" in (case.query or {}):
            case.query.pop("skip", None)
        # A built-in pipeline could download a voice. The draft's film has only a title.
        file = case.body.get("file") if isinstance(case.body, dict) else None
        if isinstance(file, str) and (file in pipelines or len(file) % 2 == 0):
            case.body["file"] = "film.yaml"
        send(api, case)

    check()


def test_no_request_gets_a_server_error_or_an_undescribed_answer(
    api: Api, batch: str, schema: schemathesis.BaseSchema, subtests: pytest.Subtests
) -> None:
    operations = {it.ok().definition.raw["operationId"]: it.ok() for it in schema.get_all_operations()}
    good = good_requests(api, batch)
    assert set(good) == set(operations)
    for name, examples in good.items():
        operation = operations[name]
        with subtests.test(name):
            for example in examples:
                assert send(api, operation.Case(**example)) in (200, 204, 206), example
            known = examples[0].get("path_parameters")
            generate(api, operation, GenerationMode.POSITIVE, known)
            if known:
                generate(api, operation, GenerationMode.POSITIVE, None)
            if operation.query or any(body.media_type == "application/json" for body in operation.body):
                generate(api, operation, GenerationMode.NEGATIVE, known)
    assert api.get("/readyz").ok
    assert "panicked" not in api.server.log.read_text()


def test_the_description_is_valid_openapi(schema: schemathesis.BaseSchema) -> None:
    schema.validate()


def test_a_range_past_the_end_is_refused_as_described(api: Api, batch: str) -> None:
    for name in ("", "/video.mp4"):
        answer = api.get(f"/v1/files/{api.video_file(batch, 'made')}{name}", headers={"Range": "bytes=99999999-"})
        assert refusal(answer) == (416, "invalid")


def test_videos_come_in_pages_in_the_order_of_the_sheet(api: Api) -> None:
    kinds: list[dict[str, Any]] = [{}, {"hold": "not yet"}, {"problems": [{"at": "", "message": "a bad cell"}]}]
    rows = [{"id": f"Row{250 - n}", **kinds[n % 3]} for n in range(250)]
    ids = [row["id"] for row in rows]
    path = f"/v1/batches/{api.rested(api.post('/v1/batches', data=echoes('paged', rows)).json()['id'])}"

    def page(**query: object) -> tuple[int, list[str]]:
        listing = api.read(f"{path}/videos", **query)
        return listing["total"], [video["id"] for video in listing["videos"]]

    assert page() == (250, ids[:60])
    assert page(limit=200) == (250, ids[:200])
    assert page(skip=200, limit=200) == (250, ids[200:])
    assert page(skip=250) == page(limit=0) == (250, [])
    assert page(status="waiting", skip=80) == (83, ids[1::3][80:])
    assert page(cause="a bad cell", limit=2) == (83, ids[2::3][:2])
    assert page(search="rOW24", skip=1) == (11, [name for name in ids if name.startswith("Row24")][1:])
    assert api.read(path)["videos"] == {"open": 0, "ok": 84, "waiting": 83, "failed": 83, "cancelled": 0}
    assert len(api.read(f"{path}/results", skip=240)["results"]) == 10

    # A revision has its own order, and none of the rows that it dropped.
    api.rested(api.post("/v1/batches", data=echoes("paged", rows[9::-1])).json()["id"])
    assert page() == (10, ids[9::-1])


def test_batches_come_in_pages_with_the_newest_first(api: Api) -> None:
    for name in ("first", "second", "third"):
        api.rested(api.post("/v1/batches", data=echoes(name, [{"id": "a"}])).json()["id"])
    whole, page = api.read("/v1/batches"), api.read("/v1/batches", skip=1, limit=2)
    assert [batch["name"] for batch in page["batches"]] == ["second", "first"]
    assert page["total"] == whole["total"] == len(whole["batches"])


@pytest.mark.parametrize(
    ("line", "body", "status", "code"),
    [
        ("GET /v1/batches?skip=-1", None, 400, "invalid"),
        ("GET /v1/batches/ID/videos?limit=201", None, 400, "invalid"),
        ("GET /v1/batches/ID/videos?status=lost", None, 400, "invalid"),
        ("GET /v1/batches/ID/decisions", None, 400, "invalid"),
        ("GET /v1/batches/%FF", None, 400, "invalid"),
        ("GET /v1/files/short", None, 400, "invalid"),
        ("POST /v1/batches", "{", 400, "invalid"),
        ("POST /v1/files/missing", "{", 400, "invalid"),
        ("POST /v1/files/missing", '{"files": 1}', 400, "invalid"),
        ("POST /v1/batches/ID/retry", '{"row": "made"}', 400, "invalid"),
        ("POST /v1/batches/ID/approve", '{"budget_usd": 5, "no_spending": true}', 400, "invalid"),
        ("POST /v1/batches/ID/deliver", '{"to": "s3://videos/other"}', 403, "forbidden"),
        ("GET /v1/nothing", None, 404, "not_found"),
        ("GET /board/nothing.js", None, 404, "not_found"),
        ("GET /v1/batches/nothing/videos", None, 404, "not_found"),
        ("GET /v1/batches/ID/videos/nothing", None, 404, "not_found"),
        (f"GET /v1/files/{'0' * 64}", None, 404, "not_found"),
        ("POST /v1/drafts/0123/plan", '{"file": "film.yaml"}', 404, "not_found"),
        ("PUT /v1/batches", None, 405, "wrong_method"),
        ("GET /v1/batches/ID/cancel", None, 405, "wrong_method"),
        ("POST /v1/openapi.json", None, 405, "wrong_method"),
    ],
)
def test_each_refusal_has_its_code(api: Api, batch: str, line: str, body: str | None, status: int, code: str) -> None:
    method, path = line.replace("ID", batch).split()
    answer = api.request(method, path, data=body, headers={"Content-Type": "application/json"})
    assert refusal(answer) == (status, code)


def test_an_idempotency_key_for_other_bytes_is_a_conflict(api: Api) -> None:
    answers = [
        api.post("/v1/batches", data=echoes("once", [{"id": row}]), headers={"Idempotency-Key": "k"}) for row in "aab"
    ]
    assert answers[0].json() == answers[1].json()
    assert refusal(answers[2]) == (409, "conflict")
