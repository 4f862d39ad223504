//! What differs from system to system: folders, open files, editors and the size of the stack.
#![cfg(feature = "cli")]

mod common;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use aplomb::{FileFacts, Host, Session};
use common::{Apl, Memory};

/// A host that refuses to read a folder in Windows's words. It cannot read `private` either.
struct LikeWindows(Memory);

impl Host for LikeWindows {
    fn write_output(&mut self, text: &str) -> io::Result<()> {
        self.0.write_output(text)
    }

    fn write_message(&mut self, text: &str) {
        self.0.write_message(text)
    }

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if self.0.file_facts(path, true)?.is_folder || path == "private" {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.0.read_file(path)
    }

    fn file_exists(&mut self, path: &str) -> io::Result<bool> {
        Ok(self.0.file_facts(path, true).is_ok())
    }

    fn file_facts(&mut self, path: &str, follows: bool) -> io::Result<FileFacts> {
        self.0.file_facts(path, follows)
    }
}

#[test]
fn load_passes_over_a_folder_but_not_over_a_private_file() {
    let memory = Memory::default();
    for path in ["work/notes.txt", "work.apl", "p2/notes.txt", "private", "private.apl"] {
        memory.0.borrow_mut().files.insert(path.into(), "x←42".into());
    }
    let mut apl = Apl { world: memory.0.clone(), session: Session::new(LikeWindows(memory)) };
    assert_eq!(apl.run(")load work\nx"), "work.apl loaded\n42");
    assert_eq!(apl.run(")load p2"), "p2 loaded");
    assert!(apl.run(")load private").starts_with("FILE ACCESS ERROR"));
}

/// The command, in a folder that is its home too.
fn aplomb(folder: &Path, lines: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aplomb"));
    command.current_dir(folder).env("XDG_STATE_HOME", folder).env("APPDATA", folder);
    command.arg("--clear").args(lines.iter().flat_map(|line| ["-e", line]));
    command
}

/// Its results, and then its messages.
fn shown(command: &mut Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_folder_is_refused_as_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("work")).unwrap();
    for line in ["⎕NGET'work'", "'a'⎕NPUT'work' 1", "'a'⎕NPUT'work' 2"] {
        let shown = shown(&mut aplomb(folder.path(), &[line]));
        assert!(
            shown.starts_with("FILE NAME ERROR") && shown.contains("it is a folder"),
            "{shown}"
        );
    }
}

#[test]
fn a_file_is_saved_again_even_while_another_program_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("work.apl");
    let said = shown(&mut aplomb(folder.path(), &["x←1", ")save work", "x←2", ")save"]));
    assert!(fs::read_to_string(&file).unwrap().ends_with("x←2\n"), "{said}");

    let _reader = fs::File::open(&file).unwrap();
    // This is how a shell completes the name.
    let load = format!(")load .{}work.apl", std::path::MAIN_SEPARATOR);
    let said = shown(&mut aplomb(folder.path(), &[&load, "x←3", ")save work"]));
    assert!(fs::read_to_string(&file).unwrap().ends_with("x←3\n"), "{said}");
}

#[cfg(windows)]
#[test]
fn an_editor_may_be_a_batch_file_with_blanks_in_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let tools = folder.path().join("my tools");
    fs::create_dir(&tools).unwrap();
    fs::write(folder.path().join("new.txt"), "aux←{⍵+100}\r\n").unwrap();
    fs::write(tools.join("plain.cmd"), "@type new.txt >%1\r\n").unwrap();
    fs::write(tools.join("code.cmd"), "@if %1==--wait type new.txt >%2\r\n").unwrap();
    let path = format!("{};{}", tools.display(), std::env::var("PATH").unwrap());
    for editor in [
        "code --wait".into(),
        format!("\"{}\" --wait", tools.join("code.cmd").display()),
        tools.join("plain.cmd").display().to_string(),
    ] {
        let mut command = aplomb(folder.path(), &["aux←{⍵}", "]edit aux", "aux 1"]);
        let shown = shown(command.env("VISUAL", &editor).env("PATH", &path));
        assert!(shown.starts_with("101\n"), "{editor}: {shown}");
    }
}

#[cfg(windows)]
#[test]
fn a_tidied_name_keeps_its_drive_or_its_server() {
    let mut apl = Apl::new();
    assert!(apl.holds(r"'C:/a/' (,'b') '.c'≡1⎕NPARTS'C:\a\.\b.c'"));
    assert!(apl.holds(r"'//server/a/' (,'b') '.c'≡1⎕NPARTS'\\server\a\.\b.c'"));
}

/// Lines that nest as deeply as they may, each with what it shows.
const DEEPEST: [(&str, &str); 9] = [
    ("⍎(200⍴'('),'1',200⍴')'", "1"),
    ("⍎(400⍴'(-'),'1',200⍴')'", "1"),
    ("v←,1 ⋄ ⍎(400⍴'v['),'1',200⍴']'", "1"),
    ("⍎(200⍴'{'),(400⍴'⍵}'),'1'", "1"),
    ("≢⍎(800⍴'(a:⊂'),'1',200⍴')'", "1"),
    ("⍎⎕FX(⊂'r←F'),(200⍴⊂':If 1'),(⊂'r←1'),200⍴⊂':EndIf'", "1"),
    ("⍎'f←-',999⍴'¨' ⋄ f ¯1", "1"),
    ("≢⎕JSON ⎕JSON(256⍴'['),256⍴']'", "512"),
    ("((249⍴'('),'a',249⍴')')⎕R'b'⊢'a'", "b"),
];

#[test]
fn the_deepest_nesting_fits_the_stack_of_an_ordinary_thread() {
    let run = || {
        for (line, expected) in DEEPEST {
            assert_eq!(Apl::new().run(line), expected, "{line}");
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn the_deepest_nesting_fits_the_stack_of_the_command() {
    let folder = tempfile::tempdir().unwrap();
    for (line, expected) in DEEPEST {
        assert_eq!(shown(&mut aplomb(folder.path(), &[line])).trim_end(), expected, "{line}");
    }
}
