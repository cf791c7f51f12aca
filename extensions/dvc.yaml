# The opt-in stages: `./run extensions`. A plain run takes only the stages of the main dvc.yaml.
# Each of these runs in the main folder, so its paths are written as they are there.

vars: [../params.yaml]

stages:
  transformer_download:
    wdir: ..
    cmd: sh workflow/launch transformer/download
    deps: [workflow/keys/transformer/download.txt, data/sources/transformer.encoder]
    params: [transformer.encoder, transformer.revision]
    outs: [extensions/models/encoder]

  transformer_train:
    matrix:
      alpha: ${transformer.alphas}
      seed: ${transformer.seeds}
    wdir: ..
    cmd: sh workflow/launch transformer/train ${item.alpha} ${item.seed}
    deps:
      - workflow/keys/transformer/train.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/parses.parquet
      - extensions/models/encoder
    params: [device, transformer.training]
    outs:
      - extensions/models/runs/${item.alpha}-${item.seed}
    meta: &large
      gpu: large
      job: &job {mem_mb: 8000, runtime: 120}

  transformer_head:
    matrix:
      alpha: ${transformer.alphas}
      seed: ${transformer.seeds}
    wdir: ..
    cmd: sh workflow/launch transformer/head ${item.alpha} ${item.seed}
    deps:
      - workflow/keys/transformer/head.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/parses.parquet
      - data/word_vectors.safetensors
      - extensions/models/runs/${item.alpha}-${item.seed}
    params: [head]
    outs:
      - extensions/models/heads/${item.alpha}-${item.seed}

  transformer_choose:
    wdir: ..
    cmd: sh workflow/launch transformer/choose
    deps: [workflow/keys/transformer/choose.txt, extensions/models/heads]
    params: [transformer.alphas, transformer.seeds, metric]
    outs:
      - results/extensions/transformer-choice.json: {cache: false}

  transformer_evaluate:
    wdir: ..
    cmd: sh workflow/launch transformer/evaluate
    deps:
      - workflow/keys/transformer/evaluate.txt
      - data/pairs
      - data/parses.parquet
      - data/word_vectors.safetensors
      - extensions/models/encoder
      - extensions/models/runs
      - extensions/models/heads
      - results/extensions/transformer-choice.json
    params: [corpus, transformer, compare]
    outs:
      - extensions/data/transformer.parquet
      - results/extensions/transformer.json: {cache: false}
    metrics:
      - results/extensions/metrics.json: {cache: false}

  transformer_export:
    wdir: ..
    cmd: sh workflow/launch transformer/export
    deps:
      - workflow/keys/transformer/export.txt
      - data/pairs/test.parquet
      - data/sources/parse
      - models/export
      - extensions/models/runs
      - extensions/models/heads
      - results/extensions/transformer-choice.json
    params: [transformer.encoder, transformer.revision]
    outs: [extensions/models/transformer]

  cross_encoder_train:
    wdir: ..
    cmd: sh workflow/launch transformer/cross_encoder_train
    deps:
      - workflow/keys/transformer/cross_encoder_train.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - extensions/models/pretrained/nli
    params: [device, cross_encoder]
    outs:
      - extensions/models/cross_encoder
    meta: *large

  cross_encoder_evaluate:
    wdir: ..
    cmd: sh workflow/launch transformer/cross_encoder_evaluate
    deps:
      - workflow/keys/transformer/cross_encoder_evaluate.txt
      - data/pairs
      - extensions/models/cross_encoder
    params: [device, cross_encoder.seed]
    outs: [extensions/data/cross_encoder.parquet]
    metrics:
      - results/extensions/cross-encoder.json: {cache: false}
    meta: {gpu: large}

  ablation_recipes:
    wdir: ..
    cmd: sh workflow/launch siamese/variant_recipes ablations
    deps: [workflow/keys/siamese/variant_recipes.txt, workflow/keys/encoders, models/relatedness/dlstm.safetensors, models/tuned/network]
    params: [ablations.variants, encoder, encoders, metric, starts, initialize, pretrain, train, tuned]
    outs: [extensions/models/ablations/recipes]

  ablation:
    foreach: ${ablations.variants}
    do:
      wdir: ..
      cmd: sh workflow/launch siamese/variant ablations ${key}
      deps:
        - workflow/keys/siamese/variant.txt
        - extensions/models/ablations/recipes/${key}.json
        - data/encoded/pretrain.safetensors
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
      params: [seeds, device]
      outs:
        - extensions/models/ablations/runs/${key}
      meta: &small {gpu: small, job: *job}

  ablate_contaminated:
    wdir: ..
    cmd: sh workflow/launch ablations/contaminated
    deps:
      - workflow/keys/ablations/contaminated.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/relatedness/dlstm.safetensors
    params: [seeds, device, initialize, pretrain, train, ablations.planted_pairs, metric]
    outs: [extensions/models/CONTAMINATED]
    meta: *small

  ablations:
    wdir: ..
    cmd: sh workflow/launch ablations/evaluate
    deps:
      - workflow/keys/ablations/evaluate.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs
      - data/encoded/test.safetensors
      - data/predictions/test/dlstm.parquet
      - data/predictions/test/tuned.parquet
      - extensions/models/ablations
      - extensions/models/CONTAMINATED
    params: [ablations.planted_pairs, compare]
    outs:
      - extensions/data/ablations.parquet
      - results/extensions/ablations.json: {cache: false}

  # ---- The models of the package, and their peers

  general_download:
    wdir: ..
    cmd: sh workflow/launch package/download general
    deps:
      - workflow/keys/package/download.txt
      - src/dlstm/lab/corpora/sources/general.json
      - src/dlstm/lab/corpora/sample/general
    params: [corpus, download.timeout, download.retries]
    outs:
      - extensions/data/general/raw

  general_language:
    wdir: ..
    cmd: sh workflow/launch package/general_language
    deps:
      - workflow/keys/package/general_language.txt
      - extensions/data/general/raw
    outs:
      - extensions/models/language

  general_prepare:
    wdir: ..
    cmd: sh workflow/launch package/general_prepare
    deps:
      - workflow/keys/package/general_prepare.txt
      - extensions/data/general/raw
      - data/pairs
    outs:
      - extensions/data/general/train
      - extensions/data/general/dev
      - extensions/data/general/test
      - results/extensions/general-pairs.json: {cache: false}

  general_train:
    wdir: ..
    cmd: sh workflow/launch package/general_train
    deps:
      - workflow/keys/package/general_train.txt
      - extensions/data/general/train
      - extensions/data/general/dev
      - extensions/models/language
    params: [general.seed, general.edits, general.lstm, general.network, general.lstm_share, general.cosine_share]
    outs: [extensions/models/general_networks, extensions/data/general/edits.parquet]
    meta: {job: *job}

  general_head:
    wdir: ..
    cmd: sh workflow/launch package/general_head
    deps:
      - workflow/keys/package/general_head.txt
      - extensions/data/general/train
      - extensions/data/general/dev
      - extensions/data/general/edits.parquet
      - extensions/models/language
      - extensions/models/general_networks
    params: [corpus, general.seed, general.label_edits, general.entailment]
    outs: [extensions/models/general]
    metrics:
      - results/extensions/general-dev.json: {cache: false}

  pretrained_download:
    wdir: ..
    cmd: sh workflow/launch package/pretrained_download
    deps:
      - workflow/keys/package/pretrained_download.txt
      - data/sources/pretrained
    params: [pretrained]
    outs:
      - extensions/models/pretrained/encoder
      - extensions/models/pretrained/nli

  wordwise_download:
    foreach: &sums [wordwise, multilingual]
    do:
      wdir: ..
      cmd: sh workflow/launch package/wordwise_download ${item}
      deps:
        - workflow/keys/package/wordwise_download.txt
        - data/sources/${item}.encoder
      params:
        - ${item}.encoder
        - ${item}.layers
      outs:
        - extensions/models/${item}_parts/encoder

  wordwise_adapt:
    foreach: *sums
    do:
      wdir: ..
      cmd: sh workflow/launch package/wordwise_adapt ${item}
      deps:
        - workflow/keys/package/wordwise_adapt.txt
        - extensions/data/general/train
        - extensions/models/language
        - extensions/models/${item}_parts/encoder
      params:
        - device
        - ${item}.layers
        - ${item}.seed
        - ${item}.adapter
      outs:
        - extensions/models/${item}_parts/adapter.safetensors
      meta: *large

  wordwise_train:
    foreach: *sums
    do:
      wdir: ..
      cmd: sh workflow/launch package/wordwise_train ${item}
      deps:
        - workflow/keys/package/wordwise_train.txt
        - extensions/data/general/train
        - extensions/data/general/dev
        - extensions/models/language
        - extensions/models/${item}_parts/encoder
        - extensions/models/${item}_parts/adapter.safetensors
      params:
        - ${item}
      outs:
        - extensions/models/${item}_parts/networks
      metrics:
        - results/extensions/${item}-dev.json: {cache: false}
      meta: {job: *job}

  wordwise_labels:
    wdir: ..
    cmd: sh workflow/launch package/wordwise_labels
    deps:
      - workflow/keys/package/wordwise_labels.txt
      - extensions/models/language
      - extensions/models/wordwise_parts/networks
    params: [wordwise.seed, wordwise_labels]
    outs: [extensions/models/wordwise_labels]
    metrics:
      - results/extensions/wordwise-labels-dev.json: {cache: false}

  wordwise_folder:
    foreach: *sums
    do:
      wdir: ..
      cmd: sh workflow/launch package/wordwise_folder ${item}
      deps:
        - workflow/keys/package/wordwise_folder.txt
        - extensions/data/general/train
        - extensions/data/general/dev
        - extensions/models/language
        - extensions/models/wordwise_labels
        - extensions/models/${item}_parts/adapter.safetensors
        - extensions/models/${item}_parts/networks
      params:
        - corpus
        - ${item}
      outs:
        - extensions/models/${item}

  accurate_folder:
    wdir: ..
    cmd: sh workflow/launch package/accurate_folder
    deps:
      - workflow/keys/package/accurate_folder.txt
      - extensions/models/wordwise
    params: [pretrained.nli]
    outs: [extensions/models/accurate]

  explainer_train:
    foreach: [fit, train]
    do:
      wdir: ..
      cmd: sh workflow/launch package/explainer_train ${item}
      deps:
        - workflow/keys/package/explainer_train.txt
        - data/sources/parse
        - data/sources/ists.joint_vectors
        - data/ists/${item}
        - data/ists/parses.parquet
        - data/ists/joint_vectors.safetensors
        - extensions/models/language
        - extensions/models/pretrained/encoder
      params: [parse, ists.datasets, ists.joint_vectors, seeds, device, best, explainer]
      outs:
        - extensions/models/explainers/${item}
      meta: *small

  explainer_evaluate:
    wdir: ..
    cmd: sh workflow/launch package/explainer_evaluate
    deps:
      - workflow/keys/package/explainer_evaluate.txt
      - data/ists/dev
      - data/ists/test
      - data/ists/inputs
      - data/ists/parses.parquet
      - data/ists/joint_vectors.safetensors
      - data/ists/best_dev_predictions
      - data/ists/best_predictions
      - extensions/models/language
      - extensions/models/pretrained/encoder
      - extensions/models/explainers
    params: [ists.datasets, seeds, explainer.layers, compare]
    outs:
      - results/extensions/explainer.json: {cache: false}

  lists_download:
    wdir: ..
    cmd: sh workflow/launch package/download lists
    deps:
      - workflow/keys/package/download.txt
      - src/dlstm/lab/corpora/sources/lists.json
      - src/dlstm/lab/corpora/sample/lists
    params: [corpus, download.timeout, download.retries]
    outs:
      - extensions/data/lists

  benchmark_peers:
    wdir: ..
    cmd: sh workflow/launch package/benchmark_peers
    deps:
      - workflow/keys/package/benchmark_peers.txt
      - extensions/data/lists
      - extensions/data/general/test
      - extensions/models/pretrained/encoder
    params: [device]
    outs:
      - extensions/data/peers.safetensors
    meta: {gpu: large}

  benchmark:
    wdir: ..
    cmd: sh workflow/launch package/benchmark
    deps:
      - workflow/keys/package/benchmark.txt
      - extensions/data/lists
      - workflow/keys/encoders/${encoder}.txt
      - extensions/data/general/test
      - extensions/data/peers.safetensors
      - data/sources/parse
      - models/export
      - extensions/models/general
      - extensions/models/accurate
      - extensions/models/wordwise
      - extensions/models/multilingual
    outs:
      - results/extensions/benchmark.json: {cache: false}

  extension_tables:
    wdir: ..
    cmd: sh workflow/launch report/extension_tables
    deps:
      - workflow/keys/report/extension_tables.txt
      - results/extensions/transformer.json
      - results/extensions/ablations.json
      - results/extensions/cross-encoder.json
      - results/extensions/benchmark.json
      - results/extensions/explainer.json
      - benchmarks/inference.json
    params: [corpus, transformer.encoder, transformer.revision, pretrained.nli, compare.confidence, figures.dpi]
    outs:
      - results/extensions/tables: {cache: false}
      - results/extensions/figures: {cache: false}

  ship:
    wdir: ..
    cmd: sh workflow/launch package/ship
    deps:
      - workflow/keys/package/ship.txt
      - models/export
      - extensions/models/general
      - extensions/models/accurate
      - extensions/models/wordwise
      - extensions/models/multilingual
      - extensions/models/explainers/train
      - results/extensions/benchmark.json
      - src/dlstm/lab/report/templates
    params: [pretrained.encoder, explainer.layers]
    outs: [extensions/models/to_ship]
    meta: {on_demand: true}
