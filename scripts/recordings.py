"""Recordings with known words at known times, assembled from episode.txt, for the benchmarks."""

import random
import re
import subprocess
import wave
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RATE = 16_000
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")


@dataclass(frozen=True)
class Sentence:
    text: str
    samples: bytes

    @property
    def seconds(self) -> float:
        return len(self.samples) / 2 / RATE


def decoded(path: Path) -> bytes:
    form = ["-ac", "1", "-ar", str(RATE), "-f", "s16le", "-"]
    return subprocess.run(["ffmpeg", "-v", "error", "-i", path, *form], check=True, capture_output=True).stdout


def paragraphs(say: Path, work: Path) -> list[list[Sentence]]:
    """Each of the episode's paragraphs in each voice. `say` is the speech crate's example of that name."""
    texts = [re.split(r"(?<=[.?]) ", line) for line in (ROOT / "scripts/episode.txt").read_text().splitlines()]
    lines = [line for text in texts for line in text]
    found = []
    for voice in VOICES:
        folder = work / voice
        if not (folder / f"{len(lines) - 1}.wav").exists():
            folder.mkdir(parents=True, exist_ok=True)
            subprocess.run([say, voice, folder], input="\n".join(lines), text=True, check=True, capture_output=True)
        said = iter(Sentence(line, decoded(folder / f"{n}.wav")) for n, line in enumerate(lines))
        found += [[next(said) for _ in text] for text in texts]
    return found


def assemble(said: list[list[Sentence]], seconds: float, path: Path) -> list[tuple[float, float, str]]:
    """Writes paragraphs in a shuffled order until `seconds` have passed, and gives each sentence's times and text."""
    chance, now, script = random.Random(1), 0.0, []
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        while now < seconds:
            for paragraph in chance.sample(said, len(said)):
                for sentence in paragraph if now < seconds else []:
                    pause = round(chance.uniform(0.25, 0.9) * RATE) + RATE * (sentence is paragraph[0])
                    sound.writeframes(bytes(2 * pause) + sentence.samples)
                    now += pause / RATE + sentence.seconds
                    script.append((now - sentence.seconds, now, sentence.text))
        sound.writeframes(bytes(2 * RATE))
    return script
