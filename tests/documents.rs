//! Reading a file without running it: its problems, its names, its layout, and what to type next.

mod common;

use std::path::Path;

use aplomb::{Document, Highlight, Keyboard, NameKind, Severity};
use proptest::prelude::*;

/// Each problem as the text that it marks, and all its words.
fn problems_in(name: &str, text: &str) -> Vec<(String, Severity, String)> {
    let problems = Document::new(name, text).problems(Keyboard::default()).into_iter();
    let words =
        |it: &aplomb::Problem| format!("{} {}", it.message, it.hint.as_deref().unwrap_or(""));
    problems.map(|it| (text[it.bytes.clone()].into(), it.severity, words(&it))).collect()
}

fn assert_finds(severity: Severity, cases: &[(&str, &str, &str)]) {
    for (text, marked, words) in cases {
        let found = problems_in("a.apl", text);
        assert!(
            matches!(&found[..], [it] if it.0 == *marked && it.1 == severity && it.2.contains(words)),
            "{text}: {found:?}"
        );
    }
}

fn formatted(text: &str) -> String {
    Document::new("a.apl", text).formatted(Keyboard::default()).unwrap()
}

/// A text with `▮` where the cursor is.
fn at_cursor(text: &str) -> (Document, usize) {
    (Document::new("a.apl", &text.replace('▮', "")), text.find('▮').unwrap())
}

#[test]
fn errors_are_found_with_their_hints() {
    assert_finds(
        Severity::Error,
        &[
            ("x←(1+2", "(", "has no ) to close it"),
            ("f←{⍵×2)}", ")", "nothing to close"),
            ("'isn't'", "'", "doubled"),
            ("x←\"a\"", "\"", "single quotes"),
            ("f←{α+⍵}", "α", "only looks like"),
            ("⎕IOO", "⎕IOO", "Did you mean ⎕IO?"),
            ("⎕WC 1", "⎕WC", "NONCE ERROR"),
            ("∇f\n:Iff 1\n∇", ":Iff 1", "Did you mean :If?"),
            ("∇f\n[1] :If 1\n∇", ":If 1", "has no end"),
            ("∇r←f x\nr←x", "r←f x", "no closing ∇"),
            ("∇r←1 x\n∇", "r←1 x", "not a header"),
            (":Namespace n\nx←1", ":Namespace n", "no :EndNamespace"),
            (":Namespace n\n)fns\n:EndNamespace", ")fns", "only be given to the session"),
            (")lod p2", ")lod p2", "Did you mean )load?"),
            ("1 2+", "+", "Missing right argument"),
            ("x←3\nx+", "+", "Missing right argument"),
            ("f←{⍵==3}", "=", "APL has ="),
            ("v←⍳9\nv[1:3]", ":", "APL slices with"),
        ],
    );
}

#[test]
fn a_name_that_nothing_defines_gets_one_warning() {
    assert_finds(
        Severity::Warning,
        &[
            ("total←3\ntotl+totl", "totl", "Did you mean total?"),
            ("x=5", "x", "assigns: x←5"),
            ("f←{w+10}", "w", "called ⍵"),
            ("f←{local←⍵ ⋄ local}\ng←{local}", "local", "not defined"),
            ("n←1\n:Namespace s\nf←{n}\n:EndNamespace", "n", "not defined"),
            ("pmat 3", "pmat", "dfns"),
            ("∇r←f x\nr←⍵+1\n∇", "⍵", "only inside braces"),
            ("s←⎕NS⍬\nmean←{⍵}\nmeen 3", "meen", "Did you mean mean?"),
        ],
    );
}

#[test]
fn likely_slips_get_notes() {
    assert_finds(
        Severity::Note,
        &[
            ("∇r←f v\nr←-2>/v\n∇", "-", "reversed window"),
            ("f←{(⍺+⍵)/2}", "/", "Divide is ÷"),
            ("f←{\n⍵+1\n⍵×2\n}", "⍵", "never runs"),
            ("m←2 3⍴⍳6\ns←{⍵[⍋⍵]}⍤1 m", "⍤", "Put ⊢"),
        ],
    );
}

