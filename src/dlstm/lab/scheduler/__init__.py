"""The bridge between DVC, Snakemake and Slurm, and the checks around a running stage. It knows no model."""
