"""Runs in the guest as root, and answers the host's calls one at a time."""

import contextlib
import itertools
import os
import pwd
import select
import subprocess
import sys
import time

sys.path.insert(0, os.path.dirname(__file__))
import wire

CGROUP = "/sys/fs/cgroup/system.slice/test-agent.service"
PATH = "/opt/test/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games"


def environment_of(user):
    runtime = f"/run/user/{user.pw_uid}"
    for folder in runtime, user.pw_dir:
        if folder.startswith(("/run/user/", "/home/")):
            os.makedirs(folder, 0o700, exist_ok=True)
            os.chown(folder, user.pw_uid, user.pw_gid)
    return {
        "PATH": PATH,
        "HOME": user.pw_dir,
        "USER": user.pw_name,
        "XDG_RUNTIME_DIR": runtime,
        "LANG": "C.UTF-8",
        "LD_LIBRARY_PATH": "/usr/local/lib",
    }


class Job:
    """A command in a control group of its own, so that none of its children can outlive it."""

    def __init__(self, number, argv, user_name, environment):
        user = pwd.getpwnam(user_name)
        self.cgroup = f"{CGROUP}/job-{number}"
        self.outputs = [os.memfd_create("output") for _ in range(2)]
        os.mkdir(self.cgroup)

        def enter():
            put(f"{self.cgroup}/cgroup.procs", b"0")
            os.initgroups(user.pw_name, user.pw_gid)
            os.setgid(user.pw_gid)
            os.setuid(user.pw_uid)

        self.process = subprocess.Popen(
            argv,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=self.outputs[0],
            stderr=self.outputs[1],
            cwd="/tmp",
            env=environment_of(user) | environment,
            start_new_session=True,
            preexec_fn=enter,
        )

    def write(self, data):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(data)

    def close_input(self):
        self.process.stdin.close()

    def signal(self, number):
        self.process.send_signal(number)

    def wait(self, timeout):
        if self.process.poll() is None:
            descriptor = os.pidfd_open(self.process.pid)
            select.select([descriptor], [], [], timeout)
            os.close(descriptor)
        return self.process.poll()

    def output(self):
        return [os.pread(fd, os.fstat(fd).st_size, 0) for fd in self.outputs]

    def kill(self):
        put(f"{self.cgroup}/cgroup.kill", b"1")
        self.process.wait()
        while self.populated():
            time.sleep(0.002)

    def populated(self):
        return b"populated 1" in get(f"{self.cgroup}/cgroup.events")

    def destroy(self):
        self.kill()
        self.close_input()
        os.rmdir(self.cgroup)
        for descriptor in self.outputs:
            os.close(descriptor)


jobs = {}
numbers = itertools.count(1)


def spawn(argv, user, environment):
    number = next(numbers)
    jobs[number] = Job(number, argv, user, environment)
    return number, jobs[number].process.pid


def job(number, method, *arguments):
    return getattr(jobs[number], method)(*arguments)


def release(number):
    """Forget a finished job, unless it has left something running."""
    if not jobs[number].populated():
        jobs.pop(number).destroy()


def end_jobs():
    while jobs:
        jobs.popitem()[1].destroy()


def get(path):
    with open(path, "rb") as file:
        return file.read()


def put(path, data, mode=None):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)
    if mode is not None:
        os.chmod(path, mode)


def main():
    calls = {call.__name__: call for call in (spawn, job, release, end_jobs, get, put)}
    with open("/dev/virtio-ports/agent", "r+b", buffering=0) as port:
        wire.send(port, "ready")
        while True:
            name, arguments = wire.receive(port)
            try:
                wire.send(port, (None, calls[name](*arguments)))
            except Exception as error:
                wire.send(port, (f"{name}: {error!r}", None))


main()
