"""Debian's mosquitto on loopback, the bridge, and a small MQTT 5 client that needs no library."""

import getpass
import json
import signal
import socket
import struct
import subprocess
import threading
from contextlib import suppress

from harness import BUILD, PATIENCE, wait_for

OOZE_MQTT = BUILD / "client" / "ooze-mqtt"
CONNECT, CONNACK, PUBLISH, PUBACK, SUBSCRIBE, SUBACK = 1, 2, 3, 4, 8, 9
SESSION_EXPIRY, CORRELATION_DATA = b"\x11", b"\x09"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def certify(folder, name, host="localhost"):
    """A self-signed certificate, which is its own authority."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    command += f" -subj /CN={host} -addext subjectAltName=DNS:{host}"
    command += f" -keyout {name}.key -out {name}.crt"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.crt"


class Process:
    process = None

    def start(self):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(self.command, stderr=log, env=self.environment)
        return self

    def log(self):
        return self.log_path.read_text()

    def end(self, number):
        process, self.process = self.process, None
        process.send_signal(signal.SIGCONT)
        process.send_signal(number)
        return process.wait(PATIENCE)

    def kill(self):
        assert self.end(signal.SIGKILL) == -signal.SIGKILL, self.log()

    def stop(self):
        if self.process:
            assert self.end(signal.SIGTERM) == 0, self.log()


class Broker(Process):
    """With `users`, each one's password is its name backwards. `tls_port` is for a certificate."""

    environment = None

    def __init__(self, folder, settings="", *, users=(), acl=None, certificate=None):
        self.folder, self.log_path = folder, folder / "broker.log"
        self.port, self.tls_port = free_port(), free_port()
        lines = [f"user {getpass.getuser()}", "set_tcp_nodelay true"]
        if users:
            (folder / "passwords").write_text("".join(f"{u}:{u[::-1]}\n" for u in users))
            subprocess.run(["mosquitto_passwd", "-U", folder / "passwords"], check=True)
        lines.append(f"password_file {folder}/passwords" if users else "allow_anonymous true")
        if acl:
            (folder / "acl").write_text(acl)
            lines.append(f"acl_file {folder}/acl")
        if certificate:
            lines += [f"listener {self.tls_port} 127.0.0.1", f"certfile {certificate}"]
            lines.append(f"keyfile {certificate.with_suffix('.key')}")
        lines += [f"listener {self.port} 127.0.0.1", settings]
        (folder / "broker.conf").write_text("\n".join(lines) + "\n")
        self.command = ["/usr/sbin/mosquitto", "-c", folder / "broker.conf"]

    def start(self):
        starts = self.log().count(" running") if self.log_path.exists() else 0
        super().start()
        wait_for(lambda: self.log().count(" running") > starts or self.process.poll(), "the broker")
        assert self.process.poll() is None, self.log()
        return self

    def save(self):
        file = self.folder / "mosquitto.db"
        file.unlink(missing_ok=True)
        self.process.send_signal(signal.SIGUSR1)
        wait_for(file.exists, "the broker's file")


class Bridge(Process):
    def __init__(self, broker, daemon=None, name="cab", password=None, **keys):
        self.config, self.log_path = broker.folder / f"{name}.conf", broker.folder / f"{name}.log"
        keys = {"host": "127.0.0.1", "port": broker.port, "name": name, **keys}
        keys["state-dir"] = broker.folder / f"{name}.state"
        if password:
            keys["password-file"] = broker.folder / f"{name}.password"
            keys["password-file"].write_text(password + "\n")
        lines = (f"{key.replace('_', '-')} = {value}\n" for key, value in keys.items())
        self.config.write_text("[mqtt]\n" + "".join(lines))
        self.command = [OOZE_MQTT, "--config", self.config]
        self.environment = daemon and daemon.environment

    def says(self, words):
        wait_for(lambda: words in self.log() or self.process.poll(), f"the bridge to say {words!r}")
        assert words in self.log()
        return self

    def list(self):
        command = [*self.command, "--list"]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sized(data):
    data = data.encode() if isinstance(data, str) else data
    return struct.pack(">H", len(data)) + data


class Peer:
    """Keeps what it receives in `messages`, as (topic, text). With an ID, its session lasts."""

    def __init__(self, broker, *filters, user=None, session=""):
        self.port, self.user, self.session = broker.port, user, session
        self.messages, self.properties, self.answers = [], [], []
        self.lock = threading.Lock()
        self.connect()
        for topics in filters:
            self.ask(SUBSCRIBE << 4 | 2, b"\0\1\0" + sized(topics) + b"\1")

    def connect(self):
        self.socket = socket.create_connection(("127.0.0.1", self.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        flags = (0xC0 if self.user else 0) | (0 if self.session else 2)
        properties = SESSION_EXPIRY + b"\xff" * 4 if self.session else b""
        body = sized("MQTT") + bytes([5, flags, 255, 255, len(properties)]) + properties
        login = sized(self.user) + sized(self.user[::-1]) if self.user else b""
        assert self.ask(CONNECT << 4, body + sized(self.session) + login)[1] == 0

    def close(self):
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.reader.join()
        self.socket.close()

    def send(self, first, body):
        with self.lock:
            self.socket.sendall(bytes([first]) + varint(len(body)) + body)

    def ask(self, first, body):
        self.send(first, body)
        wait_for(lambda: self.answers, "the broker's answer")
        return self.answers.pop()

    def read(self):
        with suppress(OSError, IndexError), self.socket.makefile("rb") as file:
            while True:
                first, length, shift = file.read(1)[0], 0, 0
                while (byte := file.read(1)[0]) & 128:
                    length, shift = length | (byte & 127) << shift, shift + 7
                length |= byte << shift
                if len(body := file.read(length)) < length:
                    return
                if first >> 4 == PUBLISH:
                    self.take(body, acknowledged=bool(first & 6))
                elif first >> 4 in (CONNACK, PUBACK, SUBACK):
                    self.answers.append(body)

    def take(self, body, acknowledged):
        end = 2 + int.from_bytes(body[:2], "big")
        rest = body[end + 2 * acknowledged :]
        self.properties.append(rest[1 : 1 + rest[0]])
        self.messages.append((body[2:end].decode(), rest[1 + rest[0] :].decode(errors="replace")))
        if acknowledged:
            self.send(PUBACK << 4, body[end : end + 2])

    def publish(self, topic, data, *, retain=False, properties=b""):
        """Returns whether the broker took it."""
        data = data.encode() if isinstance(data, str) else data
        body = sized(topic) + b"\0\1" + varint(len(properties)) + properties + data
        return self.ask(PUBLISH << 4 | 2 | retain, body)[2:3] < b"\x80"

    def texts(self, topic):
        return [text for name, text in self.messages[:] if name == topic]

    def rows(self, topic):
        return [json.loads(text) for text in self.texts(topic) if text]

    def sees(self, topic, text=None, /, **fields):
        """Waits until the topic's latest message is that text, or has those fields."""

        def matches():
            if text is not None:
                return self.texts(topic)[-1:] == [text]
            return next((r for r in self.rows(topic)[-1:] if fields.items() <= r.items()), None)

        return wait_for(matches, f"{topic} to have {text or fields}")

    def request(self, line, name="cab", **options):
        before = len(self.texts(f"ooze/{name}/reply"))
        assert self.publish(f"ooze/{name}/request", line, **options)
        return wait_for(lambda: self.texts(f"ooze/{name}/reply")[before:], "the reply")[0]
