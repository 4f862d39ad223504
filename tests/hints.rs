//! What needs a terminal or a clock: notes on lines that succeed, the layout of help, and `]time`.

mod common;

use aplomb::{Session, Status, Terminal};
use common::Apl;
use proptest::strategy::{Strategy, ValueTree};

fn at_terminal(columns: usize) -> Apl {
    let mut apl = Apl::new();
    apl.run("m←2 3⍴⍳6 ⋄ v←3 4 5 9 ⋄ n←2 ⋄ sum←+/ ⋄ count←≢");
    apl.world.borrow_mut().terminal = Some(Terminal { columns, rows: 24 });
    apl
}

#[test]
fn a_likely_slip_gets_a_note_once_and_only_at_a_terminal() {
    for (line, gist) in [
        ("-2>/1 0 1", "window is ¯2"),
        ("x←0,-3{⍺+⍵}/v", "window is ¯3"),
        ("-2-⌿m", "window is ¯2"),
        ("-1↑v", "number is ¯1"),
        ("-2+5", "number is ¯2"),
        ("1 2○.=1 2", "∘.="),
        ("v○.×1 1 1 1÷v", "∘.×"),
        ("2*3", "Times is × (type `-)"),
        ("x←1+2.5 * 4", "Times is ×"),
        ("3/2", "Divide is ÷ (type `=)"),
        ("(10/5)+1", "Divide is ÷"),
        ("+/÷≢1 2 3", "(+/÷≢)1 2 3"),
        ("x←+⌿÷≢m", "(+⌿÷≢)m"),
        ("+/÷≢⌽v", "(+/÷≢)⌽v"),
        ("⌈/-⌊/v", "(⌈/-⌊/)v"),
        ("⊢÷+/⍳4", "(⊢÷+/)⍳4"),
        ("sum÷count v", "(sum÷count)v"),
        ("{(⍺+⍵)/2}", "Divide is ÷"),
        ("half←{⍵/2}", "Divide is ÷"),
        ("mid←{⌊(⍺ + ⍵) / 2}", "Divide is ÷"),
        ("{(+/⍵)/≢⍵}v", "Divide is ÷"),
        ("1+(n+1)/2", "Divide is ÷"),
        ("{⍵+1 ⋄ ⍵×2}5", "so ⍵×2 never runs"),
        ("f←{a←⍵ ⋄ ⍴a ⋄ a>0:1 ⋄ 0}", "write ⎕←⍴a"),
        ("{{'hi' ⋄ ⍵}¨⍵}v", "write ⎕←'hi'"),
        ("{⍵[⍺:]}", "⍺↓⍵"),
        ("s←(k:1) ⋄ s.Size←{≢k} ⋄ 1+s.Size", "1+s.Size ⍬"),
        ("s←() ⋄ s.Top←{n} ⋄ ⎕←s.Top", "⎕←s.Top ⍬"),
        ("h←(k:1) ⋄ h.Get←{k} ⋄ h.Get", "h.Get ⍬"),
        ("g←(h:(k:1)) ⋄ g.h.Twice←{{2×⍵}k} ⋄ g.h.Twice", "g.h.Twice ⍬"),
    ] {
        let mut apl = at_terminal(200);
        let shown = apl.run(line);
        let note = shown.lines().last().and_then(|last| last.strip_prefix("Note: "));
        assert!(note.is_some_and(|note| note.contains(gist)), "{line} showed {shown}");
        assert!(!apl.run(line).contains("Note"), "{line} was noted twice");
        let mut piped = at_terminal(80);
        piped.world.borrow_mut().terminal = None;
        assert!(!piped.run(line).contains("Note"), "{line} was noted in a pipe");
    }
}

