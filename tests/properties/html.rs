//! Whatever a user or a teacher writes stays text in HTML.

use proptest::prelude::*;
use proptest::sample::select;

use crate::common::Apl;
use crate::config;

const TAGS: &str =
    "a blockquote br code div em h2 h3 hr img li mark ol p pre span strong table td th tr u ul";
const ATTRIBUTES: &str =
    "alt aria-label class data-cell data-from href role src start tabindex title";

/// Text that would do harm if it were taken for markup.
fn hostile() -> impl Strategy<Value = String> {
    let pieces = "<script>|</script>|</pre>|</div>|<b>|<img src=x onerror=alert(1)>|<!--|-->|<![CDATA[|&lt;|&#60;|&|<|>|\"|'| onclick=\"x\"|javascript:|\tjava\tscript:|DATA:|`|*|_|[|](|)|a|⍴| |\\|\u{1}";
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 1..6)
        .prop_map(|pieces| pieces.concat())
}

/// Checks that only the renderer's own elements are there, and gives the text that a browser shows.
fn text_in(html: &str) -> String {
    let (mut open, mut text) = (Vec::new(), String::new());
    for part in html.split('<').skip(1) {
        let (tag, after) = part.split_once('>').unwrap();
        assert!(!after.contains(['>', '"']), "{html}");
        text += after;
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        match name.strip_prefix('/') {
            Some(closed) => assert_eq!(open.pop(), Some(closed), "{html}"),
            None if ["br", "hr", "img"].contains(&name) => {}
            None => open.push(name),
        }
        assert!(TAGS.split(' ').any(|known| known == name.trim_start_matches('/')), "{html}");
        for pair in attributes.split_terminator('"').collect::<Vec<_>>().chunks(2) {
            let key = pair[0].trim().trim_end_matches('=');
            assert!(ATTRIBUTES.split(' ').any(|known| known == key), "{html}");
            let value = pair.get(1).unwrap_or(&"").to_lowercase().replace(|c: char| c <= ' ', "");
            let runs = value.starts_with("javascript:") || value.starts_with("data:");
            assert!(!(runs && ["href", "src"].contains(&key)), "{html}");
        }
    }
    assert!(open.is_empty(), "{html}");
    "<>\"'&".chars().fold(text, |text, c| text.replace(&format!("&#{};", c as u32), &c.to_string()))
}

/// The text of the HTML that some lines show.
fn shown(apl: &mut Apl, lines: &str) -> String {
    apl.world.borrow_mut().html = Some(String::new());
    apl.run(lines);
    let html = apl.world.borrow_mut().html.take().unwrap();
    assert!(!html.is_empty(), "{lines} shows nothing");
    text_in(&html)
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn values_errors_and_steps(text in hostile()) {
        let (mut apl, quoted) = (Apl::new(), format!("'«{}»'", text.replace('\'', "''")));
        let is_plain = !text.contains(char::is_control) && text.len() < 40;
        for lines in [
            "T", "⎕←T T", "⍞←T", "]display T 1", "T ⎕SIGNAL 11", "⎕SIGNAL⊂('EN' 11)('Message' T)", "1+T", "n←⎕NS⍬ ⋄ n.⎕DF T ⋄ n",
            "]explain ⌽T", "]explain T∘.=T", "]explain (T,⊢)1", "]explain ≢¨T T", "]trace {x←T ⋄ x}1", "f←{⍝ T\n⍝ T\n⍵}\n]trace f 1\n]help f",
            ")wsid T\n)wsid", "{x←T ⋄ ÷0}1\n]locals\n)si",
        ] {
            let seen = shown(&mut apl, &lines.replace('T', &quoted));
            let is_whole = seen.contains(&format!("«{text}»")) || seen.contains(quoted.trim_matches('\''));
            prop_assert!(is_whole || !is_plain || text.contains(['\'', ' ', '`']), "{} shows {}", lines, seen);
        }
        shown(&mut apl, &format!("]bytecode {quoted}\n]help {text}"));
        shown(&mut apl, &format!("1+{text}⍝\n)x{text}"));
    }

    #[test]
    fn lessons(text in hostile(), address in hostile()) {
        let lesson = format!(
            "# T{text}\n\nSee {text} [{text}]({address}) ![{text}]({address}) [b](<{address}>) <{address}>\n\n- {text}\n\n1. a{text}\n\n\
             | a | b |\n|---|---|\n| {text} | `{text}` |\n\n```text\n {text}\n```\n\n### Exercise: F\n\n```example\n      F 1\n1\n```\n\n\
             <details><summary>Solution</summary>\n\n```apl\nF←{{⍵}}\n```\n\n</details>\n"
        );
        let mut apl = Apl::new();
        apl.world.borrow_mut().files.insert("a.md".into(), lesson.into());
        let seen = shown(&mut apl, "]learn a.md");
        prop_assert!(seen.contains(&format!("T{}", text.trim_end())), "{}", seen);
    }
}
