"""Jupyter's own tests of a kernel, with every sample filled in."""

from typing import ClassVar

import jupyter_kernel_test


class TestProtocol(jupyter_kernel_test.KernelTests):
    kernel_name = "aplomb"
    language_name = "apl"
    file_extension = ".apl"

    code_hello_world = "⎕←'hello, world'"
    code_stderr = "-1↑⍳3"
    code_page_something = ")help ⍴"
    code_generate_error = "÷0"
    code_inspect_sample = "⍳"
    code_clear_output = "⎕CY'cards'\n'a'⎕DRAW Back 0 0\n⎕DL 0.01\n'a'⎕DRAW Back 9 9"
    code_history_pattern = "1?2*"
    supported_history_operations = ("tail", "range", "search")

    completion_samples: ClassVar = [
        {"text": "1+`i", "matches": ["⍳"]},
        {"text": "rho", "matches": ["⍴"]},
        {"text": "`gradeup", "matches": ["⍋"]},
        {"text": "⎕NG", "matches": ["⎕NGET"]},
        {"text": ":Whi", "matches": [":While"]},
        {"text": "loc←1\nlo", "matches": ["loc"]},
        {"text": "]expl", "matches": ["]explain"]},
    ]
    complete_code_samples: ClassVar = ["1+2", "f←{\n⍵\n}", "]dinput\nr←f x\nr←x\n"]
    incomplete_code_samples: ClassVar = ["f←{", ":If 1", "∇f\n1", "]dinput\nr←f x"]
    invalid_code_samples: ClassVar = ["1+2)", "'open"]
    code_execute_result: ClassVar = [
        {"code": "1+2+3", "result": "6"},
        {"code": "2 2⍴⍳4", "result": "1 2\n3 4"},
        {"code": "'<b>'", "mime": "text/html"},
    ]
    code_display_data: ClassVar = [
        {"code": "]explain +/⍳4", "mime": "text/html"},
        {"code": "]plot ⍳4", "mime": "text/html"},
        {"code": "]learn 1", "mime": "text/html"},
    ]
