"""A Ray head on loopback that contacts nothing else. Run as a module, this is the head's process."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

LOOPBACK_ONLY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray swaps 127.0.0.1 for the address that routes to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_enable_metrics_collection": "0",
}
WORKERS = 2


@contextmanager
def ray_head():
    """Yield the head's address. The caller must have set LOOPBACK_ONLY before it imported Ray."""
    from ray._private import ray_constants

    assert not ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before LOOPBACK_ONLY was set"
    # A short path, since Ray keeps Unix sockets in it.
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as folder:
        root = Path(__file__).parents[2]
        environment = {**os.environ, **LOOPBACK_ONLY, "PYTHONPATH": str(root)}
        command = [sys.executable, "-m", "tests.support.cluster", folder]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=environment, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:"), f"Ray did not start on loopback: {address!r}"
            yield address


def _serve(folder):
    import ray
    from ray._private.node import Node

    # The dashboard's process asks three clouds' metadata services who it is, even when the dashboard and
    # usage statistics are both off. It has no switch, so it is not started.
    assert hasattr(Node, "start_api_server"), "read this Ray's start-up code before running it"
    Node.start_api_server = lambda *arguments, **options: None
    context = ray.init(
        address="local",
        num_cpus=WORKERS,
        num_gpus=0,
        resources={"TPU": 0},  # Describing a TPU also asks a metadata service.
        include_dashboard=False,
        object_store_memory=100_000_000,
        log_to_driver=False,
        _node_ip_address="127.0.0.1",
        _temp_dir=folder,
    )
    print(context.address_info["gcs_address"], flush=True)
    sys.stdin.read()
    ray.shutdown()


if __name__ == "__main__":
    os.environ.update(LOOPBACK_ONLY)
    _serve(sys.argv[1])
