# The DAG for your own .wa files. `dlstm init` makes a plain dvc.yaml of it, as it does of own.yaml.

shared: [summarize, keys, ists_download, ists_prepare, ists_parse, ists_embeddings, ists_chunk, ists_align, ists_train,
  ists_curves, ists_predict, ists_best, ists_best_predict, ists_dev, ists_best_dev, ists_score, ists_compare, ists_tables,
  ists_figures, report]

stages:
  summarize:
    deps: [workflow/keys/report/summarize.txt, results/metrics/ists.json, results/metrics/ists-dev.json]

  report:
    deps:
      - workflow/keys/report/report.txt
      - src/dlstm/lab/report/templates
      - src/dlstm/explain/templates
      - results/metrics.json
      - results/metrics/ists-claims.json
      - results/metrics/ists-pairs.json
      - results/tables
      - results/figures
