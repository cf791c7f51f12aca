# The DAG: `dvc repro` runs it, and the Snakefile derives its rules from it.
#
# A stage depends on its key in workflow/keys/, which stands for the code and libraries that it runs.
# `meta` is for Snakemake and for `./run verify`. docs/extending.md explains both.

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
      - results/metrics/ists-dev.json
      - results/metrics/ists.json
    params: [corpus]
    metrics:
      - results/metrics.json: {cache: false}

  keys:
    cmd: sh workflow/launch keys
    deps:
      - src
      - workflow/scripts
      - workflow/launch
      - constraints.txt
    params:
      - params.yaml:  # all of it: any param may name a file, or bring code into use
    outs:
      - workflow/keys: {cache: false, persist: true}  # the last ones stay, so that it can say what changed
      - data/environment/link/intact: {cache: false, persist: true}  # an upgrade of a library breaks the link
      - data/key_hashes.json  # by which `dlstm compare` sees that a stage of a commit ran with an earlier key
      # For each of these params, a link to the file that it names, or the version of the model.
      - data/sources/own.train: {cache: false}
      - data/sources/own.dev: {cache: false}
      - data/sources/own.test: {cache: false}
      - data/sources/peers: {cache: false}
      - data/sources/test_sets: {cache: false}
      - data/sources/transformer.encoder: {cache: false}
      - data/sources/wordwise.encoder: {cache: false}
      - data/sources/multilingual.encoder: {cache: false}
      - data/sources/pretrained: {cache: false}
      - data/sources/parse: {cache: false}
      - data/sources/embeddings: {cache: false}
      - data/sources/ists.align_vectors: {cache: false}
      - data/sources/ists.joint_vectors: {cache: false}
      # Links to the model folders and the code that lie elsewhere. `persist` keeps DVC from deleting through them.
      - data/watched/1: {cache: false, persist: true}
      - data/watched/2: {cache: false, persist: true}
      - data/watched/3: {cache: false, persist: true}
      - data/watched/4: {cache: false, persist: true}
      - data/watched/5: {cache: false, persist: true}
      - data/watched/6: {cache: false, persist: true}
      - data/watched/7: {cache: false, persist: true}
      - data/watched/8: {cache: false, persist: true}
      - data/watched/9: {cache: false, persist: true}
      - data/watched/10: {cache: false, persist: true}
      - data/watched/11: {cache: false, persist: true}
      - data/watched/12: {cache: false, persist: true}
    meta: {before_planning: true}  # Snakemake runs it first, every time

  # ---- Zhu et al. 2018: D-LSTM. Its code and scripts are named `siamese`

  download:
    cmd: sh workflow/launch download relatedness
    deps:
      - workflow/keys/download.txt
      - src/dlstm/lab/corpora/sources/relatedness.json
      - src/dlstm/lab/corpora/sample/relatedness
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

  test_sets:
    cmd: sh workflow/launch siamese/test_sets
    deps:
      - workflow/keys/siamese/test_sets.txt
      - src/dlstm/lab/corpora/sources/relatedness.json
      - src/dlstm/lab/corpora/sources/general.json
      - data/sources/test_sets
      - data/sources/parse
      - data/sources/embeddings
    params: [test_sets, own.first, own.second, own.score, download.timeout, download.retries, device, parse, embeddings]
    outs: [data/test_sets, data/encoded_test_sets]
    meta: {gpu: parser}

  initialize:
    cmd: sh workflow/launch siamese/initialize
    deps:
      - workflow/keys/siamese/initialize.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
    params: [alphas, seeds, encoder, initialize]
    outs: [models/relatedness/scratch]

  pretrain:
    foreach: ${alphas}
    do:
      cmd: sh workflow/launch siamese/pretrain ${item}
      deps:
        - workflow/keys/siamese/pretrain.txt
        - workflow/keys/encoders/${encoder}.txt
        - data/encoded/pretrain.safetensors
        - data/encoded/dev.safetensors
        - models/relatedness/scratch/${item}.safetensors
      params: [device, pretrain]
      outs:
        - models/relatedness/pretrained/${item}.safetensors
      meta: {on_demand: true, gpu: small, job: {mem_mb: 4000, runtime: 60}}

  train:
    matrix:
      alpha: ${alphas}
      start: ${starts}
    cmd: sh workflow/launch siamese/train ${item.alpha} ${item.start}
    deps:
      - workflow/keys/siamese/train.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
      - models/relatedness/${item.start}/${item.alpha}.safetensors
    params: [device, train, metric]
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
    params: [alphas, starts]
    outs:
      - data/predictions/sweep.parquet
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
        - data/pairs
        - data/test_sets
        - data/encoded/test.safetensors
        - data/encoded_test_sets
        - models/relatedness/${item}.safetensors
        - models/entailment/${item}.safetensors
      params: [starts]
      outs:
        - data/predictions/test/${item}.parquet
      metrics:
        - results/metrics/entailment-${item}.json: {cache: false}

  tuned_train:
    cmd: sh workflow/launch siamese/tuned_train
    deps:
      - workflow/keys/siamese/tuned_train.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
    params: [seeds, device, encoder, tuned, metric]
    outs: [models/tuned/network]
    meta: *training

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
      - data/test_sets
      - data/encoded/test.safetensors
      - data/encoded_test_sets
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/tuned
    outs: [data/predictions/test/tuned.parquet]
    metrics:
      - results/metrics/tuned.json: {cache: false}
    plots:
      - results/plots/exported.csv: {cache: false, x: epoch, y: dev_pearson}

  evaluate_dev:
    cmd: sh workflow/launch siamese/evaluate_dev
    deps:
      - workflow/keys/siamese/evaluate_dev.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs/pretrain.parquet
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/pairs/score_range.json
      - data/encoded/dev.safetensors
      - models/relatedness/malstm.safetensors
      - models/relatedness/dlstm.safetensors
      - models/tuned/network
    params: [starts]
    outs: [data/predictions/dev/headline.parquet]
    metrics:
      - results/metrics/dev.json: {cache: false}

  compare:
    cmd: sh workflow/launch siamese/compare
    deps:
      - workflow/keys/siamese/compare.txt
      - data/pairs/test.parquet
      - data/predictions/sweep.parquet
      - data/predictions/test/malstm.parquet
      - data/predictions/test/dlstm.parquet
      - data/predictions/test/tuned.parquet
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
      - data/predictions/sweep.parquet
      - results/metrics/choice.json
    params: [corpus]
    outs:
      - results/metrics/examples.json: {cache: false}

  # ---- Your variants and peers, and the scores of every system

  variant_recipes:
    cmd: sh workflow/launch siamese/variant_recipes variants
    deps: [workflow/keys/siamese/variant_recipes.txt, workflow/keys/encoders, models/relatedness/dlstm.safetensors, models/tuned/network]
    params: [variants, encoder, encoders, metric, starts, initialize, pretrain, train, tuned]
    outs: [models/variant_training/recipes, models/variants/README.txt]

  variant:
    foreach: ${variants}
    do:
      cmd: sh workflow/launch siamese/variant variants ${key}
      deps:
        - workflow/keys/siamese/variant.txt
        - models/variant_training/recipes/${key}.json
        - data/encoded/pretrain.safetensors
        - data/encoded/train.safetensors
        - data/encoded/dev.safetensors
      params: [seeds, device]
      outs:
        - models/variant_training/runs/${key}
      meta: *training

  variant_folder:
    foreach: ${variants}
    do:
      cmd: sh workflow/launch models/variant_folder ${key}
      deps:
        - workflow/keys/models/variant_folder.txt
        - data/pairs/pretrain.parquet
        - data/pairs/train.parquet
        - data/pairs/dev.parquet
        - data/pairs/score_range.json
        - data/sources/parse
        - data/sources/embeddings
        - models/variant_training/recipes/${key}.json
        - models/variant_training/runs/${key}
        - results/metrics/parse.json
      params: [corpus, parse, embeddings]
      outs:
        - models/variants/${key}

  variant_predict:
    cmd: sh workflow/launch siamese/variant_predict
    deps:
      - workflow/keys/siamese/variant_predict.txt
      - data/pairs
      - data/test_sets
      - data/encoded
      - data/encoded_test_sets
      - models/variant_training
    params: [variants]
    outs: [data/predictions/dev/variants.parquet, data/predictions/test/variants.parquet]

  variants:
    cmd: sh workflow/launch siamese/variants
    deps:
      - workflow/keys/siamese/variants.txt
      - data/pairs
      - data/predictions/dev/headline.parquet
      - data/predictions/dev/variants.parquet
      - data/predictions/test/dlstm.parquet
      - data/predictions/test/tuned.parquet
      - data/predictions/test/variants.parquet
      - models/relatedness/dlstm.safetensors
      - models/tuned/network
      - models/variant_training
    params: [metric, compare]
    outs:
      - data/variant_pairs.csv
      - results/metrics/study.json: {cache: false}
    metrics:
      - results/metrics/variants.json: {cache: false}

  peers:
    cmd: sh workflow/launch models/peers
    deps: [workflow/keys/models/peers.txt, data/pairs/dev.parquet, data/pairs/test.parquet, data/test_sets, data/sources/peers]
    params: [peers, device]
    outs: [data/predictions/dev/peers.parquet, data/predictions/test/peers.parquet]
    meta: {gpu: large, exact: false}

  peer_scores:
    cmd: sh workflow/launch models/peer_scores
    deps: [workflow/keys/models/peer_scores.txt, data/pairs, data/predictions/dev, data/predictions/test]
    params: [metric, compare]
    outs:
      - results/metrics/peers.json: {cache: false}
    meta: {exact: false}

  scores:
    cmd: sh workflow/launch models/scores
    deps: [workflow/keys/models/scores.txt, data/pairs, data/test_sets, data/predictions/dev, data/predictions/test]
    params: [compare]
    outs:
      - results/scores.csv: {cache: false}
      - results/numbers.tex: {cache: false}
      - results/metrics/sets.json: {cache: false}
    meta: {exact: false}

  # ---- Lopez-Gazpio et al. 2016: iUBC. Its code and scripts are named `alignment`
  # With `ists.datasets: []`, these stages only write empty outputs.

  ists_download:
    cmd: sh workflow/launch download ists
    deps: [workflow/keys/download.txt, src/dlstm/lab/corpora/sources/ists.json, src/dlstm/lab/corpora/sample/ists]
    params: [corpus, ists.datasets, download.timeout, download.retries]
    outs: [data/raw/ists]

  ists_prepare:
    cmd: sh workflow/launch alignment/prepare
    deps: [workflow/keys/alignment/prepare.txt, data/raw/ists, data/sources/own.train, data/sources/own.dev, data/sources/own.test]
    params: [ists.datasets, curves.dataset, own]
    outs: [data/ists/train, data/ists/inputs, data/ists/test, data/ists/fit, data/ists/dev, data/ists/predictions/.gitkeep]
    metrics:
      - results/metrics/ists-pairs.json: {cache: false}

  ists_parse:
    cmd: sh workflow/launch alignment/parse
    deps: [workflow/keys/alignment/parse.txt, data/ists/train, data/ists/inputs, data/sources/parse]
    params: [ists.datasets, device, parse]
    outs: [data/ists/parses.parquet]
    meta: {gpu: parser}

  ists_embeddings:
    cmd: sh workflow/launch alignment/embeddings
    deps:
      - workflow/keys/alignment/embeddings.txt
      - data/ists/parses.parquet
      - data/sources/ists.align_vectors
      - data/sources/ists.joint_vectors
    params: [ists.datasets, ists.align_vectors, ists.joint_vectors]
    outs: [data/ists/align_vectors.safetensors, data/ists/joint_vectors.safetensors]
    metrics:
      - results/metrics/ists-embeddings.json: {cache: false}

  ists_chunk:
    cmd: sh workflow/launch alignment/chunk
    deps: [workflow/keys/alignment/chunk.txt, data/ists/train, data/ists/inputs, data/ists/parses.parquet]
    params: [ists.datasets]
    outs: [data/ists/chunked]

  ists_align:
    foreach: ${ists.datasets}
    do:
      cmd: sh workflow/launch alignment/align ${item}
      deps:
        - workflow/keys/alignment/align.txt
        - data/ists/train/${item}.json
        - data/ists/inputs/${item}.json
        - data/ists/chunked/${item}
        - data/ists/parses.parquet
        - data/ists/align_vectors.safetensors
      params: [align]
      outs:
        - data/ists/aligned/${item}

  ists_train:
    matrix:
      dataset: ${ists.datasets}
      run: [run1, run2, run3]
    cmd: sh workflow/launch alignment/train ${item.dataset} ${item.run}
    deps:
      - workflow/keys/alignment/train.txt
      - data/ists/aligned/${item.dataset}/${item.run}.json
      - data/ists/joint_vectors.safetensors
    params: [seeds, device, joint]
    outs:
      - models/ists/joint/${item.dataset}/${item.run}.safetensors
    meta: *training

  ists_curves:
    foreach: [lstm, rnn]
    do:
      cmd: sh workflow/launch alignment/curves ${item}
      deps:
        - workflow/keys/alignment/curves.txt
        - data/ists/train/${curves.dataset}.json
        - data/ists/joint_vectors.safetensors
      params: [seeds, device, joint, curves]
      outs:
        - data/ists/curves/${item}.json
      meta: *training

  ists_predict:
    foreach: ${ists.datasets}
    do:
      cmd: sh workflow/launch alignment/predict ${item}
      deps:
        - workflow/keys/alignment/predict.txt
        - data/ists/aligned/${item}
        - data/ists/joint_vectors.safetensors
        - models/ists/joint/${item}
      params: [seeds]
      outs:
        - data/ists/predictions/${item}

  ists_best:
    foreach: ${seeds}
    do:
      cmd: sh workflow/launch alignment/best ${item}
      deps: [workflow/keys/alignment/best.txt, data/ists/train, data/ists/parses.parquet, data/ists/joint_vectors.safetensors]
      params: [ists.datasets, device, best]
      outs:
        - models/ists/best/${item}
        - models/ists/control/${item}.safetensors
      meta: *training

  ists_best_predict:
    cmd: sh workflow/launch alignment/best_predict
    deps:
      - workflow/keys/alignment/best_predict.txt
      - data/ists/inputs
      - data/ists/parses.parquet
      - data/ists/joint_vectors.safetensors
      - models/ists/best
      - models/ists/control
    params: [ists.datasets, seeds]
    outs: [data/ists/best_predictions]

  ists_dev:
    cmd: sh workflow/launch alignment/dev
    deps:
      - workflow/keys/alignment/dev.txt
      - data/ists/fit
      - data/ists/dev
      - data/ists/chunked
      - data/ists/parses.parquet
      - data/ists/align_vectors.safetensors
      - data/ists/joint_vectors.safetensors
    params: [ists.datasets, seeds, device, align, joint]
    outs: [data/ists/dev_predictions]
    meta: *training

  ists_best_dev:
    cmd: sh workflow/launch alignment/best_dev
    deps: [workflow/keys/alignment/best_dev.txt, data/ists/fit, data/ists/dev, data/ists/parses.parquet, data/ists/joint_vectors.safetensors]
    params: [ists.datasets, seeds, device, best]
    outs: [data/ists/best_dev_predictions]
    meta: *training

  ists_score:
    cmd: sh workflow/launch alignment/score
    deps:
      - workflow/keys/alignment/score.txt
      - data/ists/dev
      - data/ists/dev_predictions
      - data/ists/best_dev_predictions
      - data/ists/test
      - data/ists/chunked
      - data/ists/predictions
      - data/ists/best_predictions
    params: [ists.datasets, seeds]
    outs:
      - results/metrics/ists-dev.json: {cache: false}
      - results/metrics/ists.json: {cache: false}
      - results/metrics/ists-confusion.json: {cache: false}
    metrics:
      - results/metrics/ists-chunking.json: {cache: false}

  ists_compare:
    cmd: sh workflow/launch alignment/compare
    deps: [workflow/keys/alignment/compare.txt, data/ists/test, data/ists/predictions, data/ists/best_predictions, data/ists/curves]
    params: [corpus, ists.datasets, compare]
    outs:
      - results/metrics/ists-claims.json: {cache: false}
      - results/metrics/ists-curves.json: {cache: false}

  # ---- The exported model

  provenance:
    cmd: sh workflow/launch models/provenance
    deps:
      - workflow/keys/models/provenance.txt
      - workflow/keys/encoders/${encoder}.txt
      - workflow/keys/siamese
      - workflow/keys/alignment
      - data/raw
      - data/sources/own.train
      - data/sources/own.dev
      - data/sources/own.test
      - models/ists
      - results/metrics/parse.json
      - results/metrics/sweep.json
      - results/metrics/tuned.json
      - results/metrics/ists-curves.json
    params: [corpus, seeds, encoder, ists.datasets]
    outs:
      - results/provenance.json: {cache: false}

  export:
    cmd: sh workflow/launch models/export
    deps:
      - workflow/keys/models/export.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/pairs
      - data/word_vectors.safetensors
      - data/ists/joint_vectors.safetensors
      - data/sources/parse
      - data/sources/embeddings
      - data/sources/ists.joint_vectors
      - models/tuned
      - models/ists/best
      - results/metrics/ists.json
      - results/provenance.json
    params: [corpus, seeds, parse, embeddings, ists.joint_vectors]
    outs: [models/export]
    meta: &inexact {exact: false}

  exported:
    cmd: sh workflow/launch models/exported
    deps:
      - workflow/keys/models/exported.txt
      - workflow/keys/encoders/${encoder}.txt
      - data/sources/parse
      - models/export
      - src/dlstm/shipped/general/dictionary.safetensors
    outs:
      - results/exported.json: {cache: false}
    meta: *inexact

  export_paper:
    foreach: [malstm, dlstm]
    do:
      cmd: sh workflow/launch models/export_paper ${item}
      deps:
        - workflow/keys/models/export_paper.txt
        - workflow/keys/encoders/${encoder}.txt
        - data/pairs
        - data/predictions/test/${item}.parquet
        - data/sources/parse
        - data/sources/embeddings
        - models/relatedness/sweep
        - models/entailment/${item}.safetensors
        - results/metrics/choice.json
        - results/metrics/parse.json
      params: [corpus, parse, embeddings]
      outs:
        - models/${item}

  # ---- Tables, figures and the report. They read only what is committed, so `./run figures` needs no data.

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
    deps:
      - workflow/keys/report/experiments.txt
      - results/scores.csv
      - results/metrics/sets.json
      - results/metrics/variants.json
      - results/metrics/study.json
      - results/metrics/peers.json
    params: [corpus, encoder, seeds, metric, compare.confidence, figures.dpi]
    outs:
      - results/tables/experiments: {cache: false}
      - results/figures/experiments: {cache: false}
    meta: {exact: false}

  ists_tables:
    cmd: sh workflow/launch report/ists_tables
    deps: [workflow/keys/report/ists_tables.txt, results/metrics/ists.json, results/metrics/ists-chunking.json]
    params: [corpus]
    outs:
      - results/tables/iubc: {cache: false}

  ists_figures:
    cmd: sh workflow/launch report/ists_figures
    deps: [workflow/keys/report/ists_figures.txt, results/metrics/ists-curves.json, results/metrics/ists-confusion.json]
    params: [corpus, curves.dataset, figures.dpi]
    outs:
      - results/figures/iubc: {cache: false}
    meta: *inexact

  report:
    cmd: sh workflow/launch report/report
    deps:
      - workflow/keys/report/report.txt
      - src/dlstm/lab/report/templates
      - src/dlstm/explain/templates
      - results/metrics.json
      - results/metrics/significance.json
      - results/metrics/variants.json
      - results/metrics/claims.json
      - results/metrics/ists-claims.json
      - results/metrics/pairs.json
      - results/metrics/ists-pairs.json
      - results/provenance.json
      - results/exported.json
      - results/tables
      - results/figures
      - workflow/extension-results  # results/extensions. By that name, DVC would run the opt-in stages
    params:
      - params.yaml:  # all of it: the page shows it, and a key that no stage reads is still checked
    outs:
      - results/report.html: {cache: false}
    meta: *inexact
