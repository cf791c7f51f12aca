"""Write each script's key, and link the files and packages that params.yaml names."""

from pathlib import Path

from dlstm.scheduling.links import link_environment, link_sources, parser_origin, vector_origin
from dlstm.support.keys import write_keys
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    if params.encoder != "lstm":
        from dlstm.relatedness.encoders import encoder_class

        encoder_class(params.encoder)  # a misspelt name stops the run before any work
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
    link_environment(models | write_keys())


if __name__ == "__main__":
    run_stage(main)
