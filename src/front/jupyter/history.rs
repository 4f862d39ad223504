//! The cells that have been run, for a console's up arrow.

use serde_json::{Value as Json, json};

/// Each cell with its last result. A cell's number is one more than its place.
#[derive(Default)]
pub struct History(pub Vec<(String, Option<String>)>);

impl History {
    pub fn answer(&self, asked: &Json) -> Json {
        let number = |key| asked[key].as_u64().map(|it| it as usize);
        let mut cells: Vec<_> = (1..).zip(&self.0).collect();
        match asked["hist_access_type"].as_str() {
            Some("range") => {
                let wanted = number("start").unwrap_or(0)..number("stop").unwrap_or(usize::MAX);
                cells.retain(|(at, _)| wanted.contains(at));
            }
            Some("search") => {
                let pattern = wildmatch::WildMatch::new(asked["pattern"].as_str().unwrap_or("*"));
                let mut seen = std::collections::HashSet::new();
                // Of cells that are the same, the latest stays.
                cells.reverse();
                cells.retain(|(_, (code, _))| {
                    pattern.matches(code) && (seen.insert(code) || asked["unique"] != true)
                });
                cells.reverse();
            }
            _ => {}
        }
        let entry = |&(at, (code, result)): &(usize, &(String, Option<String>))| match asked["output"]
            == true
        {
            true => json!([1, at, [code, result]]),
            false => json!([1, at, code]),
        };
        let latest = &cells[cells.len().saturating_sub(number("n").unwrap_or(usize::MAX))..];
        json!({"history": latest.iter().map(entry).collect::<Json>()})
    }
}
