"""The whole loop: guard a live app, record it, replay the traces, and gate a good and a regressed build."""

import argparse
import os
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

PROGRAMS = Path(os.path.relpath(Path(sys.executable).parent))
MEANINGS = {0: "passed", 1: "was blocked"}
EXPECTED = {"good": 0, "regressed": 1}


def start(program: str, *arguments: object, **variables: object) -> subprocess.Popen[bytes]:
    """Print a command as a user would type it, and start it."""
    command = [str(PROGRAMS / program), *map(str, arguments)]
    settings = {name: str(value) for name, value in variables.items()}
    print("$", *(f"{name}={shlex.quote(value)}" for name, value in settings.items()), shlex.join(command))
    sys.stdout.flush()
    return subprocess.Popen(command, env=os.environ | settings)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    sys.exit("The app did not start.")


def record(traces: Path) -> None:
    port = free_port()
    app = ("examples.triage.app:good", "--port", port, "--log-level", "warning")
    with start("uvicorn", *app, TRIAGE_TRACES=traces) as server:
        try:
            wait_for(server, port)
            if start("python", "-m", "examples.triage.traffic", f"http://127.0.0.1:{port}/chat").wait():
                sys.exit("The requests failed.")
        finally:
            server.terminate()


def gate(build: str, judge: str, folder: Path) -> int:
    return start(
        "replay",
        "run",
        *("--input", folder / "traces"),
        *("--target", f"examples.triage.app:{build}"),
        *("--judge", judge),
        *("--must-mention", "name"),
        *("--report", folder / build),
    ).wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", default="local")
    parser.add_argument("--folder", type=Path, default=Path("build/demo"), help="for traces and reports")
    options = parser.parse_args()
    shutil.rmtree(options.folder / "traces", ignore_errors=True)

    print("== Serve the guarded app and record 100 requests")
    record(options.folder / "traces")

    print("\n== Share a secret with the candidate, so that replayed requests stay out of its traces")
    print("$ export FACTBOUND_REPLAY_SECRET=$(openssl rand -hex 16)")
    os.environ["FACTBOUND_REPLAY_SECRET"] = secrets.token_hex(16)
    os.environ["TRIAGE_TRACES"] = str(options.folder / "traces")

    for build, expected in EXPECTED.items():
        print(f"\n== Replay the traces against the {build} build")
        code = gate(build, options.judge, options.folder)
        if code != expected:
            sys.exit(f"The demo failed: the {build} build {MEANINGS.get(code, 'could not be judged')}.")

    print("\n== The good build passed and the regressed build was blocked, as they should be.")
    print(f"Open {options.folder / 'regressed' / 'report.html'} to see why.")


if __name__ == "__main__":
    main()