#[test]
fn what_may_well_be_right_is_not_a_problem() {
    for text in [
        "#!/usr/bin/env aplomb\n]dinput\nf←{\n⍵\n}\n]box on\n)off",
        "f←{x←⍺⍺ ⋄ h←x+ ⋄ h ⍵}\ng←{⍺←{⍵ ⋄ ⍺⍺} ⋄ ⍺ ⍵}",
        "x←3\nx+1\n⎕EX'x'\nx←-\ng←x+",
        "∇outer;t\nt←1\ninner\n∇\n∇inner\nt+made\n∇\n∇maker\nmade←1\n∇",
        "∇r←f n\n;t\n:For a b :In n\nt←a+b\n:EndFor\ntop:→top\nr←t\n∇",
        "∇f\n:Section all about it\n:EndSection\n∇",
        "s←(one:1 ⋄ two:2)\ns.one+s.two\n(a (b c))←1 (2 3)\na+b+c",
        "f←{a b∘←⍵}\ng←{a+b}",
        "f←{⍵}\nns←()\nns.f←3\nns.{⍵+f}1\n{0::⎕DMX.(EN Message) ⋄ ÷0}0",
        "#.x←3\nx\n:Namespace a\nf←{⍵+y}\n:EndNamespace\na.y←2",
        "(8/2)⊤5\n9/0",
        "⎕CY'dfns'\npmat 3",
        ")load p2\nDEAL 3",
        "∇r←f x\nr←x\n∇\n∇f[1] r←2×x∇",
    ] {
        assert_eq!(problems_in("a.apl", text), [], "{text}");
    }
    assert_eq!(problems_in("f.aplf", "r←f x\n:If x\nr←Elsewhere x\n:EndIf\n"), []);
}

#[test]
fn a_mistake_does_not_hide_those_after_it() {
    let text = "x←(1+2\ng←{\n    ⍵+(\n\n∇f\n1\n∇h\n-2>/⍳3\n:Iff\n∇\n'open\n)off";
    let marked: Vec<String> = problems_in("a.apl", text).into_iter().map(|it| it.0).collect();
    assert_eq!(marked, ["(", "(", "f", "-", ":Iff", "'open"]);
}

#[test]
fn a_revised_document_finds_what_a_change_elsewhere_has_spoilt() {
    let mut document = Document::new("a.apl", "");
    for text in ["x←-\nx+\ng←{x}", "x←3\nx+\ng←{x}", "y←3\nx+\ng←{x}", "g←{x}", "x←-\nx+"]
    {
        document = document.revised(text);
        let [revised, fresh] = [&document, &Document::new("a.apl", text)]
            .map(|it| format!("{:?}", it.problems(Keyboard::default())));
        assert_eq!(revised, fresh);
    }
}

#[test]
fn a_name_leads_to_the_definition_that_is_in_scope() {
    // `★` is where the definition is.
    for text in [
        "▮f 1\n∇r←★f x\nr←x\n∇",
        "n←1\nf←{★n←⍵ ⋄ {▮n+⍵}1}",
        "★n←1\nf←{n←⍵}\ng←{▮n}",
        "n←1\n∇f;★n\nn←2\n▮n\n∇",
        "∇f\nn←2\n∇\n★n←1\nn▮",
        "∇f\n→▮end\n★end:\n∇",
        "g←1\n:Namespace s\n★g←{⍵}\n:EndNamespace\ns.▮g 1",
        "★g←1\n:Namespace s\ng←2\nh←{#.▮g}\n:EndNamespace",
        "n←⎕NS⍬\nn.★f←{⍵}\nn.▮f 1",
        "★plus←+\ntimes←×\ninner←times.▮plus",
        "f←{★a b←⍵\n(▮a+\n",
    ] {
        let (document, cursor) = at_cursor(&text.replace('★', ""));
        let expected = text.replace('▮', "").find('★');
        assert_eq!(document.definition_at(cursor).map(|it| it.start), expected, "{text}");
    }
}

#[test]
fn the_outline_has_definitions_inside_definitions() {
    let text = "n←3\nmean←+/÷≢\ntwice←{⍺⍺ ⍺⍺ ⍵}\n:Namespace s\n∇r←a f b;t\nt←{⍵}\n∇\n:EndNamespace";
    let outline = Document::new("a.apl", text).outline();
    let kinds: Vec<_> = outline.iter().map(|it| (it.name, it.kind)).collect();
    use NameKind::*;
    assert_eq!(kinds, [("n", Variable), ("mean", Function), ("twice", Operator), ("s", Namespace)]);
    let inner = &outline[3].members[0];
    assert_eq!((&*inner.header, &text[inner.whole.clone()]), ("r←a f b", "∇r←a f b;t\nt←{⍵}\n∇"));
}

