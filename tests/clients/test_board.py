"""The board, in real Chromium."""

from __future__ import annotations

import json
import os
import re
import shutil
import threading
import zipfile
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from conftest import Scheduler
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

Start = Callable[..., Scheduler]
Serve = Callable[[Callable[[bytes], str]], str]

MARKUP = "<img src=x onerror=alert(1)>"
TOKEN = "a-token-for-these-tests-only"
FILM = """
profile: 320x180
scenes:
  - { type: title, text: "{{ product }}", seconds: "{{ seconds }}" }
"""
SHEET = "id,product,seconds\nkettle,Kettle,3\nlamp,Lamp,1\nthrow,Throw,1\n"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    names = [os.environ.get("REELMILL_BROWSER", ""), "chromium-headless-shell", "chromium"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Chromium is missing; run scripts/setup.sh chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails the test on an exception in a script, a breach of the page's policy, or an alert."""
    faults: list[str] = []
    with browser.new_context() as context:
        # The board then polls ten times as often, which also tries harder to disturb it.
        context.add_init_script(
            "{ const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, ms === 2000 ? 200 : ms) }"
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: faults.append(line.text) if "Content Security Policy" in line.text else None)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield page
    assert not faults


@pytest.fixture
def serve() -> Iterator[Serve]:
    """Starts a loopback server that answers each request's body with a text, and gives its address."""
    servers: list[ThreadingHTTPServer] = []

    def start(answer: Callable[[bytes], str]) -> str:
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                text = answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
                self.send_response(200)
                self.send_header("Content-Type", "application/json" if text.startswith("{") else "text/html")
                self.end_headers()
                self.wfile.write(text.encode())

            do_POST = do_GET

            def log_message(self, format: str, *args: object) -> None:
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.05,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def upload(page: Page, files: dict[str, str]) -> None:
    payloads: Any = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.get_by_label("Choose files").set_input_files(payloads)
    expect(page.get_by_label("Film or pipeline")).to_have_value("film.yaml")


def run_sample(server: Scheduler, page: Page) -> str:
    """Makes one video and leaves two waiting. Gives the batch's id."""
    (server.folder / "film.yaml").write_text(FILM)
    (server.folder / "rows.csv").write_text(SHEET)
    ran = server.cli("run", "film.yaml", "--rows", "rows.csv", "--sample", "1", "--batch", "shop")
    assert ran.returncode == 3, ran.stderr
    return str(api(server, page, "/v1/batches")["batches"][0]["id"])


def api(server: Scheduler, page: Page, path: str) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {server.token}"} if server.token else {}
    return dict(page.request.get(server.url + path, headers=headers).json())


def sign_in(page: Page, token: str) -> None:
    page.get_by_label("Token").fill(token)
    button(page, "Sign in").click()


def has_no_markup(page: Page) -> None:
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_sheet_is_uploaded_sampled_approved_and_played(scheduler: Start, page: Page, tmp_path: Path) -> None:
    server = scheduler()
    elsewhere: list[str] = []
    page.on("request", lambda it: None if it.url.startswith((server.url, "data:")) else elsewhere.append(it.url))
    page.goto(server.url)
    page.get_by_role("link", name="Start a batch").click()

    # The film names its picture by a path within the folder.
    (tmp_path / "art").mkdir()
    (tmp_path / "art/dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="180"><circle r="200" fill="teal"/></svg>'
    )
    (tmp_path / "film.yaml").write_text(FILM + "  - { type: photo, file: art/dot.svg, seconds: 0.5 }\n")
    (tmp_path / "rows.csv").write_text(SHEET)
    (tmp_path / ".env").write_text("LEFT=out\n")
    page.get_by_label("Choose a folder").set_input_files(tmp_path)
    expect(page.get_by_role("list", name="3 uploaded files")).to_be_visible()
    expect(button(page, "Start batch")).to_be_disabled()
    page.get_by_label("Sample").fill("1")
    button(page, "Check and preview").click()
    expect(page.get_by_text("No problems in 3 rows")).to_be_visible()
    expect(page.locator(".figure", has_text="Price")).to_contain_text("$0.00")
    expect(page.get_by_alt_text("Frames of kettle")).not_to_have_js_property("naturalWidth", 0)
    button(page, "Start batch").click()

    expect(page.locator(".tile.ok img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".tile.waiting")).to_have_count(2)
    page.get_by_role("link", name="Review 2").last.click()
    expect(page.get_by_label("kettle")).to_be_visible()

    # Another tab, which nobody touches, follows the rest and keeps playing its thumbnail.
    watcher = page.context.new_page()
    watcher.goto(server.url)
    watcher.locator("a.batch").click()
    watcher.locator(".tile.ok").hover()
    watcher.locator(".tile video").evaluate("video => { video.isTheFirst = true }")
    button(page, "Approve the sample").click()
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    expect(watcher.locator(".tile.ok")).to_have_count(3)
    expect(watcher.locator(".tile video")).to_have_js_property("isTheFirst", True)
    expect(watcher.locator(".tile video")).to_have_js_property("paused", False)
    watcher.close()

    page.get_by_role("link", name="Back to the batch").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all").click()
    assert {"kettle.mp4", "lamp.mp4", "throw.mp4"} <= set(zipfile.ZipFile(download.value.path()).namelist())
    page.get_by_label("Search by id").press_sequentially("kett")
    expect(page.locator(".tile")).to_have_count(1)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading", name="kettle", level=1)).to_be_visible()
    expect(page.locator(".storyboard > li")).to_have_count(2)
    expect(page.locator(".lane", has_text="segments")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Passed (\d+) of \1 checks"))).to_be_visible()
    played = page.locator("video").evaluate("""async video => {
        const next = name => new Promise(done => video.addEventListener(name, done, { once: true }));
        await video.play();
        while (!video.currentTime) await next("timeupdate");
        video.pause();
        video.currentTime = 2.5;
        await next("seeked");
        return [video.videoWidth, video.currentTime, video.seekable.end(0)];
    }""")
    assert played == pytest.approx([320, 2.5, 3.5], abs=0.1)
    assert not elsewhere


def test_markup_in_a_cell_an_id_and_a_file_name_is_text(scheduler: Start, page: Page) -> None:
    server = scheduler()
    page.goto(f"{server.url}/#/new")
    sheet = f"id,product,seconds\nfine,{MARKUP},1\nbad,Lamp,{MARKUP}\n"
    upload(page, {"film.yaml": FILM, f"{MARKUP}.csv": sheet})
    expect(page.locator(".files")).to_contain_text(f"{MARKUP}.csv")
    button(page, "Check and preview").click()
    expect(page.locator(".problems")).to_contain_text(f"{MARKUP}.csv, row 3")
    has_no_markup(page)
    button(page, "Start batch").click()

    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.get_by_role("group", name="Causes")).to_contain_text("1 failed")
    has_no_markup(page)
    page.locator(".tile.ok").click()
    expect(page.locator(".storyboard")).to_contain_text(MARKUP)
    has_no_markup(page)

    # The command line makes ids safe for file names, so only the API can give one like this.
    odd = f"{MARKUP} #?%&"
    manifest = {"name": "one", "stages": [{"name": "video", "tool": "film", "with": {"film": {}}}]}
    lines = [
        {"name": "ids", "pipeline": "one", "manifests": {"one": manifest}, "rows": 1},
        {"id": odd, "inputs": {}, "problems": [{"message": MARKUP}]},
    ]
    submitted = page.request.post(f"{server.url}/v1/batches", data="".join(json.dumps(it) + "\n" for it in lines))
    assert submitted.ok, submitted.text()
    page.goto(f"{server.url}/#/batches/{submitted.json()['id']}")
    page.locator(".tile", has_text=odd).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(odd)
    expect(page.locator(".notice")).to_have_text(MARKUP)
    has_no_markup(page)


def test_a_models_draft_is_read_as_text_sent_back_and_edited(scheduler: Start, page: Page, serve: Serve) -> None:
    def model(body: bytes) -> str:
        request = json.loads(body)
        reply: object = {"objections": []}
        if "sections" in request["response_format"]["json_schema"]["schema"]["properties"]:
            say = "The moon pulls the sea." if b"Start with the moon" in body else f"Tides turn {MARKUP} daily."
            reply = {"title": "Tides", "sections": [{"heading": "", "say": say, "claims": []}]}
        return json.dumps({"choices": [{"message": {"content": json.dumps(reply)}, "finish_reason": "stop"}]})

    server = scheduler(config=json.dumps({"providers": {"llama_cpp": {"base_url": serve(model)}}}))
    stage = {"name": "script", "skill": "pipelines/explainer/script-director", "produces": "script"}
    film = {"profile": "320x180", "scenes": [{"type": "title", "text": "{{ script.title }}", "seconds": 1}]}
    stages = [
        {**stage, "with": {"topic": "Tides"}, "human_approval_default": True},
        {"name": "video", "pipeline": "template", "with": {"film": film}},
    ]
    (server.folder / "tides.json").write_text(json.dumps({"name": "tides", "stages": stages}))
    ran = server.cli("run", "tides.json")
    assert ran.returncode == 3, ran.stderr

    page.goto(f"{server.url}/#/review")
    expect(page.get_by_text(f"Tides turn {MARKUP} daily.", exact=True)).to_be_visible()
    has_no_markup(page)
    button(page, "Send back").click()
    page.get_by_label("What should change").fill("Start with the moon")
    button(page.get_by_role("dialog"), "Send back").click()
    expect(page.get_by_text("The moon pulls the sea.", exact=True)).to_be_visible()

    button(page, "Edit").click()
    page.get_by_label("Title").fill("Far too long. " * 10)
    button(page, "Save and continue").click()
    expect(page.get_by_role("alert")).to_contain_text("over 80 characters")
    page.get_by_label("Title").fill("High water")
    with page.expect_response(re.compile(r"/v1/batches\?")):
        pass
    expect(page.get_by_label("Title")).to_be_focused()
    button(page, "Save and continue").click()
    page.get_by_role("link", name="All batches").click()
    page.locator("a.batch").click()
    page.locator(".tile.ok").click()
    expect(page.locator(".storyboard")).to_contain_text("High water")
    expect(page.get_by_role("columnheader", name="Task fit")).to_be_visible()


def test_a_phone_can_cancel_and_retry_and_outlasts_a_restart(scheduler: Start, page: Page) -> None:
    server = scheduler()
    batch = run_sample(server, page)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ["", "review", "fleet", "new", f"batches/{batch}/videos/kettle", "nowhere", f"batches/{batch}"]:
        page.goto("about:blank")
        page.goto(f"{server.url}/#/{path}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path

    button(page, "Cancel").click()
    page.keyboard.press("Escape")
    assert api(server, page, f"/v1/batches/{batch}")["videos"]["waiting"] == 2
    button(page, "Cancel").click()
    button(page, "Cancel videos").click()
    expect(page.locator(".tile.cancelled")).to_have_count(2)

    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    server.start()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("link", name="Cancelled 2", exact=True).click()
    button(page, "Retry these").click()
    expect(page.get_by_text("No videos match")).to_be_visible()


def test_a_token_is_asked_for_before_anything_is_shown(scheduler: Start, page: Page) -> None:
    server = scheduler(env={"REELMILL_TOKEN": TOKEN})
    run_sample(server, page)
    page.goto(server.url)
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_be_visible()
    sign_in(page, TOKEN)
    page.locator("a.batch").click()
    picture = page.locator(".tile img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    source = f"{server.url}{picture.get_attribute('src')}"
    assert page.evaluate("document.cookie") == ""

    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert [page.request.get(url).status for url in (source, f"{server.url}/v1/batches")] == [401, 401]

    # A session that ends while a page is open leads back to the form.
    sign_in(page, TOKEN)
    expect(page.locator("a.batch")).to_be_visible()
    page.context.clear_cookies()
    expect(page.get_by_label("Token")).to_be_visible()


@pytest.mark.parametrize("token", [None, TOKEN], ids=["open", "signed in"])
def test_another_origins_page_can_neither_read_nor_act(
    scheduler: Start, page: Page, serve: Serve, token: str | None
) -> None:
    server = scheduler(env={"REELMILL_TOKEN": token} if token else {})
    batch = run_sample(server, page)
    page.goto(server.url)
    if token:
        sign_in(page, token)
    page.locator("a.batch").click()
    picture = f"{server.url}{page.locator('.tile img').get_attribute('src')}"
    before = api(server, page, f"/v1/batches/{batch}")["videos"]
    attempts = """async ([batch, picture]) => {
        const read = await fetch(batch, { credentials: "include" }).then(answer => answer.ok, () => false);
        const image = Object.assign(new Image(), { src: picture });
        const shown = await image.decode().then(() => true, () => false);
        await fetch(`${batch}/cancel`, { method: "POST", mode: "no-cors", credentials: "include" }).catch(() => {});
        return { read, shown };
    }"""
    targets = [f"{server.url}/v1/batches/{batch}", picture]

    # To a cookie, another port of the same host is the same site.
    other = serve(lambda _: f'<form method="post" action="{targets[0]}/approve"><button>Go</button></form>')
    for origin in (other, other.replace("127.0.0.1", "localhost")):
        page.goto(origin)
        assert page.evaluate(attempts, targets) == {"read": False, "shown": False}, origin
        with page.expect_navigation() as navigation:
            button(page, "Go").click()
        assert navigation.value.status in (401, 403)
        assert api(server, page, f"/v1/batches/{batch}")["videos"] == before

    # The same attempts succeed from the board's own page.
    page.goto(server.url)
    assert page.evaluate(attempts, targets) == {"read": True, "shown": True}
    assert api(server, page, f"/v1/batches/{batch}")["videos"]["cancelled"] == 2


def test_the_fleet_shows_a_throttled_and_a_paused_provider_and_a_video_links_to_its_trace(
    page: Page, scheduler: Start
) -> None:
    statuses = [429]

    class Vendor(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(statuses.pop() if statuses else 401)
            self.send_header("Retry-After", "4")
            self.send_header("Content-Length", "0")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Vendor) as vendor:
        threading.Thread(target=vendor.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{vendor.server_port}"
        openai = {"base_url": origin, "tools": {"openai_flare": {"price": {"per_call_usd": 0.01}}}}
        settings = {"providers": {"openai": openai}, "server": {"trace_url": origin + "/t/{trace}"}}
        server = scheduler(config=json.dumps(settings), env={"OPENAI_API_KEY": "a-key-for-tests"})
        (server.folder / "film.yaml").write_text("profile: 320x180\nscenes: [{ type: photo, file: { generate: tea } }]")
        batch = server.cli("run", "film.yaml", "--yes", "--detach").stdout.strip()
        page.goto(f"{server.url}/#/fleet")
        provider = page.get_by_role("row").filter(has=page.get_by_role("cell", name="openai", exact=True))
        expect(provider).to_contain_text("Throttled")
        expect(provider).to_contain_text("Paused")
        vendor.shutdown()
    page.goto(f"{server.url}/#/batches/{batch}/videos/film")
    trace = page.request.get(f"{server.url}/v1/batches/{batch}/videos/film").json()["line"]["trace"]
    expect(page.locator(f'a[href="{origin}/t/{trace}"]')).to_be_visible()
