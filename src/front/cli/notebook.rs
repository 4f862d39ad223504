//! `--install-kernel`, and `--kernel`, which is how Jupyter then starts aplomb.

use std::path::PathBuf;

use super::options::Options;
use super::{BAD_CALL, output};

#[cfg_attr(not(feature = "jupyter"), allow(dead_code))]
pub enum Request {
    Install {
        name: String,
        may_replace: bool,
    },
    /// Serves the front end that this connection file tells of.
    Serve(PathBuf),
}

/// Gives the exit status.
pub fn run(request: &Request, options: &Options) -> u8 {
    let Err(why) = carry_out(request, options) else { return 0 };
    output::message(&format!("aplomb: {why}\n"));
    BAD_CALL
}

#[cfg(not(feature = "jupyter"))]
fn carry_out(_: &Request, _: &Options) -> Result<(), String> {
    Err("this build has no Jupyter kernel. To get one, run this in aplomb's source folder:\n\
        \x20   cargo install --path . --features jupyter\n\
        Or pip install a wheel of aplomb. docs/jupyter.md has more."
        .into())
}

#[cfg(feature = "jupyter")]
fn carry_out(request: &Request, options: &Options) -> Result<(), String> {
    use super::super::jupyter::{Kernel, install::install};
    let file = match request {
        Request::Serve(file) => file,
        Request::Install { name, may_replace } => {
            output::show(&install(name, *may_replace, &flags(options)?)?);
            return Ok(());
        }
    };
    let failed = |why: &dyn std::fmt::Display| format!("cannot use {}: {why}", file.display());
    let connection = std::fs::read(file).map_err(|why| failed(&why))?;
    let connection = serde_json::from_slice(&connection).map_err(|why| failed(&why))?;
    let machine = super::Native::without_terminal(options);
    let mut kernel = Kernel::new(&connection, machine).map_err(|why| failed(&why))?;
    super::set_up(&mut kernel.session, options);
    super::signals::catch_interrupts(&kernel.session.interrupt());
    super::load_first_workspace(&mut kernel.session, options).map_err(|error| error.to_string())?;
    kernel.serve();
    Ok(())
}

/// The flags that each notebook is to be started with.
#[cfg(feature = "jupyter")]
fn flags(options: &Options) -> Result<Vec<String>, String> {
    let mut flags = Vec::new();
    if let Some(name) = &options.load {
        let mut trial = aplomb::Session::new(super::Native::without_terminal(options));
        trial.load(name).map_err(|error| error.to_string())?;
        // A kernel runs in its notebook's folder, and not in this one.
        let is_file =
            [name, &format!("{name}.apl")].iter().any(|it| std::path::Path::new(it).is_file());
        let is_built_in =
            !is_file && trial.load_built_in(name.trim_start_matches("built-in:")).is_ok();
        let path = std::path::absolute(name).map_err(|why| why.to_string())?;
        flags.push(format!(
            "--load={}",
            if is_built_in { name.into() } else { path.to_string_lossy() }
        ));
    }
    flags.extend(options.memory.map(|bytes| format!("--max-memory={bytes}")));
    flags.extend(options.sandbox.then(|| "--sandbox".into()));
    Ok(flags)
}
