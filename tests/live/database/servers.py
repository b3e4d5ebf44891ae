"""Throwaway PostgreSQL and MariaDB servers on loopback, each with TLS and a database `beat`."""

# mypy: disable-error-code="import-untyped"

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg
import pymysql

PASSWORD = "s3cr3t/p@ss#word"
# Neither server runs as root.
OWNER = "nobody" if os.geteuid() == 0 else None


@dataclass
class Server:
    """The user `reader` may only select. So may `secure`, and only over TLS. The certificate names `localhost`."""

    scheme: str
    port: int
    folder: Path
    admin: str

    def url(self, query: str = "", user: str = "reader", password: str = PASSWORD, host: str = "127.0.0.1") -> str:
        return f"{self.scheme}://{user}:{quote(password, safe='')}@{host}:{self.port}/beat?{query}"

    def django(self) -> dict[str, Any]:
        engine = f"django.db.backends.{self.scheme}"
        return {"ENGINE": engine, "HOST": "127.0.0.1", "PORT": self.port, "USER": self.admin, "NAME": "beat"}

    def log(self) -> str:
        """Holds every statement."""
        return (self.folder / "log").read_text(errors="replace")


def installed(folder: str, pattern: str, package: str) -> Path:
    if not any(Path(folder).glob(pattern)):
        apt = [*([] if OWNER else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--yes", "--no-install-recommends", package], check=True)
    return max(Path(folder).glob(pattern))


def run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, user=OWNER, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def certified_folder() -> Iterator[Path]:
    """Holds `server.pem` and `server.key`, the `ca.pem` that signed them, and an `other.pem` that did not."""
    installed("/usr/bin", "openssl", "openssl")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if OWNER:
            shutil.chown(folder, OWNER)
        signed = "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
        for who, more in [("ca", ""), ("other", ""), ("server", signed)]:
            command = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={who} -keyout {who}.key -out {who}.pem"
            run(folder, *command.split(), *more.split())
        yield folder


@contextmanager
def serving(folder: Path, command: list[str | Path], connect: Callable[[], Any]) -> Iterator[Any]:
    """Gives a cursor of the server's administrator."""
    run(folder, "touch", "log")
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, user=OWNER, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while True:
            try:
                connection = connect()
                break
            except (psycopg.OperationalError, pymysql.OperationalError):
                assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
                time.sleep(0.2)
        with connection:
            yield connection.cursor()
    finally:
        process.terminate()
        process.wait()


@contextmanager
def postgresql() -> Iterator[Server]:
    program, port = installed("/usr/lib/postgresql", "*/bin/postgres", "postgresql"), free_port()
    with certified_folder() as folder:
        run(folder, program.with_name("initdb"), "--no-sync", "--no-locale", "-E", "UTF8", "-U", "admin", "data")
        rules = [
            ("host", "admin", "trust"),
            ("host", "reader", "scram-sha-256"),
            ("hostssl", "secure", "scram-sha-256"),
        ]
        access = "".join(f"{kind} all {user} 127.0.0.1/32 {method}\n" for kind, user, method in rules)
        (folder / "data/pg_hba.conf").write_text(access)
        options = f"""listen_addresses=127.0.0.1 port={port} unix_socket_directories= fsync=off log_statement=all
            timezone=Asia/Tokyo datestyle=German ssl=on ssl_cert_file=../server.pem ssl_key_file=../server.key"""
        command: list[str | Path] = [program, "-D", "data", *(f"--{option}" for option in options.split())]
        address = f"host=127.0.0.1 port={port} user=admin dbname=postgres"
        with serving(folder, command, lambda: psycopg.connect(address, autocommit=True)) as cursor:
            cursor.execute("CREATE DATABASE beat")
            cursor.execute("ALTER ROLE admin SET datestyle = ISO")
            for user in ("reader", "secure"):
                cursor.execute(f"CREATE USER {user} PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
            yield Server("postgresql", port, folder, "admin")


@contextmanager
def mariadb() -> Iterator[Server]:
    program, port = installed("/usr/sbin", "mariadbd", "mariadb-server"), free_port()
    with certified_folder() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--skip-name-resolve", "--innodb-log-file-size=8M"]
        run(folder, "mariadb-install-db", *common, "--auth-root-authentication-method=normal", "--skip-test-db")
        options = f"""bind-address=127.0.0.1 port={port} socket={folder}/socket innodb-flush-log-at-trx-commit=0
            general-log general-log-file={folder}/log default-time-zone=+09:00
            ssl-cert={folder}/server.pem ssl-key={folder}/server.key"""
        command: list[str | Path] = [program, *common, *(f"--{option}" for option in options.split())]
        with serving(folder, command, lambda: pymysql.connect(host="127.0.0.1", port=port, user="root")) as cursor:
            cursor.execute("CREATE DATABASE beat CHARACTER SET utf8mb4")
            for user, demand in [("reader", "NONE"), ("secure", "SSL")]:
                cursor.execute(f"CREATE USER {user}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' REQUIRE {demand}")
                cursor.execute(f"GRANT SELECT ON beat.* TO {user}@'127.0.0.1'")
            yield Server("mysql", port, folder, "root")
