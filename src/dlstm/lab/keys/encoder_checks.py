"""Check the encoders that params.yaml names, and their settings."""

import inspect
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError, create_model

from dlstm.lab import paths
from dlstm.lab.keys.writing import encoder_files
from dlstm.siamese.settings import VariantSettings
from dlstm.support.errors import DlstmError
from dlstm.support.settings import Changes, Section, explain


def check_encoders(
    default: str, options: Mapping[str, Changes], variants: Mapping[str, VariantSettings]
) -> None:
    """Refuse an unknown encoder, or a setting that an encoder in use does not take, before any work."""
    named = {"encoder": default} | {
        f"variants.{name}.encoder": variant.encoder or default for name, variant in variants.items()
    }
    for key, encoder in (named | {f"encoders.{name}": name for name in options}).items():
        if encoder not in (files := encoder_files()):
            raise DlstmError(
                f"{key} in params.yaml: there is no encoder {encoder!r}. Choose one of {', '.join(files)}, or add a "
                f"file of that name to {paths.ENCODERS}."
            )
    sections = {f"encoders.{name}": (name, options.get(name, {})) for name in named.values()}
    for name, variant in variants.items():
        sections |= {
            f"variants.{name}.encoders.{encoder}": (encoder, changes)
            for encoder, changes in variant.encoders.items()
        }
    for key, (encoder, changes) in sections.items():
        if changes:
            _check_options(key, encoder, changes)


def _check_options(key: str, encoder: str, options: Changes) -> None:
    from dlstm.siamese.encoders import encoder_class  # it brings torch

    arguments = list(inspect.signature(encoder_class(encoder), eval_str=True).parameters.values())[2:]
    fields: dict[str, Any] = {
        argument.name: (Any if argument.annotation is argument.empty else argument.annotation, None)
        for argument in arguments
    }
    settings = create_model(encoder, __base__=Section, **fields)
    try:
        settings.model_validate(options)
    except ValidationError as error:
        raise DlstmError(f"params.yaml is not valid:\n{explain(error, settings, key)}") from error
