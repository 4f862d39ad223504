//! The flags and arguments of the `aplomb` command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use super::mark::{self, Request};
use super::notebook;
use super::sources::Task;

pub struct Options {
    pub clear: bool,
    pub load: Option<String>,
    pub expressions: Vec<String>,
    pub script: Option<PathBuf>,
    /// What follows the script's name.
    pub arguments: Vec<String>,
    pub memory: Option<usize>,
    pub time: Option<Duration>,
    pub sandbox: bool,
    pub web: bool,
    pub port: Option<u16>,
    pub opens_browser: bool,
    pub teaching: Option<Request>,
    /// Whether this process is a worker of `--mark`.
    pub is_worker: bool,
    pub lsp: bool,
    pub sources: Option<(Task, Vec<PathBuf>)>,
    pub notebook: Option<notebook::Request>,
}

impl Options {
    /// Reads the command line. It exits after `--help` or `--version`, and with 2 after a bad call.
    pub fn parse() -> Options {
        let mut matches = command().get_matches();
        let teaching = teaching(&mut matches);
        let mut rest = matches.remove_many::<OsString>("script").into_iter().flatten();
        Options {
            clear: matches.get_flag("clear"),
            load: matches.remove_one("load"),
            expressions: matches.remove_many("eval").into_iter().flatten().collect(),
            script: rest.next().map(PathBuf::from),
            arguments: rest.map(|argument| argument.to_string_lossy().into_owned()).collect(),
            memory: matches.remove_one("max-memory"),
            time: matches.remove_one("time-limit"),
            sandbox: matches.get_flag("sandbox"),
            web: matches.get_flag("web"),
            port: matches.remove_one("port"),
            opens_browser: !matches.get_flag("no-open"),
            teaching,
            is_worker: matches.get_flag(mark::FLAG),
            lsp: matches.get_flag("lsp"),
            sources: sources(&mut matches),
            notebook: notebook(&mut matches),
        }
    }

    /// Whether there is a script or an expression to run in place of the REPL.
    pub fn has_program(&self) -> bool {
        self.script.is_some() || !self.expressions.is_empty()
    }

    /// Whether the run starts with the built-in `p2`.
    pub fn wants_p2(&self) -> bool {
        !self.clear && self.load.is_none() && self.script.is_none() && self.notebook.is_none()
    }
}

fn sources(matches: &mut ArgMatches) -> Option<(Task, Vec<PathBuf>)> {
    let tasks = [("lint", Task::Lint), ("format", Task::Format), ("check-format", Task::Check)];
    tasks.into_iter().find_map(|(flag, task)| Some((task, matches.remove_many(flag)?.collect())))
}

fn notebook(matches: &mut ArgMatches) -> Option<notebook::Request> {
    if !matches.get_flag("install-kernel") {
        return matches.remove_one("kernel").map(notebook::Request::Serve);
    }
    let name = matches.remove_one("as").unwrap_or("aplomb".into());
    Some(notebook::Request::Install { name, may_replace: matches.get_flag("force") })
}

fn teaching(matches: &mut ArgMatches) -> Option<Request> {
    let Some(assignment) = matches.remove_one("mark") else {
        let handout = matches.remove_one("handout").map(Request::Handout);
        return handout.or(matches.remove_one("assignment").map(Request::Copy));
    };
    // What follows a first path has been taken for a script's arguments, so it is read again.
    let rest = matches.remove_many::<OsString>("script").into_iter().flatten();
    let paths =
        Arg::new("paths").value_name("FILE-OR-FOLDER").num_args(1..).action(ArgAction::Append);
    let mut marking = Command::new("aplomb")
        .override_usage(MARK_USAGE)
        .no_binary_name(true)
        .args([paths.value_parser(value_parser!(PathBuf)), reports()]);
    let mut more = marking.try_get_matches_from_mut(rest).unwrap_or_else(|error| error.exit());
    let paths: Vec<PathBuf> = more.remove_many("paths").into_iter().flatten().collect();
    if paths.is_empty() {
        marking
            .error(ErrorKind::MissingRequiredArgument, "--mark needs a file or a folder to mark")
            .exit();
    }
    Some(Request::Mark {
        assignment,
        paths,
        reports: more.remove_one("reports").or(matches.remove_one("reports")),
    })
}

fn reports() -> Arg {
    Arg::new("reports")
        .long("reports")
        .value_name("FOLDER")
        .help("With --mark, write a page for each student, and one for the class")
        .value_parser(value_parser!(PathBuf))
}

const MARK_USAGE: &str = "aplomb --mark ASSIGNMENT FILE-OR-FOLDER... [--reports FOLDER]";

const AFTER_HELP: &str = "\
With no FILE and no -e, aplomb opens a REPL with the p2 workspace loaded, or runs
the lines that are piped in. In the REPL, try HAND1 SCORE 0 or ]help.

The exit status is 0, 1 after any APL error, and 2 for a bad call.";

