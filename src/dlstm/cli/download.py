"""`dlstm download`."""

from typing import Annotated

from typer import Option


def download(
    stanza: Annotated[bool, Option("--stanza", help="Also fetch Stanza's English models.")] = False,
) -> None:
    """Install the default parser and word vectors.

    They are spaCy's en_core_web_lg: a download of some 400 MB.
    """
    from dlstm.text.install import install_spacy_model, install_stanza_models

    install_spacy_model()
    if stanza:
        install_stanza_models()
