//! `]explain` and `]trace`: that they change no result, fit the page, and can be steered.

mod common;

use aplomb::Terminal;
use common::Apl;
use unicode_width::UnicodeWidthStr;

const ARRAYS: &[&str] = &[
    "3",
    "(,2)",
    "⍬",
    "''",
    "1 0 1",
    "3 ¯1 2",
    "0.5 2 ¯4",
    "'aba'",
    "(2 3⍴1 0 0 1 1 0)",
    "(3 3⍴⍳9)",
    "(0 3⍴0)",
    "(2 2 3⍴⍳5)",
    "((1 2)3(4 5))",
    "(70⍴1 1 0)",
];

/// `f` stands for each of [`OPERANDS`], and `A` and `W` for the arguments.
const MONADS: &[&str] =
    &["f/W", "f⌿W", "f\\W", "f⍀W", "2f/W", "¯2f⌿W", "f¨W", "f⍨W", "f⍤1⊢W", "f/⍤1⊢W", "f⌸W"];
const DYADS: &[&str] = &["A f W", "A∘.f W", "A f¨W", "A+.f W", "A f.=W", "A f⍤0 1⊢W", "A(⊣,f⍥,)W"];
const OPERANDS: &[&str] = &["+", "-", "×", "⌈", "∧", "=", "≠", "<", ",", "⊢", "⍷", "↑"];

const LINES: &[&str] = &[
    "+/1 1⍷1=2-/13 12 11 7 6",
    "(+/÷≢)⍳10",
    "2(⊢,+,-,×,÷,⌈,⌊,|,*,=,<,>)3",
    "(⌈/-⌊/)∘⌽⍤,⍨1 5",
    "(×⍨+/)⍳3",
    "(1+2∘×∘(*∘2))⍳3",
    "2 3⌽⍛,⍥⍳4 1",
    "(≢⍛⍴,3⍨)1 2",
    "{⍵×2}¨⍳1000",
    "{+/{⍵×⍵}¨⍳⍵}¨⍳20",
    "{⍵≤1:1 ⋄ (∇⍵-1)+∇⍵-2}8",
    "0{⍵=0:⍺ ⋄ (⍺+⍵)∇⍵-1}1500",
    "{0::⎕EN ⋄ 1÷⍵}¨2 1 0 4 5 0 7",
    "{11::'caught' ⋄ {1÷⍵}¨⍵}1 2 3 4 5 6 0",
    "{0::⎕EN ⋄ {⎕SIGNAL ⍵}¨⍵}500",
    "(⍎'+')/⍎'1+⍳2'",
    "{a←⍵ ⋄ ⍎'a+←1' ⋄ a}1",
    "{a←⍳⍵ ⋄ _←(2↑a)←0 ⋄ a[3]{⍺×⍵}←5 ⋄ a,←1 ⋄ a}4",
    "{(a b)←⍵ ⋄ b a}1 2",
    "+{⍺⍺/⍵⍵ ⍵}⌽⍳4",
    "(2∘×⍣¯1)8",
    "(2∘⊥⍣¯1)6",
    "1+∘÷⍣=1",
    "{⍺,≢⍵}⌸'mississippi'",
    "{⊂⍵}⌸3 1 3",
    "{⍵[⍋⍵]}⍤1⊢3 3⍴9 2 7 4",
    "-@(2∘|)⍳5",
    "{+/,⍵}⌺3 3⊢4 4⍴⍳16",
    "{n←⎕NS⍬ ⋄ n.f←+/÷≢ ⋄ n.f ⍵}⍳4",
    "{n←⎕NS¨⍬ ⍬ ⋄ n.x←⍵ ⋄ n.(x+1),n.⍳2}1 2",
    "⎕CAPTURE'{⎕←⍵}¨⍳2'",
    "{⎕IO←0 ⋄ +/[0]⍳⍵}3",
    "{⎕RL←7 ⋄ {?⍵}¨9⍴⍵}100",
    "≡⊂⍣2000⊢1 2",
    "'漢字'∘.,30⍴'語'",
    "(⍳40)∘.×⍳40",
    "1 2+1 2 3",
    "{}¨⍳3",
];

fn fill(template: &str, f: &str, left: &str, right: &str) -> String {
    template.replace('f', f).replace('A', left).replace('W', right)
}

/// Each template with each operand and argument. A dyad gets some of the left arguments.
fn combinations() -> Vec<[&'static str; 4]> {
    let mut all = Vec::new();
    for (i, (f, right)) in
        OPERANDS.iter().flat_map(|f| ARRAYS.iter().map(move |w| (f, w))).enumerate()
    {
        all.extend(MONADS.iter().map(|template| [*template, *f, "", *right]));
        for left in [right, &ARRAYS[i * 3 / ARRAYS.len() % ARRAYS.len()]] {
            all.extend(DYADS.iter().map(|template| [*template, *f, *left, *right]));
        }
    }
    all
}