#[test]
fn good_apl_gets_no_note() {
    let lines = "¯2>/1 0 1 ⋄ 5-2>/v ⋄ n-1↑v ⋄ (n)-2+/v ⋄ -+/v ⋄ -2 ⋄ -2×v ⋄ 1 2∘.=1 2 ⋄ 1○0.5 ⋄ \
        2*⍳3 ⋄ v*2 ⋄ 2*0.5 ⋄ 10*¯2 ⋄ 1 2*3 ⋄ 2*3 4 ⋄ 3×2*4 ⋄ 1 0/2 3 ⋄ 3/v ⋄ 3/'a' ⋄ 2+/3 4 ⋄ n/2 ⋄ \
        2/3⍴1 ⋄ (+/÷≢)v ⋄ mean←+/÷≢ ⋄ (+/v)÷≢v ⋄ +/÷⍳5 ⋄ +/×/m ⋄ +/-+/m ⋄ +/÷≢¨v v ⋄ +/v÷≢v ⋄ \
        (+/÷≢)¨v v ⋄ ⍴,⍴v ⋄ '2*3' ⋄ 3J4*2 ⋄ 1 ⍝ 3/2";
    let functions = [
        "+/⍤1⊢m",
        "f←,⍤0 n",
        "f←,⍤0 1",
        "f←0@1 2",
        "f←,∘1 v",
        "f←+/⍤1 sum",
        "f←×⍨⍣2 (+∘1)",
        "1(,⍤0 n)m",
        "1 2,⍤0 1⍴m",
        "{f←,⍤0 ⍺ ⋄ 1 f ⍵}",
        "{(,⍤0 ⍺)⍵}",
        "{f←+/⍤1 later ⋄ 0}",
        "{?⍵/6}",
        "{(⍵/2)⊤5}",
        "{(⍵>0)/2}",
        "{⍵/0}",
        "{⍺/⍵}",
        "{1,⍵/2}",
        "{(⍵/3)⍴0}",
        "{2*31}",
        "{⎕←⍵ ⋄ ⍵}5",
        "{⍵>0:1 ⋄ 2}5",
        "{0::1 ⋄ 2}5",
        "{⍵ ⋄ }5",
        "{n+←1 ⋄ n}5",
        "{⎕SIGNAL(⍵<0)/11 ⋄ ⍵}5",
        "{(1 ⋄ 2)}5",
        "{count←3 ⋄ count-1↑⍵}v",
        "(+/⊢)v",
        "({⍺+⍵}/⊢)v",
        "({⍵}/⊢)v",
        "(2∘|⊢⍤/⊢)v",
        "(⊢(/⍨)2∘|)v",
        "(+⍤1∘⊢/⊢)v",
        "v[(a:1).a]",
        "{⍵[1]:2 ⋄ 3}1 0",
        "h←(count:3) ⋄ h.count-1↑v",
        "h.Add←{n+⍵} ⋄ h.Add",
        "h.Get←{n} ⋄ h.Get ⍬",
        "get←h.Get",
        "get",
        "∇R←F V;sum\nsum←3\nR←sum-1↑V\n∇",
        "∇R←count G V\nR←count-2>/V\n∇",
        "∇R←A H M;g\ng←,⍤0 A\nR←1 g M\n∇",
        "∇R←J N\n→(N>0)/3\nR←2*16\nR←(N/2)⊤5\n∇",
        "k←{\n⍝ -1↑⍵\na←1\n⍵\n⍝ done\n}",
    ];
    let mut apl = at_terminal(80);
    for line in lines.split(" ⋄ ").chain(functions) {
        let shown = apl.run(line);
        assert!(!shown.contains("Note") && !shown.contains("ERROR"), "{line} showed {shown}");
    }
}

#[test]
fn the_built_in_workspaces_get_no_note_when_they_are_typed() {
    let paths = common::files_under("workspaces".as_ref(), "apl");
    assert!(!paths.is_empty());
    for path in paths {
        let shown = at_terminal(80).run(&std::fs::read_to_string(&path).unwrap());
        assert!(!shown.contains("Note: "), "{} showed {shown}", path.display());
    }
}

