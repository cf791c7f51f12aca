# Snakemake reads this on every run, through the link `profiles` in the root.
force-use-threads: true  # rules talk to DVC, which is open in this process only
nolock: true  # DVC's lock does this job, and does not outlive a killed run
drop-metadata: true  # DVC decides what is stale
scheduler: greedy
show-failed-logs: true
quiet: [host, reason]