/// Each function that has a picture of how items move, with each pair of arguments.
fn moves() -> Vec<String> {
    let functions = "⍳ ⍋ ⌷ ⌽ ⊖ ⍉ ↑ ↓ , ⍪ ,[0.5] ,[1.5] ,[2] ↑[1] ⊂ ⊆ ⊂[1] ⊆[1] ⊤ ⊥ {⍵[⍺]} {⍵[⍺;]} {⊂⍵}⌸ +.× \
        {{⊂⍵}⌺⍺⊢⍵} {⊢∘≢⌺⍺⊢⍵} ⊢∘⍒";
    let arrays = || {
        ARRAYS.iter().chain(&["1 1", "2 1", "1 3 2", "0", "(⊂2 1)", "1 0", "(2 1⍴3 2)", "1j2 3"])
    };
    let calls = |f| arrays().flat_map(move |a| arrays().map(move |w| format!("({a})({f}){w}")));
    functions.split(' ').flat_map(calls).collect()
}

#[test]
fn pictures_change_no_result_and_fit_the_page() {
    let mut apl = Apl::new();
    for (i, line) in moves().into_iter().enumerate() {
        let columns = [80, 40][i % 2];
        apl.world.borrow_mut().terminal = Some(Terminal { columns, rows: 24 });
        assign(&mut apl, "", "plain", &line);
        let shown = assign(&mut apl, "]explain", "traced", &line);
        assert!(apl.holds("plain≡traced") && widest(&shown) <= columns, "{line}\n{shown}");
    }
}

/// Gives `name` the value of a line or else the number of its error, and returns what was shown.
fn assign(apl: &mut Apl, command: &str, name: &str, line: &str) -> String {
    if let Err(error) = apl.session.evaluate(&format!("{command} {name}←{line}")) {
        apl.session.evaluate(&format!("{name}←'error' {}", error.number())).unwrap();
    }
    apl.take_shown()
}

fn widest(text: &str) -> usize {
    text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0)
}

