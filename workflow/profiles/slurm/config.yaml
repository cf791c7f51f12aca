# snakemake --cores 8 --profile slurm
# Training stages become Slurm jobs; all others run on this host. See docs/cluster.md.

# Your cluster: this block is the only one to edit.
default-resources:
  # slurm_partition: gpu
  # slurm_account: my-project  # needed wherever sbatch needs --account
  # gpu_model: a100
  gpu: 1  # for each job that can use one; 0 on a CPU cluster

executor: slurm
jobs: 32  # at most this many in the queue
slurm-status-command: squeue  # works with and without accounting; sacct waits for ever without it
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
latency-wait: 60  # for a shared file system to show a job's files
