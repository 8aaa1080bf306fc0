"""The programs that `.ci/services` installs, started on loopback with every outside contact switched off."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.support.servers import free_port, wait_until

SERVICES = Path(__file__).parents[2] / ".services"

# Phoenix binds its gRPC port to every interface and has no option against it. The tests use HTTP.
PHOENIX_WITHOUT_GRPC = """
from phoenix.server.grpc_server import GrpcServer
from phoenix.server.main import main

async def stay_closed(self): ...

GrpcServer.__aenter__ = stay_closed
main()
"""


def program(name):
    path = SERVICES / "bin" / name
    assert path.exists(), f"{name} is not installed. Run .ci/services"
    return str(path)


def distinct_ports(count):
    ports = set()
    while len(ports) < count:
        ports.add(free_port())
    return ports


class Server:
    """A program that can be stopped and started again over the same folder and ports."""

    def __init__(self, folder, command, environment):
        self._folder = folder
        self._command = command
        self._environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **environment}

    def start(self):
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, env=self._environment, stdout=log, stderr=log
            )
        wait_until(lambda: self._process.poll() is not None or self.ready(), seconds=300)
        assert self._process.poll() is None, (self._folder / "log").read_text()
        addresses = {socket.laddr.ip for socket in psutil.Process(self._process.pid).net_connections()}
        assert addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}

    def stop(self):
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(10)
        self._process.kill()
        self._process.wait()

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self.stop()


class S3(Server):
    """SeaweedFS with one bucket. `environment` is what a client needs to reach it, and nothing else."""

    bucket = "s3://factbound"

    def __init__(self, folder):
        key, secret = "test-key", "test-secret-key"
        identity = {"name": "test", "credentials": [{"accessKey": key, "secretKey": secret}]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity | {"actions": ["Admin"]}]}))
        names = [
            f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        ports = dict(zip(names, distinct_ports(len(names)), strict=True))
        options = ports | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.electionTimeout": "1s",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "volume.minFreeSpace": "10MiB",
            "volume.preStopSeconds": 0,
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "s3.port.iceberg": 0,
        }
        super().__init__(folder, [program("weed"), "server", *(f"-{k}={v}" for k, v in options.items())], {})
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }

    def ready(self):
        """The port opens early, and a new server holds up its second write for some 15 seconds."""
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session

        client = Session().create_client(
            "s3",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id=self.environment["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=self.environment["AWS_SECRET_ACCESS_KEY"],
            region_name=self.environment["AWS_DEFAULT_REGION"],
            config=Config(retries={"total_max_attempts": 1}),
        )
        name = self.bucket.removeprefix("s3://")
        try:
            if not client.list_buckets().get("Buckets"):
                client.create_bucket(Bucket=name)
            for key in ("first", "second"):
                client.put_object(Bucket=name, Key=key, Body=b"ready")
        except (BotoCoreError, ClientError):
            return False
        return True


class Valkey(Server):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [program("valkey-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        super().__init__(folder, [*command, "--appendonly", "yes"], {})

    def ready(self):
        import redis

        try:
            return redis.Redis.from_url(self.url).ping()
        except redis.RedisError:
            return False

    @contextmanager
    def frozen(self):
        """It accepts connections and answers none."""
        process = psutil.Process(self._process.pid)
        process.suspend()
        try:
            yield
        finally:
            process.resume()


class Phoenix(Server):
    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        python = Path(program("phoenix")).resolve().with_name("python")
        environment = {
            "PHOENIX_HOST": "127.0.0.1",
            "PHOENIX_PORT": str(port),
            "PHOENIX_WORKING_DIR": str(folder),
            "PHOENIX_TELEMETRY_ENABLED": "false",
            "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
            "PHOENIX_ALLOWED_SANDBOX_PROVIDERS": "NONE",
            "PHOENIX_DISABLE_AGENT_ASSISTANT": "true",
            "PHOENIX_ENABLE_MCP_SERVER": "false",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        super().__init__(folder, [python, "-c", PHOENIX_WITHOUT_GRPC, "serve"], environment)

    def ready(self):
        try:
            return httpx.get(f"{self.url}/readyz").is_success
        except httpx.TransportError:
            return False
