//! The names of the `)` and `]` commands, for hints, help and completion. The session carries them out.

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Boxing,
    Rows,
    Display,
    Disp,
    Plot,
    View,
    Draw,
    Demo,
    Edit,
    EditOutside,
    Help,
    Keyboard,
    Learn,
    Check,
    StateIndicator,
    Locals,
    Reset,
    Explain,
    Trace,
    Debug,
    Up,
    Down,
    GoOn,
    Step,
    Next,
    Out,
    Break,
    Print,
    Log,
    Bytecode,
    Time,
    Runtime,
    Definitions,
    Represent,
    Map,
    ChangeFolder,
    LinkImport,
    LinkCreate,
    Load,
    LoadOnly,
    Save,
    Copy,
    ProtectedCopy,
    Clear,
    Identify,
    Library,
    Functions,
    Operators,
    Variables,
    Objects,
    Erase,
    MakeSpace,
    ChangeSpace,
    Drop,
    Continue,
    Off,
}

/// Each command's names, in lower case. The first is the usual one.
pub const COMMANDS: &[(Command, &[&str])] = &[
    (Command::Boxing, &["]box", "]boxing"]),
    (Command::Rows, &["]rows"]),
    (Command::Display, &["]display"]),
    (Command::Disp, &["]disp"]),
    (Command::Plot, &["]plot"]),
    (Command::View, &["]view"]),
    (Command::Draw, &["]draw"]),
    (Command::Demo, &["]demo"]),
    (Command::Edit, &[")ed", ")edit"]),
    (Command::EditOutside, &["]edit", "]ed"]),
    (Command::Help, &["]help", ")help"]),
    (Command::Keyboard, &["]keyboard", "]keys"]),
    (Command::Learn, &["]learn"]),
    (Command::Check, &["]check"]),
    (Command::StateIndicator, &[")si", ")sinl"]),
    (Command::Locals, &["]locals"]),
    (Command::Reset, &[")reset", ")sic"]),
    (Command::Explain, &["]explain"]),
    (Command::Trace, &["]trace"]),
    (Command::Debug, &["]debug"]),
    (Command::Up, &["]up"]),
    (Command::Down, &["]down"]),
    (Command::GoOn, &["]continue"]),
    (Command::Step, &["]step"]),
    (Command::Next, &["]next"]),
    (Command::Out, &["]out"]),
    (Command::Break, &["]break"]),
    (Command::Print, &["]print"]),
    (Command::Log, &["]log"]),
    (Command::Bytecode, &["]bytecode"]),
    (Command::Time, &["]time"]),
    (Command::Runtime, &["]runtime"]),
    (Command::Definitions, &["]defs"]),
    (Command::Represent, &["]repr"]),
    (Command::Map, &["]map"]),
    (Command::ChangeFolder, &["]cd"]),
    (Command::LinkImport, &["]link.import"]),
    (Command::LinkCreate, &["]link.create"]),
    (Command::Load, &[")load"]),
    (Command::LoadOnly, &[")xload"]),
    (Command::Save, &[")save"]),
    (Command::Copy, &[")copy"]),
    (Command::ProtectedCopy, &[")pcopy"]),
    (Command::Clear, &[")clear"]),
    (Command::Identify, &[")wsid"]),
    (Command::Library, &[")lib"]),
    (Command::Functions, &[")fns"]),
    (Command::Operators, &[")ops"]),
    (Command::Variables, &[")vars"]),
    (Command::Objects, &[")obs", ")objects"]),
    (Command::Erase, &[")erase"]),
    (Command::MakeSpace, &[")ns"]),
    (Command::ChangeSpace, &[")cs"]),
    (Command::Drop, &[")drop"]),
    (Command::Continue, &[")continue"]),
    (Command::Off, &[")off"]),
];

/// Dyalog's commands that aplomb leaves out, each with the feature that it belongs to.
pub const ABSENT: [(&str, &str); 12] = [
    (")classes", "classes"),
    (")cmd", "shell commands"),
    (")events", "GUI objects"),
    (")holds", "threads"),
    (")methods", "classes"),
    (")props", "classes"),
    (")sh", "shell commands"),
    (")tid", "threads"),
    ("]link.break", "links that watch a folder"),
    ("]link.refresh", "links that watch a folder"),
    ("]link.resync", "links that watch a folder"),
    ("]link.status", "links that watch a folder"),
];

/// Every name of every command.
pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().flat_map(|command| command.1).copied()
}

impl Command {
    /// The name is in lower case, with its bracket.
    pub fn named(name: &str) -> Option<Command> {
        // Dyalog's user commands may have their group before them, as in `]Output.Box`.
        let groups =
            ["]output.", "]performance.", "]display.", "]fn.", "]array.", "]ws.", "]file."];
        let bare =
            groups.iter().find_map(|group| name.strip_prefix(group)).map(|rest| format!("]{rest}"));
        let name = bare.as_deref().unwrap_or(name);
        Some(COMMANDS.iter().find(|command| command.1.contains(&name))?.0)
    }

    pub fn name(self) -> &'static str {
        COMMANDS.iter().find(|command| command.0 == self).map_or("", |command| command.1[0])
    }

    /// The command that a line starts with.
    pub fn in_line(line: &str) -> Option<Command> {
        Command::named(&crate::syntax::CommandLine::of(line)?.name)
    }

    /// Whether there may be other names in reach after it.
    pub fn brings_names(self) -> bool {
        use Command::*;
        matches!(self, Load | LoadOnly | Copy | ProtectedCopy | LinkImport | LinkCreate)
            || matches!(self, MakeSpace | ChangeSpace | Edit | EditOutside | Learn | Demo)
    }

    /// Whether its first argument is the name of a workspace.
    pub fn takes_workspace(self) -> bool {
        use Command::*;
        matches!(self, Load | LoadOnly | Copy | ProtectedCopy | Save | Identify)
    }
}