#[test]
fn help_is_the_reference_or_the_comments_of_a_definition() {
    let help = |text| {
        let (document, cursor) = at_cursor(text);
        document.help_at(cursor, Keyboard::default()).map(|it| it.1.to_text())
    };
    assert!(help("2▮⍴3").unwrap().contains("Reshape"));
    assert!(help("⎕i▮o").unwrap().contains("index origin"));
    assert!(help("∇f\n:Wh▮ile 1\n:End\n∇").unwrap().contains(":EndWhile"));
    assert_eq!(help("∇r←f x;t ⍝ one\n⍝ two\nr←x\n∇\n▮f 1").unwrap(), "r←f x ⍝ one\n⍝ two\n");
    assert_eq!(help("⍝ above\ng←{⍵}\n⍝ other\n▮g 1").unwrap(), "⍝ above\ng←{⍵}\n");
    assert!(help("∇r←f x\nr←▮x\n∇").unwrap().contains("x is an argument of f"));
    assert_eq!([help("⍳3 ⍝ a ▮⍴"), help("⍳ ▮ 3"), help("▮nothing")], [None, None, None]);
}

#[test]
fn suggestions_are_glyphs_and_the_names_in_reach() {
    let offered = |text| {
        let (document, cursor) = at_cursor(text);
        let all = document.suggestions(cursor, Keyboard::default());
        all.into_iter().map(|it| (it.typed, it.text)).collect::<Vec<_>>()
    };
    for (text, typed, first) in [
        ("1+`i▮", 2, "⍳"),
        ("x`[▮", 2, "←"),
        ("``▮", 2, "⋄"),
        ("`gradeu▮", 7, "⍋"),
        ("``rho▮", 5, "⍴"),
        ("+/iota▮", 4, "⍳"),
        ("⎕i▮", 4, "⎕IO"),
        ("]expl▮", 5, "]explain"),
        ("n←(zed:1)\nn.▮", 0, "zed"),
        ("∇f\n:endw▮", 5, ":EndWhile"),
        ("f←{qqq←1}\ng←{qqr←1 ⋄ qq▮}", 2, "qqr"),
        ("zz←1\n:Namespace s\nzy←1\n:EndNamespace\ns.z▮", 1, "zy"),
    ] {
        assert_eq!(offered(text)[0], (typed, first.into()), "{text}");
    }
    assert!(offered("`▮").len() > 60);
    assert_eq!(offered("⍝ iota▮"), []);
}

#[test]
fn names_are_coloured_by_what_they_are() {
    let text = "∇r←f x\r\nr←g x ⍝ so\r\n∇\r\ng←-";
    let words = Document::new("a.apl", text).highlights(0..text.len());
    let words: Vec<_> = words.into_iter().map(|(bytes, kind)| (&text[bytes], kind)).collect();
    for word in [
        ("∇", Highlight::Keyword),
        ("x", Highlight::Name(NameKind::Argument)),
        ("g", Highlight::Name(NameKind::Function)),
        ("⍝ so", Highlight::Comment),
    ] {
        assert!(words.contains(&word), "{word:?} is not in {words:?}");
    }
}

#[test]
fn lines_are_set_in_and_comments_are_lined_up() {
    let laid_out = "\
a←1      ⍝ one
bcd←2+3  ⍝ two,
         ⍝ and more

:Namespace s
    ∇r←f x
    :Select x
    :Case 1
        ⍝ why
        r←{({
            ⍵  ⍝ it
        }⍵)}x
    top:r←0
    :EndSelect
    ∇
:EndNamespace
m←[
    1  2
    '⍝'  ⍝ a lamp
]
";
    let squashed = laid_out.replace("    ", "").replace("  ⍝ two,\n ⍝", " ⍝ two,\n        ⍝");
    for text in [laid_out, &squashed, &squashed.replace('\n', "\n\t")] {
        assert_eq!(formatted(text), laid_out);
    }
    assert_eq!(formatted("f←{\r\n⍵ ⍝ a\r\n  \r\n }"), "f←{\r\n    ⍵  ⍝ a\r\n\r\n}");
    assert_eq!(
        formatted("∇f\n[1]   :If 1\n[2]  2\n[3] :End\n  ∇"),
        "∇f\n[1]   :If 1\n[2]  2\n[3] :End\n∇"
    );
}

