"""Pretrained transformers, from Hugging Face or from a folder."""

from pathlib import Path
from typing import Any

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic


def load_encoder(name: str | Path, classifier: bool = False) -> tuple[Any, Any]:
    """The tokenizer and the model, by a folder, a name, or NAME@REVISION. Pickled weights are refused."""
    try:
        import transformers
    except ImportError as error:
        raise DlstmError(
            "A transformer model needs one more package. Install it with: pip install transformers"
        ) from error
    transformers.logging.disable_progress_bar()
    source, revision = (name, None) if Path(name).is_dir() else str(name).partition("@")[::2]
    architecture = transformers.AutoModelForSequenceClassification if classifier else transformers.AutoModel
    try:
        return (
            transformers.AutoTokenizer.from_pretrained(source, revision=revision or None),
            architecture.from_pretrained(
                source, revision=revision or None, use_safetensors=True, dtype="float32"
            ),
        )
    except (OSError, ValueError) as error:
        raise DlstmError(
            f"The transformer {name} could not be loaded: {error}\nIt is downloaded from Hugging Face on first "
            "use, and must have safetensors weights. Connect to the internet once, or copy the folder "
            "~/.cache/huggingface from a machine that has used it."
        ) from error


def save_encoder(folder: Path, tokenizer: Any, encoder: Any) -> None:
    with atomic(folder) as partial:
        tokenizer.save_pretrained(partial)
        encoder.save_pretrained(partial)