#[test]
fn a_slip_in_a_function_is_noted_with_its_line_when_that_is_defined() {
    for (text, start) in [
        ("∇R←F V\nR←-2>/V\n∇", "F[1]: - negates"),
        ("∇R←F N\n⍝ Half.\nR←N/2\n∇", "F[2]: N/2 is"),
        ("∇R←F M;S\nS←{⍵[⍋⍵]}⍤1 M\nR←S+1\n∇", "F[1]: ⍤ took 1 M"),
        ("∇R←F N;M\nM←N N⍴1\n:If N>0\nR←+/⍤1 M\n:EndIf\n∇", "F[3]: ⍤ took 1 M"),
        ("∇R←F N\nR←{⍵+1 ⋄ ⍵×2}N\n∇", "F[1]: A dfn ends"),
        ("∇R←F V\nR←V\n∇\n∇F\nR←-1↑V\n∇", "F[2]: - negates"),
        ("f←{\na←1\n-1↑⍵ ⍝ the last\n}", "f[2]: - negates"),
        ("f←{\n⍴⍵\n\n⍝ Then.\n⍵×2\n}", "f[4]: A dfn ends"),
        ("]dinput\nf←{\n×⍨⍣2 ⍵\n}", "f[1]: ⍣ took 2 ⍵"),
        (":Namespace s\n∇A\n1\n∇\nb←{\n⍵/2\n}\n:EndNamespace", "b[1]: ⍵/2 is"),
    ] {
        let mut apl = at_terminal(120);
        let shown = apl.run(text);
        assert!(shown.starts_with(&format!("Note: {start}")), "{text} showed {shown}");
        assert!(!apl.run(text).contains("Note"), "{text} was noted twice");
        assert_eq!(Apl::new().run(text), "", "{text} was noted in a pipe");
    }
}

#[test]
fn each_function_gets_its_own_note() {
    let shown = at_terminal(120).run("-1↑v\nf←{-1↑⍵}\ng←{-2↑⍵}\n-2↑v");
    assert_eq!(shown.matches("Note: ").count(), 3, "{shown}");
}

