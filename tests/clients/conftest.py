"""Real schedulers for the tests that use other people's clients. REELMILL_BINARY names the program."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

# Only these are passed on, so that no provider's key and no setting of the developer's reaches a test.
INHERITED = ("PATH", "HOME", "TMPDIR", "LANG", "XDG_CACHE_HOME", "RUST_BACKTRACE", "REELMILL_MODELS")
KEYLESS_PROVIDERS = "wikimedia,archive,nasa"


class Scheduler:
    """`reelmill scheduler` on a loopback port, with its embedded store in `folder`."""

    def __init__(self, binary: Path, folder: Path, config: str, env: dict[str, str]) -> None:
        self.binary, self.folder = binary, folder
        self.env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.env["REELMILL_FORBID"] = ",".join(filter(None, [KEYLESS_PROVIDERS, os.environ.get("REELMILL_FORBID")]))
        self.env.update(env)
        written = re.search(r"\btoken: *[\"']?([^\s\"',}]+)", config)
        self.token: str | None = env.get("REELMILL_TOKEN") or (written[1] if written else None)
        if config:
            (folder / "config.yaml").write_text(config)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "scheduler.log"
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Returns once it serves. After `stop`, it has the same port and store."""
        command = [str(self.binary), "scheduler", "--listen", f"127.0.0.1:{self.port}"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), direct.open(f"{self.url}/readyz", timeout=5):
                return
            time.sleep(0.05)
        self.stop()
        pytest.fail(f"the scheduler did not start:\n{self.log.read_text()}")

    def stop(self) -> None:
        """Kills it, and any ffmpeg that it started."""
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def cli(self, *args: str | Path) -> subprocess.CompletedProcess[str]:
        """Runs a command through this scheduler, in its folder."""
        return subprocess.run(
            [str(self.binary), *map(str, args), "--server", self.url],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )


@pytest.fixture(scope="session")
def reelmill() -> Path:
    binary = Path(os.environ.get("REELMILL_BINARY", ""))
    if not binary.is_file():
        pytest.fail("set REELMILL_BINARY to a built reelmill")
    return binary.resolve()


@pytest.fixture
def scheduler(reelmill: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Scheduler]]:
    """Starts one for each call, as in `scheduler(config="director: {by: answer}", env={"REELMILL_TOKEN": "…"})`."""
    started: list[Scheduler] = []

    def start(config: str = "", env: dict[str, str] | None = None) -> Scheduler:
        started.append(Scheduler(reelmill, tmp_path_factory.mktemp("scheduler"), config, env or {}))
        started[-1].start()
        return started[-1]

    yield start
    for each in started:
        each.stop()
