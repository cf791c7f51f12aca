# The DAG for your own pairs. `dlstm init` makes a plain dvc.yaml of it, less the stages of `transformer` and `wordwise`
# unless params.yaml asks for them. The stages under `shared` are those of dvc.yaml. For them, `stages` has only what differs.

shared: [summarize, keys, download, prepare, parse, embeddings, test_sets, initialize, pretrain, train, choose, evaluate,
  entailment_fit, entailment, tuned_train, tuned_head, tuned_evaluate, evaluate_dev, compare, examples, variant_recipes,
  variant, variant_folder, variant_predict, variants, peers, scores, provenance, exported, export_paper, tables, figures,
  experiments, report]

stages:
  summarize:
    deps:
      - workflow/keys/report/summarize.txt
      - results/metrics/sweep.json
      - results/metrics/choice.json
      - results/metrics/entailment-malstm.json
      - results/metrics/entailment-dlstm.json
      - results/metrics/tuned.json
      - results/metrics/dev.json
      - results/metrics/selection.json
      - results/metrics/models.json

  pretrain:
    do:
      meta: {on_demand: false}  # or `dvc status` would name them for ever. With no pairs, they copy their start

  tuned_train:
    cmd: sh workflow/launch own/tuned_train
    deps:
      - workflow/keys/own/tuned_train.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
    params: [seeds, device, encoder, tuned, select.alphas, metric]
    metrics:
      - results/metrics/tuned-choice.json: {cache: false}
    meta:
      gpu: small
      job: {mem_mb: 4000, runtime: 120}

  provenance:
    deps:
      - workflow/keys/models/provenance.txt
      - workflow/keys/encoders/${encoder}.txt
      - workflow/keys/siamese
      - workflow/keys/own
      - data/raw
      - data/sources/own.train
      - data/sources/own.dev
      - data/sources/own.test
      - results/metrics/parse.json
      - results/metrics/sweep.json
      - results/metrics/tuned.json
    params: [corpus, seeds, encoder]

  exported:
    deps:
      - workflow/keys/models/exported.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/sources/parse
      - models/export
      - src/dlstm/shipped/general/dictionary.safetensors
      - src/dlstm/shipped/sick/aligner
      - src/dlstm/shipped/explainer

  experiments:
    deps:
      - workflow/keys/report/experiments.txt
      - results/scores.csv
      - results/metrics/sets.json
      - results/metrics/variants.json
      - results/metrics/study.json

  report:
    deps:
      - workflow/keys/report/report.txt
      - src/dlstm/lab/report/templates
      - src/dlstm/explain/templates
      - results/metrics.json
      - results/metrics/significance.json
      - results/metrics/variants.json
      - results/metrics/claims.json
      - results/metrics/pairs.json
      - results/metrics/errors.json
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/provenance.json
      - results/exported.json
      - results/tables
      - results/figures

  # ---- The candidates, the choice among them, and its export

  tuned_folder:
    cmd: sh workflow/launch own/tuned_folder
    deps:
      - workflow/keys/own/tuned_folder.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/train.parquet
      - data/pairs/score_range.json
      - data/sources/parse
      - data/sources/embeddings
      - models/tuned
      - results/metrics/parse.json
    params: [parse, embeddings]
    outs: [models/candidates/tuned]

  refit_train:
    cmd: sh workflow/launch own/refit_train
    deps: [workflow/keys/own/refit_train.txt, data/pairs/train.parquet, data/pairs/score_range.json, src/dlstm/shipped/general]
    params: [seeds, refit.epochs, refit.learning_rate]
    outs: [models/refitted]
    meta: {exact: false}

  refit:
    cmd: sh workflow/launch own/refit
    deps:
      - workflow/keys/own/refit.txt
      - data/pairs/train.parquet
      - data/pairs/score_range.json
      - models/refitted
      - src/dlstm/shipped/general
    params: [seeds, refit]
    outs: [models/candidates/general, models/candidates/refitted]
    meta: {exact: false}

  transformer_download:
    cmd: sh workflow/launch transformer/download
    deps: [workflow/keys/transformer/download.txt, data/sources/transformer.encoder]
    params: [transformer.encoder, transformer.revision]
    outs: [extensions/models/encoder]

  transformer_train:  # with α = 0: the mask does not help a transformer
    cmd: sh workflow/launch transformer/train 0.0 ${transformer.seeds[0]}
    deps:
      - workflow/keys/transformer/train.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/parses.parquet
      - extensions/models/encoder
    params: [device, transformer.training]
    outs:
      - extensions/models/runs/0.0-${transformer.seeds[0]}
    meta:
      gpu: large
      job: {mem_mb: 8000, runtime: 120}

  transformer_head:
    cmd: sh workflow/launch transformer/head 0.0 ${transformer.seeds[0]}
    deps:
      - workflow/keys/transformer/head.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/parses.parquet
      - data/word_vectors.safetensors
      - extensions/models/runs/0.0-${transformer.seeds[0]}
    params: [head]
    outs:
      - extensions/models/heads/0.0-${transformer.seeds[0]}

  transformer_folder:
    cmd: sh workflow/launch own/transformer_folder
    deps:
      - workflow/keys/own/transformer_folder.txt
      - extensions/models/runs/0.0-${transformer.seeds[0]}
      - extensions/models/heads/0.0-${transformer.seeds[0]}
      - models/candidates/tuned
    params: [transformer.encoder, transformer.revision, transformer.seeds]
    outs: [models/candidates/transformer]

  wordwise_refit:
    cmd: sh workflow/launch own/wordwise_refit
    deps:
      - workflow/keys/own/wordwise_refit.txt
      - data/pairs/train.parquet
      - data/pairs/score_range.json
      - src/dlstm/shipped/general
      - src/dlstm/shipped/wordwise
    params: [seeds, refit.epochs, refit.learning_rate]
    outs: [models/refitted_wordwise]
    meta: {exact: false}

  wordwise_folder:
    cmd: sh workflow/launch own/wordwise_folder
    deps:
      - workflow/keys/own/wordwise_folder.txt
      - data/pairs/train.parquet
      - data/pairs/score_range.json
      - models/refitted_wordwise
      - src/dlstm/shipped/general
      - src/dlstm/shipped/wordwise
    params: [seeds, refit]
    outs: [models/candidates/wordwise]
    meta: {exact: false}

  candidates_predict:
    cmd: sh workflow/launch own/candidates_predict
    deps:
      - workflow/keys/own/candidates_predict.txt
      - data/pairs/dev.parquet
      - data/pairs/test.parquet
      - data/test_sets
      - data/sources/parse
      - models/candidates
    params: [select.models]
    outs: [data/predictions/dev/candidates.parquet, data/predictions/test/candidates.parquet]
    meta: {exact: false}

  select:
    cmd: sh workflow/launch own/select
    deps: [workflow/keys/own/select.txt, data/pairs/dev.parquet, data/predictions/dev, models/candidates, models/variants]
    params: [select.models, metric]
    metrics:
      - results/metrics/selection.json: {cache: false}

  assess:
    cmd: sh workflow/launch own/assess
    deps:
      - workflow/keys/own/assess.txt
      - data/pairs
      - data/predictions/dev
      - data/predictions/test
      - results/metrics/selection.json
    params: [compare, metric]
    outs:
      - results/metrics/models.json: {cache: false}
      - results/metrics/errors.json: {cache: false}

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

  export:
    cmd: sh workflow/launch own/export
    deps:
      - workflow/keys/own/export.txt
      - data/pairs
      - models/candidates
      - models/variants
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/provenance.json
      - src/dlstm/lab/report/templates
    params: [own, compare.confidence]
    outs: [models/export]

  exported_predict:
    cmd: sh workflow/launch own/exported_predict
    deps:
      - workflow/keys/own/exported_predict.txt
      - data/pairs
      - data/predictions/dev
      - data/predictions/test
      - results/metrics/selection.json
    outs: [data/predictions/exported.parquet]
    meta: {exact: false}
