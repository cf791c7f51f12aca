"""dvc.yaml defines the DAG, DVC decides what is stale and caches, and Snakemake schedules.

Each stage of dvc.yaml becomes a rule of the same name. Rules exchange markers, never real files, so
modification times play no part. See docs/workflow.md.
"""

import sys

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, os.path.abspath("src"))

if workflow.remote_exec:  # inside a cluster job, which never opens DVC
    from dlstm.lab.scheduler.plan import Plan
    from dlstm.lab.scheduler.slurm import keep_configuration_in_job

    keep_configuration_in_job()
    plan = Plan.load()
else:
    from dlstm.lab.scheduler.start import open_session

    session = open_session()
    plan = session.plan
    plan.pass_overrides_to_jobs(workflow.resource_settings)

    rule all:
        input:
            "dvc.yaml",  # a rule without any input would always run
            session.aliases()["all"],
        localrule: True
        message:
            "all"

    onsuccess:
        session.save_snapshot()

    onerror:
        session.on_error()

    include: "workflow/rules/targets.smk"
    include: "workflow/rules/local.smk"


include: "workflow/rules/cluster.smk"
