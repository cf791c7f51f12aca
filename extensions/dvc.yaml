# The opt-in stages: `./run extensions`. They are a DVC project of their own, so that the main project's
# `dvc repro`, `dvc status` and `snakemake` know nothing of them. Scripts run in the main project.

stages:
  transformer_download:
    cmd: cd .. && sh workflow/launch transformer_download
    deps:
      - ../workflow/scripts/transformer_download.py
      - ../src/dlstm/common/batching.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/learning/lexicon.py
      - ../src/dlstm/learning/perceptron.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/learning/trees.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/tuned/head.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/text/negation.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/stems.py
      - ../src/dlstm/text/word_vectors.py
      - ../src/dlstm/transformer/network.py
      - ../src/dlstm/transformer/settings.py
    params: [transformer.encoder]
    outs:
      - models/encoder

  transformer_train:
    matrix:
      alpha: ${transformer.alphas}
      seed: ${transformer.seeds}
    cmd: cd .. && sh workflow/launch transformer_train ${item.alpha} ${item.seed}
    deps:
      - ../data/pairs/train.parquet
      - ../data/pairs/dev.parquet
      - ../data/pairs/score_range.json
      - ../data/parses.parquet
      - ../data/word_vectors.safetensors
      - models/encoder
      - ../workflow/scripts/transformer_train.py
      - ../src/dlstm/common/batching.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/device.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/learning/lexicon.py
      - ../src/dlstm/learning/perceptron.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/learning/trees.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/tuned/head.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/text/negation.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/stems.py
      - ../src/dlstm/text/word_vectors.py
      - ../src/dlstm/transformer/network.py
      - ../src/dlstm/transformer/settings.py
      - ../src/dlstm/transformer/training.py
    params: [device, head, transformer.training]
    outs:
      - models/runs/${item.alpha}-${item.seed}
    meta: &training
      job: {mem_mb: 8000, runtime: 120}

  transformer_evaluate:
    cmd: cd .. && sh workflow/launch transformer_evaluate
    deps:
      - ../data/pairs
      - ../data/parses.parquet
      - ../data/word_vectors.safetensors
      - models/encoder
      - models/runs
      - ../workflow/scripts/transformer_evaluate.py
      - ../src/dlstm/common/batching.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/learning/lexicon.py
      - ../src/dlstm/learning/perceptron.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/learning/trees.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/tuned/head.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/report/predictions.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/text/negation.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/stems.py
      - ../src/dlstm/text/word_vectors.py
      - ../src/dlstm/transformer/network.py
      - ../src/dlstm/transformer/settings.py
      - ../src/dlstm/transformer/training.py
    params: [corpus, transformer, compare]
    outs:
      - data/transformer.parquet
      - ../results/extensions/transformer.json: {cache: false}
    metrics:
      - ../results/extensions/metrics.json: {cache: false}

  transformer_export:
    cmd: cd .. && sh workflow/launch transformer_export
    deps:
      - ../data/pairs/test.parquet
      - ../models/export
      - models/runs
      - ../results/extensions/transformer.json
      - ../workflow/scripts/transformer_export.py
      - ../src/dlstm/alignment/aligner.py
      - ../src/dlstm/alignment/best/chunker.py
      - ../src/dlstm/alignment/best/features.py
      - ../src/dlstm/alignment/best/labeller.py
      - ../src/dlstm/alignment/best/linker.py
      - ../src/dlstm/alignment/best/model.py
      - ../src/dlstm/alignment/best/settings.py
      - ../src/dlstm/alignment/chunking.py
      - ../src/dlstm/alignment/cross_validation.py
      - ../src/dlstm/alignment/given_tokens.py
      - ../src/dlstm/alignment/joint_data.py
      - ../src/dlstm/alignment/joint_model.py
      - ../src/dlstm/alignment/joint_network.py
      - ../src/dlstm/alignment/matching.py
      - ../src/dlstm/alignment/scoring.py
      - ../src/dlstm/alignment/settings.py
      - ../src/dlstm/alignment/word_aligner.py
      - ../src/dlstm/alignment/words.py
      - ../src/dlstm/api.py
      - ../src/dlstm/common/batching.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/device.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/cells.py
      - ../src/dlstm/corpora/chunked.py
      - ../src/dlstm/corpora/decoding.py
      - ../src/dlstm/corpora/limits.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/corpora/wa.py
      - ../src/dlstm/inference/card.py
      - ../src/dlstm/inference/explainer.py
      - ../src/dlstm/inference/export.py
      - ../src/dlstm/inference/folder.py
      - ../src/dlstm/inference/reader.py
      - ../src/dlstm/inference/scorer.py
      - ../src/dlstm/learning/lexicon.py
      - ../src/dlstm/learning/perceptron.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/learning/trees.py
      - ../src/dlstm/relatedness/dataset.py
      - ../src/dlstm/relatedness/network.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/tuned/head.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/relatedness/weights.py
      - ../src/dlstm/report/explanation.py
      - ../src/dlstm/report/html.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/report/table.py
      - ../src/dlstm/text/negation.py
      - ../src/dlstm/text/parsers.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/settings.py
      - ../src/dlstm/text/spacy_model.py
      - ../src/dlstm/text/stems.py
      - ../src/dlstm/text/universal.py
      - ../src/dlstm/text/vector_files.py
      - ../src/dlstm/text/vectors.py
      - ../src/dlstm/text/word_vectors.py
      - ../src/dlstm/transformer/network.py
      - ../src/dlstm/transformer/scorer.py
      - ../src/dlstm/transformer/settings.py
      - ../src/dlstm/transformer/training.py
    params: [transformer.encoder]
    outs:
      - models/transformer

  ablate_mask:
    foreach: [all, random]
    do:
      cmd: cd .. && sh workflow/launch ablate_mask ${item}
      deps:
        - ../data/encoded/train.safetensors
        - ../data/encoded/dev.safetensors
        - ../models/relatedness/dlstm.safetensors
        - ../workflow/scripts/ablate_mask.py
        - ../src/dlstm/ablations/changes.py
        - ../src/dlstm/common/correlation.py
        - ../src/dlstm/common/device.py
        - ../src/dlstm/common/errors.py
        - ../src/dlstm/common/files.py
        - ../src/dlstm/common/section.py
        - ../src/dlstm/common/tensors.py
        - ../src/dlstm/corpora/pairs.py
        - ../src/dlstm/learning/settings.py
        - ../src/dlstm/relatedness/dataset.py
        - ../src/dlstm/relatedness/kernel.py
        - ../src/dlstm/relatedness/kernel_trainer.py
        - ../src/dlstm/relatedness/network.py
        - ../src/dlstm/relatedness/schedule.py
        - ../src/dlstm/relatedness/settings.py
        - ../src/dlstm/relatedness/torch_trainer.py
        - ../src/dlstm/relatedness/training.py
        - ../src/dlstm/relatedness/tuned/settings.py
        - ../src/dlstm/relatedness/weights.py
      params: [seeds, device, initialize, train]
      outs:
        - models/masks/${item}
      meta: *training

  ablate_contaminated:
    cmd: cd .. && sh workflow/launch ablate_contaminated
    deps:
      - ../data/pairs
      - ../data/parses.parquet
      - ../data/word_vectors.safetensors
      - ../models/relatedness/dlstm.safetensors
      - ../workflow/scripts/ablate_contaminated.py
      - ../src/dlstm/ablations/changes.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/device.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/relatedness/dataset.py
      - ../src/dlstm/relatedness/encoding.py
      - ../src/dlstm/relatedness/kernel.py
      - ../src/dlstm/relatedness/kernel_trainer.py
      - ../src/dlstm/relatedness/network.py
      - ../src/dlstm/relatedness/schedule.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/torch_trainer.py
      - ../src/dlstm/relatedness/training.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/relatedness/weights.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/word_vectors.py
    params: [seeds, device, initialize, pretrain, train, ablations]
    outs:
      - models/CONTAMINATED.safetensors
    meta: *training

  ablate_tuned:
    foreach: [adam, weight_decay, dropout, averaging, vector_scale, forget_bias]
    do:
      cmd: cd .. && sh workflow/launch ablate_tuned ${item}
      deps:
        - ../data/encoded/train.safetensors
        - ../data/encoded/dev.safetensors
        - ../workflow/scripts/ablate_tuned.py
        - ../src/dlstm/ablations/changes.py
        - ../src/dlstm/common/correlation.py
        - ../src/dlstm/common/device.py
        - ../src/dlstm/common/errors.py
        - ../src/dlstm/common/files.py
        - ../src/dlstm/common/section.py
        - ../src/dlstm/common/tensors.py
        - ../src/dlstm/corpora/pairs.py
        - ../src/dlstm/learning/settings.py
        - ../src/dlstm/relatedness/dataset.py
        - ../src/dlstm/relatedness/kernel.py
        - ../src/dlstm/relatedness/kernel_trainer.py
        - ../src/dlstm/relatedness/network.py
        - ../src/dlstm/relatedness/schedule.py
        - ../src/dlstm/relatedness/settings.py
        - ../src/dlstm/relatedness/torch_trainer.py
        - ../src/dlstm/relatedness/training.py
        - ../src/dlstm/relatedness/tuned/recipe.py
        - ../src/dlstm/relatedness/tuned/settings.py
        - ../src/dlstm/relatedness/tuned/stored.py
        - ../src/dlstm/relatedness/weights.py
      params: [seeds, device, initialize, train, tuned]
      outs:
        - models/without/${item}
      meta: *training

  other_text:
    cmd: cd .. && sh workflow/launch other_text
    deps:
      - ../models/export
      - models/encoder
      - ../src/dlstm/corpora/sources/relatedness.json
      - ../workflow/scripts/other_text.py
      - ../src/dlstm/alignment/aligner.py
      - ../src/dlstm/alignment/best/chunker.py
      - ../src/dlstm/alignment/best/features.py
      - ../src/dlstm/alignment/best/labeller.py
      - ../src/dlstm/alignment/best/linker.py
      - ../src/dlstm/alignment/best/model.py
      - ../src/dlstm/alignment/best/settings.py
      - ../src/dlstm/alignment/chunking.py
      - ../src/dlstm/alignment/cross_validation.py
      - ../src/dlstm/alignment/given_tokens.py
      - ../src/dlstm/alignment/joint_data.py
      - ../src/dlstm/alignment/joint_model.py
      - ../src/dlstm/alignment/joint_network.py
      - ../src/dlstm/alignment/matching.py
      - ../src/dlstm/alignment/scoring.py
      - ../src/dlstm/alignment/settings.py
      - ../src/dlstm/alignment/word_aligner.py
      - ../src/dlstm/alignment/words.py
      - ../src/dlstm/api.py
      - ../src/dlstm/common/batching.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/device.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/cells.py
      - ../src/dlstm/corpora/chunked.py
      - ../src/dlstm/corpora/decoding.py
      - ../src/dlstm/corpora/download.py
      - ../src/dlstm/corpora/limits.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/corpora/semeval.py
      - ../src/dlstm/corpora/settings.py
      - ../src/dlstm/corpora/wa.py
      - ../src/dlstm/inference/explainer.py
      - ../src/dlstm/inference/folder.py
      - ../src/dlstm/inference/reader.py
      - ../src/dlstm/inference/scorer.py
      - ../src/dlstm/learning/lexicon.py
      - ../src/dlstm/learning/perceptron.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/learning/trees.py
      - ../src/dlstm/relatedness/dataset.py
      - ../src/dlstm/relatedness/network.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/tuned/head.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/relatedness/weights.py
      - ../src/dlstm/report/ablations.py
      - ../src/dlstm/report/explanation.py
      - ../src/dlstm/report/html.py
      - ../src/dlstm/report/plotting.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/report/table.py
      - ../src/dlstm/text/negation.py
      - ../src/dlstm/text/parsers.py
      - ../src/dlstm/text/sentence.py
      - ../src/dlstm/text/settings.py
      - ../src/dlstm/text/spacy_model.py
      - ../src/dlstm/text/stems.py
      - ../src/dlstm/text/universal.py
      - ../src/dlstm/text/vector_files.py
      - ../src/dlstm/text/vectors.py
      - ../src/dlstm/text/word_vectors.py
      - ../src/dlstm/transformer/network.py
      - ../src/dlstm/transformer/scorer.py
      - ../src/dlstm/transformer/settings.py
      - ../src/dlstm/transformer/training.py
    params: [transformer.training.pooling, compare]
    outs:
      - data/raw
      - ../results/extensions/other-text.json: {cache: false}

  ablations:
    cmd: cd .. && sh workflow/launch ablations
    deps:
      - ../data/pairs
      - ../data/encoded/test.safetensors
      - ../data/predictions/relatedness.parquet
      - ../results/metrics/choice.json
      - ../models/tuned/network
      - models/masks
      - models/without
      - models/CONTAMINATED.safetensors
      - ../workflow/scripts/ablations.py
      - ../src/dlstm/ablations/changes.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/cells.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/learning/settings.py
      - ../src/dlstm/relatedness/dataset.py
      - ../src/dlstm/relatedness/kernel.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/sweep.py
      - ../src/dlstm/relatedness/tuned/settings.py
      - ../src/dlstm/relatedness/tuned/stored.py
      - ../src/dlstm/relatedness/weights.py
      - ../src/dlstm/report/ablations.py
      - ../src/dlstm/report/plotting.py
      - ../src/dlstm/report/predictions.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/report/table.py
    params: [seeds, ablations, compare]
    outs:
      - ../results/extensions/ablations.json: {cache: false}

  extension_tables:
    cmd: cd .. && sh workflow/launch extension_tables
    deps:
      - ../results/extensions/transformer.json
      - ../results/extensions/ablations.json
      - ../results/extensions/other-text.json
      - ../workflow/scripts/extension_tables.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/cells.py
      - ../src/dlstm/corpora/pairs.py
      - ../src/dlstm/relatedness/settings.py
      - ../src/dlstm/relatedness/sweep.py
      - ../src/dlstm/relatedness/weights.py
      - ../src/dlstm/report/ablations.py
      - ../src/dlstm/report/dlstm_published.py
      - ../src/dlstm/report/dlstm_tables.py
      - ../src/dlstm/report/plotting.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/report/table.py
      - ../src/dlstm/text/examples.py
      - ../src/dlstm/text/sentence.py
    params: [transformer.encoder, compare.confidence, figures.dpi]
    outs:
      - ../results/extensions/tables: {cache: false}
      - ../results/extensions/figures: {cache: false}

  ship:
    cmd: cd .. && sh workflow/launch ship
    deps:
      - ../models/export
      - ../results/extensions/other-text.json
      - ../workflow/scripts/ship.py
      - ../src/dlstm/common/correlation.py
      - ../src/dlstm/common/errors.py
      - ../src/dlstm/common/files.py
      - ../src/dlstm/common/section.py
      - ../src/dlstm/common/tensors.py
      - ../src/dlstm/corpora/cells.py
      - ../src/dlstm/inference/card.py
      - ../src/dlstm/inference/folder.py
      - ../src/dlstm/report/settings.py
      - ../src/dlstm/report/statistics.py
      - ../src/dlstm/report/table.py
      - ../src/dlstm/text/settings.py
    params: [transformer.encoder]
    outs:
      - ../src/dlstm/shipped: {cache: false}