#[test]
fn traced_and_untraced_results_agree_and_fit_the_page() {
    let (mut apl, mut wrong) = (Apl::new(), Vec::new());
    let made = combinations().into_iter().map(|[template, f, a, w]| fill(template, f, a, w));
    for line in made.chain(LINES.iter().map(|line| line.to_string())) {
        assign(&mut apl, "", "plain", &line);
        for command in ["]explain", "]trace"] {
            let shown = assign(&mut apl, command, "traced", &line);
            if !apl.holds("plain≡traced") || widest(&shown) > 80 {
                wrong.push(format!("{command} {line}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A primitive operand takes an operator's quick way, and a dfn takes its definition. They differ
/// by design where there are no items, since only a primitive has an identity.
#[test]
fn quick_ways_agree_with_traced_definitions() {
    let (mut apl, mut wrong) = (Apl::new(), Vec::new());
    let is_empty = |array: &str| ["⍬", "''", "(0 3⍴0)"].contains(&array);
    for [template, f, left, right] in combinations() {
        if is_empty(left) || is_empty(right) {
            continue;
        }
        let (line, dfn) = (fill(template, f, left, right), format!("{{⍺←⊢ ⋄ ⍺ {f} ⍵}}"));
        assign(&mut apl, "", "quick", &line);
        assign(&mut apl, "]explain", "defined", &fill(template, &dfn, left, right));
        if !apl.holds("quick≡defined") {
            wrong.push(format!("{line}: {} and {}", apl.value("quick"), apl.value("defined")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_narrow_terminal_is_never_overrun() {
    for columns in [20, 33, 50] {
        let mut apl = Apl::with_workspace("p2");
        apl.world.borrow_mut().terminal = Some(Terminal { columns, rows: 12 });
        for line in LINES.iter().chain(&["HAND1 SCORE 0"]) {
            for command in ["]explain", "]trace"] {
                let shown = assign(&mut apl, command, "r", line);
                assert!(widest(&shown) <= columns, "{command} {line}\n{shown}");
            }
        }
    }
}

#[test]
fn many_calls_and_large_arrays_take_few_lines() {
    for (line, end) in [
        ("+/{⍵×2}¨⍳1e6", "1.000001E12"),
        ("+/⍳1e6", "5.000005E11"),
        ("{⍺+⍵}/⍳1e5", "5000050000"),
        ("{⍵+1}⍣1e5⊢0", "100000"),
        ("≢,/1e5⍴⊂1 2", "1"),
        ("{⍵=0:7 ⋄ ∇⍵-1}2e6", "7"),
    ] {
        let shown = Apl::new().run(&format!("]explain {line}"));
        assert!(shown.lines().count() < 40, "{shown}");
        assert!(shown.ends_with(&format!("→ {end}   (scalar)")), "{shown}");
    }
}

#[test]
fn a_line_is_evaluated_once() {
    for command in ["]explain", "]trace"] {
        let mut apl = Apl::new();
        apl.world.borrow_mut().input.extend(["first".into(), "second".into()]);
        let shown = apl.run(&format!("n←0\n{command} r←⍞,{{n+←1 ⋄ ⎕←⍵×1111}}¨⍳9"));
        assert!(apl.holds("(n=9)∧r≡'first',1111×⍳9"));
        assert_eq!(shown.lines().filter(|line| ["1111", "9999"].contains(line)).count(), 2);
    }
}

#[test]
fn an_interrupt_or_an_endless_recursion_ends_the_run_and_the_tracing() {
    let mut apl = Apl::new();
    for command in ["]explain", "]trace"] {
        let (interrupt, done) =
            (apl.session.interrupt(), std::sync::atomic::AtomicBool::new(false));
        let error = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(std::sync::atomic::Ordering::Relaxed) {
                    std::thread::sleep(std::time::Duration::from_millis(50));
                    interrupt.raise();
                }
            });
            let error =
                apl.session.evaluate(&format!("{command} {{0::0 ⋄ -⍣{{0}}⍵}}1")).unwrap_err();
            done.store(true, std::sync::atomic::Ordering::Relaxed);
            error
        });
        assert_eq!(error.name(), "INTERRUPT");
        let error = apl.session.evaluate(&format!("{command} {{1+∇⍵}}1")).unwrap_err();
        assert_eq!(error.name(), "LIMIT ERROR");
        apl.take_shown();
        assert_eq!(apl.run("{⍵+1}¨1 2"), "2 3");
    }
}

#[test]
fn the_trace_of_score_has_its_lines_comments_and_arrays() {
    let mut apl = Apl::with_workspace("p2");
    let (table, shown) = (apl.run("HAND1 SCORE 0"), apl.run("]trace HAND1 SCORE 0"));
    assert!(shown.ends_with(&table) && widest(&shown) <= 80, "{shown}");
    for part in
        ["│ SCORE[", "│ ⍝ ", "A is JT982AKQT98T834   (shape 2 2 15, text)", "└ SCORE returns"]
    {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
}

/// Traces a call at a terminal, where these lines are typed.
fn steer(typed: &[&str]) -> (Apl, String) {
    let mut apl = Apl::new();
    apl.run("∇r←F n;t\nt←G n\nr←t+1\n∇\nG←{\nu←⍵×2\nu+1}");
    apl.world.borrow_mut().terminal = Some(Terminal { columns: 80, rows: 24 });
    for line in ["]trace F 10"].iter().chain(typed) {
        apl.session.enter(line);
    }
    let shown = common::trimmed(&apl.take_shown());
    (apl, shown)
}

#[test]
fn stepping_waits_at_each_line_and_stepping_over_skips_a_call() {
    let places = ["F[1]", "G[1]", "G[2]", "F[2]"];
    for (count, place) in places.into_iter().enumerate() {
        let (apl, _) = steer(&["", "s", "]step"][..count]);
        assert_eq!(apl.session.paused_at().as_deref(), Some(place));
    }
    let (apl, shown) = steer(&["", "s", "step", ""]);
    assert!(shown.contains("G[2] u+1") && shown.ends_with("\n22"), "{shown}");
    assert_eq!((shown.matches("u is 20").count(), apl.session.paused_at()), (1, None));

    let (apl, shown) = steer(&["o", "]next"]);
    assert!(!shown.contains("G[1]") && shown.contains("t is 21") && shown.ends_with("\n22"));
    assert_eq!(apl.session.paused_at(), None);
}

#[test]
fn continuing_shows_the_rest_and_quitting_abandons_it() {
    let (_, shown) = steer(&["c"]);
    assert!(shown.contains("G[2] u+1") && shown.ends_with("\n22"), "{shown}");

    let (mut apl, shown) = steer(&["", "q"]);
    assert!(shown.ends_with("G[1] u←⍵×2"), "{shown}");
    assert_eq!(apl.run("⎕NC⍪'nt'\nF 1"), "0 0\n4");
}

#[test]
fn an_expression_sees_and_changes_the_locals() {
    let (_, shown) = steer(&["n×100", "G n+1", "", "", "u,⍵", "1÷0", ")", "u←1000", "c"]);
    for line in ["1000", "23", "20 10", "DOMAIN ERROR: Divide by zero"] {
        assert!(shown.lines().any(|shown| shown == line), "{line} is not in\n{shown}");
    }
    assert!(shown.ends_with("\n1002"), "{shown}");
}

#[test]
fn a_paused_trace_takes_the_commands_of_the_debugger() {
    let (apl, shown) = steer(&["s", "]up", "n", ")si"]);
    assert!(shown.ends_with("10\nG[1]* u←⍵×2\nF[1] t←G n"), "{shown}");
    assert_eq!(apl.session.paused_at().as_deref(), Some("F[1]"));
}
