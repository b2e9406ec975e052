"""What a scheduler refuses: strangers, other sites, paths that lead outside, and uploads that are too large."""

from __future__ import annotations

import hashlib
import hmac
import http.client
import io
import json
import re
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from conftest import Scheduler
from support import ORDER, SHOP, SWATCH, TOKEN, Api, refusal, serving, write

PRIVATE = "words-that-stay-outside"
PICTURE = f'<svg xmlns="http://www.w3.org/2000/svg" width="16" height="9"><desc>{PRIVATE}</desc></svg>'
OTHER_SITE = "http://other.example"


@pytest.fixture(scope="module")
def api(reelmill: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Api]:
    with serving(reelmill, tmp_path_factory.mktemp("guarded")) as api:
        yield api


@pytest.fixture(scope="module")
def batch(api: Api) -> str:
    return api.run(SHOP, ORDER)


@pytest.fixture(scope="module")
def routes(api: Api, batch: str) -> list[tuple[str, str]]:
    """All that is guarded, with ids that exist."""
    ids = {"id": batch, "video": "lamp", "digest": api.video_file(batch, "lamp"), "name": "video.mp4"}
    ids["draft"] = api.draft(SHOP).rsplit("/", 1)[1]
    paths = api.read("/v1/openapi.json")["paths"]
    described = [(method.upper(), path.format(**ids)) for path, methods in paths.items() for method in methods]
    others = [("GET", path) for path in ("/", "/board/main.js", "/board/Inter.ttf", "/metrics", "/nothing")]
    return [*described, *others, ("HEAD", f"/v1/files/{ids['digest']}"), ("POST", "/sign-out")]


def verbatim(api: Api, method: str, path: str, headers: dict[str, str] | None = None) -> tuple[int, bytes]:
    """Sends the path as it is written, and no body whatever the headers promise."""
    connection = http.client.HTTPConnection("127.0.0.1", api.server.port, timeout=5)
    connection.request(method, path, headers={"Authorization": f"Bearer {TOKEN}", **(headers or {})})
    with connection.getresponse() as answer:
        return answer.status, answer.read()


def cookie(until_s: float, token: str = TOKEN) -> dict[str, str]:
    until = int(until_s * 1000)
    signature = hmac.new(token.encode(), until.to_bytes(8, "big"), hashlib.sha256).hexdigest()
    return {"Cookie": f"reelmill_session={until}.{signature}"}


