"""Write each script's key, and link the files and packages that params.yaml names."""

from pathlib import Path

from dlstm.files.opening import sts_set
from dlstm.lab.corpora.settings import PUBLIC_TEST_SETS
from dlstm.lab.keys.encoder_checks import check_encoders
from dlstm.lab.keys.hashes import write_key_hashes
from dlstm.lab.keys.links import files_origin, link_environment, link_sources, parser_origin, vector_origin
from dlstm.lab.keys.places import watch
from dlstm.lab.keys.writing import Keys
from dlstm.lab.model_origins import peers_origin, transformers_origin
from dlstm.lab.params import Params
from dlstm.pretrained.settings import at_revision


def main(params: Params) -> None:
    check_encoders(params.encoder, params.encoders, params.variants)
    own = {"train": params.own.train, "dev": params.own.dev, "test": params.own.test}
    named = (Path(entry) for entry in params.test_sets if entry not in PUBLIC_TEST_SETS)
    test_files = [file for path in named for file in sts_set(path) or [path]]  # an STS set has two
    keys = Keys(params)
    link_sources(
        {
            **{f"own.{split}": files_origin(files) for split, files in own.items()},
            "peers": peers_origin(params.peers, keys),
            "test_sets": files_origin([str(file) for file in test_files]),
            "transformer.encoder": transformers_origin(
                at_revision(params.transformer.encoder, params.transformer.revision)
            ),
            "wordwise.encoder": transformers_origin(params.wordwise.encoder),
            "multilingual.encoder": transformers_origin(params.multilingual.encoder),
            "pretrained": transformers_origin(params.pretrained.encoder, params.pretrained.nli),
            "parse": parser_origin(params.parse),
            "embeddings": vector_origin(params.embeddings),
            "ists.align_vectors": vector_origin(params.ists.align_vectors),
            "ists.joint_vectors": vector_origin(params.ists.joint_vectors),
        },
        keys,
    )
    keys.write()
    write_key_hashes()
    watch(keys.places)
    link_environment(keys.packages)
