"""The bridge to DVC and Snakemake, keys, paths, workflow folders, export and shipping."""
