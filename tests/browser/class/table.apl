⍝ A teacher's workspace.
STACK←5 5 25
