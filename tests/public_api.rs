//! A program that uses every item of the public API. It must compile and pass, as it stands, with
//! every later release: add to it, but change nothing in it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use aplomb::{Error, Host, Interrupt, Session, Status, Terminal, Value};

/// A host with only the methods that are required.
struct Silent;

impl Host for Silent {
    fn write_output(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn write_message(&mut self, _: &str) {}
}

#[derive(Default)]
struct Seen {
    output: String,
    messages: String,
    files: HashMap<String, Vec<u8>>,
    slept: Duration,
}

/// A host with all the others too.
struct Whole(Rc<RefCell<Seen>>);

impl Host for Whole {
    fn write_output(&mut self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().output += text;
        Ok(())
    }

    fn write_message(&mut self, text: &str) {
        self.0.borrow_mut().messages += text;
    }

    fn read_line(&mut self, _prompt: &str) -> Option<String> {
        Some("typed".into())
    }

    fn terminal(&self) -> Option<Terminal> {
        Some(Terminal { columns: 60, rows: 20 })
    }

    fn edit(
        &mut self,
        name: &str,
        _text: &str,
        fault: Option<(usize, &str)>,
    ) -> io::Result<Option<String>> {
        Ok(Some(format!("{name}←{{⍵+1{}", if fault.is_some() { "}" } else { "" })))
    }

    fn edit_externally(&mut self, _name: &str, text: &str) -> io::Result<Option<String>> {
        Ok(Some(text.replace('1', "2")))
    }

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.0.borrow().files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().files.insert(path.into(), bytes.into());
        Ok(())
    }

    fn append_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().files.entry(path.into()).or_default().extend(bytes);
        Ok(())
    }

    fn file_exists(&mut self, path: &str) -> io::Result<bool> {
        Ok(self.0.borrow().files.contains_key(path))
    }

    fn list_folder(&mut self, _path: &str) -> io::Result<Vec<String>> {
        Ok(self.0.borrow().files.keys().cloned().collect())
    }

    fn state_folder(&mut self) -> Option<String> {
        Some("state".into())
    }

    fn timestamp(&mut self) -> [i32; 7] {
        [1966, 11, 27, 15, 53, 58, 0]
    }

    fn elapsed(&mut self) -> Duration {
        self.0.borrow().slept
    }

    fn sleep(&mut self, time: Duration) {
        self.0.borrow_mut().slept += time;
    }

    fn entropy(&mut self) -> u64 {
        42
    }
}

fn shown(session: &mut Session, text: &str) -> String {
    session.evaluate(text).unwrap().map(|value| value.to_string()).unwrap_or_default()
}

#[test]
fn values() {
    let result: Result<Option<Value>, Error> = Session::new(Silent).evaluate("(2 1⍴3 4) 'ab'");
    let value = result.unwrap().unwrap().clone();
    let (shape, items): (&[usize], Vec<Value>) = (value.shape(), value.items().collect());
    assert_eq!(shape, [2]);
    assert_eq!((items[0].numbers(), items[0].text()), (Some(vec![3.0_f64, 4.0]), None));
    assert_eq!((items[1].numbers(), items[1].text()), (None, Some("ab".to_string())));
    assert_eq!(format!("{0} {0:?}", items[0]), "3\n4 3\n4");
    assert!(Session::new(Silent).evaluate("f←+").unwrap().is_none());
}

