"""Converts a SmolLM2 model to GGUF for scripts/try-llama.sh, without torch."""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float32]


def read_json(path: Path) -> dict[str, Any]:
    value: dict[str, Any] = json.loads(path.read_bytes())
    return value


def read_tensors(path: Path) -> Iterator[tuple[str, Weights]]:
    """A safetensors file is the length of a JSON index, the index, and the data."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        index.pop("__metadata__", None)
        data = file.tell()
        for name, entry in index.items():
            if entry["dtype"] != "BF16":
                raise SystemExit(f"error: {name} is {entry['dtype']}, not BF16")
            start, end = entry["data_offsets"]
            file.seek(data + start)
            # NumPy has no bfloat16, which is the upper half of a float32.
            bits = np.frombuffer(file.read(end - start), "<u2").astype(np.uint32)
            bits <<= 16
            yield name, bits.view(np.float32).reshape(entry["shape"])


def pair_rows(weights: Weights, head_size: int) -> Weights:
    """Hugging Face rotates a head's two halves together; llama.cpp, adjacent rows."""
    within_head = np.arange(head_size).reshape(2, -1).ravel(order="F")
    heads = np.arange(0, len(weights), head_size)
    return weights.take(np.add.outer(heads, within_head).ravel(), axis=0)


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    settings = read_json(folder / "tokenizer_config.json")
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    types = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            types[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    # The chat template writes the first token itself.
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    for source, weights in read_tensors(folder / "model.safetensors"):
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            raise SystemExit(f"error: {source} is not a tensor of a Llama model")
        if re.search(r"\.[qk]_proj\.", source):
            weights = pair_rows(weights, head_size)
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            packed = gguf.quantize(weights, eight_bit)
            writer.add_tensor(name, packed, raw_dtype=eight_bit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the model's files from Hugging Face")
    parser.add_argument("out", type=Path, help="the GGUF file to write")
    arguments = parser.parse_args()

    config = read_json(arguments.folder / "config.json")
    writer = gguf.GGUFWriter(arguments.out, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, arguments.folder)
    add_weights(writer, arguments.folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
