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
      - src/dlstm/common/section.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/limits.py
      - src/dlstm/corpora/own.py
      - src/dlstm/corpora/own_settings.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/corpora/semeval.py
      - src/dlstm/corpora/tabular/delimited.py
      - src/dlstm/corpora/tabular/names.py
      - src/dlstm/corpora/tabular/opening.py
      - src/dlstm/corpora/tabular/pair_file.py
      - src/dlstm/corpora/tabular/sheet.py
      - src/dlstm/corpora/tabular/typed.py
    params: [corpus, own]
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
      - src/dlstm/text/word_vectors.py
    params: [embeddings]
    outs: [data/encoded, data/word_vectors.safetensors]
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

  tuned_train:
    cmd: sh workflow/launch tuned_train
    deps:
      - data/encoded/train.safetensors
      - data/encoded/dev.safetensors
      - workflow/scripts/tuned_train.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/device.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/learning/settings.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/kernel_trainer.py
      - src/dlstm/relatedness/network.py
      - src/dlstm/relatedness/schedule.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/torch_trainer.py
      - src/dlstm/relatedness/training.py
      - src/dlstm/relatedness/tuned/recipe.py
      - src/dlstm/relatedness/tuned/settings.py
      - src/dlstm/relatedness/tuned/stored.py
      - src/dlstm/relatedness/weights.py
    params: [seeds, device, tuned]
    outs:
      - models/tuned/network
    meta: *training

  tuned_head:
    cmd: sh workflow/launch tuned_head
    deps:
      - data/pairs/train.parquet
      - data/pairs/dev.parquet
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/tuned/network
      - workflow/scripts/tuned_head.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/learning/lexicon.py
      - src/dlstm/learning/perceptron.py
      - src/dlstm/learning/settings.py
      - src/dlstm/learning/trees.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/encoding.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/tuned/head.py
      - src/dlstm/relatedness/tuned/head_data.py
      - src/dlstm/relatedness/tuned/settings.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/text/negation.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/word_vectors.py
    params: [head]
    outs:
      - models/tuned/heads

  tuned_evaluate:
    cmd: sh workflow/launch tuned_evaluate
    deps:
      - data/pairs
      - data/encoded/test.safetensors
      - data/parses.parquet
      - data/word_vectors.safetensors
      - models/tuned/network
      - models/tuned/heads
      - workflow/scripts/tuned_evaluate.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/learning/lexicon.py
      - src/dlstm/learning/perceptron.py
      - src/dlstm/learning/settings.py
      - src/dlstm/learning/trees.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/encoding.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/tuned/head.py
      - src/dlstm/relatedness/tuned/head_data.py
      - src/dlstm/relatedness/tuned/settings.py
      - src/dlstm/relatedness/tuned/stored.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/predictions.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
      - src/dlstm/text/negation.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/word_vectors.py
    outs:
      - data/predictions/tuned
    metrics:
      - results/metrics/tuned.json: {cache: false}

  compare:
    cmd: sh workflow/launch compare
    deps:
      - data/pairs/test.parquet
      - data/predictions/relatedness.parquet
      - results/metrics/choice.json
      - data/predictions/tuned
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
    outs:
      - results/metrics/without-worst.json: {cache: false}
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
      - results/metrics/without-worst.json
      - results/metrics/tuned.json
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
    params: [corpus, alphas, starts, compare.confidence]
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

  # A workflow for a user's own pairs is made without the stages whose names start with ists_.
  ists_download:
    cmd: sh workflow/launch ists_download
    deps:
      - src/dlstm/corpora/sample/ists
      - src/dlstm/corpora/sources/ists.json
      - workflow/scripts/ists_download.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/download.py
      - src/dlstm/corpora/ists.py
      - src/dlstm/corpora/settings.py
      - src/dlstm/corpora/wa.py
    params: [corpus, ists.datasets]
    outs:
      - data/raw/ists

  ists_prepare:
    cmd: sh workflow/launch ists_prepare
    deps:
      - data/raw/ists
      - workflow/scripts/ists_prepare.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/ists.py
      - src/dlstm/corpora/wa.py
    params: [ists.datasets]
    outs:
      - data/ists/train
      - data/ists/inputs
      - data/ists/test

  ists_parse:
    cmd: sh workflow/launch ists_parse
    deps:
      - data/ists/train
      - data/ists/inputs
      - workflow/scripts/ists_parse.py
      - src/dlstm/alignment/given_tokens.py
      - src/dlstm/alignment/words.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/text/parsers.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/universal.py
      - src/dlstm/text/word_vectors.py
    params: [parse]
    outs:
      - data/ists/parses.parquet

  ists_embeddings:
    cmd: sh workflow/launch ists_embeddings
    deps:
      - data/ists/parses.parquet
      - vectors
      - workflow/scripts/ists_embeddings.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/vector_files.py
      - src/dlstm/text/vectors.py
      - src/dlstm/text/word_vectors.py
    params: [ists.align_vectors, ists.joint_vectors]
    outs:
      - data/ists/align_vectors.safetensors
      - data/ists/joint_vectors.safetensors
    metrics:
      - results/metrics/ists-embeddings.json: {cache: false}

  ists_chunk:
    cmd: sh workflow/launch ists_chunk
    deps:
      - data/ists/train
      - data/ists/inputs
      - data/ists/parses.parquet
      - workflow/scripts/ists_chunk.py
      - src/dlstm/alignment/chunking.py
      - src/dlstm/common/files.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/text/sentence.py
    params: [ists.datasets]
    outs:
      - data/ists/chunked

  ists_align:
    foreach: ${ists.datasets}
    do:
      cmd: sh workflow/launch ists_align ${item}
      deps:
        - data/ists/train/${item}.json
        - data/ists/inputs/${item}.json
        - data/ists/chunked/${item}
        - data/ists/parses.parquet
        - data/ists/align_vectors.safetensors
        - workflow/scripts/ists_align.py
        - src/dlstm/alignment/aligner.py
        - src/dlstm/alignment/joint_data.py
        - src/dlstm/alignment/joint_network.py
        - src/dlstm/alignment/matching.py
        - src/dlstm/alignment/scoring.py
        - src/dlstm/alignment/settings.py
        - src/dlstm/alignment/word_aligner.py
        - src/dlstm/alignment/words.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/corpora/chunked.py
        - src/dlstm/text/sentence.py
        - src/dlstm/text/settings.py
        - src/dlstm/text/stems.py
        - src/dlstm/text/word_vectors.py
      params: [align]
      outs:
        - data/ists/aligned/${item}

  ists_train:
    matrix:
      dataset: ${ists.datasets}
      run: [run1, run2, run3]
    cmd: sh workflow/launch ists_train ${item.dataset} ${item.run}
    deps:
      - data/ists/aligned/${item.dataset}/${item.run}.json
      - data/ists/joint_vectors.safetensors
      - workflow/scripts/ists_train.py
      - src/dlstm/alignment/joint_data.py
      - src/dlstm/alignment/joint_model.py
      - src/dlstm/alignment/joint_network.py
      - src/dlstm/alignment/settings.py
      - src/dlstm/alignment/words.py
      - src/dlstm/common/device.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/word_vectors.py
    params: [seeds, device, joint]
    outs:
      - models/ists/joint/${item.dataset}/${item.run}.safetensors
    meta: *training

  ists_curves:
    foreach: [lstm, rnn]
    do:
      cmd: sh workflow/launch ists_curves ${item}
      deps:
        - data/ists/train/${curves.dataset}.json
        - data/ists/joint_vectors.safetensors
        - workflow/scripts/ists_curves.py
        - src/dlstm/alignment/cross_validation.py
        - src/dlstm/alignment/joint_data.py
        - src/dlstm/alignment/joint_model.py
        - src/dlstm/alignment/joint_network.py
        - src/dlstm/alignment/settings.py
        - src/dlstm/alignment/words.py
        - src/dlstm/common/correlation.py
        - src/dlstm/common/device.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/corpora/chunked.py
        - src/dlstm/text/sentence.py
        - src/dlstm/text/settings.py
        - src/dlstm/text/stems.py
        - src/dlstm/text/word_vectors.py
      params: [seeds, device, joint, curves]
      outs:
        - data/ists/curves/${item}.json
      meta: *training

  ists_predict:
    foreach: ${ists.datasets}
    do:
      cmd: sh workflow/launch ists_predict ${item}
      deps:
        - data/ists/aligned/${item}
        - data/ists/joint_vectors.safetensors
        - models/ists/joint/${item}
        - workflow/scripts/ists_predict.py
        - src/dlstm/alignment/baseline.py
        - src/dlstm/alignment/evaluation.py
        - src/dlstm/alignment/joint_data.py
        - src/dlstm/alignment/joint_model.py
        - src/dlstm/alignment/joint_network.py
        - src/dlstm/alignment/matching.py
        - src/dlstm/alignment/scoring.py
        - src/dlstm/alignment/settings.py
        - src/dlstm/alignment/words.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/corpora/chunked.py
        - src/dlstm/corpora/decoding.py
        - src/dlstm/corpora/wa.py
        - src/dlstm/text/sentence.py
        - src/dlstm/text/settings.py
        - src/dlstm/text/stems.py
        - src/dlstm/text/word_vectors.py
      params: [seeds]
      outs:
        - data/ists/predictions/${item}

  ists_best:
    foreach: ${seeds}
    do:
      cmd: sh workflow/launch ists_best ${item}
      deps:
        - data/ists/train
        - data/ists/parses.parquet
        - data/ists/joint_vectors.safetensors
        - workflow/scripts/ists_best.py
        - src/dlstm/alignment/aligner.py
        - src/dlstm/alignment/best/chunker.py
        - src/dlstm/alignment/best/features.py
        - src/dlstm/alignment/best/labeller.py
        - src/dlstm/alignment/best/linker.py
        - src/dlstm/alignment/best/model.py
        - src/dlstm/alignment/best/settings.py
        - src/dlstm/alignment/chunking.py
        - src/dlstm/alignment/cross_validation.py
        - src/dlstm/alignment/joint_data.py
        - src/dlstm/alignment/joint_model.py
        - src/dlstm/alignment/joint_network.py
        - src/dlstm/alignment/matching.py
        - src/dlstm/alignment/scoring.py
        - src/dlstm/alignment/settings.py
        - src/dlstm/alignment/word_aligner.py
        - src/dlstm/alignment/words.py
        - src/dlstm/common/correlation.py
        - src/dlstm/common/device.py
        - src/dlstm/common/errors.py
        - src/dlstm/common/files.py
        - src/dlstm/common/section.py
        - src/dlstm/common/tensors.py
        - src/dlstm/corpora/chunked.py
        - src/dlstm/learning/lexicon.py
        - src/dlstm/learning/perceptron.py
        - src/dlstm/learning/settings.py
        - src/dlstm/learning/trees.py
        - src/dlstm/text/negation.py
        - src/dlstm/text/sentence.py
        - src/dlstm/text/settings.py
        - src/dlstm/text/stems.py
        - src/dlstm/text/word_vectors.py
      params: [device, best]
      outs:
        - models/ists/best/${item}
      meta: *training

  ists_best_predict:
    cmd: sh workflow/launch ists_best_predict
    deps:
      - data/ists/inputs
      - data/ists/parses.parquet
      - data/ists/joint_vectors.safetensors
      - models/ists/best
      - workflow/scripts/ists_best_predict.py
      - src/dlstm/alignment/aligner.py
      - src/dlstm/alignment/best/chunker.py
      - src/dlstm/alignment/best/features.py
      - src/dlstm/alignment/best/labeller.py
      - src/dlstm/alignment/best/linker.py
      - src/dlstm/alignment/best/model.py
      - src/dlstm/alignment/best/settings.py
      - src/dlstm/alignment/chunking.py
      - src/dlstm/alignment/cross_validation.py
      - src/dlstm/alignment/evaluation.py
      - src/dlstm/alignment/joint_data.py
      - src/dlstm/alignment/joint_model.py
      - src/dlstm/alignment/joint_network.py
      - src/dlstm/alignment/matching.py
      - src/dlstm/alignment/scoring.py
      - src/dlstm/alignment/settings.py
      - src/dlstm/alignment/word_aligner.py
      - src/dlstm/alignment/words.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/wa.py
      - src/dlstm/learning/lexicon.py
      - src/dlstm/learning/perceptron.py
      - src/dlstm/learning/settings.py
      - src/dlstm/learning/trees.py
      - src/dlstm/text/negation.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/word_vectors.py
    params: [seeds]
    outs:
      - data/ists/best_predictions

  ists_score:
    cmd: sh workflow/launch ists_score
    deps:
      - data/ists/test
      - data/ists/chunked
      - data/ists/predictions
      - data/ists/best_predictions
      - workflow/scripts/ists_score.py
      - src/dlstm/alignment/evaluation.py
      - src/dlstm/alignment/scoring.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/wa.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
    params: [ists.datasets]
    outs:
      - results/metrics/ists.json: {cache: false}
      - results/metrics/ists-confusion.json: {cache: false}
    metrics:
      - results/metrics/ists-chunking.json: {cache: false}

  ists_tables:
    cmd: sh workflow/launch ists_tables
    deps:
      - results/metrics/ists.json
      - results/metrics/ists-chunking.json
      - workflow/scripts/ists_tables.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/cells.py
      - src/dlstm/report/iubc_published.py
      - src/dlstm/report/iubc_tables.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
      - src/dlstm/report/table.py
    params: [corpus]
    outs:
      - results/tables/iubc: {cache: false}

  ists_figures:
    cmd: sh workflow/launch ists_figures
    deps:
      - data/ists/curves
      - results/metrics/ists-confusion.json
      - workflow/scripts/ists_figures.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/tensors.py
      - src/dlstm/report/iubc_figures.py
      - src/dlstm/report/plotting.py
    params: [corpus, curves.dataset, figures.dpi]
    outs:
      - results/figures/iubc: {cache: false}

  summarize:
    cmd: sh workflow/launch summarize
    deps:
      - results/metrics/sweep.json
      - results/metrics/choice.json
      - results/metrics/entailment-malstm.json
      - results/metrics/entailment-dlstm.json
      - results/metrics/tuned.json
      - results/metrics/ists.json
      - workflow/scripts/summarize.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
    params: [corpus]
    metrics:
      - results/metrics.json: {cache: false}

  export:
    cmd: sh workflow/launch export
    deps:
      - data/pairs
      - models/tuned/network
      - models/tuned/heads
      - models/ists/best
      - data/word_vectors.safetensors
      - data/ists/joint_vectors.safetensors
      - results/metrics/parse.json
      - results/metrics/ists.json
      - vectors
      - workflow/scripts/export.py
      - src/dlstm/alignment/aligner.py
      - src/dlstm/alignment/best/chunker.py
      - src/dlstm/alignment/best/features.py
      - src/dlstm/alignment/best/labeller.py
      - src/dlstm/alignment/best/linker.py
      - src/dlstm/alignment/best/model.py
      - src/dlstm/alignment/best/settings.py
      - src/dlstm/alignment/chunking.py
      - src/dlstm/alignment/cross_validation.py
      - src/dlstm/alignment/given_tokens.py
      - src/dlstm/alignment/joint_data.py
      - src/dlstm/alignment/joint_model.py
      - src/dlstm/alignment/joint_network.py
      - src/dlstm/alignment/matching.py
      - src/dlstm/alignment/scoring.py
      - src/dlstm/alignment/settings.py
      - src/dlstm/alignment/word_aligner.py
      - src/dlstm/alignment/words.py
      - src/dlstm/api.py
      - src/dlstm/common/batching.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/device.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/cells.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/limits.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/corpora/wa.py
      - src/dlstm/inference/card.py
      - src/dlstm/inference/explainer.py
      - src/dlstm/inference/export.py
      - src/dlstm/inference/folder.py
      - src/dlstm/inference/reader.py
      - src/dlstm/inference/scorer.py
      - src/dlstm/learning/lexicon.py
      - src/dlstm/learning/perceptron.py
      - src/dlstm/learning/settings.py
      - src/dlstm/learning/trees.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/kernel.py
      - src/dlstm/relatedness/network.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/tuned/head.py
      - src/dlstm/relatedness/tuned/settings.py
      - src/dlstm/relatedness/tuned/stored.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/explanation.py
      - src/dlstm/report/html.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
      - src/dlstm/report/table.py
      - src/dlstm/text/negation.py
      - src/dlstm/text/parsers.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/universal.py
      - src/dlstm/text/vector_files.py
      - src/dlstm/text/vectors.py
      - src/dlstm/text/word_vectors.py
      - src/dlstm/transformer/network.py
      - src/dlstm/transformer/scorer.py
      - src/dlstm/transformer/settings.py
      - src/dlstm/transformer/training.py
    params: [corpus, seeds, parse, embeddings, ists.joint_vectors]
    outs:
      - models/export

  report:
    cmd: sh workflow/launch report
    deps:
      - data/raw
      - data/ists/curves
      - models/export
      - models/relatedness/sweep
      - results/metrics.json
      - results/metrics/parse.json
      - results/metrics/sweep.json
      - results/metrics/significance.json
      - results/metrics/without-worst.json
      - results/metrics/ists.json
      - results/tables
      - results/figures
      - results/extensions
      - src/dlstm/report/templates
      - workflow/scripts/report.py
      - src/dlstm/alignment/aligner.py
      - src/dlstm/alignment/best/chunker.py
      - src/dlstm/alignment/best/features.py
      - src/dlstm/alignment/best/labeller.py
      - src/dlstm/alignment/best/linker.py
      - src/dlstm/alignment/best/model.py
      - src/dlstm/alignment/best/settings.py
      - src/dlstm/alignment/chunking.py
      - src/dlstm/alignment/cross_validation.py
      - src/dlstm/alignment/given_tokens.py
      - src/dlstm/alignment/joint_data.py
      - src/dlstm/alignment/joint_model.py
      - src/dlstm/alignment/joint_network.py
      - src/dlstm/alignment/matching.py
      - src/dlstm/alignment/scoring.py
      - src/dlstm/alignment/settings.py
      - src/dlstm/alignment/word_aligner.py
      - src/dlstm/alignment/words.py
      - src/dlstm/api.py
      - src/dlstm/common/batching.py
      - src/dlstm/common/correlation.py
      - src/dlstm/common/device.py
      - src/dlstm/common/errors.py
      - src/dlstm/common/files.py
      - src/dlstm/common/section.py
      - src/dlstm/common/tensors.py
      - src/dlstm/corpora/cells.py
      - src/dlstm/corpora/chunked.py
      - src/dlstm/corpora/decoding.py
      - src/dlstm/corpora/limits.py
      - src/dlstm/corpora/pairs.py
      - src/dlstm/corpora/wa.py
      - src/dlstm/inference/explainer.py
      - src/dlstm/inference/folder.py
      - src/dlstm/inference/reader.py
      - src/dlstm/inference/scorer.py
      - src/dlstm/learning/lexicon.py
      - src/dlstm/learning/perceptron.py
      - src/dlstm/learning/settings.py
      - src/dlstm/learning/trees.py
      - src/dlstm/relatedness/dataset.py
      - src/dlstm/relatedness/network.py
      - src/dlstm/relatedness/settings.py
      - src/dlstm/relatedness/sweep.py
      - src/dlstm/relatedness/tuned/head.py
      - src/dlstm/relatedness/tuned/settings.py
      - src/dlstm/relatedness/weights.py
      - src/dlstm/report/claims.py
      - src/dlstm/report/dlstm_published.py
      - src/dlstm/report/explanation.py
      - src/dlstm/report/html.py
      - src/dlstm/report/iubc_published.py
      - src/dlstm/report/iubc_tables.py
      - src/dlstm/report/page.py
      - src/dlstm/report/settings.py
      - src/dlstm/report/statistics.py
      - src/dlstm/report/table.py
      - src/dlstm/text/negation.py
      - src/dlstm/text/parsers.py
      - src/dlstm/text/sentence.py
      - src/dlstm/text/settings.py
      - src/dlstm/text/spacy_model.py
      - src/dlstm/text/stems.py
      - src/dlstm/text/universal.py
      - src/dlstm/text/vector_files.py
      - src/dlstm/text/vectors.py
      - src/dlstm/text/word_vectors.py
      - src/dlstm/transformer/network.py
      - src/dlstm/transformer/scorer.py
      - src/dlstm/transformer/settings.py
      - src/dlstm/transformer/training.py
    params:
      - params.yaml:  # all of it: the page shows it, and a key that no stage reads is still checked
    outs:
      - results/report.html: {cache: false}
