"""Slurm's commands, for the ends of a job that a real Slurm takes minutes to show.

A job runs inside `sbatch`. The file fate-STAGE says what becomes of it; by default it completes.
`squeue` fails its first UNANSWERED calls.
"""

import sys

from toy import ENVIRONMENT

SBATCH = """\
arguments="$*"
while [ $# -gt 0 ]; do
    case $1 in --comment) stage=${2#rule_}; stage=${stage#job-} ;; --output) log=${2%/*}/$$.log ;; esac
    shift
done
echo "${arguments%%--wrap*} conf=$SLURM_CONF" >"submitted-$stage"
run() { PYTHONPATH=src "$PYTHON" -m dlstm.lab.scheduler.ticket "$stage" 1 0 >"$log" 2>&1; }
state=$(cat "fate-$stage" 2>/dev/null || echo COMPLETED)
case $state in
    COMPLETED) run || state=FAILED ;;
    late-receipt) run; mv ".snakemake/dvc/receipts/$stage" "receipt-$stage"; state=COMPLETED ;;
    forgotten-after-finishing) run; state= ;;
    forgotten-after-timeout) echo "*** JOB $$ CANCELLED DUE TO TIME LIMIT ***" >"$log"; state= ;;
esac
[ -z "$state" ] || echo "$$|$state" >>queue
echo $$
"""
COMMANDS = {
    "sbatch": SBATCH,
    "squeue": "echo >>asked; [ $(wc -l <asked) -gt ${UNANSWERED:-0} ] && touch queue && cat queue",
    "sinfo": "echo 'main*'",
    "scontrol": "echo 'MinJobAge = 30 sec'",
    **dict.fromkeys(["sacct", "sacctmgr", "sshare", "scancel"], "exit 1"),
}


def environment(folder):
    folder.mkdir()
    for name, script in COMMANDS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {**ENVIRONMENT, "PATH": f"{folder}:{ENVIRONMENT['PATH']}", "PYTHON": sys.executable}
