//! Reads a folder of source, as Dyalog's Link writes one.
//!
//! ```text
//! game/Deal.aplf         the function Deal           game/util/           the namespace util
//! game/deck.apla         the array deck              game/util/Sort.aplf  util.Sort
//! game/Cards.apln        a :Namespace script         game/⎕IO.apla        the setting
//! ```

use super::find::{as_script, stem_and_extension};
use super::{failure, read_text, split_folder};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::{Origin, Symbol};
use crate::display;
use crate::host::Host;
use crate::runtime::Space;
use crate::syntax::{Chunk, SyntaxTree, is_name, split_script};

/// Links can make a circle of folders.
const DEEPEST: usize = 50;

/// In the order in which they are loaded, so that a script finds the functions and arrays beside it.
const EXTENSIONS: [&str; 7] = ["apla", "aplf", "aplo", "dyalog", "apln", "aplc", "apli"];

/// One file of source.
pub struct Item {
    /// The namespaces that it is in, outermost first.
    pub spaces: Vec<String>,
    pub file: String,
    /// APL that defines it, or why there is none.
    pub script: Result<String>,
}

impl Item {
    /// Makes or finds its namespace.
    pub fn space_in(&self, top: &Space) -> Result<Space> {
        let mut space = top.clone();
        for name in &self.spaces {
            if !is_name(name) {
                return Err(Error::domain(format!(
                    "the folder {name} has no name that a namespace can have"
                )));
            }
            space = space.named_child(Symbol::new(name))?;
        }
        Ok(space)
    }

    pub fn source(&self) -> Result<(Vec<Chunk>, Origin)> {
        let script = self.script.as_ref().map_err(Error::clone)?;
        Ok((split_script(script.lines()), Origin::File(self.file.as_str().into(), 1)))
    }
}

/// All the source in a folder and in those within it, but for hidden ones.
pub fn read(host: &mut dyn Host, folder: &str) -> Result<Vec<Item>> {
    let (mut items, top) = (Vec::new(), folder.trim_end_matches(std::path::is_separator));
    let mut waiting = vec![(top.to_string(), Vec::new())];
    while let Some((folder, spaces)) = waiting.pop() {
        limits::poll()?;
        let failed = |why| failure("list", &folder, &why);
        for name in host.list_folder(&folder).map_err(failed)? {
            let item =
                read_one(host, &format!("{folder}/{name}")).filter(|_| !name.starts_with('.'));
            items.extend(item.map(|item| Item { spaces: spaces.clone(), ..item }));
        }
        for name in host.list_subfolders(&folder).map_err(failed)? {
            let path = format!("{folder}/{name}");
            let is_link = host.file_facts(&path, false).is_ok_and(|facts| facts.link.is_some());
            if !name.starts_with('.') && !is_link && spaces.len() < DEEPEST {
                waiting.push((path, [spaces.clone(), vec![name_of(&name)]].concat()));
            }
        }
    }
    // A namespace takes its settings from the one around it, so those come first of all.
    items.sort_by_key(|item| {
        (!item.file.contains('⎕'), rank(&item.file), item.spaces.len(), item.file.clone())
    });
    Ok(items)
}

/// A file, if it is of one of Link's kinds.
pub fn read_one(host: &mut dyn Host, file: &str) -> Option<Item> {
    rank(file)?;
    let script = read_text(host, file).and_then(|text| script(&text, file));
    Some(Item { spaces: Vec::new(), file: file.into(), script })
}

/// When a file is loaded, if it is of one of Link's kinds.
pub fn rank(file: &str) -> Option<usize> {
    EXTENSIONS.iter().position(|known| *known == stem_and_extension(file).1)
}

/// Where letter case cannot be trusted, Link adds it in octal: each bit of the 5 in `abc-5` is a capital.
fn name_of(stem: &str) -> String {
    let is_octal = |code: &str| !code.is_empty() && code.bytes().all(|c| matches!(c, b'0'..=b'7'));
    let Some((name, code)) = stem.rsplit_once('-').filter(|(_, code)| is_octal(code)) else {
        return stem.into();
    };
    let is_capital =
        |at: usize| code.bytes().nth_back(at / 3).is_some_and(|digit| digit >> (at % 3) & 1 == 1);
    let letter = |(at, c): (usize, char)| {
        if is_capital(at) { c.to_uppercase().to_string() } else { c.to_lowercase().to_string() }
    };
    name.chars().enumerate().map(letter).collect()
}

fn script(text: &str, file: &str) -> Result<String> {
    let (stem, extension) = stem_and_extension(split_folder(file).1);
    if extension == "apla" {
        return array(text, stem);
    }
    // Here a file of one function need not be named for it.
    let is_script = SyntaxTree::new(text).words.iter().any(|word| {
        word.mark == crate::syntax::Mark::Keyword
            && ["namespace", "class", "interface"]
                .contains(&&*text[word.span.range()].to_lowercase())
    });
    let path = if is_script { file.into() } else { format!("{}.aplf", name_of(stem)) };
    let script = as_script(text, &path)?;
    // What a script requires is loaded with the rest of the folder.
    let is_wanted = |line: &str| !line.trim_start().to_lowercase().starts_with(":require");
    Ok(script
        .lines()
        .map(|line| if is_wanted(line) { line } else { "" })
        .collect::<Vec<_>>()
        .join("\n"))
}

/// An array is in array notation, unless its name has a second extension that says it is plain text.
fn array(text: &str, stem: &str) -> Result<String> {
    let (stem, form) = stem.split_once('.').unwrap_or((stem, ""));
    let name = name_of(stem);
    if !is_name(name.trim_start_matches('⎕')) {
        return Err(Error::domain(format!("{name} is no name for an array")));
    }
    let lines = || text.strip_suffix('\n').unwrap_or(text).split('\n');
    let joined = |ending| Value::text(&lines().collect::<Vec<_>>().join(ending));
    let value = match &*form.to_lowercase() {
        "" => {
            let start = text.lines().position(|line| SyntaxTree::new(line).has_code()).unwrap_or(0);
            let notation = text.lines().skip(start).collect::<Vec<_>>().join("\n");
            return Ok(format!("{}{name}←{notation}", "\n".repeat(start)));
        }
        "vec" => Value::texts(lines())?,
        "mat" => Value::text_rows(lines)?,
        "cr" => joined("\r")?,
        "lf" => joined("\n")?,
        "crlf" => joined("\r\n")?,
        _ => return Err(Error::domain(format!("there is no form of array called {form}"))),
    };
    Ok(format!("{name}←{}", display::source(&value, &mut display::display_form)?))
}
