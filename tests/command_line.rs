//! The `aplomb` command off a terminal: flags, scripts, pipes and limits.
#![cfg(feature = "cli")]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// A folder to run in, which is the home folder too.
struct Folder(TempDir);

struct Run {
    out: String,
    err: String,
    status: i32,
}

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Folder {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[cfg_attr(not(unix), allow(dead_code))]
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env("HOME", self.0.path());
        command.env("APPDATA", self.0.path());
        command.env_remove("XDG_STATE_HOME").env_remove("VISUAL").env_remove("EDITOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, arguments: &[&str]) -> Child {
        self.command(APLOMB, arguments).spawn().unwrap()
    }

    fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.start(arguments);
        // It may have finished without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        finish(child)
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    /// Runs a line of the shell's, in which `$0` is the binary.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Run {
        finish(self.command("sh", &["-c", line, APLOMB]).spawn().unwrap())
    }
}

#[cfg(unix)]
const SAVED: &str = "⍝ aplomb workspace, format 1\n\nx←1\n";
const APLOMB: &str = env!("CARGO_BIN_EXE_aplomb");

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        out: text(output.stdout),
        err: text(output.stderr),
        status: output.status.code().unwrap(),
    }
}

impl Run {
    #[track_caller]
    fn gives(&self, out: &str, status: i32) -> &Run {
        assert_eq!((self.out.as_str(), self.status), (out, status), "{}", self.err);
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Run {
        assert!(self.err.contains(words), "no {words:?} in {:?}", self.err);
        self
    }
}

#[test]
fn expressions_run_in_p2_until_the_first_error() {
    let folder = Folder::new().with("p2.apl", "HAND1←0");
    let run = folder.run(&["-e", "x←⍴HAND1", "-e", "-x", "-e", "1 2+x", "-e", "'never'"]);
    assert!(run.gives("¯2 ¯2 ¯15\n", 1).err.starts_with("LENGTH ERROR"));
    folder.run(&["--clear", "-e", "⎕NC'HAND1'"]).gives("0\n", 0);
    assert_eq!(folder.run(&["--load", "p2", "-e", "HAND1"]).gives("0\n", 0).err, "");
}

#[test]
fn a_script_starts_clear_and_has_its_arguments() {
    let folder = Folder::new().with("a.apl", "#!/usr/bin/env aplomb\r\n⎕NC'DEAL'\r\n↑⎕ARG");
    folder.run(&["a.apl", "-e", "--"]).gives("0\n-e\n--\n", 0);
    folder.run(&["--load", "p2", "a.apl", "--help"]).gives("3\n--help\n", 0);
    folder.pipe(&["-", "x"], "⊃⎕ARG").gives("x\n", 0);
}

#[test]
fn a_script_stops_at_its_first_error() {
    let folder = Folder::new().with("a.apl", "⍞\n\n÷0\n2").with("b.apl", b"1\n'\xe9'\n");
    folder.pipe(&["a.apl"], "hello\n").gives("hello\n", 1).says("a.apl:3");
    folder.run(&["b.apl"]).gives("", 1).says("b.apl");
}

#[test]
fn a_bad_call_has_status_2() {
    let calls: [&[&str]; 9] = [
        &["--what"],
        &["-e"],
        &["missing.apl"],
        &["."],
        &["--load", "missing"],
        &["--clear", "--load", "p2"],
        &["-e", "1", "a.apl"],
        &["--max-memory", "lots"],
        &["--time-limit", "0"],
    ];
    for call in calls {
        assert_ne!(Folder::new().with("a.apl", "1").run(call).gives("", 2).err, "", "{call:?}");
    }
}

#[test]
fn help_and_version_go_to_stdout() {
    let folder = Folder::new();
    assert!(folder.run(&["--help"]).out.contains("--sandbox"));
    folder.run(&["--version"]).gives(concat!("aplomb ", env!("CARGO_PKG_VERSION"), "\n"), 0);
}

#[test]
fn piped_lines_go_on_after_an_error() {
    let input = "\u{feff}∇R←F N\r\nR←N+⍎⍞\r\n∇\r\n÷0\rF 1\n2\n⍴⍕⍳100";
    Folder::new().pipe(&[], input).gives("3\n291\n", 1).says("DOMAIN ERROR");
    Folder::new().pipe(&[], "1\nf←{\n").gives("1\n", 1).says("SYNTAX ERROR");
    Folder::new().pipe(&[], "1\n)OFF\n2\n").gives("1\n", 0);
    Folder::new().pipe(&[], "⎕OFF 7").gives("", 7);
}

#[test]
fn piped_bytes_are_decoded_or_reported() {
    Folder::new().pipe(&[], b"1\n'\xff'\n3\n").gives("1\n3\n", 1).says("line 2");
    let wide: Vec<u8> = "\u{feff}⍳2\r\n⍳3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    Folder::new().pipe(&[], wide).gives("1 2\n1 2 3\n", 0);
}

#[test]
fn a_result_arrives_before_the_next_line_is_needed() {
    let mut child = Folder::new().command(APLOMB, &[]).current_dir(".").spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"1+1\n").unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "2\n");
    finish(child).gives("", 0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder.start(&["-e", "{0::∇⍵ ⋄ ∇⎕←⍵}1"]);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(finish(child).gives("", 0).err, "");
}

