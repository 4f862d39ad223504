//! `--install-kernel`: writes the `kernel.json` from which Jupyter starts aplomb.

use std::env::{current_exe, split_paths, var_os};
use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde_json::{Value as Json, json};

/// Registers the kernel as `name`, to be started with some `flags`, and says what has been done.
pub fn install(name: &str, may_replace: bool, flags: &[String]) -> Result<String, String> {
    let program = current_exe().map_err(|why| format!("cannot tell where aplomb is: {why}"))?;
    let own = users_folder().ok_or("cannot find your home folder. Set JUPYTER_DATA_DIR")?;
    // Jupyter takes the first kernel of a name that it finds, and looks in the shared folders last.
    let nearby =
        earlier_folders(&program).iter().chain([&own]).find_map(|data| kernel_in(data, name));
    let in_force =
        nearby.clone().or_else(|| shared_folders().iter().find_map(|data| kernel_in(data, name)));
    let other = in_force.filter(|folder| !is_ours(folder));
    if let Some(other) = &other
        && !may_replace
    {
        return Err(format!(
            "another program has the kernel {name}, in {}\nAdd --force to take its place, or choose another name with --as",
            other.display()
        ));
    }

    let folder = nearby.unwrap_or(own.join("kernels").join(name));
    let (file, mut report) = (folder.join("kernel.json"), String::new());
    let failed = |why| format!("cannot write {}: {why}", file.display());
    if other.as_ref() == Some(&folder) {
        let mut names = (1..).map(|number| folder.join(format!("kernel.json.old{number}")));
        let kept = names.find(|it| !it.exists()).unwrap_or_default();
        fs::rename(&file, &kept).map_err(failed)?;
        report = format!("The kernel that had this name is kept as {}\n", kept.display());
    }
    let command =
        [program.to_str().ok_or("aplomb's path is not Unicode")?, "--kernel", "{connection_file}"];
    let label =
        if name == "aplomb" { "APL (aplomb)".into() } else { format!("APL (aplomb as {name})") };
    let spec = json!({
        "argv": command.into_iter().chain(flags.iter().map(String::as_str)).collect::<Json>(),
        "display_name": label,
        "language": "apl",
        "interrupt_mode": "message",
        "metadata": {"implementation": "aplomb"},
    });
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&file, format!("{spec:#}\n")))
        .map_err(failed)?;
    Ok(format!(
        "{report}The kernel {name} is installed in {}\nJupyter lists it as {label}.\n",
        folder.display()
    ))
}

/// The folder of the kernel of a name, in any letter case, if one of Jupyter's folders has it.
fn kernel_in(data: &Path, name: &str) -> Option<PathBuf> {
    let entries = fs::read_dir(data.join("kernels")).ok()?.flatten();
    let named = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    named.map(|entry| entry.path()).find(|folder| folder.join("kernel.json").exists())
}

fn is_ours(folder: &Path) -> bool {
    let spec = fs::read(folder.join("kernel.json")).unwrap_or_default();
    serde_json::from_slice::<Json>(&spec)
        .is_ok_and(|it| it["metadata"]["implementation"] == "aplomb")
}

fn setting(name: &str) -> Option<PathBuf> {
    var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from)
}

fn users_folder() -> Option<PathBuf> {
    setting("JUPYTER_DATA_DIR").or_else(|| {
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(match cfg!(target_os = "macos") {
            true => folders.home_dir().join("Library/Jupyter"),
            false => folders.data_dir().join("jupyter"),
        })
    })
}

/// Those of `JUPYTER_PATH`, and of the Python environment that is active or that aplomb is in.
fn earlier_folders(program: &Path) -> Vec<PathBuf> {
    let around = program.ancestors().nth(2).filter(|it| it.join("pyvenv.cfg").exists());
    let environments = [setting("VIRTUAL_ENV"), setting("CONDA_PREFIX"), around.map(PathBuf::from)];
    let listed = setting("JUPYTER_PATH").map(|paths| split_paths(&paths).collect::<Vec<_>>());
    listed
        .into_iter()
        .flatten()
        .chain(environments.into_iter().flatten().map(|it| it.join("share/jupyter")))
        .collect()
}

fn shared_folders() -> Vec<PathBuf> {
    match cfg!(windows) {
        true => setting("PROGRAMDATA").into_iter().map(|it| it.join("jupyter")).collect(),
        false => vec!["/usr/local/share/jupyter".into(), "/usr/share/jupyter".into()],
    }
}
