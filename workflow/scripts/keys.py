"""Write each script's key, and link the files and packages that params.yaml names."""

from pathlib import Path

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.keys import encoder_files, write_keys
from dlstm.lab.workflow.links import link_environment, link_sources, parser_origin, vector_origin
from dlstm.support.errors import DlstmError
from dlstm.support.params import Params


def main(params: Params) -> None:
    if params.encoder not in (encoders := encoder_files()):
        raise DlstmError(
            f"There is no encoder {params.encoder!r}. Choose one of {', '.join(encoders)}, or add a file of that "
            f"name to {paths.ENCODERS}."
        )
    own = {"train": params.own.train, "dev": params.own.dev, "test": params.own.test}
    models = link_sources(
        {
            **{f"own.{split}": Path(file) if file else "none" for split, file in own.items()},
            "parse": parser_origin(params.parse),
            "embeddings": vector_origin(params.embeddings),
            "ists.align_vectors": vector_origin(params.ists.align_vectors),
            "ists.joint_vectors": vector_origin(params.ists.joint_vectors),
        }
    )
    link_environment(models | write_keys(params))
