"""What a notebook's user meets, beyond the protocol."""

import json
import queue
import subprocess
from pathlib import Path

import nbclient
import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session

PATIENCE = 60


class Notebook:
    def __init__(self, folder):
        self.manager, self.client = start_new_kernel(kernel_name="aplomb", cwd=folder)

    def run(self, code, answers=(), **options):
        """The reply, and each output as its kind and its content."""
        outputs, answers = [], list(answers)

        def answer(request):
            outputs.append(("prompt", request["content"]))
            self.client.input(answers.pop(0))

        def keep(message):
            if message["msg_type"] not in ["status", "execute_input"]:
                outputs.append((message["msg_type"], message["content"]))

        reply = self.client.execute_interactive(
            code, output_hook=keep, stdin_hook=answer, timeout=PATIENCE, **options
        )
        return reply["content"], outputs

    def text(self, code, answers=()):
        return self.run(code, answers)[1][-1][1]["data"]["text/plain"]

    def wait_for(self, kind):
        while self.client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != kind:
            pass

    def reply(self):
        while True:
            reply = self.client.get_shell_msg(timeout=PATIENCE)
            if reply["msg_type"] == "execute_reply":
                return reply["content"]


@pytest.fixture
def notebook(tmp_path):
    notebook = Notebook(tmp_path)
    yield notebook
    notebook.client.stop_channels()
    notebook.manager.shutdown_kernel()


def test_a_cell_defines_its_function_afresh_each_time(notebook):
    for start, end in [
        ("]dinput\n", ""),
        ("\n]DINPUT ", "\n∇\n"),
        ("∇", "\n∇"),
        ("⍝\n]dinput ⍝\n", ""),
    ]:
        for factor in "23":
            assert notebook.run(f"{start}r←f n\nr←{factor}×n{end}")[1] == []
            assert notebook.text("f 1") == factor
    assert notebook.text("]dinput\ng←{\n⍵+1\n}\ng 1") == "2"


def test_an_error_ends_its_cell_and_has_its_hint(notebook):
    reply, outputs = notebook.run("total←1\ntotl\ntotal←2")
    assert (reply["status"], reply["ename"]) == ("error", "VALUE ERROR")
    assert reply["traceback"][-1] == "Hint: Did you mean total?"
    assert [kind for kind, _ in outputs] == ["error"]
    assert notebook.run("f←{")[0]["evalue"] == "Unpaired brace"
    assert notebook.text("total") == "1"


def test_cells_that_were_waiting_behind_an_error_are_not_run(notebook):
    for code in ["x←1 ⋄ ⎕DL 1 ⋄ ÷0", "x←2"]:
        notebook.client.execute(code)
    assert [notebook.reply()["status"] for _ in range(2)] == ["error", "aborted"]
    assert notebook.text("x") == "1"


def test_input_comes_from_the_front_end(notebook):
    assert notebook.text("1+⎕", ["2`-3"]) == "7"
    assert notebook.text("⍞←'Name: ' ⋄ ⍞", ["🂡"]) == "Name: 🂡"
    assert notebook.run("⍞", allow_stdin=False)[0]["status"] == "error"


@pytest.mark.parametrize("endless", ["{∇⍵}0", "{⎕←⍵ ⋄ ∇⍵}0", "⎕DL 1000", "⍞"])
def test_an_interrupt_stops_the_cell_and_keeps_the_workspace(notebook, endless):
    notebook.client.execute(f"x←7 ⋄ ⎕←'started' ⋄ {endless}")
    notebook.wait_for("stream")
    notebook.manager.interrupt_kernel()
    assert notebook.reply()["ename"] == "INTERRUPT"
    assert notebook.run("⎕←x", allow_stdin=False)[0]["status"] == "ok"


def test_a_restart_gives_a_clear_workspace(notebook):
    notebook.run("x←1")
    notebook.manager.restart_kernel()
    notebook.client.wait_for_ready(timeout=PATIENCE)
    assert notebook.text("⎕NC'x'") == "0"


def test_a_message_with_the_wrong_signature_is_ignored(notebook):
    request = {"code": "x←1", "silent": False}
    socket = notebook.client.shell_channel.socket
    Session(key=b"another key").send(socket, "execute_request", request)
    with pytest.raises(queue.Empty):
        notebook.client.get_shell_msg(timeout=0.5)
    assert notebook.text("⎕NC'x'") == "0"


def test_text_stays_text_and_nothing_has_a_script(notebook):
    for code in ["'<script>'", "]explain ⌽'<script>'", "]plot 1 2 -title='<script>'"]:
        html = notebook.run(code)[1][0][1]["data"]["text/html"]
        assert "script" in html
        assert "<script" not in html


def test_nothing_waits_for_a_key_and_ed_makes_a_cell(notebook):
    notebook.run("∇r←f n\nr←n+1\n∇")
    assert notebook.text("]trace f 1") == "2"
    assert notebook.run(")ed f")[0]["payload"][0]["text"] == "]dinput\nr←f n\nr←n+1"
    assert notebook.text(")clear\n⎕NC'f'") == "0"


def test_a_cell_that_shows_too_much_says_so(notebook):
    outputs = notebook.run("{⎕←1E5⍴'x'}¨⍳200")[1]
    assert "The rest is left out" in outputs[-1][1]["text"]


def test_the_example_notebook_gives_the_outputs_that_it_has():
    def texts(notebook):
        outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
        return [it.get("text") or it.data["text/plain"] for it in outputs]

    example = nbformat.read(Path(__file__).parents[2] / "docs/rummy.ipynb", 4)
    saved = texts(example)
    assert texts(nbclient.execute(example, timeout=PATIENCE)) == saved
    assert len(saved) > 8


def test_another_programs_kernel_is_replaced_only_when_asked(tmp_path, monkeypatch):
    def install(*flags):
        command = ["aplomb", "--install-kernel", "--as", *flags]
        return subprocess.run(command, capture_output=True, check=False).returncode

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p2").mkdir()
    spec = tmp_path / "kernels/Dyalog-kernel/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text('{"argv": ["other"]}')
    assert (install("Dyalog-Kernel"), install("../up")) == (2, 2)
    assert "other" in spec.read_text()
    assert install("dyalog-kernel", "--force") == 0
    assert "other" in spec.with_suffix(".json.old1").read_text()
    assert install("dyalog-kernel", "--load", "p2") == 0
    assert json.loads(spec.read_text())["argv"][-1] == "--load=p2"
