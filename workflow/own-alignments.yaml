# The DAG for your own .wa files. `dlstm init` adds `keys` and iUBC's stages from the papers' dvc.yaml, as they are.

stages:
  summarize:
    cmd: sh workflow/launch report/summarize
    deps: [workflow/keys/report/summarize.txt, results/metrics/ists.json, results/metrics/ists-dev.json]
    params: [corpus]
    metrics:
      - results/metrics.json: {cache: false}

  report:
    cmd: sh workflow/launch report/report
    deps:
      - workflow/keys/report/report.txt
      - src/dlstm/lab/report/templates
      - src/dlstm/models/templates
      - results/metrics.json
      - results/metrics/ists-claims.json
      - results/tables
      - results/figures
    params:
      - params.yaml:
    outs:
      - results/report.html: {cache: false}
    meta: {exact: false}
