//! The workspaces that are compiled in.

use std::sync::LazyLock;

/// Each name with its source. Its lines end as those of a loaded function do, even if the files were
/// given Windows's line endings before they were compiled in.
pub static WORKSPACES: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| FILES.iter().map(|&(name, text)| (name, with_plain_endings(text))).collect());

fn with_plain_endings(text: &'static str) -> &'static str {
    if text.contains('\r') { text.replace("\r\n", "\n").leak() } else { text }
}

static FILES: &[(&str, &str)] = &[
    ("p2", include_str!("../../workspaces/p2.apl")),
    ("p2start", include_str!("../../workspaces/p2start.apl")),
    ("p2check", include_str!("../../workspaces/p2check.apl")),
    ("piles", include_str!("../../workspaces/piles.apl")),
    ("spider", include_str!("../../workspaces/spider.apl")),
    ("klondike", include_str!("../../workspaces/klondike.apl")),
    ("tacit", include_str!("../../workspaces/tacit.apl")),
    ("objects", include_str!("../../workspaces/objects.apl")),
    ("cards", include_str!("../../workspaces/cards.apl")),
    ("dfns", include_str!("../../workspaces/dfns.apl")),
    ("display", include_str!("../../workspaces/display.apl")),
];

/// So many of those were in the first release. A later one never hides a user's file of its name.
pub const FIRST_RELEASED: usize = 8;

/// Before a name, this asks for the built-in workspace even if a file has that name.
pub const PREFIX: &str = "built-in:";

/// Those that are copied in to work on a user's code, and are no part of it.
pub const TOOLS: [&str; 1] = ["p2check"];

/// What starts the last line of each source. The rest of that line tells a person how to begin.
const TO_BEGIN: &str = "\n⍝ To begin: ";

/// A source without that line, which is no part of the workspace and so is not saved with it, and
/// what the line says.
pub fn split_off_advice(source: &str) -> (&str, Option<&str>) {
    match source.rsplit_once(TO_BEGIN) {
        Some((code, advice)) => (code, Some(advice.trim_end())),
        None => (source, None),
    }
}

/// Those that stand in for Dyalog's, which programs copy functions from.
pub const LIBRARIES: [&str; 2] = ["dfns", "display"];

/// The names in Dyalog's `dfns` that are not in this one.
const NOT_IN_DFNS: &str = "\
    Cholesky Cut Depth H NormRand UndoRedo X _fk alt ambiv apportion ary ascana at attrib avl \
    baby bayes bf birthday box bt cal case cf chksum cols colsum compidn cond cxdraw defs \
    dft dice din displayr displays do dots draw dscan each easter efract eis esh exit externs \
    f32 file filefind find fix fk fk_ fnarray fndiff fnrefs fnrepl for from getfile hexdump hexf \
    htx index invr isdfn joy just justify k6174 kball kcell kind kk ksphere kt le lisp list lof \
    logic lsys ltrav m91 mac match mayan maze mmind mns morse mp3 mscan ncpath nicediv nlines \
    nspack of osc pack pack4 packB packD packH packN packQ packR packS packT packU packX packZ \
    parse phinary polar pred profile putfile queens quzzle range rats ratsum redblack refmatch \
    refmt refpath refs refws rep repl ripple rmcm roman rr sam sbst shannon splay ssmat ssword \
    stamps tc test tfmt tnest tokens tree turtle tview type unify unwrap up utf8get utf8put vof \
    von vwise wrapnote wsdiff wsmerge wsreq xpower xrefs xtabs xtimes";

/// What to say of a name, if it is one of those.
pub fn left_out_of_dfns(name: &str) -> Option<String> {
    let words =
        format!("Dyalog's dfns has {name}, but aplomb's does not. docs/dfns.md lists what it has.");
    NOT_IN_DFNS.split(' ').any(|it| it == name).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workspace_reads_the_same_with_windows_line_endings() {
        for &(name, text) in WORKSPACES.iter() {
            assert_eq!(with_plain_endings(text.replace('\n', "\r\n").leak()), text, "{name}");
        }
    }
}
