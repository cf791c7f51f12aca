"""Names to ask for: groups such as `train`, result files, and stages with nothing to do."""

for target, markers in session.aliases().items():
    if target == "all":
        continue

    rule:
        name:
            target
        input:
            "dvc.yaml",
            markers,
        localrule: True
        message:
            target
