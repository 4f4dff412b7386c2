"""Threads, signals, forks, the GPU's driver and the command. Most run in a process of their own."""

import os
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from textwrap import dedent

import pytest
from plain import WALKS_OF_100_STEPS, on_five

import turanga

# Only a hang takes this long.
HANG = 120
COMMAND = Path(sysconfig.get_path("scripts"), "turanga")
NO_DESKTOP = {name: value for name, value in os.environ.items() if name not in ("XDG_RUNTIME_DIR", "NODEVICE_SELECT")}
unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs fork or SIGINT")


def output(*command: str | Path) -> list[str]:
    """The lines of a run that succeeds, with nothing on standard error."""
    ran = subprocess.run(command, capture_output=True, text=True, timeout=HANG, env=NO_DESKTOP, check=False)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout.splitlines()


def python(script: str) -> list[str]:
    return output(sys.executable, "-W", "ignore", "-c", "import os, sys, threading, turanga\n" + dedent(script))


def test_calls_from_several_threads() -> None:
    rows = turanga.table(board=5, steps=range(20_000), mod=1000)
    with ThreadPoolExecutor(8) as pool:
        counts = pool.map(lambda steps: turanga.count(board=5, steps=steps, method="stencil"), range(200))
        assert list(counts) == [on_five(steps) for steps in range(200)]
        assert list(pool.map(lambda _: [row.steps for row in rows], range(4))) == [list(range(20_000))] * 4


@unix
@pytest.mark.parametrize(
    "hours",
    [
        "count(board=9001, steps=20000, progress=begun)",
        "table(board=[5, 9001], steps=20000, progress=begun).to_pandas()",
        "map(board=2001, steps=4000, progress=begun)",
        "growth(board=4001, progress=begun)",
        "recurrence(board=601, progress=begun)",
        "tour.count(board=(7, 200), closed=True, progress=begun)",
    ],
)
def test_other_threads_run_and_ctrl_c_stops_a_call(hours: str) -> None:
    script = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        event = threading.Event()
        begun = lambda fraction: event.set()
        def interrupt():
            event.wait()
            print(turanga.count(board=5, steps=10))
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            turanga.{hours}
        except KeyboardInterrupt:
            print(turanga.count(board=5, steps=2))
    """
    assert python(script) == ["2807808", "24"]


@unix
def test_a_fork_counts_and_reads_its_parents_table() -> None:
    script = """
        import multiprocessing
        rows = turanga.table(board=5, steps=range(50_000), mod=7)
        def work(steps):
            return turanga.count(board=5, steps=steps, method="stencil"), len(rows)
        work.__module__ = "__main__"
        turanga.count(board=101, steps=100)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, [10, 100]))
    """
    assert python(script) == [str([(2807808, 50_000), (WALKS_OF_100_STEPS, 50_000)])]


@unix
def test_a_fork_amid_a_call_says_so() -> None:
    script = """
        event = threading.Event()
        job = dict(board=9001, steps=20000, progress=lambda _: event.set())
        threading.Thread(target=turanga.count, kwargs=job, daemon=True).start()
        event.wait()
        if os.fork() == 0:
            try:
                turanga.count(board=5, steps=10)
            except turanga.ForkError as error:
                print("spawn" in str(error), flush=True)
            os._exit(0)
        os.wait()
        os._exit(0)
    """
    assert python(script) == ["True"]


@unix
def test_the_gpu_is_quiet_and_a_fork_does_without_it() -> None:
    script = """
        print(turanga.count(board=5, steps=100, backend="gpu"), flush=True)
        if os.fork() == 0:
            print(turanga.count(board=5, steps=100, method="stencil", verify=True))
            try:
                turanga.count(board=5, steps=100, backend="gpu")
            except turanga.DeviceError as error:
                print("spawn" in str(error), flush=True)
            os._exit(0)
        os.wait()
    """
    assert python(script) == [str(WALKS_OF_100_STEPS), str(WALKS_OF_100_STEPS), "True"]


def test_an_adapter_is_listed_and_passes_its_check() -> None:
    adapter = turanga.devices().adapters[0]
    adapter.check()
    assert adapter.api in ("vulkan", "metal", "dx12")


def test_importing_loads_no_optional_package() -> None:
    assert python("print({'numpy', 'pandas', 'sympy', 'IPython'} & set(sys.modules))") == ["set()"]


def test_the_command(tmp_path: Path) -> None:
    assert output(COMMAND, "--version") == [f"turanga {turanga.__version__}"] == [f"turanga {version('turanga')}"]
    assert output(sys.executable, "-m", "turanga", "count", "--board", "5", "--steps", "10") == ["2807808"]
    refused = subprocess.run([COMMAND, "count", "-b", "5", "-s", "1e18"], capture_output=True, text=True, check=False)
    assert (refused.returncode, "--mod" in refused.stderr) == (2, True)
    (spec := tmp_path / "spec.toml").write_text("boards = 5\nsteps = 10")
    scripts = output(COMMAND, "sweep", "submit", spec, "--dir", tmp_path / "results", "--dry-run")
    assert any(str(COMMAND) in line for line in scripts)


@unix
def test_ctrl_c_ends_the_command() -> None:
    arguments = ["count", "--board", "9001", "--steps", "20000", "--verbose"]
    with subprocess.Popen(
        [COMMAND, *arguments], stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            assert process.stderr is not None
            assert process.stderr.readline().startswith(b"note:")
            process.send_signal(signal.SIGINT)
            assert process.wait(HANG) == -signal.SIGINT
        finally:
            process.kill()
