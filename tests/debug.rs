//! The debugger, where a transcript cannot show it: files, memory and interrupts. Also `]print`
//! and `]log`.

mod common;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use aplomb::Terminal;
use common::Apl;

fn file(apl: &Apl, path: &str) -> String {
    String::from_utf8(apl.world.borrow().files[path].clone()).unwrap()
}

#[test]
fn a_save_during_a_pause_has_the_globals() {
    let mut apl = Apl::new();
    apl.run("∇R←F N;X;⎕IO\n⎕IO←0 ⋄ X←'local'\nR←÷N\n∇\nX←'global'\nG←{X←'dfn' ⋄ 1+F ⍵}");
    apl.run("G 0\n]debug\n)save inner\n]up\n)save outer");
    assert_eq!(apl.run("X\n]down\nX\nN←4\n]continue"), "dfn\nF[2] R←÷N\nlocal\n1.25");
    for name in ["inner", "outer"] {
        apl.run(&format!(")load {name}"));
        assert!(apl.holds("('global' 1 0)≡X ⎕IO (⎕NC'N')"));
    }
}

#[test]
fn a_kept_call_is_let_go_before_the_workspace_is_full() {
    let mut apl = Apl::new();
    apl.session.set_memory_limit(50 << 20);
    apl.run("{big←4e6⍴0.5 ⋄ ÷0}0");
    assert_eq!(apl.run("]debug\n≢big\n]continue").lines().nth(1), Some("4000000"));
    assert_eq!(apl.run("≢other←4e6⍴1.5"), "4000000");
    assert!(apl.run("]debug").starts_with("DOMAIN ERROR: the call that failed has not been kept"));
}

#[test]
fn a_call_goes_on_after_interrupts_and_does_nothing_twice() {
    let loops = [
        ":While i<N\ni+←1\nR+←i\n:EndWhile",
        ":Repeat\ni+←1 ⋄ R+←i\n:Until i≥N",
        "L:i+←1 ⋄ R+←i ⋄ →(i<N)/L",
        ":For i :In ⍳N\nR←R{⍺+⍵}i\n:EndFor",
    ];
    for body in loops {
        let mut apl = Apl::new();
        apl.run(&format!("∇SUM N;i\nR←i←0\n{body}\n∇\n]break SUM\nSUM 1e6\n]break off"));
        let (interrupt, (stop, stopped)) = (apl.session.interrupt(), channel::<()>());
        let keys = std::thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(2)) == Err(RecvTimeoutError::Timeout) {
                interrupt.raise();
            }
        });
        while !apl.run("]continue").contains("no call has failed") {}
        drop(stop);
        keys.join().unwrap();
        assert!(apl.holds("R=+/⍳1e6"), "{body}");
    }
}

#[test]
fn explaining_a_failed_line_writes_no_file() {
    let mut apl = Apl::new();
    apl.run("add←{÷0×'x'⎕NPUT ⍵ 2}\nadd'notes.txt'");
    let before = file(&apl, "notes.txt");
    assert!(apl.run("]explain").contains("stops here"));
    assert_eq!(file(&apl, "notes.txt"), before);
}

#[test]
fn a_listing_is_text_or_a_page_and_replaces_only_its_own_file() {
    let mut apl = Apl::new();
    apl.run("∇R←F N\nR←N<'<b>&'\n∇\n)save work");
    let listing = apl.run("]print F");
    let written = apl.run("]print F -file=f.txt\n]print -file='my f.HTML' F\n]print F -file=f.txt");
    assert_eq!(written, "f.txt written\nmy f.HTML written\nf.txt written");
    assert_eq!(file(&apl, "f.txt").trim_end(), listing);
    let page = file(&apl, "my f.HTML");
    assert!(page.contains("\"utf-8\"") && page.contains("R←N&#60;") && !page.contains("<b>"));

    let saved = file(&apl, "work.apl");
    assert!(apl.run("]print F -file=work.apl").contains("Add -force"));
    assert!(apl.run("]print F nosuch -file=g.txt").starts_with("VALUE ERROR"));
    assert_eq!((file(&apl, "work.apl"), apl.world.borrow().files.get("g.txt")), (saved, None));
}

