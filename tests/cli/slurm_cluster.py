"""A real Slurm of one node, whose daemons live in network and process namespaces of their own."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ADDRESS = "10.99.0.1"
PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
PROGRAMS = ["slurmctld", "slurmd", "sbatch", "squeue", "scancel", "sinfo", "scontrol", "ip", "unshare", "nsenter"]
UNSHARE = ["unshare", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName=node NodeHostname={host} NodeAddr={address} CPUs=4 State=UNKNOWN
PartitionName=main Nodes=node Default=YES State=UP
PartitionName=closed Nodes=node State=DOWN
"""

# Without an address on some device other than lo, Slurm cannot resolve even 127.0.0.1. The shell ends with its input,
# and takes every process of the namespace with it, so nothing outlives the tests however they end.
START = f"""
ip link set lo up
ip link add near type veth peer name far
ip address add {ADDRESS}/24 dev near
ip link set near up
ip link set far up
slurmctld -D &
slurmd -D -N node &
echo started
read -r _
"""


def obstacle():
    """Why no cluster can be started here, or None."""
    missing = [name for name in PROGRAMS if not shutil.which(name, path=PATH)]
    if missing:
        return f"there is no {', '.join(missing)}; run tools/install-packages slurm"
    trial = subprocess.run(
        [*UNSHARE, "ip", "link", "add", "near", "type", "veth", "peer", "name", "far"],
        env={"PATH": PATH}, capture_output=True, text=True,
    )
    return f"it needs the right to make a network namespace ({trial.stderr.strip()})" if trial.returncode else None


class Cluster:
    def __init__(self):
        self.temporary = tempfile.TemporaryDirectory()
        folder = Path(self.temporary.name)
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, address=ADDRESS, folder=folder))
        self.environment = {**os.environ, "PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
        self.log = folder / "daemons.log"
        with self.log.open("w") as log:
            self.daemons = subprocess.Popen(
                [*UNSHARE, "sh", "-ec", START],
                env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
            )
        self.daemons.stdout.readline()
        self.enter = ["nsenter", f"--net=/proc/{self.daemons.pid}/ns/net"]

    def run(self, *words):
        return subprocess.run([*self.enter, *words], env=self.environment, capture_output=True, text=True).stdout

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline or self.daemons.poll() is not None:
                raise TimeoutError(f"waited in vain; the daemons said:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.2)

    def wait_until_idle(self):
        self.wait_until(lambda: self.run("sinfo", "--noheader", "--partition=main", "--format=%t").strip() == "idle")

    def stop(self):
        self.daemons.communicate()
        self.temporary.cleanup()