/// A terminal whose editor always gives back one text.
struct Editor(common::Memory, &'static str);

impl aplomb::Host for Editor {
    fn write_output(&mut self, text: &str) -> std::io::Result<()> {
        self.0.write_output(text)
    }

    fn write_message(&mut self, text: &str) {
        self.0.write_message(text);
    }

    fn terminal(&self) -> Option<Terminal> {
        Some(Terminal { columns: 120, rows: 24 })
    }

    fn edit(
        &mut self,
        _: &str,
        _: &str,
        fault: Option<(usize, &str)>,
    ) -> std::io::Result<Option<String>> {
        Ok(fault.is_none().then(|| self.1.into()))
    }
}

#[test]
fn a_slip_is_noted_when_an_edit_is_fixed() {
    for (text, start) in [
        ("R←F V\nR←-2>/V", "F[1]: - negates"),
        ("∇R←F V\n\nR←+/⍤1 V\n∇", "F[2]: ⍤ took"),
        ("F←{\n(⍺+⍵)/2\n}", "F[1]: (⍺+⍵)/2 is"),
        ("F←2∘|/⊢", "In a train"),
    ] {
        let screen = common::Memory::default();
        Session::new(Editor(screen.clone(), text)).enter(")ed F");
        let shown = &screen.0.borrow().shown;
        assert!(shown.starts_with(&format!("F fixed\nNote: {start}")), "{text} showed {shown}");
    }
}

#[test]
fn what_a_hint_or_a_note_suggests_does_what_was_meant() {
    for (line, suggestion, result) in [
        ("+/⍤1 m", "+/⍤1⊢m", "6 15"),
        ("×⍨⍣2 3", "×⍨⍣2⊢3", "81"),
        ("×⍨⍣(n>0) 3 4", "×⍨⍣(n>0)⊢3 4", "9 16"),
        ("S←{⍵[⍋⍵]}⍤1 m ⍝ sort", "S←{⍵[⍋⍵]}⍤1⊢m", ""),
        ("m←{⍵[⍋⍵]}⍤1 m", "m←{⍵[⍋⍵]}⍤1⊢m", ""),
        ("+/⍤1 2 3⍴⍳6", "+/⍤1⊢2 3⍴⍳6", "6 15"),
        ("+/⍤1 m[;1 2]", "+/⍤1⊢m[;1 2]", "3 9"),
        ("+/⍤1 m+1", "+/⍤1⊢m+1", "9 18"),
        ("{+/⍤1 ⍵}m", "{+/⍤1⊢⍵}m", "6 15"),
        ("1 2+⍤0 1 m", "1 2+⍤0 1⊢m", "2 3 4\n6 7 8"),
        ("0@2 v", "0@2⊢v", "3 0 5 9"),
        ("'x'@1 'abc'", "'x'@1⊢'abc'", "xbc"),
        ("m[⍒m]", "{⍵[⍒⍵]}⍤1⊢m", "3 2 1\n6 5 4"),
        ("(v/⍨v>3)←0 ⋄ v", "((v>3)/v)←0 ⋄ v", "3 0 0 0"),
        ("(v↑⍨n)+←1 ⋄ v", "(n↑v)+←1 ⋄ v", "4 5 5 9"),
        ("(m⌿⍨1 0)←0 ⋄ ,m", "(1 0⌿m)←0 ⋄ ,m", "0 0 0 4 5 6"),
        ("{⍵ x 2}5", "{⍵ × 2}5", "10"),
        ("3x4", "3×4", "12"),
        ("v X n X 5", "v × n × 5", "30 40 50 90"),
        ("v[1:3]", "1↓3↑v", "4 5"),
        ("v[:n]", "n↑v", "3 4"),
        ("v[-2:]", "¯2↑v", "5 9"),
        ("v[1:-1]", "1↓¯1↓v", "4 5"),
        ("v[n+1:4]", "(n+1)↓4↑v", "9"),
        ("'abc'[::-1]", "⌽'abc'", "cba"),
        ("('_'@'a'∘=)'banana'", "('_'@('a'∘=))'banana'", "b_n_n_"),
        ("'_'@∊∘'an'⊢'banana'", "'_'@(∊∘'an')⊢'banana'", "b_____"),
        ("(-@>∘4)v", "(-@(>∘4))v", "3 4 ¯5 ¯9"),
        ("{(0@4∘<)⍵}v", "{(0@(4∘<))⍵}v", "3 4 0 0"),
        ("(2∘|/⊢)⍳5", "(2∘|⊢⍤/⊢)⍳5", "1 3 5"),
        ("(>∘4⌿⊢)v", "(>∘4⊢⍤⌿⊢)v", "5 9"),
        ("({⍵>4}/⊢)v", "({⍵>4}⊢⍤/⊢)v", "5 9"),
        ("((4<⊢)/⊢)v", "((4<⊢)⊢⍤/⊢)v", "5 9"),
        ("(⊢/⍨2∘|)v", "(⊢⊢⍤/⍨2∘|)v", "3 5 9"),
        ("(⊢/⍨{⍵>4})v", "(⊢⊢⍤/⍨{⍵>4})v", "5 9"),
        ("n 3⊃m", "m[n;3]", "6"),
        ("1 2⊃m+1", "(⊂1 2)⊃m+1", "3"),
        ("0 0⍉m", "1 1⍉m", "1 5"),
        ("+/[0]m", "+/[1]m", "5 7 9"),
        ("⍴m,[¯0.5]m", "⍴m,[0.5]m", "2 2 3"),
        (",[0 1]m", ",[1 2]m", "1 2 3 4 5 6"),
    ] {
        let shown = at_terminal(200).run(line);
        let advice = shown.lines().last().unwrap_or_default();
        assert!(advice.ends_with(&format!(" {suggestion}")), "{line} showed {shown}");
        assert_eq!(at_terminal(200).run(suggestion), result, "{suggestion}");
    }
}

#[test]
fn sorting_a_matrix_gets_its_hint_with_or_without_the_short_cut() {
    for is_quick in [true, false] {
        let mut apl = at_terminal(200);
        apl.session.set_shortcuts(is_quick);
        for (line, gist) in [("m[⍋m]", "m[⍋m;] reorders"), ("{⍵[⍒⍵]}2 2 2⍴v", "⍵[⍒⍵;;] reorders")]
        {
            let shown = apl.run(line);
            assert!(shown.contains(gist), "{line} showed {shown}");
        }
    }
}

#[test]
fn a_huge_function_is_read_to_its_last_line() {
    let body = "R←(R+1)×+/⍤1⊢{⍵}V\n".repeat(20_000);
    let shown = at_terminal(120).run(&format!("∇R←F V\n{body}R←-2>/V\n∇"));
    assert!(shown.starts_with("Note: F[20001]: "), "{shown}");
}

#[test]
fn hints_and_help_use_the_chosen_prefix_key() {
    let mut apl = at_terminal(80);
    apl.run("]keyboard -prefix=§");
    for line in ["iota 5", "]help ⍳", "]help"] {
        let shown = apl.run(line);
        assert!(shown.contains("§i") && !shown.contains('`'), "{shown}");
    }
}

#[test]
fn every_listed_topic_can_be_asked_for_and_fits_the_terminal() {
    let mut apl = at_terminal(60);
    let lists = apl.run("]help glyphs\n]help system\n]help commands");
    let topics: Vec<&str> = lists
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|word| !word.is_empty())
        .collect();
    assert!(topics.len() > 180);
    for topic in topics {
        let page = apl.run(&format!("]help {topic}"));
        assert!(
            page.starts_with(topic) && !page.contains("```") && !page.contains(".md#"),
            "{page}"
        );
        let prose = page.split("\n\n      ").next().unwrap();
        assert!(prose.lines().all(|line| line.chars().count() < 60), "{page}");
    }
}

