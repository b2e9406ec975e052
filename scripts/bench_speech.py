"""Transcription beside OpenAI's own Whisper and whisper.cpp's own program, on one checkpoint, in one run.

    bench_speech.py REELMILL SAY WHISPER_CLI FIXTURES

SAY is the speech crate's example of that name, and FIXTURES holds media/speech.
"""

import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable
from pathlib import Path

import recordings
import torch  # type: ignore[import-not-found]
import whisper  # type: ignore[import-not-found]
from safetensors.torch import load_file  # type: ignore[import-not-found]
from whisper.normalizers import EnglishTextNormalizer  # type: ignore[import-not-found]

THREADS = len(os.sched_getaffinity(0))
WORK = recordings.ROOT / "target/recordings"
# From the names that Transformers gives the tensors to OpenAI's, which whisper.cpp also reads.
NAMES = (
    ("^model.", ""),
    ("layers", "blocks"),
    ("self_attn_layer_norm", "attn_ln"),
    ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
    ("final_layer_norm", "mlp_ln"),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
)
MANIFEST = """
name: words
inputs: { source: { type: file } }
stages:
  - { name: read, pipeline: read-recording, with: { source: "{{ source }}" } }
  - { name: files, tool: deliver, with: { files: "{{ read.files }}" } }
"""


def convert(folder: Path) -> tuple[Path, Path]:
    """The checkpoint as OpenAI saves it, and as whisper.cpp does."""
    config, tensors = json.loads((folder / "config.json").read_text()), {}
    for name, tensor in load_file(folder / "model.safetensors").items():
        for ours, theirs in NAMES:
            name = re.sub(ours, theirs, name)
        tensors[name] = tensor
    sizes = {"n_vocab": config["vocab_size"]}
    for side, part, places in (("audio", "encoder", 1500), ("text", "decoder", 448)):
        sizes |= {f"n_{side}_ctx": places, f"n_{side}_state": config["d_model"]}
        sizes |= {f"n_{side}_head": config[f"{part}_attention_heads"], f"n_{side}_layer": config[f"{part}_layers"]}
    sizes["n_mels"] = config["num_mel_bins"]
    torch.save({"dims": sizes, "model_state_dict": tensors}, WORK / "base.pt")
    encoding, bands = whisper.tokenizer.get_encoding("multilingual"), whisper.audio.mel_filters("cpu", sizes["n_mels"])
    with (WORK / "base.bin").open("wb") as out:
        out.write(struct.pack("14i", 0x67676D6C, *sizes.values(), 1, *bands.shape) + bands.numpy().tobytes())
        out.write(struct.pack("i", encoding.eot_token))
        for token in map(encoding.decode_single_token_bytes, range(encoding.eot_token)):
            out.write(struct.pack("i", len(token)) + token)
        for name, tensor in tensors.items():
            is_half = tensor.dim() > 1 and "positional" not in name
            shape = (1, len(tensor)) if re.search(r"conv\d.bias", name) else tensor.shape[::-1]
            out.write(struct.pack(f"{3 + len(shape)}i", len(shape), len(name), is_half, *shape) + name.encode())
            out.write((tensor.half() if is_half else tensor).numpy().tobytes())
    return WORK / "base.pt", WORK / "base.bin"


def errors(said: str, heard: str) -> tuple[int, int]:
    """The words that differ, and the words in all, after the normaliser of Whisper's paper."""
    ours, theirs = (EnglishTextNormalizer()(text).split() for text in (said, heard))
    row = list(range(len(theirs) + 1))
    for count, word in enumerate(ours, 1):
        above, row = row, [count]
        for n, other in enumerate(theirs):
            row.append(min(above[n] + (word != other), above[n + 1] + 1, row[n] + 1))
    return row[-1], len(ours)


def main() -> None:
    reelmill, say, whisper_cli, fixtures = (Path(argument).resolve() for argument in sys.argv[1:])
    script = recordings.assemble(recordings.paragraphs(say, WORK), 600, WORK / "ten.wav")
    lines = (line.split("\t") for line in (fixtures / "media/speech/transcripts.tsv").read_text().splitlines())
    files = {fixtures / "media/speech" / name: text for name, text in lines}
    files[WORK / "ten.wav"] = " ".join(text for _, _, text in script)
    models = WORK / "models"

    def ours(path: Path) -> str:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "words.yaml").write_text(MANIFEST)
            line = [str(reelmill), "run", "words.yaml", "--set", f"source={path}"]
            environment = os.environ | {"REELMILL_MODELS": str(models)}
            subprocess.run(line, cwd=folder, env=environment, check=True, capture_output=True)
            return Path(folder, "out/details/words/transcript.txt").read_text()

    ours(next(iter(files)))
    original, converted = convert(models / "openai--whisper-base")
    torch.set_num_threads(THREADS)

    def reference(path: Path) -> str:
        model = whisper.load_model(str(original), "cpu")
        return str(model.transcribe(str(path), fp16=False, beam_size=5, best_of=5)["text"])

    def cpp(*options: str) -> Callable[[Path], str]:
        line = [str(whisper_cli), "-m", str(converted), "-t", str(THREADS), "-np", *options, "-f"]

        def run(path: Path) -> str:
            printed = subprocess.run([*line, str(path)], check=True, capture_output=True, text=True).stdout
            return re.sub(r"\[.*?\]", "", printed)

        return run

    rivals = {
        "reelmill": ours,
        "whisper.cpp": cpp(),
        "whisper.cpp, greedy": cpp("-bs", "1", "-bo", "1"),
        "OpenAI's Whisper": reference,
    }
    with wave.open(str(WORK / "ten.wav")) as sound:
        print(f"{len(files) - 1} recorded sentences, and {sound.getnframes() / recordings.RATE:.0f} s of three voices")
    for name, transcribe in rivals.items():
        started = time.perf_counter()
        heard = [transcribe(path) for path in files]
        seconds = time.perf_counter() - started
        wrong, words = map(sum, zip(*map(errors, files.values(), heard)))
        print(f"{name:22}{seconds:7.1f} s   word error rate {100 * wrong / words:.2f}% of {words}", flush=True)


if __name__ == "__main__":
    main()
