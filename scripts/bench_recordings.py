"""Long recordings: sync, speed and memory at minute 55 against minute 1, and a talk with 300 cuts against none.

    bench_recordings.py REELMILL SAY FIXTURES [PART...]

SAY is the speech crate's example of that name, and FIXTURES holds media/footage/person.mkv.
"""

import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import recordings
from numpy.typing import NDArray
from recordings import RATE

WORK = recordings.ROOT / "target/recordings"
FPS = 30
# The picture repeats after this many frames. Rows across its foot spell each frame's number in binary.
LOOP = 1024
Script = list[tuple[float, float, str]]


def ffmpeg(*arguments: str | Path) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True, capture_output=True).stdout


def episode(minutes: float, say: Path, fixtures: Path) -> tuple[Path, Script]:
    loop, sound, path = WORK / "loop.mp4", WORK / f"{minutes:g}.wav", WORK / f"{minutes:g}.mp4"
    script = recordings.assemble(recordings.paragraphs(say, WORK), minutes * 60, sound)
    if not loop.exists():
        bits = "color=s=16x100:r=30,geq=lum='16+219*mod(floor(N/pow(2,floor(Y/10))),2)':cb=128:cr=128"
        man = "[0:v]settb=1/30,setpts=N,crop=534:300:50:0,scale=1280:720,setsar=1[man]"
        graph = f"{man};{bits},scale=1280:100[bits];[man][bits]overlay=0:620"
        person = fixtures / "media/footage/person.mkv"
        ffmpeg("-stream_loop", "-1", "-i", person, "-filter_complex", graph, "-frames:v", str(LOOP), "-g", "120", loop)
    if not path.exists():
        both = ("-stream_loop", "-1", "-i", loop, "-i", sound, "-t", f"{script[-1][1] + 1:.2f}")
        ffmpeg(*both, "-map", "0:v", "-map", "1:a", "-c:v", "copy", "-aac_coder", "fast", path)
    return path, script


class Project:
    def __init__(self, reelmill: Path, name: str) -> None:
        self.reelmill, self.folder = reelmill, WORK / name
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    def run(self, *arguments: str | Path) -> tuple[float, float]:
        """The seconds that it took, and the most megabytes that the process itself held."""
        started, peak = time.perf_counter(), 0.0
        with subprocess.Popen(
            [self.reelmill, "run", *arguments], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            while process.poll() is None:
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) / 1024 if found else peak
                time.sleep(0.02)
        if process.returncode:
            sys.exit((self.folder / "out/results.csv").read_text())
        return time.perf_counter() - started, peak


def samples(path: Path) -> NDArray[np.float64]:
    return np.frombuffer(recordings.decoded(path), np.int16).astype(np.float64)


