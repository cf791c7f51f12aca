"""Stages that run on this host: skipped, restored from the cache, or run and recorded."""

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
        params:
            stage=step.name,
        message:
            step.message
        run:
            session.run_here(params.stage, threads)
