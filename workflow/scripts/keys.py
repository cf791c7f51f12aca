"""Write each script's key, and link the files and packages that params.yaml names."""

from dlstm.lab.keys.encoder_checks import check_encoders
from dlstm.lab.keys.links import files_origin, link_environment, link_sources, parser_origin, vector_origin
from dlstm.lab.keys.places import watch
from dlstm.lab.keys.writing import Keys
from dlstm.lab.model_origins import peers_origin, transformers_origin
from dlstm.lab.params import Params
from dlstm.pretrained.settings import at_revision


def main(params: Params) -> None:
    check_encoders(params.encoder, params.encoders, params.variants)
    own = {"train": params.own.train, "dev": params.own.dev, "test": params.own.test}
    keys = Keys(params)
    link_sources(
        {
            **{f"own.{split}": files_origin(files) for split, files in own.items()},
            "peers": peers_origin(params.peers, keys),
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
    watch(keys.places)
    link_environment(keys.packages)
