"""Registers the kernel as a user would, in folders that last only for the tests."""

import subprocess

import pytest


@pytest.fixture(scope="session", autouse=True)
def installed_kernel(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for variable in ["JUPYTER_DATA_DIR", "XDG_STATE_HOME"]:
            patch.setenv(variable, str(tmp_path_factory.mktemp("home")))
        subprocess.run(["aplomb", "--install-kernel"], check=True)
        yield
