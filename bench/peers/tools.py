"""Starts an adapter, and holds the conversation that exchange.py describes."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

from jobs import Job

HERE = Path(__file__).resolve().parent
SCRIPTS = {"scikit-learn": "sklearn", "SciPy": "scipy", "NumPy": "numpy", "pandas": "pandas"}
# In seconds, for all but a peer's timed run.
TIME_LIMIT = 600
# Long enough for the idle threads of the tool that ran before to stop spinning.
PAUSE = 0.15


def adapter_command(tool: str, variant: str, job: Job, build: Path) -> list[str | Path]:
    if variant == "python":
        return [sys.executable, HERE / "python_adapter.py"]
    if tool == "rbfn" and job.kind.startswith("command"):
        return [sys.executable, HERE / "command_adapter.py"]
    if tool in SCRIPTS:
        return [sys.executable, HERE / f"{SCRIPTS[tool]}_adapter.py"]
    return [build / f"{tool.lower()}_adapter"]


class Tool:
    """One tool on one job. After a failure, `status` says what happened and nothing else runs."""

    def __init__(self, name: str, job: Job, folder: Path, build: Path) -> None:
        tool, _, variant = name.partition(":")
        self.name = f"{tool} ({variant})" if variant else tool
        self.stem = folder / name
        self.status = "ok"
        self.seconds: list[float] = []
        self.peak_mb = 0.0
        self.blas = ""
        self._log = folder / f"{name}.log"
        command = adapter_command(tool, variant, job, build)
        if not Path(command[0]).exists():
            self.status = "missing"
            return
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*command, folder, name, variant], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                stderr=log, text=True, env=os.environ | {"RBFN_BUILD": str(build)})
        if self._reply():
            # Restarts the kernel's count of the peak, so that it covers the timed work alone.
            Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")
            self._resident_mb = self._memory_mb("VmRSS")

    def _memory_mb(self, field: str) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024

    def _reply(self, limit: float = TIME_LIMIT) -> str:
        assert self._process.stdout
        answered = select.select([self._process.stdout], [], [], limit)[0]
        line: str = self._process.stdout.readline() if answered else ""
        if not line:
            # A peer may have started processes of its own.
            children = Path(f"/proc/{self._process.pid}/task/{self._process.pid}/children")
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            log = self._log.read_text()
            print(log, end="", file=sys.stderr)
            self.status = ("stopped" if not answered else "missing"
                           if "ModuleNotFoundError" in log or "ImportError" in log else "failed")
        return line

    def run(self, limit: float = TIME_LIMIT) -> None:
        """A run that is stopped counts with the time that it had."""
        if self.status == "ok":
            time.sleep(PAUSE)
            print("run", file=self._process.stdin, flush=True)
            if line := self._reply(limit):
                self.seconds.append(float(line))
            elif self.status == "stopped":
                self.seconds.append(limit)

    def finish(self) -> None:
        if self.status != "ok":
            return
        own_peak = Path(f"{self.stem}.peak")
        self.peak_mb = (int(own_peak.read_text()) / 1024 if own_peak.exists()
                        else max(self._memory_mb("VmHWM") - self._resident_mb, 0))
        assert self._process.stdin
        self._process.stdin.close()
        self.blas = self._reply().strip()
        self._process.wait()