@pytest.mark.parametrize("authorization", [None, "Bearer", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", TOKEN])
def test_nothing_is_served_without_the_token(
    api: Api, batch: str, routes: list[tuple[str, str]], authorization: str | None
) -> None:
    stranger = Api(api.server, stranger=True)
    for method, path in routes:
        answer = stranger.request(method, path, headers={"Authorization": authorization})
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer"), path
        if method != "HEAD" and path != "/":
            assert refusal(answer) == (401, "unauthorized")
    assert api.read(f"/v1/batches/{batch}")["videos"]["ok"] == 2


def test_the_probes_the_description_and_the_form_are_open(api: Api) -> None:
    for path in ("/healthz", "/readyz", "/v1/openapi.json", "/sign-in"):
        answer = Api(api.server, stranger=True).get(path)
        assert answer.status_code == 200
        assert TOKEN not in answer.text


def test_signing_in_gives_a_cookie_that_stands_for_the_token(api: Api) -> None:
    browser = Api(api.server, stranger=True)
    for token, origin in [("wrong", api.server.url), (TOKEN, OTHER_SITE)]:
        answer = browser.post("/sign-in", data={"token": token}, headers={"Origin": origin})
        assert (answer.status_code, answer.headers.get("Set-Cookie")) == (401, None)
    given = browser.post("/sign-in", data={"token": TOKEN}, headers={"Origin": api.server.url}).headers["Set-Cookie"]
    assert "HttpOnly" in given and "SameSite" in given and TOKEN not in given
    assert browser.get("/v1/batches").status_code == 200
    browser.post("/sign-out")
    assert browser.get("/v1/batches").status_code == 401


def test_a_forged_or_expired_cookie_is_refused(api: Api) -> None:
    stranger, later = Api(api.server, stranger=True), time.time() + 3600
    assert stranger.get("/v1/batches", headers=cookie(later)).status_code == 200
    expired = cookie(time.time() - 1)
    prolonged = {"Cookie": re.sub(r"=\d+", f"={int(later * 1000)}", expired["Cookie"])}
    made_up = [{"Cookie": f"reelmill_session={value}"} for value in ("", TOKEN, f"{int(later * 1000)}.", "9" * 30)]
    for headers in [expired, prolonged, cookie(later, "another token"), *made_up]:
        assert stranger.get("/v1/batches", headers=headers).status_code == 401, headers


def from_elsewhere(server: Scheduler) -> list[dict[str, str]]:
    origins = [OTHER_SITE, f"http://127.0.0.1:{server.port + 1}", "null"]
    return [*({"Origin": it} for it in origins), *({"Sec-Fetch-Site": it} for it in ("cross-site", "same-site"))]


def test_another_site_cannot_use_the_cookie(api: Api, routes: list[tuple[str, str]]) -> None:
    browser, session = Api(api.server, stranger=True), cookie(time.time() + 3600)
    assert browser.post("/v1/drafts", headers={**session, "Origin": api.server.url}).status_code == 200
    for headers in from_elsewhere(api.server):
        # A link from anywhere may lead to the board's page, which holds no data.
        for method, path in (route for route in routes if route[1] != "/"):
            assert browser.request(method, path, headers={**session, **headers}).status_code == 401, (path, headers)


def test_with_no_token_another_site_or_host_is_refused(
    scheduler: Callable[..., Scheduler], routes: list[tuple[str, str]]
) -> None:
    local = Api(scheduler())
    assert local.get("/v1/batches").status_code == 200
    for headers in [*from_elsewhere(local.server), {"Host": "other.example"}, {"Host": "localhost.other.example"}]:
        for method, path in (route for route in [*routes, ("OPTIONS", "/v1/batches")] if route[1] != "/"):
            answer = local.request(method, path, headers=headers)
            assert answer.status_code == 403, (path, headers)
            assert "Access-Control-Allow-Origin" not in answer.headers


def test_a_video_is_served_in_ranges(api: Api, batch: str) -> None:
    path = f"/v1/files/{api.video_file(batch, 'lamp')}/video.mp4"
    whole, part = api.get(path), api.get(path, headers={"Range": "bytes=100-199"})
    assert (whole.headers["Content-Type"], whole.content[4:8]) == ("video/mp4", b"ftyp")
    assert (part.status_code, part.content) == (206, whole.content[100:200])
    assert part.headers["Content-Range"] == f"bytes 100-199/{len(whole.content)}"
    assert api.get(path, headers={"Range": "bytes=-10"}).content == whole.content[-10:]


@pytest.mark.parametrize("name", ["", "/a.html", "/a.HTM", "/a.xhtml", "/a.svg", "/a.svgz", "/a.xml", "/a.js", "/a"])
def test_an_upload_is_never_served_as_a_page(api: Api, name: str) -> None:
    digest = api.upload(b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>')
    headers = api.get(f"/v1/files/{digest}{name}").headers
    assert headers["Content-Type"] in ("application/octet-stream", "text/plain; charset=utf-8")
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "default-src 'none'" in headers["Content-Security-Policy"]


def test_file_routes_stay_in_the_artifact_store(api: Api) -> None:
    (api.server.folder / "private.txt").write_text(PRIVATE)
    digest = api.upload(b"stored")
    plain = [str(api.server.folder / "private.txt"), *("../" * depth + "private.txt" for depth in range(1, 6))]
    for way in [*plain, *(it.replace("/", "%2F").replace("..", "%2E%2E") for it in plain)]:
        for start in ("/v1/files/", f"/v1/files/{digest}/", "/board/"):
            status, body = verbatim(api, "GET", start + way)
            assert status in (400, 404) or body == b"stored", start + way
            assert PRIVATE.encode() not in body


@pytest.mark.parametrize(
    "path", ["../a.txt", "a/../../a.txt", "OUTSIDE/a.txt", ".env", "a/.hidden", "..\\a.txt", "a//b", "a/", "", "a\0b"]
)
def test_a_draft_takes_only_plain_paths(api: Api, tmp_path: Path, path: str) -> None:
    draft, path = api.draft(SHOP), path.replace("OUTSIDE", str(tmp_path))
    assert refusal(api.put(f"{draft}/files", params={"path": path}, data=b"a")) == (400, "invalid")
    for key in ("file", "rows"):
        answer = api.post(f"{draft}/plan", json={**ORDER, key: path})
        assert refusal(answer) == (400, "invalid")
        assert "not a path inside the draft" in answer.text
    assert not [*tmp_path.iterdir(), *api.server.folder.rglob("a.txt")]


def test_a_drafts_id_cannot_name_another_folder(api: Api) -> None:
    draft = api.draft(SHOP)
    for name in ("..", "%2E%2E", "%2E", "..%2Fdrafts"):
        assert verbatim(api, "DELETE", f"/v1/drafts/{name}")[0] == 404
    assert api.delete(draft).status_code == 204
    assert refusal(api.post(f"{draft}/plan", json=ORDER)) == (404, "not_found")


def film(**keys: object) -> dict[str, Any]:
    return {"profile": "320x180", "scenes": [{"type": "title", "text": "Hello", "seconds": 1}], **keys}


def photo(file: str) -> dict[str, Any]:
    return film(scenes=[{"type": "photo", "file": file, "seconds": 1}])


def manifest(inputs: dict[str, Any] | None = None, **stage: object) -> dict[str, Any]:
    return {"name": "own", "inputs": inputs or {}, "stages": [{"name": "one", **(stage or {"tool": "echo"})}]}


OUTSIDE = {
    "a.svg": PICTURE,
    "a,b.txt": PRIVATE,
    "a.md": PRIVATE,
    "a.srt": f"1\n00:00:00,000 --> 00:00:01,000\n{PRIVATE}\n",
    "style.yaml": "accent: teal",
    "film.yaml": json.dumps(film()),
    "inner.yaml": json.dumps(manifest()),
    "folder/a.txt": PRIVATE,
}
# A document and the rest of its order. THERE stands for the way to the folder that has those files.
WAYS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "film": (photo("THERE/a.svg"), {}),
    "cell": (photo("{{ picture }}"), {"rows": "rows.csv"}),
    "backslashes": (photo("{{ windows }}"), {"rows": "rows.csv"}),
    "captions": (film(captions="THERE/a.srt"), {}),
    "style": (film(style="THERE/style.yaml"), {}),
    "logo": (film(style={"logo": "THERE/a.svg"}), {}),
    "set": (film(scenes=[{"type": "title", "text": "{{ words }}"}]), {"set": {"words": "@THERE/a.md"}}),
    "file input": (manifest({"it": {"type": "file", "default": "THERE/a.svg"}}), {}),
    "folder input": (manifest({"it": {"type": "files"}}), {"set": {"it": "THERE/folder"}}),
    "name with a comma": (manifest({"it": {"type": "files"}}), {"set": {"it": "THERE/a,b.txt"}}),
    "$file": (manifest(tool="echo", **{"with": {"it": {"$file": "THERE/a.md"}}}), {}),
    "stage's film": (manifest(pipeline="template", **{"with": {"film": "THERE/film.yaml"}}), {}),
    "pipeline": (manifest(pipeline="THERE/inner.yaml"), {}),
    "skill": (manifest(skill="THERE/a", produces={"type": "object"}), {}),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_draft_learns_nothing_of_a_file_outside_it(api: Api, tmp_path: Path, way: str) -> None:
    def plans() -> Iterator[str]:
        for draft, order in drafts:
            answer = api.post(f"{draft}/plan", json={"file": "own.json", **order})
            assert answer.status_code == 400 or answer.json()["problems"], answer.text
            assert PRIVATE not in answer.text and str(api.server.folder) not in answer.text
            yield answer.text if answer.status_code == 400 else json.dumps(answer.json()["problems"])

    drafts = []
    for there in (str(tmp_path), "../" * 20 + str(tmp_path)[1:]):
        document, order = json.loads(json.dumps(WAYS[way]).replace("THERE", there))
        windows = f"{there}/a.svg".replace("/", "\\")
        files = {"own.json": json.dumps(document), "rows.csv": f"id,picture,windows\none,{there}/a.svg,{windows}\n"}
        drafts.append((api.draft({**files, "skills/own.md": "Unused."}), order))
    while_absent = list(plans())
    write(tmp_path, OUTSIDE)
    assert list(plans()) == while_absent


def test_a_draft_cannot_read_the_schedulers_own_folder(api: Api) -> None:
    write(api.server.folder, {"own.svg": PICTURE, "pipeline_defs/own.yaml": json.dumps(manifest())})
    draft = api.draft({"film.json": json.dumps(photo("own.svg"))})
    assert "does not exist" in api.post(f"{draft}/plan", json={"file": "film.json"}).text
    assert refusal(api.post(f"{draft}/plan", json={"file": "own"})) == (400, "invalid")


def test_uploaded_settings_and_tools_have_no_effect(api: Api) -> None:
    settings = "budget: {total_usd: 3, mode: observe}\nno_such_key: 1\n"
    paid = json.dumps(manifest(tool="swatch", **{"with": {"prompt": "teal"}}))
    batch = api.run({**SHOP, "config.yaml": settings}, ORDER)
    assert api.read(f"/v1/batches/{batch}")["budget_usd"] == 10
    draft = api.draft({**SWATCH, "own.json": paid})
    for verb in ("plan", "preview", "start"):
        answer = api.post(f"{draft}/{verb}", json={"file": "own.json"})
        assert refusal(answer) == (400, "invalid")
        assert "swatch" in answer.text
    assert not list(api.server.folder.rglob(".calls"))


def test_an_order_cannot_add_options_to_the_command(api: Api) -> None:
    draft = api.draft({**SHOP, "--yes": SHOP["film.yaml"]})
    answer = api.post(f"{draft}/start", json={**ORDER, "file": "--yes", "batch": "--budget=99"})
    assert answer.status_code == 200, answer.text
    summary = api.read(f"/v1/batches/{answer.json()['batch']}")
    assert (summary["name"], summary["budget_usd"]) == ("--budget=99", 10)


def test_an_oversized_upload_is_refused_before_its_body_is_sent(api: Api) -> None:
    for line in (f"PUT /v1/files/{'0' * 64}", f"PUT {api.draft({})}/files?path=a.mp4", "POST /v1/batches"):
        status, body = verbatim(api, *line.split(), {"Content-Length": str(1 << 40)})
        assert (status, json.loads(body)["code"]) == (413, "too_large"), line


def test_the_archive_is_a_zip_of_the_videos(api: Api, batch: str) -> None:
    answer = api.get(f"/v1/batches/{batch}/archive")
    assert answer.headers["Content-Disposition"].startswith("attachment")
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        assert archive.namelist() == ["kettle.mp4", "lamp.mp4"]
        for video in ("kettle", "lamp"):
            assert archive.read(f"{video}.mp4") == api.get(f"/v1/files/{api.video_file(batch, video)}").content
