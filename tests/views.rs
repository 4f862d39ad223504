//! What a front end is given: reports as data, highlighting, completion and the state of the prompt.

mod common;

use aplomb::{Awaiting, Callers, Cause, Highlight, Status, highlight};
use common::Apl;

#[test]
fn a_report_has_its_cause_span_calls_and_hint() {
    let mut apl = Apl::new();
    apl.run("∇R←F V\nR←V×2-/V\n∇\nG←{1+F ⍵}");
    let error = apl.session.evaluate("G 1 2 3").unwrap_err();
    let (report, line) = (error.report(), error.report().line.as_ref().unwrap());
    assert_eq!((report.number, &report.cause), (5, &Cause::Lengths(3, 2)));
    assert_eq!((&line.text[line.span.clone()], line.function.as_deref()), ("×", Some("F[1]")));
    assert!(matches!(&report.calls[..], [Callers::From(place, 1)] if place == "G[0]"));
    assert!(report.hint.as_ref().unwrap().contains("2-/"));
    let undefined = apl.session.evaluate("1+nothing").unwrap_err();
    assert_eq!(undefined.report().cause, Cause::Undefined("nothing"));
}

#[test]
fn unfinished_and_wrong_text_is_highlighted() {
    use Highlight::*;
    let words = |text: &'static str, cursor| -> Vec<_> {
        highlight(text, cursor).into_iter().map(|(bytes, kind)| (&text[bytes], kind)).collect()
    };
    assert_eq!(
        words("x←+/(1 'it", None),
        [("+", Function), ("/", Operator), ("1", Number), ("'it", Text)]
    );
    assert_eq!(
        words(":If ⎕IO] ⍝ )", None),
        [("If", Keyword), ("⎕IO", Keyword), ("]", Wrong), ("⍝ )", Comment)]
    );
    assert_eq!(words(")load a", None), [(")", Keyword), ("load", Keyword)]);
    assert_eq!(words("(a[b])", Some(5)), [("(", Paired), (")", Paired)]);
    assert_eq!(words("(a[b] )", Some(5)), [("[", Paired), ("]", Paired)]);
}

#[test]
fn completion_knows_names_commands_and_glyphs() {
    let mut apl = Apl::with_workspace("p2");
    apl.run("n←⎕NS⍬ ⋄ n.total←1");
    let vocabulary = apl.session.vocabulary();
    let completed = |line: &str| {
        let (start, choices) = vocabulary.complete(line);
        choices
            .iter()
            .map(|choice| format!("{}{}", &line[..start], choice.text))
            .collect::<Vec<_>>()
    };
    for (line, whole) in [
        ("HAND1 SC", "HAND1 SCORE"),
        ("1+n.t", "1+n.total"),
        ("]byt", "]bytecode"),
        (")load spi", ")load spider"),
        ("⎕ucs", "⎕UCS"),
        ("2×iota", "2×⍳"),
        ("'a rho", "'a ⍴"),
        ("⍝ MAKE_D", "⍝ MAKE_DECK"),
        ("2xx", "2×"),
    ] {
        assert_eq!(completed(line), [whole]);
    }
}

#[test]
fn a_session_says_what_it_is_waiting_for() {
    let mut session = Apl::new().session;
    for (line, awaiting) in [
        ("f←{", Awaiting::More),
        ("(1+2", Awaiting::Bracket),
        ("∇F", Awaiting::FunctionLine("[1]   ".into())),
    ] {
        assert!(!session.is_completed_by(line));
        assert_eq!((session.enter(line), session.awaiting()), (Status::Waiting, awaiting));
        session.cancel();
        assert_eq!(session.awaiting(), Awaiting::Anything);
    }
}

#[test]
fn an_empty_array_with_billions_of_rows_or_columns_is_not_printed() {
    for line in ["65536 65536 0⍴1", "65536 65536 0⍴⊂1 2", "3⍴⊂0 2147483646⍴'a'"] {
        assert!(Apl::new().run(line).starts_with("WS FULL"), "{line}");
    }
}
