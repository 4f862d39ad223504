//! The flags and arguments of the `aplomb` command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, Command, value_parser};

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
}

impl Options {
    /// Reads the command line. It exits after `--help` or `--version`, and with 2 after a bad call.
    pub fn parse() -> Options {
        let mut matches = command().get_matches();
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
        }
    }

    /// Whether there is a script or an expression to run in place of the REPL.
    pub fn has_program(&self) -> bool {
        self.script.is_some() || !self.expressions.is_empty()
    }

    /// Whether the run starts with the built-in `p2`.
    pub fn wants_p2(&self) -> bool {
        !self.clear && self.load.is_none() && self.script.is_none()
    }
}

const AFTER_HELP: &str = "\
With no FILE and no -e, aplomb opens a REPL with the p2 workspace loaded, or runs
the lines that are piped in. In the REPL, try HAND1 SCORE 0 or ]help.

The exit status is 0, 1 after any APL error, and 2 for a bad call.";

fn command() -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name);
    Command::new("aplomb")
        .version(env!("CARGO_PKG_VERSION"))
        .about("An APL interpreter for teaching array thinking")
        .override_usage("aplomb [OPTIONS] [FILE [ARGS]...]")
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
        ])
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