#[test]
fn memory_is_limited() {
    let run = Folder::new().pipe(&["--max-memory", "1.5MiB"], "≢0.5+⍳1e6\n≢0.5+⍳1e4");
    run.gives("10000\n", 1).says("WS FULL").says("1.5 MiB");
}

#[test]
fn the_time_limit_ends_any_run() {
    let folder = Folder::new();
    // These compute, sleep, wait for input, and fill a pipe that nobody reads.
    for expression in ["{0::∇⍵ ⋄ ∇⍵}0", "⎕DL 1e6", "⍞", "{∇⎕←⍵}⍳99"] {
        let mut child = folder.start(&["--clear", "--time-limit", "0.2", "-e", expression]);
        let _kept_open = child.stdin.take();
        child.wait().unwrap();
        let run = finish(child);
        assert_eq!((run.err.matches("TIMEOUT").count(), run.status), (1, 1), "{expression}");
    }
}

#[test]
fn a_sandbox_reads_only_what_the_command_line_names() {
    let folder = Folder::new().with("mine.apl", "x←5").with("a.apl", "x\n⎕NGET'mine.apl'");
    folder.run(&["--sandbox", "--load", "mine", "a.apl"]).gives("5\n", 1).says("--sandbox");
    folder.pipe(&["--sandbox", "--clear"], ")load p2\n⍴HAND1").gives("2 2 15\n", 0);
    for denied in [")load mine", ")save new", "'x'⎕NPUT'new'", "⎕CY'mine'", "]edit F", ")ed F"]
    {
        folder.run(&["--sandbox", "-e", denied]).gives("", 1).says("--sandbox");
    }
    folder.run(&["--sandbox", "-e", "]keyboard §"]).gives("", 0);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn messages_keep_their_place_among_results() {
    let run = Folder::new().with("in", "1\n)clear\n2\n").shell("\"$0\" <in 2>&1");
    run.gives("1\nclear ws\n2\n", 0);
}

#[cfg(unix)]
#[test]
fn the_time_is_local() {
    let run = Folder::new().shell("for z in UTC0 EAST-5; do TZ=$z \"$0\" -e '60⊥⎕TS[4 5]'; done");
    let minutes: Vec<i32> = run.out.lines().map(|line| line.parse().unwrap()).collect();
    assert!((300..310).contains(&(minutes[1] - minutes[0]).rem_euclid(24 * 60)), "{minutes:?}");
}

#[cfg(unix)]
#[test]
fn saving_follows_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new().with("real", "x←1");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("w.apl")).unwrap();
    folder.pipe(&["--load", "w"], "x←4242\n)save").gives("", 0);
    assert!(folder.read("real").contains("4242") && folder.path("w.apl").is_symlink());
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    let folder = Folder::new().with("w.apl", SAVED);
    let run = folder.shell("ulimit -f 1; \"$0\" --load w -e 'x←?9999⍴99' -e ')save'");
    run.gives("", 1).says("w.apl");
    assert_eq!(folder.read("w.apl"), SAVED);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);

    fs::hard_link(folder.path("w.apl"), folder.path("twin")).unwrap();
    folder.shell("ulimit -f 1; \"$0\" --load w -e 'x←?9999⍴99' -e ')save'").gives("", 1);
    assert_eq!(folder.read("w.apl"), SAVED);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_file_with_another_link_stays_the_same_file() {
    let folder = Folder::new().with("w.apl", SAVED);
    fs::hard_link(folder.path("w.apl"), folder.path("twin")).unwrap();
    folder.run(&["--load", "w", "-e", "y←⍳99", "-e", ")save"]).gives("", 0);
    assert!(folder.read("twin").contains("99"));
    folder.run(&["-e", "'short'⎕NPUT'w.apl' 1"]).gives("", 0);
    assert_eq!(folder.read("twin"), "short\n");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn a_save_clears_what_a_killed_one_left_but_not_what_is_in_use() {
    let folder = Folder::new().with(".aplomb-dead.tmp", "x").with(".aplomb-busy.tmp", "x");
    let busy = fs::File::open(folder.path(".aplomb-busy.tmp")).unwrap();
    busy.lock().unwrap();
    folder.run(&["-e", ")save w"]).gives("", 0);
    assert!(!folder.path(".aplomb-dead.tmp").exists() && folder.path(".aplomb-busy.tmp").exists());
}

#[cfg(unix)]
#[test]
fn the_output_can_be_named_as_a_file() {
    for flag in [1, 2] {
        let put = format!("'x'⎕NPUT'/dev/stdout' {flag}");
        let line = format!("\"$0\" -e 0 -e \"{put}\" -e 1 >out; cat out");
        Folder::new().shell(&line).gives("0\nx\n1\n", 0);
    }
}

#[cfg(unix)]
#[test]
fn wildcards_match_folders_and_links_exist() {
    let folder = Folder::new();
    fs::create_dir(folder.path("deck")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("link")).unwrap();
    folder.run(&["-e", "(⎕NEXISTS⍠1)'d*' 'l?nk' 'link' 'x*'"]).gives("1 1 1 0\n", 0);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_script_as_that_signal_and_its_output_is_there() {
    use std::os::unix::process::ExitStatusExt;
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        // A signal that the test itself was told to ignore stays ignored.
        if Folder::new().shell(&format!("sh -c 'kill -{name} $$'")).status == 0 {
            continue;
        }
        let folder = Folder::new();
        let mut child = folder.start(&["-e", "'before' ⋄ {0::∇⍵ ⋄ ∇⍵}0"]);
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 7]).unwrap();
        folder.shell(&format!("kill -{name} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(number), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_that_is_ignored_stays_ignored() {
    let folder = Folder::new();
    let line = "trap '' INT; exec \"$0\" -e \"'ready'\" -e ⍞";
    let mut child = folder.command("sh", &["-c", line, APLOMB]).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    folder.shell(&format!("kill -INT {}", child.id()));
    child.stdin.take().unwrap().write_all(b"still here\n").unwrap();
    finish(child).gives("still here\n", 0);
}

#[cfg(unix)]
#[test]
fn waiting_is_not_compute_time() {
    let test = "t←⎕AI ⋄ ⎕DL 0.3 ⋄ compute connect←(⎕AI-t)[2 3] ⋄ 200<connect-compute";
    Folder::new().run(&["-e", test]).gives("1\n", 0);
}

#[cfg(unix)]
#[test]
fn an_outside_editor_gets_back_what_does_not_parse() {
    let editor = r#"if grep -q 'SYNTAX ERROR' "$1"
then cp "$1" seen; printf '%s\n' 'R`[F N' 'R`[(`iN),'\''`i'\' >"$1"
else printf 'R←F N\nR←(N\n' >"$1"; fi"#;
    let folder = Folder::new().with("editor", editor);
    let run = folder.shell("EDITOR=false VISUAL='sh editor' \"$0\" -e ']edit F' -e 'F 2'");
    run.gives("1 2 `i\n", 0).says("F fixed");
    assert!(folder.read("seen").starts_with("R←F N\nR←(N\n"));
}

#[cfg(unix)]
#[test]
fn an_outside_editor_that_gives_up_changes_nothing() {
    let folder = Folder::new().with("in", "f←{⍵}\n]edit f\nf 1").with("bad", "f←{");
    folder.shell("EDITOR=true \"$0\" <in").gives("1\n", 0).says("unchanged");
    folder.shell("EDITOR=false \"$0\" <in").gives("1\n", 1).says("false failed");
    folder.shell("EDITOR='cp bad' \"$0\" <in").gives("1\n", 1).says("text is kept");
    folder.shell("\"$0\" <in").gives("1\n", 1).says("$EDITOR");
}

#[cfg(unix)]
#[test]
fn an_edit_loses_no_comment_of_a_dfn() {
    let folder = Folder::new()
        .with("in", "f←{7} ⍝ lucky\n]edit f\n)save w\nf 0")
        .with("above", "⍝ mine\nf←{9}");
    folder.shell("EDITOR='cp above' \"$0\" --clear <in").gives("7\n", 1).says("put it inside");
    folder
        .shell("rm w.apl; EDITOR='sed -i.old s/7/8/' \"$0\" --clear <in; tail -n 1 w.apl")
        .gives("8\nf←{8} ⍝ lucky\n", 0);
}

#[cfg(unix)]
#[test]
fn arrays_tacit_functions_and_namespaces_can_be_edited() {
    let input = "x←1 7\nt←7+⊢\n:Namespace n\nf←{7}\n:EndNamespace\ns←⎕NS⍬\ns.g←{7}\n\
                 ]edit x\n]edit t\n]edit n\n]edit s.g\nx,(t 0),(n.f 0),s.g 0";
    let folder = Folder::new().with("in", input);
    folder.shell("EDITOR='sed -i.old s/7/8/' \"$0\" <in").gives("1 8 8 8 8\n", 0);
}

#[test]
fn a_workspace_cannot_end_the_run_as_if_the_expressions_had_succeeded() {
    for (ending, status) in [(")OFF", 7), ("⎕OFF 0", 7), ("⎕LX←'⎕OFF'", 1)] {
        let folder = Folder::new().with("work.apl", ending);
        folder.run(&["--load", "work.apl", "-e", "⎕OFF 7"]).gives("", status);
    }
}

#[test]
fn lint_gives_the_place_of_each_problem_and_runs_nothing() {
    let folder = Folder::new()
        .with("slip.apl", "'🂡'⎕NPUT'made'\r\n'🂡',-1↑⍳3\r\n")
        .with("wrong.apl", "1\nx←(1+2\n");
    let run = folder.pipe(&["--lint", "slip.apl"], "");
    assert!(run.out.starts_with("slip.apl:2:5: note: - negates"), "{}", run.out);
    assert_eq!((run.out.lines().count(), run.status, folder.path("made").exists()), (1, 0, false));
    let run = folder.pipe(&["--lint", "wrong.apl", "slip.apl"], "");
    let first = "wrong.apl:2:3: error: SYNTAX ERROR: Unpaired parenthesis. Hint: This ( has no ) to close it.";
    assert_eq!((run.out.lines().next(), run.out.lines().count(), run.status), (Some(first), 2, 1));
    let run = folder.pipe(&["--lint", "missing.apl", "."], "");
    assert!(run.err.contains("cannot read missing.apl") && run.out.contains("wrong.apl:2:3"));
    assert_eq!(run.status, 2);
}

#[test]
fn format_keeps_a_files_encoding_and_leaves_alone_one_that_does_not_parse() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let folder = Folder::new()
        .with("wide.apl", wide("\u{feff}f←{\r\n⍵\r\n}"))
        .with("wrong.apl", "  f←{\n")
        .with("plain.apl", " x←1 ⍝ one\n");
    let run = folder.pipe(&["--check-format", "plain.apl"], "");
    assert_eq!((&*run.out, run.status), ("plain.apl is not formatted\n", 1));
    let run = folder.pipe(&["--format", "wide.apl", "wrong.apl", "plain.apl"], "");
    assert!(run.status == 1 && run.err.contains("wrong.apl:1:5: error"), "{}", run.err);
    assert_eq!(fs::read(folder.path("wide.apl")).unwrap(), wide("\u{feff}f←{\r\n    ⍵\r\n}"));
    assert_eq!([folder.read("wrong.apl"), folder.read("plain.apl")], ["  f←{\n", "x←1  ⍝ one\n"]);
    assert_eq!(folder.pipe(&["--check-format", "plain.apl", "wide.apl"], "").status, 0);
    assert_eq!(folder.pipe(&["--format", "-"], "f←{\n⍵\n}\n").out, "f←{\n    ⍵\n}\n");
}

#[cfg(not(feature = "jupyter"))]
#[test]
fn a_build_without_the_kernel_says_how_to_get_it() {
    let run = Folder::new().pipe(&["--install-kernel"], "");
    assert!(run.status == 2 && run.err.contains("--features jupyter"), "{}", run.err);
}
