# What `dlstm init --data` adds to dvc.yaml, or replaces in it. Only `--transformer` adds the transformer_ stages.

stages:
  tuned_train:
    cmd: sh workflow/launch own/tuned_train
    deps: [workflow/keys/own/tuned_train.txt, data/encoded/train.safetensors, data/encoded/dev.safetensors]
    params: [seeds, device, encoder, tuned, select.alphas]
    outs: [models/tuned/network]
    metrics:
      - results/metrics/tuned-choice.json: {cache: false}
    meta:
      job: {mem_mb: 4000, runtime: 120}

  tuned_folder:
    cmd: sh workflow/launch own/tuned_folder
    deps:
      - workflow/keys/own/tuned_folder.txt
      - data/pairs/score_range.json
      - data/sources/parse
      - data/sources/embeddings
      - models/tuned
      - results/metrics/parse.json
      - src/dlstm/shipped/sick/aligner
    params: [parse, embeddings]
    outs: [models/candidates/tuned]

  refit:
    cmd: sh workflow/launch own/refit
    deps: [workflow/keys/own/refit.txt, data/pairs/train.parquet, data/pairs/score_range.json, src/dlstm/shipped/general]
    params: [seeds, refit]
    outs: [models/candidates/general, models/candidates/refitted]
    meta: {exact: false}

  transformer_download:
    cmd: sh workflow/launch extensions/transformer_download
    deps: [workflow/keys/extensions/transformer_download.txt]
    params: [transformer.encoder, transformer.revision]
    outs: [extensions/models/encoder]

  transformer_train:  # with α = 0: the mask does not help a transformer
    cmd: sh workflow/launch extensions/transformer_train 0.0 ${transformer.seeds[0]}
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
      - extensions/models/runs/0.0-${transformer.seeds[0]}
    meta:
      job: {mem_mb: 8000, runtime: 120}

  transformer_folder:
    cmd: sh workflow/launch own/transformer_folder
    deps:
      - workflow/keys/own/transformer_folder.txt
      - extensions/models/runs/0.0-${transformer.seeds[0]}
      - models/candidates/tuned
    params: [transformer.encoder, transformer.revision, transformer.seeds]
    outs: [models/candidates/transformer]

  select:
    cmd: sh workflow/launch own/select
    deps: [workflow/keys/own/select.txt, data/pairs/dev.parquet, data/sources/parse, models/candidates]
    params: [select.models]
    metrics:
      - results/metrics/selection.json: {cache: false}

  assess:
    cmd: sh workflow/launch own/assess
    deps:
      - workflow/keys/own/assess.txt
      - data/pairs/test.parquet
      - data/sources/parse
      - models/candidates
      - results/metrics/selection.json
    params: [compare]
    outs:
      - results/metrics/errors.json: {cache: false}
    metrics:
      - results/metrics/models.json: {cache: false}

  export:
    cmd: sh workflow/launch own/export
    deps:
      - workflow/keys/own/export.txt
      - data/pairs
      - models/candidates
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/provenance.json
      - src/dlstm/report/templates
    params: [own, compare.confidence]
    outs: [models/export]

  answer:
    cmd: sh workflow/launch own/answer
    deps:
      - workflow/keys/own/answer.txt
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/metrics/errors.json
    params: [compare.confidence, figures.dpi]
    outs:
      - results/tables/answer: {cache: false}
      - results/figures/answer: {cache: false}
