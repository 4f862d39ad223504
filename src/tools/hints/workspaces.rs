//! The hint for a name that a built-in workspace has, typed before that has been loaded.

use std::sync::LazyLock;

use super::Mistake;
use super::names::is_applied;
use crate::store::builtin::{LIBRARIES, TOOLS, WORKSPACES, left_out_of_dfns};
use crate::syntax::{ChunkKind, Lexeme, SyntaxTree, split_script};
use crate::view::measure::listed;

/// Each workspace with the names that it offers. A helper such as `Top` could be anyone's name.
static OFFERS: LazyLock<Vec<(&str, Vec<String>)>> = LazyLock::new(|| {
    let code: Vec<SyntaxTree> = WORKSPACES.iter().map(|(_, text)| SyntaxTree::new(text)).collect();
    let offers = |&(workspace, text): &(&'static str, &str)| {
        let mut names = described(text);
        names.retain(|name| code.iter().any(|tree| tree.has_name(name)));
        (workspace, names)
    };
    WORKSPACES.iter().map(offers).collect()
});

/// The capitalised names in the examples of a `DESCRIBE`, which are the first column of its table.
fn described(workspace: &str) -> Vec<String> {
    let chunks = split_script(workspace.lines().skip_while(|line| line.trim() != "∇DESCRIBE"));
    let describe = chunks.first().filter(|chunk| chunk.kind == ChunkKind::Function);
    let mut names = Vec::new();
    for line in describe.iter().flat_map(|chunk| chunk.text.lines()) {
        let row = line.trim_start().strip_prefix("⎕←'  ").unwrap_or_default();
        let example = SyntaxTree::new(row.split("  ").next().unwrap_or_default());
        let own = example.all(Lexeme::Name).filter(|&at| example.lexeme(at - 1) != Lexeme::Dot);
        let words = own.map(|at| example.word(at));
        names.extend(words.filter(|word| word.starts_with(char::is_uppercase)).map(String::from));
    }
    names
}

/// `CHECK`, `NEW 1` or `spider`.
pub fn not_loaded(mistake: &Mistake, name: &str) -> Option<String> {
    let line = &mistake.line;
    let is_alone = line.starts_statement(mistake.caret) && line.ends_statement(mistake.caret + 1);
    if !mistake.is_top_level || !is_alone && !is_applied(mistake) {
        return None;
    }
    // A tool goes beside the user's work, which `)load` would replace.
    let fetch = |workspace: &str| match TOOLS.contains(&workspace) || LIBRARIES.contains(&workspace)
    {
        true => format!(")copy {workspace}"),
        false => format!(")load {workspace}"),
    };
    if is_alone && WORKSPACES.iter().any(|known| known.0 == name) {
        return Some(format!("{name} is a built-in workspace. Type {}", fetch(name)));
    }
    // Someone who has the others already has erased this one, or is about to write it.
    let has_it = |names: &[String]| {
        names.iter().any(|it| it == name) && !names.iter().any(|it| line.lookup(it).is_set())
    };
    let homes: Vec<&str> = OFFERS.iter().filter(|it| has_it(&it.1)).map(|it| it.0).collect();
    let noun = if homes.len() == 1 { "workspace" } else { "workspaces" };
    let command = fetch(homes.first()?);
    Some(format!("{name} is in the built-in {noun} {}. Type {command}", listed(&homes, "and")))
}

/// Whether a built-in workspace has the name, as `p2check` has `CHECK`.
pub fn is_offered(name: &str) -> bool {
    OFFERS.iter().any(|(_, names)| names.iter().any(|it| it == name))
}

/// `pmat 3`, before `dfns` has been copied, or a name that only Dyalog's `dfns` has, after that.
pub fn in_library(mistake: &Mistake, name: &str) -> Option<String> {
    // These two are in few programs that have not copied all of `dfns`.
    if ["alpop", "stdists"].iter().all(|sign| mistake.line.lookup(sign).is_set()) {
        return left_out_of_dfns(name).filter(|_| is_applied(mistake));
    }
    // A dfn, or else a `∇` function with an optional left argument.
    let start = format!("\n{name}←{{");
    let has_it = |text: &str| text.contains(&start) || text.contains(&format!("}}{name} ⍙"));
    let home = WORKSPACES.iter().find(|it| LIBRARIES.contains(&it.0) && has_it(it.1))?.0;
    (name.len() > 2 && (is_applied(mistake) || mistake.line.is_glyph(mistake.caret + 1, "/⌿")))
        .then(|| format!("{name} is in the built-in workspace {home}. Type '{name}'⎕CY'{home}'"))
}
