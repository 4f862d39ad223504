//! The files and the clock of the single file. The files are in memory, and the page stores them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::time::Duration;

use aplomb::Host;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use chrono::{DateTime, Datelike, Timelike};
use serde_json::{Value as Json, json};

use super::{Worker, page};

/// The most bytes in all the files together. The page has copies of them too.
const ROOM: usize = 128 << 20;

/// Each file's bytes, by its path. A folder is just the start of some paths.
#[derive(Clone, Default)]
pub struct Machine(Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

/// One spelling for `a.txt`, `./a.txt` and `/a.txt`.
fn plain(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

impl Machine {
    /// Takes the files that the page has stored. One that is `null` has been deleted.
    pub fn take_in(&self, files: &Json) {
        for (path, data) in files.as_object().into_iter().flatten() {
            match data.as_str().and_then(|data| BASE64_STANDARD.decode(data).ok()) {
                Some(bytes) => self.0.borrow_mut().insert(path.clone(), bytes),
                None => self.0.borrow_mut().remove(path),
            };
        }
    }

    /// What is in a folder and in the folders within it.
    fn inside(&self, folder: &str) -> Vec<String> {
        let start = if plain(folder).is_empty() { String::new() } else { plain(folder) + "/" };
        self.0.borrow().keys().filter_map(|path| Some(path.strip_prefix(&start)?.into())).collect()
    }

    /// Adds to a file, or replaces it.
    fn store(&self, path: &str, bytes: &[u8], is_added: bool) -> io::Result<()> {
        let path = plain(path);
        if path.is_empty() || !self.inside(&path).is_empty() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let mut files = self.0.borrow_mut();
        let staying = files.iter().filter(|(other, _)| is_added || **other != path);
        if staying.map(|(_, bytes)| bytes.len()).sum::<usize>() + bytes.len() > ROOM {
            return Err(io::Error::other("the page has room for only 128 MiB of files"));
        }
        let data = BASE64_STANDARD.encode(bytes);
        let (data, added) = if is_added { (None, Some(data)) } else { (Some(data), None) };
        Worker::tell(&json!({"event": "file", "path": path, "data": data, "added": added}));
        let file = files.entry(path).or_default();
        if !is_added {
            file.clear();
        }
        file.extend(bytes);
        Ok(())
    }
}

impl Host for Machine {
    fn write_output(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn write_message(&mut self, _: &str) {}

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.0.borrow().get(&plain(path)).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.store(path, bytes, false)
    }

    fn append_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.store(path, bytes, true)
    }

    fn remove_file(&mut self, path: &str) -> io::Result<()> {
        self.0.borrow_mut().remove(&plain(path)).ok_or(ErrorKind::NotFound)?;
        Worker::tell(&json!({"event": "file", "path": plain(path), "data": null, "added": null}));
        Ok(())
    }

    fn file_exists(&mut self, path: &str) -> io::Result<bool> {
        Ok(self.0.borrow().contains_key(&plain(path)) || !self.inside(path).is_empty())
    }

    fn list_folder(&mut self, path: &str) -> io::Result<Vec<String>> {
        Ok(self.inside(path).into_iter().filter(|name| !name.contains('/')).collect())
    }

    fn list_subfolders(&mut self, path: &str) -> io::Result<Vec<String>> {
        let inside = self.inside(path);
        let mut folders: Vec<String> =
            inside.iter().filter_map(|it| Some(it.split_once('/')?.0.into())).collect();
        folders.dedup();
        Ok(folders)
    }

    fn state_folder(&mut self) -> Option<String> {
        Some(".aplomb".into())
    }

    fn timestamp(&mut self) -> [i32; 7] {
        let now = DateTime::from_timestamp_millis(page::local_time() as i64).unwrap_or_default();
        let rest = [
            now.month(),
            now.day(),
            now.hour(),
            now.minute(),
            now.second(),
            now.timestamp_subsec_millis(),
        ];
        std::array::from_fn(|i| if i == 0 { now.year() } else { rest[i - 1] as i32 })
    }

    fn elapsed(&mut self) -> Duration {
        Duration::from_secs_f64(page::elapsed() / 1000.0)
    }

    fn sleep(&mut self, time: Duration) {
        super::pause(time.as_secs_f64() * 1000.0);
    }

    fn entropy(&mut self) -> u64 {
        u64::from(page::entropy()) << 32 | u64::from(page::entropy())
    }
}