#[test]
fn the_columns_of_array_notation_stay_lined_up() {
    for text in [
        "m←[1 2 3\n   4 5 6]",
        "n←(a:1\n   b:2)",
        "t←[\n      1  2\n    100 20\n]",
        "f←{\n    0:∘∘∘\n}",
    ] {
        assert_eq!(formatted(text), text);
    }
    assert_eq!(
        formatted(" m←[1 2\n3 4]\nt←[\n 1\n10\n]"),
        "m←[1 2\n   3 4]\nt←[\n     1\n    10\n]"
    );
}

#[test]
fn what_does_not_parse_is_not_formatted() {
    for text in ["  f←{", "  x←\"a ⍝ b\"", "∇f\n  :If 1\n∇", " ∇f\n1", ":Class a\n:EndClass"]
    {
        assert!(Document::new("a.apl", text).format(Keyboard::default()).is_err(), "{text}");
    }
}

#[test]
fn our_own_workspaces_have_no_problems_and_are_formatted() {
    let files =
        common::files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("workspaces"), "apl");
    assert!(files.len() > 10);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(problems_in("a.apl", &text), [], "{}", file.display());
        assert!(formatted(&text) == text, "{} is not formatted", file.display());
    }
}

#[test]
fn deep_and_huge_texts_are_refused_clearly() {
    for text in [
        "f←{".repeat(20_000),
        "(".repeat(100_000),
        ":Namespace a\n".repeat(300),
        "1 ".repeat(9 << 20),
    ] {
        assert!(problems_in("a.apl", &text).iter().any(|it| it.1 == Severity::Error));
    }
}

const WORDS: &str = "\n \n \n \n \r\n \r \t x y f ← ← { } { } ( ) [ ] ⍵ ⍺⍺ + / ⍤ ∘ . # ; : :: ⋄ 1 'a' ' ⍝ ⍝🂡 ∇ ∇f ∇r←f \
    :If :End :Else :For :In :Namespace :EndNamespace ]dinput )off [1] [⎕] ⎕IO ` \u{feff} \u{a0} \u{2003} é → \u{1a}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(52), ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_asked_anything_and_formatting_changes_only_blanks(
        words in prop::collection::vec((prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()), 0..3_usize), 0..14),
        name in prop::sample::select(vec!["a.apl", "f.aplf"]),
    ) {
        let text: String = words.iter().map(|(word, gap)| format!("{word}{}", " ".repeat(gap / 2))).collect();
        let (document, keyboard) = (Document::new(name, &text), Keyboard::default());
        for problem in document.problems(keyboard) {
            prop_assert!(text.get(problem.bytes).is_some());
        }
        let colours = document.highlights(0..text.len());
        prop_assert!(colours.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));
        prop_assert!(colours.into_iter().all(|it| !text[it.0].contains(['\r', '\n'])));
        prop_assert!(document.outline().iter().all(|it| text[it.bytes.clone()] == *it.name && it.whole.start <= it.bytes.start && it.bytes.end <= it.whole.end));
        for (byte, _) in text.char_indices().step_by(5) {
            prop_assert!(document.suggestions(byte, keyboard).iter().all(|it| text.is_char_boundary(byte - it.typed)));
            prop_assert!(document.name_at(byte).is_some() || document.definition_at(byte).is_none());
        }
        let middle = text.floor_char_boundary(text.len() / 2);
        prop_assert!(document.help_at(middle, keyboard).is_none_or(|it| text.get(it.0).is_some()));
        if let Ok(once) = document.formatted(keyboard) {
            let bare = |text: &str| text.replace([' ', '\t', '\u{a0}', '\u{feff}'], "");
            prop_assert_eq!(bare(&once), bare(&text));
            prop_assert_eq!(Document::new(name, &once).formatted(keyboard).ok(), Some(once));
        }
    }
}