#[test]
fn the_log_has_what_was_typed_and_shown() {
    let mut apl = Apl::new();
    apl.world.borrow_mut().input = ["7".to_string()].into();
    apl.run("∇R←F N\nR←÷N\n∇\n⎕+2 2⍴⍳4\nF 0\n]debug\n→\n]log all.txt");
    let log = common::trimmed(&file(&apl, "all.txt"));
    let start = "      ∇R←F N\n[1]   R←÷N\n[2]   ∇\n      ⎕+2 2⍴⍳4\n⎕:\n      7\n 8  9\n10 11\n";
    assert!(log.starts_with(start) && log.ends_with("F[1]> →\n      ]log all.txt"), "{log}");
    assert!(log.contains("      F 0\nDOMAIN ERROR"));
}

#[test]
fn a_long_log_keeps_its_end() {
    let mut apl = Apl::new();
    apl.run(&format!("{}'last'\n]log all.txt", "2e6⍴'é'\n".repeat(10)));
    let log = file(&apl, "all.txt");
    assert!(log.len() < 9 << 20 && log.starts_with("… the start") && log.contains("\nlast\n"));
}

#[test]
fn an_edit_above_the_paused_line_is_said_to_have_run_already() {
    let mut apl = Apl::new();
    apl.world.borrow_mut().terminal = Some(Terminal { columns: 80, rows: 24 });
    apl.run("∇R←F N;X\nX←N-N\nR←÷X\n∇\nF 4\n]debug");
    assert!(!apl.run("∇F[1] X←N-N ⍝ a comment∇").contains("has changed"));
    assert!(!apl.run("∇F[2] R←1÷X∇").contains("has changed"));
    let shown = apl.run("∇F[1] X←N∇");
    assert!(shown.contains("Line 1 has changed, but it has run already. Type →1"), "{shown}");
    assert_eq!(apl.run("→1"), "0.25");
}

#[test]
fn the_steps_up_to_an_error_stay_out_of_the_functions_that_worked() {
    let mut apl = Apl::new();
    apl.run("∇R←DECK\nR←⍳52\n∇\n∇R←TOP N\nR←N↑DECK\n∇\n∇R←F N\nR←1 2+TOP N\n∇\nF 3");
    let shown = apl.run("]explain");
    assert!(shown.contains("LENGTH ERROR") && !shown.contains("TOP[1]"), "{shown}");
    assert!(apl.run("]explain TOP 3").contains("TOP[1]"));
}

#[test]
fn explaining_a_failed_line_sets_no_stop() {
    let mut apl = Apl::new();
    apl.run("f←{⍵}\n{÷≢⍬⊣0 ⎕STOP'f'}0\n⍬ ⎕STOP'f'\n]explain");
    assert!(apl.holds("⍬≡⎕STOP'f'"));
}

#[test]
fn an_interrupt_between_the_calls_of_an_operand_pauses_in_the_next() {
    for line in ["f⍣1e15⊢0", "(⊢f)⍣1e15⊢0", "f⍣{f ¯1⊣⍵}0"] {
        let mut apl = Apl::new();
        apl.run("f←{x←⍵+1 ⋄ x}");
        let (interrupt, (stop, stopped)) = (apl.session.interrupt(), channel::<()>());
        let keys = std::thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout)
            {
                interrupt.raise();
            }
        });
        assert!(apl.run(line).starts_with("INTERRUPT"));
        drop(stop);
        keys.join().unwrap();
        assert!(!apl.run("]debug").contains("ERROR"), "{line}");
        assert!(apl.holds("⍵≥¯1"), "{line}");
    }
}
