//! Cuts up a line that starts with `)` or `]`.

pub struct CommandLine<'a> {
    /// As it was written, without its bracket. It is empty in a line such as `)+1`.
    pub word: &'a str,
    /// In lower case, with its bracket.
    pub name: String,
    /// The rest of the line, trimmed.
    pub argument: &'a str,
}

impl CommandLine<'_> {
    pub fn of(line: &str) -> Option<CommandLine<'_>> {
        let line = line.trim();
        let rest = line.strip_prefix([')', ']'])?.trim_start();
        let end = rest.find(|c: char| !c.is_ascii_alphabetic() && c != '.');
        let (word, argument) = rest.split_at(end.unwrap_or(rest.len()));
        let name = format!("{}{}", &line[..1], word.to_ascii_lowercase());
        Some(CommandLine { word, name, argument: argument.trim() })
    }
}

/// The words of an argument, up to any comment. One with blanks in it is quoted.
pub fn command_words(mut rest: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next().filter(|&c| c != '⍝') {
        let quoted = rest.strip_prefix(['\'', '"']).and_then(|inside| inside.split_once(first));
        let end = rest.find(|c: char| c.is_whitespace() || c == '⍝').unwrap_or(rest.len());
        let (word, after) = quoted.unwrap_or(rest.split_at(end));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// A line without any `]dinput` that it starts with.
pub fn without_dinput(line: &str) -> &str {
    match line.trim_start().split_at_checked("]dinput".len()) {
        Some((name, rest)) if name.eq_ignore_ascii_case("]dinput") => rest,
        _ => line,
    }
}
