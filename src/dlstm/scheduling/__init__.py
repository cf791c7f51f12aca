"""Runs the stages of dvc.yaml for Snakemake, and records them in DVC."""
