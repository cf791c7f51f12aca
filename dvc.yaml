# The only definition of the DAG: `dvc repro` runs it, and the Snakefile derives its rules from it.
#
# A stage's deps are its data, its script, and exactly the modules that the script imports
# (tests/test_dag.py checks this). `meta` is for Snakemake: `threads`, and for a training stage `job`,
# the resources with which it goes to a cluster.

stages:
  download:
    cmd: sh workflow/launch download
    deps:
      - src/dlstm/corpora/sample/relatedness
      - src/dlstm/corpora/sources/relatedness.json
      - workflow/scripts/download.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/corpora/download.py
      - src/dlstm/corpora/settings.py
    params: [corpus, download.sts_years]
    outs: [data/raw/relatedness]

  prepare:
    cmd: sh workflow/launch prepare
    deps:
      - data/raw/relatedness
      - workflow/scripts/prepare.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/corpora/semeval.py
    outs: [data/pairs]
    metrics:
      - results/metrics/pairs.json: {cache: false}

  parse:
    cmd: sh workflow/launch parse
    deps:
      - data/pairs
      - workflow/scripts/parse.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/text/examples.py
      - src/dlstm/text/parsers.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/universal.py
    params: [parse]
    outs: [data/parses.parquet]
    metrics:
      - results/metrics/parse.json: {cache: false}

  embeddings:
    cmd: sh workflow/launch embeddings
    deps:
      - data/pairs
      - data/parses.parquet
      - vectors
      - workflow/scripts/embeddings.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/encoding.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/vector_files.py
      - src/dlstm/text/vectors.py
    params: [embeddings]
    outs: [data/encoded]
    metrics:
      - results/metrics/embeddings.json: {cache: false}

  initialize:
    cmd: sh workflow/launch initialize
    deps:
      - data/encoded/train.safetensors
      - workflow/scripts/initialize.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/weights.py
    params: [alphas, seeds, initialize]
    outs: [models/relatedness/scratch]

  pretrain:
    foreach: ${alphas}
    do:
      cmd: sh workflow/launch pretrain ${item}
      deps:
        - data/encoded/pretrain.safetensors
        - data/encoded/dev.safetensors
        - models/relatedness/scratch/${item}.safetensors
        - workflow/scripts/pretrain.py
        - src/dlstm/common/correlation.py
        - src/dlstm/common/device.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/relatedness/dataset.py
        - src/dlstm/relatedness/kernel.py
        - src/dlstm/relatedness/kernel_trainer.py
        - src/dlstm/relatedness/network.py
        - src/dlstm/relatedness/schedule.py
        - src/dlstm/relatedness/settings.py
        - src/dlstm/relatedness/torch_trainer.py
        - src/dlstm/relatedness/training.py
        - src/dlstm/relatedness/weights.py
      params: [device, pretrain]
      outs:
        - models/relatedness/pretrained/${item}.safetensors
      meta: &training
        job: {mem_mb: 4000, runtime: 60}

  train:
    matrix:
      alpha: ${alphas}
      start: ${starts}
    cmd: sh workflow/launch train ${item.alpha} ${item.start}
    deps:
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
      - models/relatedness/${item.start}/${item.alpha}.safetensors
      - workflow/scripts/train.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/device.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/kernel_trainer.py
      - src/dlstm/relatedness/network.py
      - src/dlstm/relatedness/schedule.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/torch_trainer.py
      - src/dlstm/relatedness/training.py
      - src/dlstm/relatedness/weights.py
    params: [device, train]
    outs:
      - models/relatedness/sweep/${item.alpha}-${item.start}
    meta: *training

  choose:
    cmd: sh workflow/launch choose
    deps:
      - models/relatedness/sweep
      - workflow/scripts/choose.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/series.py
    params: [alphas, starts]
    outs:
      - models/relatedness/malstm.safetensors
      - models/relatedness/dlstm.safetensors
    metrics:
      - results/metrics/choice.json: {cache: false}
    plots:
      - results/plots/curves: {cache: false, x: epoch, y: dev_pearson}

  evaluate:
    cmd: sh workflow/launch evaluate
    deps:
      - data/pairs
      - data/encoded/test.safetensors
      - models/relatedness/sweep
      - workflow/scripts/evaluate.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/predictions.py
      - src/dlstm/report/series.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
    params: [alphas, starts, seeds]
    outs:
      - data/predictions/relatedness.parquet
      - results/metrics/sweep.json: {cache: false}  # too long for `dvc metrics diff`
    plots:
      - results/plots/alpha: {cache: false, x: alpha, y: test_pearson}

  entailment:
    foreach: [malstm, dlstm]
    do:
      cmd: sh workflow/launch entailment ${item}
      deps:
        - data/pairs
        - data/encoded
        - models/relatedness/${item}.safetensors
        - workflow/scripts/entailment.py
        - src/dlstm/common/correlation.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/corpora/pairs.py
        - src/dlstm/relatedness/dataset.py
        - src/dlstm/relatedness/entailment.py
        - src/dlstm/relatedness/kernel.py
        - src/dlstm/relatedness/settings.py
        - src/dlstm/relatedness/weights.py
        - src/dlstm/report/predictions.py
        - src/dlstm/report/settings.py
        - src/dlstm/report/statistics.py
      params: [entailment]
      outs:
        - data/predictions/entailment-${item}.parquet
      metrics:
        - results/metrics/entailment-${item}.json: {cache: false}

  compare:
    cmd: sh workflow/launch compare
    deps:
      - data/pairs/test.parquet
      - data/predictions/relatedness.parquet
      - results/metrics/choice.json
      - workflow/scripts/compare.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/predictions.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
    params: [starts, compare]
    metrics:
      - results/metrics/significance.json: {cache: false}

  tables:
    cmd: sh workflow/launch tables
    deps:
      - data/pairs/test.parquet
      - data/parses.parquet
      - data/predictions/relatedness.parquet
      - results/metrics/choice.json
      - results/metrics/entailment-malstm.json
      - results/metrics/entailment-dlstm.json
      - results/metrics/significance.json
      - workflow/scripts/tables.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/cells.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/dlstm_published.py
      - src/dlstm/report/dlstm_tables.py
      - src/dlstm/report/predictions.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
      - src/dlstm/report/table.py
      - src/dlstm/text/examples.py
      - src/dlstm/text/sentence.py
    params: [corpus, alphas, starts, compare.confidence, tables]
    outs:
      - results/tables/dlstm: {cache: false}

  figures:
    cmd: sh workflow/launch figures
    deps:
      - data/pairs/test.parquet
      - data/predictions/relatedness.parquet
      - models/relatedness/sweep
      - workflow/scripts/figures.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/dlstm_figures.py
      - src/dlstm/report/dlstm_published.py
      - src/dlstm/report/plotting.py
      - src/dlstm/report/predictions.py
    params: [corpus, alphas, starts, figures]
    outs:
      - results/figures/dlstm: {cache: false}

  summarize:
    cmd: sh workflow/launch summarize
    deps:
      - results/metrics/sweep.json
      - results/metrics/choice.json
      - results/metrics/entailment-malstm.json
      - results/metrics/entailment-dlstm.json
      - workflow/scripts/summarize.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
    params:
      - params.yaml:  # all of it, so that a key which no stage reads is still checked
    metrics:
      - results/metrics.json: {cache: false}
