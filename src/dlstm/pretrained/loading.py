"""Pretrained transformers, from Hugging Face or from a folder. They are data: none brings code or a pickle."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch

from dlstm.pretrained.damage import check_downloads, not_finite
from dlstm.pretrained.hub import Snapshot, snapshot_of
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.records import read_json

TRIAL_SENTENCES = ["a man is playing", "a woman is slicing an onion and a man is not"]
ANOTHER = "Choose another model; docs/own-data.md lists the families that work."


def download_encoder(folder: Path, name: str, classifier: bool = False, needs_offsets: bool = False) -> None:
    """Save the model only if it can do the work, so that no later stage finds out that it cannot."""
    tokenizer, model = load_encoder(name, classifier)
    if needs_offsets and not getattr(tokenizer, "is_fast", False):
        raise _refusal(name, "its tokenizer does not say which characters each piece comes from")
    try:
        # A copy, because a tokenizer saves how it was last called.
        fault = _fault_in_trial(deepcopy(tokenizer), model, classifier)
    except Exception as error:  # each architecture fails in its own way
        raise _refusal(name, f"it does not run on a batch of plain sentences ({error})") from error
    if fault:
        raise _refusal(name, fault)
    save_encoder(folder, tokenizer, model)


def load_encoder(name: str | Path, classifier: bool = False) -> tuple[Any, Any]:
    """The tokenizer and the model, by a folder, a name, or NAME@REVISION. Pickled weights are refused."""
    try:
        import transformers
    except ImportError as error:
        raise DlstmError(
            "A transformer model needs one more package. Install it with: pip install transformers"
        ) from error
    with loading_safely(name) as snapshot:
        source, options = snapshot.source, {**snapshot.options, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(source, **options)
        if not hasattr(config, "vocab_size"):
            raise _refusal(name, f"it is a {config.model_type} model, which is not an encoder of text alone")
        if getattr(config, "transformers_weights", None) or getattr(config, "quantization_config", None):
            raise _refusal(
                name, "its config.json asks for quantized weights or for a weights file of its own"
            )
        architecture: Any = transformers.AutoModel
        if classifier:
            architecture = transformers.AutoModelForSequenceClassification
        elif type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING:
            architecture = transformers.AutoModelForTextEncoding  # leaves out T5's decoder
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
        model, report = architecture.from_pretrained(
            source,
            use_safetensors=True,
            dtype="float32",
            output_loading_info=True,
            # A config.json can name kernels, which are code on the Hub.
            attn_implementation=None,
            experts_implementation=None,
            use_kernels=False,
            **options,
        )
    _refuse_random_weights(name, model, sorted(report["missing_keys"]))
    check_weights(name, model)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token  # any will do, since padding is masked
    if not classifier:
        tokenizer.padding_side = "right"  # on the left it would shift the positions
    return tokenizer, model


def check_weights(name: str | Path, model: torch.nn.Module) -> None:
    if not all(weights.isfinite().all() for weights in model.parameters()):
        raise not_finite(name, "weights")


def save_encoder(folder: Path, tokenizer: Any, encoder: Any) -> None:
    with atomic(folder) as partial:
        tokenizer.save_pretrained(partial)
        encoder.save_pretrained(partial)


def longest_input(tokenizer: Any, model: Any) -> int:
    """In pieces. A model with relative positions states no number of them, or -1."""
    positions = getattr(model.config, "max_position_embeddings", None) or -1
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa and MPNet count from after the padding's position
    return int(min(tokenizer.model_max_length, positions) if positions > 0 else tokenizer.model_max_length)


@torch.no_grad()
def summary_is_last(tokenizer: Any, model: Any) -> bool:
    """Whether `cls` pooling takes the last piece: XLNet puts CLS there, and GPT-2's first sees no other."""
    if tokenizer(TRIAL_SENTENCES[0])["input_ids"][-1] == tokenizer.cls_token_id:
        return True
    one, other = (
        model(input_ids=torch.tensor([ids], device=model.device)).last_hidden_state[0, 0]
        for ids in ([5, 6], [5, 7])  # any two that differ only after the first piece
    )
    return torch.equal(one, other)


