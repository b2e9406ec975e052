#!/usr/bin/env python3
"""Has a real, very small model direct videos through llama.cpp's server. Each must end valid or fail clearly."""

from __future__ import annotations

import csv
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

import gguf  # type: ignore[import-not-found]
import numpy

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROWS = """id,topic,script,plan
tides,Why there are two tides a day,,
bread,What yeast does to dough,,
sky,,The sky is blue. Air scatters short waves.,
ship,,,plan.yaml
"""
PLAN = "scenes: [{ type: stat, value: 90%, label: of goods go by sea, say: Most goods go by sea. }]"
# Four stages, each with a draft and a review, and each of those revised once.
MOST_CALLS = 16


def fetched(name: str, folder: Path) -> bytes:
    path, hub = folder / name, os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    if not path.exists():
        Path(urllib.request.urlretrieve(f"{hub}/{MODEL}/resolve/main/{name}", f"{path}.part")[0]).rename(path)
    return path.read_bytes()


def tensors(blob: bytes) -> dict[str, Any]:
    """Those of a safetensors file of bfloat16, as float32."""
    start = 8 + int.from_bytes(blob[:8], "little")
    found = {}
    for name, entry in json.loads(blob[8:start]).items():
        if name != "__metadata__":
            first, end = entry["data_offsets"]
            halves = numpy.frombuffer(blob[start + first : start + end], "<u2")
            found[name] = (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])
    return found


def convert(folder: Path, target: Path) -> None:
    """llama.cpp's own converter needs PyTorch, which is ten times the size of the model."""
    config, tokenizer, chat = (
        json.loads(fetched(f"{name}.json", folder)) for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = [gguf.TokenType.NORMAL, gguf.TokenType.CONTROL]
    writer.add_token_types([kinds[n in special] for n in range(len(vocabulary))])
    writer.add_token_merges([it if isinstance(it, str) else " ".join(it) for it in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in tensors(fetched("model.safetensors", folder)).items():
        # The two libraries pair a head's dimensions differently for the rotary positions.
        if count := heads.get(name.split(".")[-2]):
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quants.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def wait_for(address: str, server: subprocess.Popen[bytes]) -> None:
    while server.poll() is None:
        try:
            urllib.request.urlopen(f"{address}/health").close()
            return
        except OSError:
            time.sleep(0.2)
    sys.exit("llama-server stopped; see server.log beside the model")


def direct(reelmill: Path, address: str, folder: Path) -> None:
    def run(*words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([reelmill, *words], cwd=folder, text=True, capture_output=True, timeout=1800, check=False)

    # The limit keeps a model that repeats itself from filling its whole context.
    tool = {"params": {"body": {"max_tokens": 700, "temperature": 0.4, "seed": 1}}}
    config = {
        "providers": {"llama_cpp": {"base_url": f"{address}/v1", "tools": {"llama_cpp_chat": tool}}},
        "selection": {"pin": {"language": "llama_cpp"}},
        "director": {"revisions": 1},
    }
    for name, text in {"config.yaml": json.dumps(config), "rows.csv": ROWS, "plan.yaml": PLAN}.items():
        (folder / name).write_text(text)
    inputs = ["--rows", "rows.csv", "--set", "seconds=15", "--set", "path=graphics"]
    done = run("run", "explainer", *inputs, "--batch", "real", "--quality", "draft")
    if done.returncode not in (0, 1) or "panicked" in done.stderr:
        sys.exit(f"the run ended with {done.returncode}:\n{done.stderr}")
    with (folder / "out/results.csv").open(encoding="utf-8-sig") as results:
        rows = list(csv.DictReader(results))
    for row in rows:
        decisions = json.loads(run("explain", "real", "--video", row["id"], "--json").stdout)["decisions"]
        calls = sum(it.get("call", {}).get("tool") == "llama_cpp_chat" for it in decisions)
        print(f"{row['id']}: {row['status']} after {calls} calls  {row['reason'][:400]}")
        if not 1 <= calls <= MOST_CALLS:
            sys.exit("that is no call, or too many")
        if row["status"] == "ok":
            decode = ["ffmpeg", "-v", "error", "-xerror", "-i", row["files"], "-f", "null", "-"]
            subprocess.run(decode, cwd=folder / "out", stdin=subprocess.DEVNULL, check=True)
        elif row["status"] != "failed" or "stage `" not in row["reason"] or "; " not in row["reason"]:
            sys.exit("that is not a failure that names its stage and a next step")
    if all(row["status"] != "ok" for row in rows):
        sys.exit("no draft of the model's became a video")


def main() -> None:
    reelmill, folder = (Path(word).resolve() for word in sys.argv[1:])
    model = folder / "model.gguf"
    if not model.exists():
        convert(folder, folder / "model.part")
        (folder / "model.part").rename(model)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192", "--parallel", "1"]
    with (folder / "server.log").open("w") as log, tempfile.TemporaryDirectory() as scratch:
        server = subprocess.Popen([folder / "bin/llama-server", "--model", model, *options], stdout=log, stderr=log)
        try:
            wait_for(f"http://127.0.0.1:{port}", server)
            direct(reelmill, f"http://127.0.0.1:{port}", Path(scratch))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
