"""Training stages under a cluster profile: check, submit if need be, record.

Whether a stage needs a job is known only once its inputs exist, so the check is a checkpoint.
"""


def job_if_needed(stage):
    def inputs(wildcards):
        getattr(checkpoints, f"check-{stage}").get()
        return plan.marker(stage, "ran") if session.is_pending(stage) else []

    return inputs


for step in plan.cluster_steps:

    rule:
        name:
            step.job_rule
        input:
            plan.marker(step.name, "checked"),
        output:
            touch(plan.marker(step.name, "ran")),
        log:
            step.log,
        threads: step.threads
        resources:
            **(step.job if workflow.remote_exec else session.resources(step)),
        params:
            python=sys.executable,
            can_use_gpu=step.job.get("gpu") != 0,
            stage=step.name,
        message:
            step.message
        shell:
            "PYTHONPATH=src${{PYTHONPATH:+:$PYTHONPATH}} {params.python:q} -m dlstm.lab.scheduler.ticket {params.stage:q} {threads} {plan.latency}"

    if not workflow.remote_exec:

        checkpoint:
            name:
                f"check-{step.name}"
            input:
                plan.upstream_markers(step),
            output:
                touch(plan.marker(step.name, "checked")),
            localrule: True
            params:
                stage=step.name,
            message:
                f"Checking whether {step.name} needs a job"
            run:
                session.begin(params.stage)

        rule:
            name:
                step.name
            input:
                job_if_needed(step.name),
            output:
                touch(plan.marker(step.name)),
            localrule: True
            params:
                stage=step.name,
            message:
                f"Recording {step.name}"
            run:
                session.finish(params.stage, plan.latency)
