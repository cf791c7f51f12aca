# The opt-in stages: `./run extensions`. A plain run takes only the stages of the main dvc.yaml.
# Each of these runs in the main folder, so its paths are written as they are there.

vars: [../params.yaml]

stages:
  transformer_download:
    wdir: ..
    cmd: sh workflow/launch extensions/transformer_download
    deps: [workflow/keys/extensions/transformer_download.txt]
    params: [transformer.encoder]
    outs: [extensions/models/encoder]

  transformer_train:
    matrix:
      alpha: ${transformer.alphas}
      seed: ${transformer.seeds}
    wdir: ..
    cmd: sh workflow/launch extensions/transformer_train ${item.alpha} ${item.seed}
    deps:
      - workflow/keys/extensions/transformer_train.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/parses.parquet
      - data/word_vectors.safetensors
      - extensions/models/encoder
    params: [device, head, transformer.training]
    outs:
      - extensions/models/runs/${item.alpha}-${item.seed}
    meta: &training
      job: {mem_mb: 8000, runtime: 120}

  transformer_choose:
    wdir: ..
    cmd: sh workflow/launch extensions/transformer_choose
    deps: [workflow/keys/extensions/transformer_choose.txt, extensions/models/runs]
    params: [transformer.alphas, transformer.seeds]
    outs:
      - results/extensions/transformer-choice.json: {cache: false}

  transformer_evaluate:
    wdir: ..
    cmd: sh workflow/launch extensions/transformer_evaluate
    deps:
      - workflow/keys/extensions/transformer_evaluate.txt
      - data/pairs
      - data/parses.parquet
      - data/word_vectors.safetensors
      - extensions/models/encoder
      - extensions/models/runs
      - results/extensions/transformer-choice.json
    params: [corpus, transformer, compare]
    outs:
      - extensions/data/transformer.parquet
      - results/extensions/transformer.json: {cache: false}
    metrics:
      - results/extensions/metrics.json: {cache: false}

  transformer_export:
    wdir: ..
    cmd: sh workflow/launch extensions/transformer_export
    deps:
      - workflow/keys/extensions/transformer_export.txt
      - data/pairs/test.parquet
      - data/sources/parse
      - models/export
      - extensions/models/runs
      - results/extensions/transformer-choice.json
    params: [transformer.encoder]
    outs: [extensions/models/transformer]

  ablate_mask:
    foreach: [all, random]
    do:
      wdir: ..
      cmd: sh workflow/launch extensions/ablate_mask ${item}
      deps:
        - workflow/keys/extensions/ablate_mask.txt
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
        - models/relatedness/dlstm.safetensors
      params: [seeds, device, initialize, train]
      outs:
        - extensions/models/masks/${item}
      meta: *training

  ablate_encoder:
    foreach: ${ablations.encoders}
    do:
      wdir: ..
      cmd: sh workflow/launch extensions/ablate_encoder ${item}
      deps:
        - workflow/keys/extensions/ablate_encoder.txt
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
        - models/relatedness/dlstm.safetensors
      params: [seeds, device, initialize, train, ablations.encoder_epochs]
      outs:
        - extensions/models/encoders/${item}.safetensors
      meta: *training

  ablate_contaminated:
    wdir: ..
    cmd: sh workflow/launch extensions/ablate_contaminated
    deps:
      - workflow/keys/extensions/ablate_contaminated.txt
      - data/pairs
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/relatedness/dlstm.safetensors
    params: [seeds, device, initialize, pretrain, train, ablations.planted_pairs]
    outs: [extensions/models/CONTAMINATED.safetensors]
    meta: *training

  ablate_tuned:
    foreach: [adam, weight_decay, dropout, averaging, vector_scale, forget_bias]
    do:
      wdir: ..
      cmd: sh workflow/launch extensions/ablate_tuned ${item}
      deps: [workflow/keys/extensions/ablate_tuned.txt, data/encoded/train.safetensors, data/encoded/dev.safetensors]
      params: [seeds, device, encoder, initialize, train, tuned]
      outs:
        - extensions/models/without/${item}
      meta: *training

  ablations:
    wdir: ..
    cmd: sh workflow/launch extensions/ablations
    deps:
      - workflow/keys/extensions/ablations.txt
      - data/pairs
      - data/encoded/test.safetensors
      - data/predictions/relatedness.parquet
      - models/tuned/network
      - extensions/models/masks
      - extensions/models/encoders
      - extensions/models/without
      - extensions/models/CONTAMINATED.safetensors
      - results/metrics/choice.json
    params: [seeds, ablations, compare]
    outs:
      - results/extensions/ablations.json: {cache: false}

  other_text:
    wdir: ..
    cmd: sh workflow/launch extensions/other_text
    deps:
      - workflow/keys/extensions/other_text.txt
      - src/dlstm/corpora/sources/test_corpora.json
      - src/dlstm/corpora/sample/relatedness
      - data/sources/parse
      - models/export
      - extensions/models/encoder
    params: [corpus, download.timeout, download.retries, transformer.training.pooling, compare]
    outs:
      - extensions/data/raw
      - results/extensions/other-text.json: {cache: false}

  extension_tables:
    wdir: ..
    cmd: sh workflow/launch report/extension_tables
    deps:
      - workflow/keys/report/extension_tables.txt
      - results/extensions/transformer.json
      - results/extensions/ablations.json
      - results/extensions/other-text.json
    params: [corpus, transformer.encoder, compare.confidence, figures.dpi]
    outs:
      - results/extensions/tables: {cache: false}
      - results/extensions/figures: {cache: false}

  ship:
    wdir: ..
    cmd: sh workflow/launch extensions/ship
    deps: [workflow/keys/extensions/ship.txt, models/export, results/extensions/other-text.json]
    params: [transformer.encoder]
    outs: [extensions/models/to_ship]
    meta: {on_demand: true}