#[test]
fn time_finds_where_each_expression_ends() {
    let mut apl = Apl::new();
    apl.run("v←⍳9 ⋄ n←3 ⋄ loop←{+/⍳⍵} ⋄ plus←{⍺+⍵}");
    for (argument, expected) in [
        ("loop 9 ⋄ +/⍳9", &["loop 9", "+/⍳9"][..]),
        ("\"loop 9\" \"n←3 ⋄ +/v\"", &["loop 9", "n←3 ⋄ +/v"]),
        ("\"loop 9\" +/v", &["loop 9", "+/v"]),
        ("'loop 9' '≢''a b'''", &["loop 9", "≢'a b'"]),
        ("(loop 9) (+/v)", &["loop 9", "+/v"]),
        ("+/v {⍺+⍵}/v plus/v", &["+/v", "{⍺+⍵}/v", "plus/v"]),
        ("+/⍳9 loop 9 loop 8", &["+/⍳9", "loop 9", "loop 8"]),
        ("v+v 2×v", &["v+v", "2×v"]),
        ("+/ v ⌈/ v", &["+/ v", "⌈/ v"]),
        ("(+/÷≢)v (+/v)÷≢v", &["(+/÷≢)v", "(+/v)÷≢v"]),
        ("≢v plus 1", &["≢v plus 1"]),
        ("+/v + 1 ⍝ a remark", &["+/v + 1"]),
        ("+/1 2 3×2", &["+/1 2 3×2"]),
        ("⍉n n⍴v", &["⍉n n⍴v"]),
        ("(loop 2) plus 1", &["(loop 2) plus 1"]),
        ("≢'a \"b\" ⋄ c'", &["≢'a \"b\" ⋄ c'"]),
    ] {
        let shown = apl.run(&format!("]time {argument}"));
        let timed: Vec<&str> = shown
            .lines()
            .filter_map(|line| Some(line.split_once(" ms")?.0.rsplit_once("  ")?.0.trim()))
            .collect();
        assert_eq!(timed, expected, "{shown}");
    }
}

#[test]
fn time_shows_the_slower_and_the_different() {
    // The clock moves only when it is read or waited on.
    let shown = Apl::new().run("]time 0×⎕DL 0.5 ⋄ ⊢⎕←0 ⋄ 0+1");
    let lines: Vec<&str> = shown.lines().collect();
    let bars: Vec<usize> = lines.iter().map(|line| line.matches('█').count()).collect();
    assert_eq!(bars, [40, 0, 0, 0], "{shown}");
    assert_eq!(
        lines.iter().map(|line| line.contains('≠')).collect::<Vec<_>>(),
        [false, false, true, true]
    );
    assert!(lines[1].contains("1.00 ms"), "{shown}");
}

/// It raises the interrupt when its clock has been read a few times, unless the clock is stopped.
struct Impatient {
    interrupt: std::rc::Rc<std::cell::OnceCell<aplomb::Interrupt>>,
    looks: u64,
}

impl aplomb::Host for Impatient {
    fn write_output(&mut self, _: &str) -> std::io::Result<()> {
        Ok(())
    }

