"""Stages that run on this host: skipped, restored from the cache, or run and recorded."""

if "gpu_stages" not in workflow.global_resources:  # `--resources gpu_stages=2` lets two share the GPU
    workflow.register_resource("gpu_stages", 1)
if session.request.submits:  # Snakemake then limits the cores of this host in no way
    workflow.register_resource("local_cores", session.request.local_cores)

for step in plan.local_steps:

    rule:
        name:
            step.name
        input:
            plan.upstream_markers(step),
        output:
            touch(plan.marker(step.name)),
        priority: step.priority
        localrule: True
        threads: step.threads
        resources:
            gpu_stages=int(step.opens_gpu),
            local_cores=lambda wildcards, threads: threads,
        params:
            stage=step.name,
        message:
            step.message
        run:
            session.run_here(params.stage, threads)
