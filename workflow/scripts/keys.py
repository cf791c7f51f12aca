"""Write each script's key, and link the files and packages that params.yaml names."""

from dlstm.lab.keys.encoder_checks import check_encoders
from dlstm.lab.keys.links import (
    files_origin,
    link_environment,
    link_sources,
    parser_origin,
    peers_origin,
    vector_origin,
)
from dlstm.lab.keys.writing import write_keys
from dlstm.lab.params import Params


def main(params: Params) -> None:
    check_encoders(params.encoder, params.encoders, params.variants)
    own = {"train": params.own.train, "dev": params.own.dev, "test": params.own.test}
    models = link_sources(
        {
            **{f"own.{split}": files_origin(files) for split, files in own.items()},
            "peers": peers_origin(params.peers),
            "transformer.encoder": peers_origin([params.transformer.encoder]),
            "parse": parser_origin(params.parse),
            "embeddings": vector_origin(params.embeddings),
            "ists.align_vectors": vector_origin(params.ists.align_vectors),
            "ists.joint_vectors": vector_origin(params.ists.joint_vectors),
        }
    )
    link_environment(models | write_keys(params))