    fn write_message(&mut self, _: &str) {}

    fn elapsed(&mut self) -> std::time::Duration {
        let Some(interrupt) = self.interrupt.get() else { return Default::default() };
        self.looks += 1;
        if self.looks == 9 {
            interrupt.raise();
        }
        std::time::Duration::from_millis(self.looks)
    }
}

#[test]
fn time_ends_on_an_interrupt_or_a_stopped_clock() {
    let interrupt = std::rc::Rc::default();
    let mut session =
        Session::new(Impatient { interrupt: std::rc::Rc::clone(&interrupt), looks: 0 });
    assert!(session.evaluate("]time 1+1").unwrap_err().message().contains("clock"));
    interrupt.set(session.interrupt()).unwrap();
    assert_eq!(session.evaluate("]time 1+1").unwrap_err().name(), "INTERRUPT");
    assert_eq!(session.enter("1+1"), Status::Done);
}

#[test]
fn no_jumble_of_words_upsets_the_hints_the_notes_or_help() {
    let words = "v m n sum o x iota load for 2 3 0. ¯ - * / ÷ ≢ ⍳ ⍴ = < ○ ∘ . , ( ) [ ] { } ; : ⋄ ← ⍵ \
        ⍤ ⍣ @ ⍨ ⊢ ⊃ ⍉ ⍋ w def ∇ 0 ⎕I0 ⎕ # 'a' ' \" ` % ρ 日 ⍝";
    let words: Vec<&str> = words.split(' ').chain([" ", " "]).collect();
    let jumbles = proptest::collection::vec(proptest::sample::select(words), 1..10);
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    for turn in 0..1200 {
        let line = jumbles.new_tree(&mut runner).unwrap().current().concat();
        let command = ["", "", "", "", "]help ", "]time "][turn % 6];
        let shown = at_terminal(40).run(&format!("{command}{line}"));
        assert!(shown.matches("Hint: ").count() <= 1, "{command}{line} showed {shown}");
    }
}

#[test]
fn no_damage_to_a_known_mistake_upsets_the_hints_or_the_notes() {
    let lines = "m←{⍵[⍋⍵]}⍤1 m;(v/⍨v>3)←0;2{⍵[⍺:-1]}v;def f(x,y):;('_'@'a'∘=)v;((2∘|)/⊢)v;1 2⊃m;\
        +/[0]m;0 0⍉m;{(+/⍵)/≢⍵ ⋄ w x 2}v;×⍨⍣(n>0)#.v[1];(3∧/v>3)/v;∇R←F V\nR←+/⍤1 V\n∇";
    for line in lines.split(';') {
        for (at, gone) in line.char_indices() {
            let (before, after) = (&line[..at], &line[at + gone.len_utf8()..]);
            for damaged in [format!("{before}{after}"), before.into(), after.into()] {
                let shown = at_terminal(80).run(&damaged);
                let (hints, errors) = (shown.matches("Hint: "), shown.matches(" ERROR"));
                assert!(hints.count() <= errors.count(), "{damaged} showed {shown}");
            }
        }
    }
}

#[test]
fn a_script_error_gives_files_and_lines() {
    let mut apl = Apl::new();
    apl.session.run_script("game.apl", "∇R←SHARE N\nR←52÷N\n∇\n\nSHARE 0\n");
    let expected = "DOMAIN ERROR: Divide by zero\nSHARE[1] R←52÷N\n             ∧\nat game.apl:2\ncalled from game.apl:5\n";
    assert_eq!(apl.take_shown(), expected);
}

#[test]
fn a_report_quotes_only_the_start_of_a_huge_text() {
    for line in ["⍎1E6⍴'a'", "⍎':',1E6⍴'a'", "(1E6⍴'é')⍎'1'"] {
        let report = Apl::new().run(line);
        assert!(report.contains("ERROR") && report.chars().count() < 11_000, "{line}");
    }
}

#[test]
fn a_backtick_pair_in_a_script_is_pointed_out() {
    let shown = Apl::new().run("`i5");
    assert!(
        shown.ends_with("Hint: `i gives ⍳ only as it is typed. Here, write the glyph."),
        "{shown}"
    );
}
