"""`dlstm download`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option


def download(
    stanza: Annotated[bool, Option("--stanza", help="Also fetch Stanza's English models.")] = False,
) -> None:
    """Install the parser and word vectors.

    The default is spaCy's en_core_web_lg: a download of some 400 MB. In a workflow's folder, this also
    fetches those that params.yaml names.
    """
    from dlstm.lab.params import load_params
    from dlstm.text.install import install_resources
    from dlstm.text.settings import ParserSettings

    if not find_spec("spacy"):
        raise ModuleNotFoundError(name="spacy")
    if Path("workflow/launch").is_file():  # any DVC project has a params.yaml, so that alone does not tell
        params = load_params()
        vectors = [params.embeddings, params.ists.align_vectors, params.ists.joint_vectors]
        install_resources(params.parse, vectors, stanza)
    else:
        install_resources(ParserSettings(), [], stanza)
