//! What a document knows, as the JSON of the Language Server Protocol.

use std::ops::Range;

use aplomb::{Declaration, Highlight, Keyboard, NameKind, Severity, View};
use serde_json::{Value as Json, json};

use super::open_file::OpenFile;

/// The protocol's names for colours. A token gives its place in this list.
const COLOURS: [&str; 10] = [
    "number",
    "string",
    "comment",
    "keyword",
    "function",
    "operator",
    "variable",
    "parameter",
    "namespace",
    "label",
];

/// An editor shows only so many, and a menu is asked for again at each key.
const MOST_PROBLEMS: usize = 1000;
const MOST_COMPLETIONS: usize = 200;

pub fn capabilities(keyboard: Keyboard) -> Json {
    // Any key may be the one after the prefix, and an editor does not ask at every key by itself.
    let keys = ('!'..='ÿ').filter(|&key| keyboard.glyph(key).is_some());
    let mut triggers: Vec<char> =
        keys.chain([keyboard.prefix(), '⎕', '.', ':', ')', ']']).collect();
    triggers.sort_unstable();
    triggers.dedup();
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": triggers},
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    "documentRangeFormattingProvider": true,
        "semanticTokensProvider": {"legend": {"tokenTypes": COLOURS, "tokenModifiers": []}, "full": true, "range": true},
    })
}

pub fn problems(file: &OpenFile, keyboard: Keyboard) -> Json {
    let mut problems = file.document().problems(keyboard);
    if problems.len() > MOST_PROBLEMS {
        problems.sort_by_key(|problem| problem.severity != Severity::Error);
    }
    let diagnostic = |problem: aplomb::Problem| {
        let severity = match problem.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            _ => 3,
        };
        let hint = problem.hint.map(|hint| format!("\nHint: {hint}")).unwrap_or_default();
        let (range, message) = (file.range_of(&problem.bytes), problem.message + &hint);
        json!({"range": range, "severity": severity, "source": "aplomb", "message": message})
    };
    problems.into_iter().take(MOST_PROBLEMS).map(diagnostic).collect()
}

pub fn hover(file: &OpenFile, byte: usize, keyboard: Keyboard, takes_markdown: bool) -> Json {
    let Some((bytes, view)) = file.document().help_at(byte, keyboard) else { return Json::Null };
    let text = view.to_text();
    let contents = if takes_markdown {
        // The fence is longer than any row of backticks in the text, so that all of that stays text.
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        let language = if matches!(view, View::Output(_)) { "apl" } else { "text" };
        json!({"kind": "markdown", "value": format!("{fence}{language}\n{text}{fence}")})
    } else {
        json!({"kind": "plaintext", "value": text})
    };
    json!({"contents": contents, "range": file.range_of(&bytes)})
}

/// Unless the menu `is_asked_for`, it opens only for something that has been started.
pub fn completions(file: &OpenFile, byte: usize, keyboard: Keyboard, is_asked_for: bool) -> Json {
    let document = file.document();
    let item = |(order, it): (usize, aplomb::Suggestion)| {
        let kind = match it.kind {
            Highlight::Name(NameKind::Function | NameKind::Operator) => 3,
            Highlight::Name(NameKind::Namespace) => 9,
            Highlight::Name(_) => 6,
            Highlight::Keyword => 14,
            _ => 24,
        };
        let bytes = byte - it.typed..byte;
        // An editor hides an entry that does not look like what has been typed, as no glyph does.
        let likeness =
            if it.detail.is_empty() { &it.text } else { &document.text()[bytes.clone()] };
        json!({
            "label": format!("{} {}", it.text, it.detail).trim_end(),
            "kind": kind,
            "sortText": format!("{order:03}"),
            "filterText": likeness,
            "textEdit": {"range": file.range_of(&bytes), "newText": it.text},
        })
    };
    let is_wanted = |it: &aplomb::Suggestion| is_asked_for || it.typed > 0;
    let suggestions =
        document.suggestions(byte, keyboard).into_iter().filter(is_wanted).take(MOST_COMPLETIONS);
    json!({"isIncomplete": true, "items": suggestions.enumerate().map(item).collect::<Json>()})
}

pub fn outline(file: &OpenFile) -> Json {
    symbols(file, file.document().outline())
}

fn symbols(file: &OpenFile, outline: Vec<Declaration>) -> Json {
    let symbol = |it: Declaration| {
        let kind = match it.kind {
            NameKind::Namespace => 3,
            NameKind::Function => 12,
            NameKind::Operator => 25,
            _ => 13,
        };
        let mut symbol = json!({"name": it.name, "detail": it.header, "kind": kind});
        symbol["range"] = file.range_of(&it.whole);
        symbol["selectionRange"] = file.range_of(&it.bytes);
        symbol["children"] = symbols(file, it.members);
        symbol
    };
    outline.into_iter().map(symbol).collect()
}

/// Five numbers for each word: how far down and along it is from the last, its length, its colour
/// and its modifiers.
pub fn colours(file: &OpenFile, bytes: Range<usize>) -> Json {
    let (mut numbers, mut last) = (Vec::new(), (0, 0));
    for (word, kind) in file.document().highlights(bytes) {
        let name = match kind {
            Highlight::Number => "number",
            Highlight::Text => "string",
            Highlight::Comment => "comment",
            Highlight::Keyword => "keyword",
            Highlight::Function | Highlight::Name(NameKind::Function) => "function",
            Highlight::Operator | Highlight::Name(NameKind::Operator) => "operator",
            Highlight::Name(NameKind::Argument) => "parameter",
            Highlight::Name(NameKind::Namespace) => "namespace",
            Highlight::Name(NameKind::Label) => "label",
            Highlight::Name(_) => "variable",
            _ => continue,
        };
        let ((line, column), (_, end)) = (file.place_of(word.start), file.place_of(word.end));
        let along = if line == last.0 { column - last.1 } else { column };
        let colour = COLOURS.iter().position(|&known| known == name).unwrap_or(0);
        numbers.extend([line - last.0, along, end - column, colour, 0].map(Json::from));
        last = (line, column);
    }
    Json::from_iter([("data", Json::Array(numbers))])
}

/// The edits for the lines that some bytes are on. A file that does not parse is left as it is, and
/// its diagnostics say why.
pub fn layout(file: &OpenFile, bytes: Range<usize>, keyboard: Keyboard) -> Json {
    let (first, (last, column)) = (file.place_of(bytes.start).0, file.place_of(bytes.end));
    // A selection that ends where a line starts does not take that line in.
    let lines = first..last + usize::from(column > 0 || last == first);
    let mut edits = file.document().format(keyboard).unwrap_or_default();
    edits.retain(|edit| lines.contains(&file.place_of(edit.bytes.start).0));
    let edit = |it: aplomb::Edit| {
        Json::from_iter([("range", file.range_of(&it.bytes)), ("newText", it.text.into())])
    };
    edits.into_iter().map(edit).collect()
}
