//! What the session knows, as the JSON that the page reads.

use aplomb::{
    Awaiting, Editable, Error, Highlight, Keyboard, Member, Message, Outline, Refusal, Session,
    Snapshot, View, Vocabulary, highlight,
};
use serde_json::{Value as Json, json};

/// The most names and files that are listed, and the most of one line that is shown again.
const LISTED: usize = 500;
const LONGEST_ECHO: usize = 20_000;

pub fn state(session: &mut Session, mut files: Vec<String>) -> Json {
    let (names, count) = session.members(LISTED);
    files.retain(|name| !name.starts_with('.'));
    files.truncate(LISTED);
    let pause = session.pause().map(|pause| {
        let calls = pause.calls.iter().map(|it| json!({"label": it.label, "code": it.code, "isInView": it.is_in_view}));
        let (name, line) = pause.place.unzip();
        json!({"calls": calls.collect::<Json>(), "locals": members(&pause.locals), "name": name, "line": line})
    });
    let keyboard = session.keyboard();
    json!({
        "event": "state",
        "workspace": session.workspace_name(),
        "prompt": session.prompt(),
        "isWaiting": session.awaiting() != Awaiting::Anything,
        "keyboard": format!("{} {}", keyboard.layout(), keyboard.prefix()),
        "names": members(&names),
        "moreNames": count - names.len(),
        "files": files,
        "pause": pause,
        "isDemoWaiting": session.is_demo_waiting(),
        "hasFailedCall": session.has_failed_call(),
    })
}

fn members(members: &[Member]) -> Json {
    let one = |it: &Member| json!({"name": it.name, "kind": it.kind, "shape": it.shape, "summary": it.summary});
    members.iter().map(one).collect()
}

/// A line that is about to be entered.
pub fn echo(session: &Session, line: &str) -> Json {
    let goes_on = session.awaiting() != Awaiting::Anything;
    let line = &line[..line.floor_char_boundary(LONGEST_ECHO)];
    let to_explain = with_steps(line).filter(|code| !goes_on && session.is_completed_by(code));
    json!({"event": "echo", "prompt": session.prompt(), "words": words(line, None), "goesOn": goes_on, "toExplain": to_explain})
}

/// The same for a step of a demo, which is whole, and may have comments above it.
pub fn demo_echo(text: &str) -> Json {
    let text = &text[..text.floor_char_boundary(LONGEST_ECHO)];
    let is_remark = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('⍝');
    let code: Vec<&str> = text.lines().skip_while(is_remark).collect();
    let to_explain = if let [line] = code[..] { with_steps(line) } else { None };
    json!({"event": "echo", "prompt": "      ", "words": words(text, None), "toExplain": to_explain})
}

/// The expression in a line, if it has one whose steps can be shown.
fn with_steps(line: &str) -> Option<&str> {
    let code =
        ["]explain ", "]trace "].iter().find_map(|command| line.trim().strip_prefix(command));
    let code = code.unwrap_or(line).trim();
    (!code.is_empty() && !code.starts_with([')', ']', '∇', '⍝', '→'])).then_some(code)
}

/// A text in pieces, each with the name of its colour.
pub fn words(text: &str, cursor: Option<usize>) -> Json {
    let (mut words, mut end) = (Vec::new(), 0);
    for (bytes, kind) in highlight(text, cursor) {
        let kind = match kind {
            Highlight::Number => "number",
            Highlight::Text => "text",
            Highlight::Comment => "comment",
            Highlight::Keyword => "keyword",
            Highlight::Function => "function",
            Highlight::Operator => "operator",
            Highlight::Paired => "paired",
            // A line that has been entered may close what an earlier one opened.
            Highlight::Wrong if cursor.is_some() => "wrong",
            _ => "",
        };
        words.extend([(&text[end..bytes.start], ""), (&text[bytes.clone()], kind)]);
        end = bytes.end;
    }
    words.push((&text[end..], ""));
    words.retain(|word| !word.0.is_empty());
    json!(words)
}

pub fn keyboard(keyboard: Keyboard) -> Json {
    let keys = (' '..='ÿ').chain(keyboard.glyphs().into_iter().filter_map(|glyph| glyph.key));
    let keys: Vec<_> = keys.filter_map(|key| Some((key, keyboard.glyph(key)?))).collect();
    let glyphs = aplomb::tips(keyboard).into_iter().map(|tip| {
        let (glyph, name, key) = (tip.glyph.glyph, tip.glyph.name, tip.glyph.key);
        json!({"glyph": glyph, "name": name, "key": key, "meanings": tip.meanings, "example": tip.example})
    });
    json!({"prefix": keyboard.prefix(), "keys": keys, "glyphs": glyphs.collect::<Json>()})
}

/// The end of the line that is to be replaced, what all the choices start with, and the choices.
pub fn completions(vocabulary: &Vocabulary, line: &str) -> Json {
    let (start, choices) = vocabulary.complete(line);
    let mut common = choices.first().map_or(String::new(), |first| first.text.clone());
    while !choices.iter().all(|choice| choice.text.starts_with(&common)) {
        common.pop();
    }
    let choices: Json =
        choices.iter().map(|it| json!({"text": it.text, "label": it.label})).collect();
    json!({"typed": line[start..], "common": common, "choices": choices})
}

pub fn course(Outline { path, lessons, open, .. }: Outline) -> Json {
    let lessons = lessons.iter().map(|lesson| {
        let exercises = lesson.exercises.iter().map(|(number, name, is_done)| json!({"number": number, "name": name, "isDone": is_done}));
        json!({"number": lesson.number, "title": lesson.title, "exercises": exercises.collect::<Json>()})
    });
    json!({"path": path, "lessons": lessons.collect::<Json>(), "open": open})
}

pub fn editable(answer: Result<Editable, Refusal>) -> Json {
    match answer {
        Ok(it) => json!({"name": it.name, "text": it.text, "stops": it.stops}),
        Err(refusal) => json!({"line": refusal.line, "reason": refusal.reason}),
    }
}

/// A question that is only half typed has no answer yet, and that is no error.
pub fn no_help(error: &Error) -> View {
    let hint = error.report().hint.as_deref().unwrap_or_default();
    View::Message(Message::new(&format!("Nothing is found. {hint}"), None))
}

/// The workspace as the page stores it, and what the user should know is missing from it.
pub fn snapshot(snapshot: &Snapshot) -> (Json, Option<String>) {
    let Snapshot { name, source, is_saved, left_out, .. } = snapshot;
    // JavaScript's numbers are too short for a checksum.
    let file = snapshot.file.map(|checksum| checksum.to_string());
    let names = left_out.join(" ");
    let trouble = format!(
        "Too large to be kept for your next visit: {names}. The rest of the workspace is kept."
    );
    (
        json!({"name": name, "source": source, "isSaved": is_saved, "file": file}),
        (!names.is_empty()).then_some(trouble),
    )
}
