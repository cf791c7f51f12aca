"""Stages that run on this host: skipped, restored from the cache, or run and recorded."""

for step in plan.local_steps:

    rule:
        name:
            step.name
        input:
            plan.upstream_markers(step),
        output:
            touch(plan.marker(step.name)),
        params:
            stage=step.name,
        threads: step.threads
        priority: step.priority
        localrule: True
        message:
            step.message
        run:
            session.run_here(params.stage, threads)
