//! The workspaces that are compiled in.

/// Each name with its source.
pub static WORKSPACES: &[(&str, &str)] = &[
    ("p2", include_str!("../../workspaces/p2.apl")),
    ("p2start", include_str!("../../workspaces/p2start.apl")),
    ("p2check", include_str!("../../workspaces/p2check.apl")),
    ("piles", include_str!("../../workspaces/piles.apl")),
    ("spider", include_str!("../../workspaces/spider.apl")),
    ("klondike", include_str!("../../workspaces/klondike.apl")),
    ("tacit", include_str!("../../workspaces/tacit.apl")),
    ("objects", include_str!("../../workspaces/objects.apl")),
    ("cards", include_str!("../../workspaces/cards.apl")),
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