def _refuse_other_weights(name: str | Path, snapshot: Snapshot) -> None:
    """`use_safetensors` covers neither an adapter nor the shards that an index lists."""
    if snapshot.find("adapter_config.json"):
        raise _refusal(name, "it is an adapter", "Merge it into its base model, and name the merged folder.")
    if index := snapshot.find("model.safetensors.index.json"):
        shards = read_json(index)["weight_map"].values()
        if not all(shard.endswith(".safetensors") for shard in shards):
            raise without_safetensors(name)


def _refuse_random_weights(name: str | Path, model: Any, missing: list[str]) -> None:
    """A bare encoder's pooler is never read, and many checkpoints lack it. Zeros keep the saved bytes fixed."""
    if needed := [key for key in missing if not key.startswith("pooler.")]:
        raise _refusal(
            name,
            f"it lacks {len(needed)} of the weights of a {type(model).__name__}, such as {needed[0]}, "
            "which would be random",
        )
    for key in missing:
        torch.nn.init.zeros_(model.get_parameter(key))


@torch.no_grad()
def _fault_in_trial(tokenizer: Any, model: Any, classifier: bool) -> str | None:
    pieces = tokenizer(TRIAL_SENTENCES[1])["input_ids"]
    if not tokenizer.decode(pieces, skip_special_tokens=True).strip():  # transformers makes up an empty one
        return "its tokenizer knows no English word, so the tokenizer's files are probably missing"
    alone, padded = (
        model(**tokenizer(texts, padding=True, return_tensors="pt"))[
            "logits" if classifier else "last_hidden_state"
        ][0]
        for texts in (TRIAL_SENTENCES[:1], TRIAL_SENTENCES)
    )
    if not classifier and alone.shape[-1] != model.config.hidden_size:
        return "its states are not as wide as the hidden_size in its config.json"
    if not torch.allclose(alone, padded[: len(alone)], rtol=1e-3, atol=1e-3):
        return "padding changes its output, so a score would depend on the other sentences in the batch"
    return None


@contextmanager
def loading_safely(name: str | Path) -> Iterator[Snapshot]:
    """Yields what to load. Also rewords the errors: transformers' own advise code, random weights and pickles."""
    import transformers

    transformers.logging.disable_progress_bar()
    # Or transformers asks the Hub to open a pull request on a repository that has only pickles.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    snapshot = snapshot_of(name)
    try:
        _refuse_other_weights(name, snapshot)
        yield snapshot
    except DlstmError:
        raise
    except Exception as error:  # safetensors and tokenizers raise bare ones for a damaged file
        if "trust_remote_code" in str(error):
            raise _refusal(name, "it needs code of its own, and dlstm runs none from a model") from error
        if "ignore_mismatched_sizes" in str(error):
            raise _refusal(name, "its weights do not have the shapes that its config.json gives") from error
        if "file named model.safetensors" in str(error):
            raise without_safetensors(name) from error
        advice = (
            "Check that the folder holds a whole model, as `save_pretrained` writes it."
            if Path(name).is_dir()
            else "Check its name and revision. It is downloaded from Hugging Face on first use: connect to the "
            "internet once, or copy the folder ~/.cache/huggingface from a machine that has used it."
        )
        raise DlstmError(f"The transformer {name} could not be loaded: {error}\n{advice}") from error
    finally:  # only now has the library fetched all that it reads. Damage is also the reason for any error above
        check_downloads(snapshot.folder)


def without_safetensors(name: str | Path) -> DlstmError:
    return _refusal(
        name,
        "its weights are not all there as safetensors files, and dlstm loads no pickle (.bin)",
        "Name a model, revision or folder that has model.safetensors.",
    )


def _refusal(name: str | Path, reason: str, advice: str = ANOTHER) -> DlstmError:
    return DlstmError(f"The transformer {name} cannot be used: {reason}. {advice}")
