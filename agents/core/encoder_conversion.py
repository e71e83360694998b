"""Rewrites the published BERT weights as an int8 CTranslate2 model, with no need for PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    tensors = load_file(source / "model.safetensors")
    bert = transformer_spec.TransformerEncoderSpec(
        num_layers=config["num_hidden_layers"],
        num_heads=config["num_attention_heads"],
        activation=common_spec.Activation.GELU,
        pre_norm=False,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    bert.scale_embeddings = False
    words, token_types = bert.embeddings
    words.weight = tensors.pop("embeddings.word_embeddings.weight")
    token_types.weight = tensors.pop("embeddings.token_type_embeddings.weight")
    bert.position_encodings.encodings = tensors.pop("embeddings.position_embeddings.weight")

    def fill(part: Any, prefix: str, *names: str) -> None:
        fields = ("gamma", "beta") if names[0].endswith("LayerNorm") else ("weight", "bias")
        for field, kind in zip(fields, ("weight", "bias"), strict=True):
            setattr(part, field, np.concatenate([tensors.pop(f"{prefix}.{name}.{kind}") for name in names]))

    fill(bert.layernorm_embedding, "embeddings", "LayerNorm")
    for number, layer in enumerate(bert.layer):
        block = f"encoder.layer.{number}"
        fill(layer.self_attention.linear[0], f"{block}.attention.self", "query", "key", "value")
        fill(layer.self_attention.linear[1], block, "attention.output.dense")
        fill(layer.self_attention.layer_norm, block, "attention.output.LayerNorm")
        fill(layer.ffn.linear_0, block, "intermediate.dense")
        fill(layer.ffn.linear_1, block, "output.dense")
        fill(layer.ffn.layer_norm, block, "output.LayerNorm")

    model = transformer_spec.TransformerEncoderModelSpec(bert)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is handed token ids, so its vocabulary is just their numbers.
    model.register_vocabulary(list(map(str, range(config["vocab_size"]))))
    model.config.unk_token = "3"
    model.validate()
    model.optimize(quantization="int8")
    target.mkdir(exist_ok=True)
    model.save(str(target))
