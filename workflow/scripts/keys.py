"""Write each script's key, and link the files and packages that params.yaml names."""

from pathlib import Path

from dlstm.files.opening import sts_set
from dlstm.lab.corpora.settings import PUBLIC_TEST_SETS
from dlstm.lab.keys.encoder_checks import check_encoders
from dlstm.lab.keys.hashes import write_key_hashes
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
    named = (Path(entry) for entry in params.test_sets if entry not in PUBLIC_TEST_SETS)
    test_files = [file for path in named for file in sts_set(path) or [path]]  # an STS set has two
    models = link_sources(
        {
            **{f"own.{split}": files_origin(files) for split, files in own.items()},
            "peers": peers_origin(params.peers),
            "test_sets": files_origin([str(file) for file in test_files]),
            "transformer.encoder": peers_origin([params.transformer.encoder]),
            "parse": parser_origin(params.parse),
            "embeddings": vector_origin(params.embeddings),
            "ists.align_vectors": vector_origin(params.ists.align_vectors),
            "ists.joint_vectors": vector_origin(params.ists.joint_vectors),
        }
    )
    link_environment(models | write_keys(params))
    write_key_hashes()
