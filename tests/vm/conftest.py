"""Fixtures for the tests that need a real kernel; docs/testing.md describes them."""

import functools

import pytest
from machine import Machine
from service import Service, installed_tree


@pytest.fixture(scope="session")
def shared_machine():
    """Returns the usual guest, booting it when first asked."""
    get = functools.cache(Machine)
    yield get
    if get.cache_info().currsize:
        get().close()


@pytest.fixture
def vm(shared_machine):
    """The usual guest, with vkms. One boot serves every test, so leave it as you found it."""
    machine = shared_machine()
    if not machine.powered:
        machine.boot()
    yield machine
    if machine.powered:
        machine.call("end_jobs")


@pytest.fixture
def boot():
    """Boots guests of other kinds, for one test: boot(modules=[], devices=["bochs-display"])."""
    machines = []

    def boot_one(**options):
        machines.append(Machine(**options))
        return machines[-1]

    yield boot_one
    for machine in machines:
        machine.close()


@pytest.fixture(scope="session")
def staged_build():
    """Compiling comes before booting, so that other test runs do not wait for it."""
    installed_tree()


@pytest.fixture
def ooze_on(staged_build, boot):
    """Installs ooze in a guest: ooze_on(boot(...)). A failed test shows its journal."""
    services = []

    def install(machine):
        services.append(Service(machine))
        return services[-1]

    yield install
    for service in services:
        if service.machine.powered:
            print(service.journal())
            service.clean_up()


@pytest.fixture
def ooze(staged_build, vm, ooze_on):
    """ooze, installed in the usual guest and not yet started."""
    return ooze_on(vm)