#[test]
fn errors() {
    let error = Session::new(Silent).evaluate("1 2+1 2 3").unwrap_err();
    let (name, number, message): (String, u32, &str) =
        (error.name(), error.number(), error.message());
    assert_eq!((name.as_str(), number), ("LENGTH ERROR", 5));
    let boxed: Box<dyn std::error::Error> = Box::new(error.clone());
    assert!(boxed.to_string().starts_with(&format!("{name}: {message}\n")));
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn statuses() {
    let mut session = Session::new(Silent);
    let statuses = ["1", "÷0", "⎕OFF 3", "f←{"].map(|line| session.enter(line));
    assert_eq!(statuses, [Status::Done, Status::Failed, Status::Off(3_u8), Status::Waiting]);
    assert_eq!(session.finish(), Status::Failed);
    assert_eq!(session.run_script("half.aplf", "r←half x\nr←x÷2"), Status::Done);
    assert_eq!(shown(&mut session, "half 8"), "4");
}

#[test]
fn settings() {
    let mut session = Session::new(Silent);
    session.set_arguments(vec!["one".to_string()]);
    session.set_vector_code(false);
    session.set_memory_limit(1_usize << 20);
    assert_eq!(shown(&mut session, "(⊃⎕ARG),⍕+/⍳100"), "one5050");
    assert_eq!(session.evaluate("0.5+⍳1E6").unwrap_err().name(), "WS FULL");
}

#[test]
fn interrupts() {
    let mut session = Session::new(Silent);
    let interrupt: Interrupt = session.interrupt();
    let (sent, (done, is_done)) = (interrupt.clone(), std::sync::mpsc::channel::<()>());
    let raiser = std::thread::spawn(move || {
        while is_done.recv_timeout(Duration::from_millis(10)).is_err() {
            sent.raise();
        }
    });
    assert_eq!(session.evaluate("{∇⍵}0").unwrap_err().name(), "INTERRUPT");
    done.send(()).unwrap();
    raiser.join().unwrap();
    assert_eq!(shown(&mut session, "1+1"), "2");
    interrupt.time_out();
    assert_eq!(session.evaluate("1+1").unwrap_err().name(), "TIMEOUT");
    assert_ne!(format!("{interrupt:?}"), format!("{:?}", Interrupt::default()));
}

#[test]
fn a_host_is_asked_for_everything_outside() {
    let seen = Rc::new(RefCell::new(Seen::default()));
    let mut session = Session::new(Whole(seen.clone()));
    for (text, expected) in [
        ("⍞", "typed"),
        ("⎕TERMINAL", "20 60"),
        ("3↑⎕TS", "1966 11 27"),
        ("{}⎕DL 2 ⋄ ⎕AI[3]", "2000"),
        ("?1E6", "814306"),
        (")ed f\nf 1", "2"),
        ("]edit f\nf 1", "3"),
        ("'a'⎕NPUT'w.apl' ⋄ 'b'⎕NPUT'w.apl' 2 ⋄ ∊⊃⎕NGET'w.apl' 1", "ab"),
        ("⎕NEXISTS'w.apl' 'x'", "1 0"),
    ] {
        assert_eq!(shown(&mut session, text), expected, "{text}");
    }
    for line in [")lib .", ")save mine", "]learn next", "Bonus←{⍵+10}"] {
        assert_eq!(session.enter(line), Status::Done, "{line}");
    }
    let seen = seen.borrow();
    assert!(seen.output.lines().any(|line| line == "w"));
    assert!(seen.messages.contains("mine.apl saved\n"));
    assert!(seen.files.keys().any(|path| path.starts_with("state/")));
}

#[test]
fn a_host_can_tell_of_folders_and_of_its_user() {
    use aplomb::FileFacts;

    struct Disk(Vec<String>);

    impl Host for Disk {
        fn write_output(&mut self, _: &str) -> io::Result<()> {
            Ok(())
        }

        fn write_message(&mut self, _: &str) {}

        fn read_part(&mut self, _: &str, start: u64, count: u64) -> io::Result<Vec<u8>> {
            Ok((start..start + count).map(|place| place as u8).collect())
        }

        fn file_facts(&mut self, path: &str, _follows: bool) -> io::Result<FileFacts> {
            match path {
                "bytes" => Ok(FileFacts::of_file(100)),
                _ if self.0.iter().any(|folder| folder == path) => Ok(FileFacts::of_folder()),
                _ => Err(io::ErrorKind::NotFound.into()),
            }
        }

        fn file_exists(&mut self, path: &str) -> io::Result<bool> {
            Ok(self.file_facts(path, false).is_ok())
        }

        fn make_folder(&mut self, path: &str) -> io::Result<()> {
            self.0.push(path.into());
            Ok(())
        }

        fn remove_folder(&mut self, path: &str) -> io::Result<()> {
            self.0.retain(|folder| folder != path);
            Ok(())
        }

        fn current_folder(&mut self) -> io::Result<String> {
            Ok("/here".into())
        }

        fn change_folder(&mut self, _: &str) -> io::Result<()> {
            Ok(())
        }

        fn user_name(&mut self) -> String {
            "student".into()
        }

        fn utc_offset(&mut self) -> i32 {
            3600
        }
    }

    let FileFacts { is_folder, size, changed, link, .. } = FileFacts::of_file(3);
    assert_eq!((is_folder, size, changed, link), (false, 3, None::<Duration>, None::<String>));
    let mut session = Session::new(Disk(Vec::new()));
    for (text, expected) in [
        ("⎕AN", "student"),
        ("⎕MKDIR'new' ⋄ 1 ⎕NINFO'new' 'bytes'", "1 2"),
        ("⎕NDELETE'new' ⋄ ⎕NEXISTS'new'", "0"),
        ("⎕NREAD('bytes'⎕NTIE 0 0)83 2 7", "7 8"),
    ] {
        assert_eq!(shown(&mut session, text).trim(), expected, "{text}");
    }
}

#[test]
fn a_terminal_is_a_plain_pair() {
    let size = Terminal { columns: 80_usize, rows: 24_usize };
    let (Terminal { columns, rows }, copy) = (size, size);
    assert_eq!((columns, rows, copy), (80, 24, size));
}

#[test]
fn a_host_can_be_given_figures() {
    use aplomb::{Colours, Figure, Unshown, View};

    struct Gallery(Rc<RefCell<Vec<Figure>>>);

    impl Host for Gallery {
        fn write_output(&mut self, _: &str) -> io::Result<()> {
            Ok(())
        }

        fn write_message(&mut self, _: &str) {}

        fn show(&mut self, view: &View) -> Result<(), Unshown> {
            if let View::Figure(figure) = view {
                self.0.borrow_mut().push(figure.clone());
            }
            Ok(())
        }

        fn shows_drawings(&self) -> bool {
            true
        }

        fn takes_clicks(&self) -> bool {
            true
        }
    }

    let figures = Rc::new(RefCell::new(Vec::new()));
    let mut session = Session::new(Gallery(figures.clone()));
    session.enter("'box'⎕DRAW'rect'(0 0 40 40)");
    session.enter("]view 3 2 2⍴⍳5");
    let [drawing, animation] = &figures.borrow()[..] else { panic!("two figures are shown") };
    assert_eq!((drawing.name(), animation.frames()), (Some("box"), 3));
    assert!(animation.frame_time() > Duration::ZERO && drawing.to_svg().contains("<rect"));
    let screen = Terminal { columns: 80, rows: 24 };
    for colours in [Colours::None, Colours::Indexed, Colours::Any] {
        assert!(drawing.to_terminal(0, screen, colours).contains('┌'));
    }
    assert!(!session.is_demo_waiting());
}

#[cfg(feature = "cli")]
const _: fn() -> std::process::ExitCode = aplomb::command_line;

#[test]
fn a_class_is_marked_through_an_assignment_and_a_gradebook() {
    struct NoFiles;
    impl aplomb::Host for NoFiles {
        fn write_output(&mut self, _: &str) -> std::io::Result<()> {
            Ok(())
        }

        fn write_message(&mut self, _: &str) {}
    }
    assert!(!aplomb::Host::withholds(&NoFiles, "p2"));
    let assignment = aplomb::Assignment::open(&mut NoFiles, "poker").unwrap();
    assignment.verify().unwrap();
    assert!(
        assignment.handout().unwrap().len()
            < aplomb::Assignment::built_in_text("poker").unwrap().len()
    );
    assert!(assignment.patience() > std::time::Duration::from_secs(1));
    let (work, mut lines) = ("Flush←{1=≢∪⍵[2;]}", Vec::new());
    assignment.mark("a", work, 0, |line| lines.push(line));
    assert_eq!(lines.len(), assignment.line_count());
    let mut gradebook: aplomb::Gradebook =
        assignment.gradebook(vec!["a".into(), "b".into()]).unwrap();
    assert_eq!(gradebook.enter(0, Ok((work, &lines))).0, "a.html");
    gradebook.enter(1, Err("it is lost"));
    assert!(
        gradebook.to_csv().contains("\na,10,100,")
            && gradebook.class_page().1.contains("it is lost")
    );
}

#[test]
fn a_notebook_runs_cells_and_an_editor_reads_documents() {
    struct Quiet;
    impl aplomb::Host for Quiet {
        fn write_output(&mut self, _: &str) -> std::io::Result<()> {
            Ok(())
        }

        fn write_message(&mut self, _: &str) {}

        fn show(&mut self, view: &aplomb::View) -> Result<(), aplomb::Unshown> {
            match view {
                aplomb::View::Array(shown) => assert!(shown.is_result()),
                aplomb::View::Message(message) => assert!(message.is_note()),
                _ => {}
            }
            Ok(())
        }
    }
    assert!(!aplomb::Host::steps_through_traces(&Quiet));
    let mut session = aplomb::Session::new(Quiet);
    let cell = "]dinput\nr←twice n\n⍝ Doubles.\nr←2×n";
    assert_eq!(session.readiness(cell), aplomb::Readiness::Open);
    assert_eq!([cell, cell, "twice 4"].map(|it| session.run_cell(it)), [aplomb::Status::Done; 3]);
    assert_eq!(session.evaluate("≢⎕NR'twice'").unwrap().unwrap().numbers(), Some(vec![3.0]));
    assert!(session.inspect("twice 4", 2).unwrap().to_text().contains("Doubles."));

    assert_eq!(session.complete_cell("1+twi 4", 5), (2, vec!["twice".into()]));
    assert!(aplomb::Document::is_source("a.aplf"));

    let keyboard = session.keyboard();
    assert_eq!(keyboard.glyph_at_end("1+`i"), Some((2, '⍳')));
    let document = aplomb::Document::new("a.apl", "").revised(" x←y");
    let problem: &aplomb::Problem = &document.problems(keyboard)[0];
    assert_eq!(problem.severity, aplomb::Severity::Warning);
    let declaration: &aplomb::Declaration = &document.outline()[0];
    assert_eq!((declaration.kind, document.name_at(1)), (aplomb::NameKind::Variable, Some("x")));
    let edit: &aplomb::Edit = &document.format(keyboard).unwrap()[0];
    assert_eq!((edit.bytes.clone(), &*edit.text), (0..1, ""));
    let suggestion: &aplomb::Suggestion = &document.suggestions(0, keyboard)[0];
    assert_eq!(suggestion.text, "x");
    let bytes = aplomb::rewritten(b"\xef\xbb\xbfa\r\n", "a.apl", str::to_uppercase).unwrap();
    assert_eq!(bytes, b"\xef\xbb\xbfA\r\n");
}