def offset(video: Path, at: float, source: NDArray[np.float64], near: float) -> tuple[float, float]:
    """The time in the source of the sound at `at`, and by how many frames the picture is ahead of it there."""
    heard = samples(video)[round(at * RATE) :][: RATE // 2]
    start = max(round((near - 1) * RATE), 0)
    around = source[start : start + 3 * RATE]
    energy = np.sqrt(np.convolve(around**2, np.ones(len(heard)), "valid")) + 1e4
    sound = (start + int(np.argmax(np.correlate(around, heard) / energy))) / RATE
    rows = ffmpeg(
        "-ss",
        f"{at - 0.001:.3f}",
        "-i",
        video,
        "-frames:v",
        "1",
        "-vf",
        "scale=16:720,format=gray",
        "-f",
        "rawvideo",
        "-",
    )
    number = sum(1 << bit for bit in range(10) if rows[(625 + bit * 10) * 16 + 8] > 128)
    return sound, (number - sound * FPS + LOOP / 2) % LOOP - LOOP / 2


def kept(film: Path) -> list[tuple[float, float]]:
    return [(float(start), float(end)) for start, end in re.findall(r"from: ([\d.]+), to: ([\d.]+)", film.read_text())]


def hour(reelmill: Path, say: Path, fixtures: Path) -> None:
    for minutes in (6, 60):
        (path, script), project = episode(minutes, say, fixtures), Project(reelmill, "hour")
        line = ("clip-factory", "--set", f"source={path}", "--set", "hooks=no")
        seconds, peak = project.run(*line, "--set", "count=1")
        print(f"{minutes} minutes to one clip: {seconds:.1f} s, {peak:.0f} MB", flush=True)
    listed = (project.folder / "out/details/clip-factory-1/sentences.txt").read_text()
    starts = [int(minute) * 60 + int(second) for minute, second in re.findall(r"^\d+ \[(\d+):(\d\d)\]", listed, re.M)]
    source = samples(path.with_suffix(".wav"))
    for minute in (1, 55):
        first = next(n for n, start in enumerate(starts, 1) if start >= minute * 60)
        (project.folder / "clips.json").write_text(json.dumps({"clips": [{"first": first, "last": first + 7}]}))
        seconds, peak = project.run(*line, "--set", "clips=@clips.json")
        [(start, end)] = kept(project.folder / "out/details/clip-factory-1/film.yaml")
        inside = [(a, b) for a, b, _ in script if b > start and a < end]
        moments = [round((a + 0.3 - start) * FPS) / FPS for a, _ in (inside[0], inside[-1])]
        apart = [offset(project.folder / "out/clip-factory-1.mp4", at, source, start + at)[1] for at in moments]
        print(
            f"the clip from minute {minute}: {(end - start) * FPS / seconds:.0f} frames a second, {peak:.0f} MB, "
            f"picture and sound {max(apart, key=abs):+.2f} frames apart, "
            f"{inside[0][0] - start:.2f} s spare before its first word and {end - inside[-1][1]:.2f} s after its last",
            flush=True,
        )


def cuts(reelmill: Path, say: Path, fixtures: Path) -> None:
    (path, _), project = episode(6, say, fixtures), Project(reelmill, "cuts")
    # Three tenths of each second go, and every fourth stretch is punched in.
    keep = [{"from": n, "to": n + 0.7, "zoom": 1.14 if n % 4 == 2 else 1} for n in range(301)]
    rates = []
    for name, keys in (("uncut", {"seconds": 210.7}), ("cut", {"keep": keep})):
        film = {"profile": "1280x720", "scenes": [{"type": "clip", "file": str(path), **keys}]}
        (project.folder / f"{name}.json").write_text(json.dumps(film))
        rates.append(210.7 * FPS / project.run(f"{name}.json")[0])
    sound, apart = offset(project.folder / "out/cut.mp4", 210.1, samples(path.with_suffix(".wav")), 300.1)
    print(
        f"300 cuts: {rates[1]:.0f} frames a second against {rates[0]:.0f} uncut ({rates[1] / rates[0]:.2f}x); "
        f"at the end the sound is {sound - 300.1:+.4f} s from its place, "
        f"and the picture {apart:+.2f} frames from the sound",
        flush=True,
    )


def talk(reelmill: Path, say: Path, fixtures: Path) -> None:
    (path, script), project = episode(6, say, fixtures), Project(reelmill, "talk")
    seconds, _ = project.run("talking-head", "--set", f"source={path}", "--profile", "1280x720")
    keep, source = kept(project.folder / "out/details/talking-head/film.yaml"), samples(path.with_suffix(".wav"))
    gaps = [source[round(a[1] * RATE) : round(b[0] * RATE)] for a, b in zip(keep, keep[1:])]
    loudest = max(float(np.abs(gap).max(initial=1)) for gap in gaps)
    print(
        f"talking-head, {script[-1][1]:.0f} s: {seconds:.1f} s, {len(gaps)} cuts, "
        f"and the loudest sample that was cut out is "
        f"{20 * np.log10(loudest / np.abs(source).max()):.0f} dB under the peak"
    )


def main() -> None:
    reelmill, say, fixtures = (Path(argument).resolve() for argument in sys.argv[1:4])
    parts: dict[str, Callable[[Path, Path, Path], None]] = {"hour": hour, "cuts": cuts, "talk": talk}
    WORK.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[4:] or parts:
        parts[name](reelmill, say, fixtures)


if __name__ == "__main__":
    main()
