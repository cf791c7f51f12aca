# The DAG for your own pairs: `dvc repro` runs it, and the Snakefile derives its rules from it.
# `dlstm init` leaves out the stages of `transformer`, `wordwise` and `pretrain` unless params.yaml asks for them.

stages:
  summarize:  # the headline metrics. `dvc exp show` has its columns in the order of this file
    cmd: sh workflow/launch report/summarize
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
    params: [corpus]
    metrics:
      - results/metrics.json: {cache: false}

  keys:
    cmd: sh workflow/launch keys
    deps:
      - src/dlstm
      - workflow/scripts
      - workflow/launch
      - constraints.txt
    params: [encoder, encoders, variants, peers, device, own.train, own.dev, own.test, parse, embeddings]
    outs:
      - workflow/keys: {cache: false}
      - data/environment/link/intact: {cache: false, persist: true}  # an upgrade of a library breaks the link
      # For each of these params, a link to the file that it names, or the version of the model.
      - data/sources/own.train: {cache: false}
      - data/sources/own.dev: {cache: false}
      - data/sources/own.test: {cache: false}
      - data/sources/peers: {cache: false}
      - data/sources/parse: {cache: false}
      - data/sources/embeddings: {cache: false}
      - data/sources/ists.align_vectors: {cache: false}
      - data/sources/ists.joint_vectors: {cache: false}
    meta: {before_planning: true}

  # ---- The D-LSTM, as in the paper and with a better recipe

  download:
    cmd: sh workflow/launch siamese/download
    deps:
      - workflow/keys/siamese/download.txt
      - src/dlstm/corpora/sources/relatedness.json
      - src/dlstm/corpora/sample/relatedness
    params: [corpus, download]
    outs: [data/raw/relatedness]

  prepare:
    cmd: sh workflow/launch siamese/prepare
    deps:
      - workflow/keys/siamese/prepare.txt
      - data/raw/relatedness
      - data/sources/own.train
      - data/sources/own.dev
      - data/sources/own.test
    params: [corpus, own]
    outs: [data/pairs]
    metrics:
      - results/metrics/pairs.json: {cache: false}

  parse:
    cmd: sh workflow/launch siamese/parse
    deps: [workflow/keys/siamese/parse.txt, data/pairs, data/sources/parse]
    params: [device, parse]
    outs: [data/parses.parquet]
    metrics:
      - results/metrics/parse.json: {cache: false}
    meta: {gpu: parser}

  embeddings:
    cmd: sh workflow/launch siamese/embeddings
    deps: [workflow/keys/siamese/embeddings.txt, data/pairs, data/parses.parquet, data/sources/embeddings]
    params: [embeddings]
    outs: [data/encoded, data/word_vectors.safetensors]
    metrics:
      - results/metrics/embeddings.json: {cache: false}

  initialize:
    cmd: sh workflow/launch siamese/initialize
    deps:
      - workflow/keys/siamese/initialize.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
    params: [alphas, seeds, encoder, initialize]
    outs: [models/relatedness/scratch]

  train:
    matrix:
      alpha: ${alphas}
      start: ${starts}
    cmd: sh workflow/launch siamese/pretrain_and_train ${item.alpha} ${item.start}
    deps:
      - workflow/keys/siamese/pretrain_and_train.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/pretrain.safetensors
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
      - models/relatedness/scratch/${item.alpha}.safetensors
    params:
      - device
      - pretrain
      - train
      - metric
    outs:
      - models/relatedness/sweep/${item.alpha}-${item.start}
    meta: &training
      gpu: small
      job: {mem_mb: 4000, runtime: 60}

  choose:
    cmd: sh workflow/launch siamese/choose
    deps: [workflow/keys/siamese/choose.txt, models/relatedness/sweep]
    params: [alphas, starts]
    outs: [models/relatedness/malstm.safetensors, models/relatedness/dlstm.safetensors]
    metrics:
      - results/metrics/choice.json: {cache: false}
    plots:
      - results/plots/curves: {cache: false, x: epoch, y: dev_pearson}

  evaluate:
    cmd: sh workflow/launch siamese/evaluate
    deps:
      - workflow/keys/siamese/evaluate.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs
      - data/encoded/test.safetensors
      - models/relatedness/sweep
    params: [alphas, starts, seeds]
    outs:
      - data/predictions/relatedness.parquet
      - results/metrics/sweep.json: {cache: false}  # too long for `dvc metrics diff`
      - results/metrics/sweep-curves.csv: {cache: false}
    plots:
      - results/plots/alpha: {cache: false, x: alpha, y: test_pearson}

  entailment_fit:
    foreach: [malstm, dlstm]
    do:
      cmd: sh workflow/launch siamese/entailment_fit ${item}
      deps:
        - workflow/keys/siamese/entailment_fit.txt
        - workflow/keys/encoders/${encoder}.txt
        - data/pairs/train.parquet
        - data/pairs/dev.parquet
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
        - models/relatedness/${item}.safetensors
      params: [entailment]
      outs:
        - models/entailment/${item}.safetensors

  entailment:
    foreach: [malstm, dlstm]
    do:
      cmd: sh workflow/launch siamese/entailment ${item}
      deps:
        - workflow/keys/siamese/entailment.txt
        - workflow/keys/encoders/${encoder}.txt
        - data/pairs/test.parquet
        - data/encoded/test.safetensors
        - models/relatedness/${item}.safetensors
        - models/entailment/${item}.safetensors
      outs:
        - data/predictions/entailment-${item}.parquet
      metrics:
        - results/metrics/entailment-${item}.json: {cache: false}

  tuned_train:
    cmd: sh workflow/launch own/tuned_train
    deps:
      - workflow/keys/own/tuned_train.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
    params: [seeds, device, encoder, tuned, select.alphas, metric]
    outs: [models/tuned/network]
    metrics:
      - results/metrics/tuned-choice.json: {cache: false}
    meta:
      gpu: small
      job: {mem_mb: 4000, runtime: 120}

  tuned_head:
    cmd: sh workflow/launch siamese/tuned_head
    deps:
      - workflow/keys/siamese/tuned_head.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/tuned/network
    params: [head]
    outs: [models/tuned/heads]

  tuned_evaluate:
    cmd: sh workflow/launch siamese/tuned_evaluate
    deps:
      - workflow/keys/siamese/tuned_evaluate.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs
      - data/encoded/test.safetensors
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/tuned
    outs: [data/predictions/tuned]
    metrics:
      - results/metrics/tuned.json: {cache: false}
    plots:
      - results/plots/exported.csv: {cache: false, x: epoch, y: dev_pearson}

  evaluate_dev:
    cmd: sh workflow/launch siamese/evaluate_dev
    deps:
      - workflow/keys/siamese/evaluate_dev.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/encoded/dev.safetensors
      - models/relatedness/malstm.safetensors
      - models/relatedness/dlstm.safetensors
      - models/tuned/network
    outs: [data/dev_predictions.parquet]
    metrics:
      - results/metrics/dev.json: {cache: false}

  compare:
    cmd: sh workflow/launch siamese/compare
    deps:
      - workflow/keys/siamese/compare.txt
      - data/pairs/test.parquet
      - data/predictions
      - models/relatedness/sweep
      - results/metrics/choice.json
    params: [corpus, alphas, starts, compare, encoder]
    outs:
      - results/metrics/significance.json: {cache: false}
      - results/metrics/without-worst.json: {cache: false}
      - results/metrics/claims.json: {cache: false}

  examples:
    cmd: sh workflow/launch siamese/examples
    deps:
      - workflow/keys/siamese/examples.txt
      - data/pairs/test.parquet
      - data/parses.parquet
      - data/predictions/relatedness.parquet
      - results/metrics/choice.json
    params: [corpus]
    outs:
      - results/metrics/examples.json: {cache: false}

  # ---- Your variants and peers

  variant_recipes:
    cmd: sh workflow/launch siamese/variant_recipes
    deps: [workflow/keys/siamese/variant_recipes.txt, workflow/keys/encoders, models/relatedness/dlstm.safetensors, models/tuned/network]
    params: [variants, encoder, encoders, metric, starts, initialize, pretrain, train, tuned]
    outs: [models/variants/recipes]

  variant:
    foreach: ${variants}
    do:
      cmd: sh workflow/launch siamese/variant ${key}
      deps:
        - workflow/keys/siamese/variant.txt
        - models/variants/recipes/${key}.json
        - data/encoded/pretrain.safetensors
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
      params: [seeds, device]
      outs:
        - models/variants/runs/${key}
      meta: *training

  variants:
    cmd: sh workflow/launch siamese/variants
    deps: [workflow/keys/siamese/variants.txt, data/pairs, data/encoded, data/dev_predictions.parquet, models/variants]
    params: [variants, metric, compare]
    metrics:
      - results/metrics/variants.json: {cache: false}

  peers:
    cmd: sh workflow/launch models/peers
    deps: [workflow/keys/models/peers.txt, data/pairs/dev.parquet, data/pairs/test.parquet, data/sources/peers]
    params: [peers, device]
    outs: [data/peers.safetensors]
    meta: {gpu: large, exact: false}

  # ---- The candidates, and the choice among them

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
      - src/dlstm/shipped/sick/aligner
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

  select:
    cmd: sh workflow/launch own/select
    deps:
      - workflow/keys/own/select.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/dev.parquet
      - data/sources/parse
      - models/candidates
    params: [select.models, metric]
    metrics:
      - results/metrics/selection.json: {cache: false}

  assess:
    cmd: sh workflow/launch own/assess
    deps:
      - workflow/keys/own/assess.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/dev.parquet
      - data/pairs/test.parquet
      - data/peers.safetensors
      - data/sources/parse
      - models/candidates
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

  # ---- The exported model, and the report

  provenance:
    cmd: sh workflow/launch models/provenance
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
    outs:
      - results/provenance.json: {cache: false}

  export:
    cmd: sh workflow/launch own/export
    deps:
      - workflow/keys/own/export.txt
      - data/pairs
      - models/candidates
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/provenance.json
      - src/dlstm/lab/report/templates
    params: [own, compare.confidence]
    outs: [models/export]

  exported:
    cmd: sh workflow/launch models/exported
    deps:
      - workflow/keys/models/exported.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/sources/parse
      - models/export
      - src/dlstm/shipped/general/dictionary.safetensors
      - src/dlstm/shipped/sick/aligner
    outs:
      - results/exported.json: {cache: false}
    meta: &inexact {exact: false}

  export_paper:
    foreach: [malstm, dlstm]
    do:
      cmd: sh workflow/launch models/export_paper ${item}
      deps:
        - workflow/keys/models/export_paper.txt
        - workflow/keys/encoders/${encoder}.txt
        - data/pairs
        - data/predictions
        - data/sources/parse
        - data/sources/embeddings
        - models/relatedness/sweep
        - models/entailment/${item}.safetensors
        - results/metrics/choice.json
        - results/metrics/parse.json
      params: [corpus, parse, embeddings]
      outs:
        - models/${item}

  exported_predict:
    cmd: sh workflow/launch own/exported_predict
    deps: [workflow/keys/own/exported_predict.txt, data/pairs/dev.parquet, data/pairs/test.parquet, data/sources/parse, models/export]
    outs: [data/exported.safetensors]
    meta: {exact: false}

  tables:
    cmd: sh workflow/launch report/tables
    deps:
      - workflow/keys/report/tables.txt
      - results/metrics/sweep.json
      - results/metrics/choice.json
      - results/metrics/entailment-malstm.json
      - results/metrics/entailment-dlstm.json
      - results/metrics/tuned.json
      - results/metrics/significance.json
      - results/metrics/without-worst.json
      - results/metrics/examples.json
    params: [corpus, alphas, starts, compare.confidence, encoder, seeds]
    outs:
      - results/tables/dlstm: {cache: false}

  figures:
    cmd: sh workflow/launch report/figures
    deps: [workflow/keys/report/figures.txt, results/metrics/sweep.json, results/metrics/sweep-curves.csv, results/metrics/choice.json]
    params: [corpus, alphas, starts, figures, encoder]
    outs:
      - results/figures/dlstm: {cache: false}
    meta: *inexact

  experiments:
    cmd: sh workflow/launch report/experiments
    deps: [workflow/keys/report/experiments.txt, results/metrics/variants.json]
    params: [corpus, encoder, seeds, metric, compare.confidence, figures.dpi]
    outs:
      - results/tables/experiments: {cache: false}
      - results/figures/experiments: {cache: false}
    meta: {exact: false}

  report:
    cmd: sh workflow/launch report/report
    deps:
      - workflow/keys/report/report.txt
      - src/dlstm/lab/report/templates
      - src/dlstm/models/templates
      - results/metrics.json
      - results/metrics/significance.json
      - results/metrics/variants.json
      - results/metrics/claims.json
      - results/metrics/errors.json
      - results/metrics/selection.json
      - results/metrics/models.json
      - results/provenance.json
      - results/exported.json
      - results/tables
      - results/figures
    params:
      - params.yaml: null # all of it: the page shows it, and a key that no stage reads is still checked
    outs:
      - results/report.html: {cache: false}
    meta: *inexact