fn command() -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name);
    let files =
        |name| flag(name).value_name("FILE").num_args(1..).value_parser(value_parser!(PathBuf));
    Command::new("aplomb")
        .version(env!("CARGO_PKG_VERSION"))
        .about("An APL interpreter for teaching array thinking")
        .override_usage(format!("aplomb [OPTIONS] [FILE [ARGS]...]\n       {MARK_USAGE}"))
        .after_help(AFTER_HELP)
        .args_override_self(true)
        .args([
            Arg::new("script")
                .value_name("FILE")
                .help("A script to run in a clear workspace; ⎕ARG holds whatever follows it")
                .num_args(1..)
                .trailing_var_arg(true)
                .value_parser(value_parser!(OsString)),
            flag("eval")
                .short('e')
                .value_name("EXPR")
                .help("Evaluate EXPR, print its result and exit (repeatable)")
                .action(ArgAction::Append)
                .allow_hyphen_values(true)
                .conflicts_with("script"),
            flag("clear").help("Start with no workspace").action(ArgAction::SetTrue),
            flag("load")
                .value_name("NAME")
                .help("Start with this workspace: a file or a built-in one")
                .conflicts_with("clear"),
            flag("max-memory")
                .value_name("SIZE")
                .help("Give WS FULL beyond this size, such as 500M [default: 2G]")
                .value_parser(size),
            flag("time-limit")
                .value_name("SECONDS")
                .help("End the run with TIMEOUT after this long")
                .value_parser(seconds),
            flag("sandbox")
                .help("Deny APL code and commands all access to files and editors")
                .action(ArgAction::SetTrue),
            flag("web")
                .help("Open the session in a browser")
                .action(ArgAction::SetTrue)
                .conflicts_with_all(["script", "eval"]),
            flag("port")
                .value_name("N")
                .help("With --web, listen on this port of 127.0.0.1; 0 is any that is free")
                .value_parser(value_parser!(u16))
                .requires("web"),
            flag("no-open")
                .help("With --web, only print the address")
                .action(ArgAction::SetTrue)
                .requires("web"),
            flag("mark")
                .value_name("ASSIGNMENT")
                .help("Mark the files and folders that follow, and write a CSV gradebook"),
            reports().requires("mark"),
            flag("handout")
                .value_name("ASSIGNMENT")
                .help("Write the students' copy of an assignment")
                .conflicts_with("script"),
            flag("assignment")
                .value_name("NAME")
                .help("Write the built-in assignment poker or rummy, to make your own from")
                .conflicts_with("script"),
            flag(mark::FLAG).hide(true).action(ArgAction::SetTrue),
            files("lint").help("Print the mistakes in these files, without running them"),
            files("format").help("Indent these files, and line up their comments"),
            files("check-format").help("Name the files that --format would change"),
            flag("lsp").help("Be a language server for an editor").action(ArgAction::SetTrue),
            // Some editors add this to the command of every language server.
            flag("stdio").hide(true).action(ArgAction::SetTrue).requires("lsp"),
            flag("install-kernel")
                .help("Register aplomb with Jupyter")
                .action(ArgAction::SetTrue)
                .conflicts_with("script"),
            flag("as")
                .value_name("NAME")
                .help("With --install-kernel, take this name, such as dyalog-kernel")
                .value_parser(kernel_name)
                .requires("install-kernel"),
            flag("force")
                .help("With --install-kernel, take the place of another program's kernel")
                .action(ArgAction::SetTrue)
                .requires("install-kernel"),
            flag("kernel").hide(true).value_parser(value_parser!(PathBuf)),
        ])
        .group(
            ArgGroup::new("editing")
                .args(["lint", "format", "check-format", "lsp"])
                .conflicts_with_all(["script", "eval", "load", "web", "teaching", "jupyter"]),
        )
        .group(ArgGroup::new("jupyter").args(["install-kernel", "kernel"]).conflicts_with_all([
            "eval",
            "web",
            "teaching",
            "time-limit",
        ]))
        .group(
            ArgGroup::new("teaching").args(["mark", "handout", "assignment"]).conflicts_with_all([
                "eval",
                "load",
                "clear",
                "web",
                "max-memory",
                "time-limit",
            ]),
        )
}

/// A number of bytes, or of K, M, G or T, each 1024 of the one before.
fn size(text: &str) -> Result<usize, &'static str> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text[number.len()..].to_ascii_lowercase();
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == unit);
    let bytes = power.zip(number.trim().parse::<f64>().ok());
    match bytes.map(|(power, number)| number * 1024f64.powi(power as i32)) {
        Some(bytes) if bytes >= 1.0 => Ok(bytes as usize),
        _ => Err("write a number of bytes, or a size such as 64K, 500M or 2G"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("write a number of seconds above 0, such as 10 or 0.5"),
    }
}

/// Jupyter takes no notice of case in a name, and makes a folder of it.
fn kernel_name(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed) {
        return Ok(text.to_ascii_lowercase());
    }
    Err("start with a letter or a digit, and use only those and . _ -")
}
