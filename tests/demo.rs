//! `]demo`, in which an empty line takes a step.

mod common;

use common::Apl;

fn demo(script: &[u8]) -> Apl {
    let mut apl = Apl::new();
    apl.world.borrow_mut().files.insert("talk.apl".into(), script.into());
    assert!(apl.run("]demo talk").starts_with("talk.apl: Enter shows"));
    apl
}

const ENTER: &str = "\n";

#[test]
fn each_enter_shows_a_line_with_its_comments_and_runs_it() {
    let script = "#!/bin/aplomb\n⍝ A sum\n\n+/⍳4 ⍝ ten\n\n\n      x←3\nx×2\n";
    let windows = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [script.as_bytes(), windows.as_bytes(), &wide] {
        let mut apl = demo(bytes);
        assert_eq!(apl.run(ENTER), "      ⍝ A sum\n\n      +/⍳4 ⍝ ten\n10");
        assert_eq!(apl.run(ENTER), "      x←3");
        assert_eq!(apl.run("x←x+1"), "");
        assert_eq!(apl.run(ENTER), "      x×2\n8\nThat is the end of talk.apl.");
        assert_eq!(apl.run(ENTER), "");
    }
}

#[test]
fn a_definition_is_one_step() {
    let mut apl = demo("]dinput\nf←{\n\n  ⍵+1\n}\n∇r←g\nr←f 1\n∇\ng\n⍝ Thank you".as_bytes());
    assert_eq!(apl.run(ENTER), "      ]dinput\n      f←{\n\n        ⍵+1\n      }");
    assert_eq!(apl.run(ENTER).lines().count(), 3);
    assert_eq!(apl.run(ENTER), "      g\n2");
    assert_eq!(apl.run(ENTER), "      ⍝ Thank you\nThat is the end of talk.apl.");
}

#[test]
fn it_outlasts_an_error_a_command_and_a_definition_that_is_typed() {
    let mut apl = demo("1÷0\n)clear\n1+1\n2+2".as_bytes());
    assert!(apl.run(ENTER).contains("DOMAIN ERROR"));
    assert!(apl.run(ENTER).starts_with("      )clear"));
    assert_eq!(apl.run("f←{\n\n⍵}"), "");
    assert_eq!(apl.run(ENTER), "      1+1\n2");
    assert!(apl.run("]demo back").contains("line 3 of 4"));
    assert_eq!(apl.run(ENTER), "      1+1\n2");
    assert_eq!(apl.run("]demo stop\n\n"), "The demo is stopped.");
}

#[test]
fn a_file_that_cannot_be_shown_is_refused() {
    let mut apl = Apl::new();
    apl.world.borrow_mut().files.insert("blank.apl".into(), b"\n \n".into());
    assert!(apl.run("]demo blank").contains("has no lines"));
    assert!(apl.run("]demo missing").contains("there is no script missing"));
    assert!(apl.run("]demo").contains("no demo is running"));
    assert!(demo(b"f 1+{").run(ENTER).contains("SYNTAX ERROR"));
}
