//! The `⎕` names for text and data: characters, files, CSV, JSON and regular expressions.

mod characters;
mod csv;
mod encoding;
mod files;
mod json;
mod options;
mod paths;
mod regex;
mod representation;
mod text;

pub use options::Variant;

pub use characters::other_form;

use crate::runtime::{Role, SystemName};

pub static NAMES: &[SystemName] = &[
    SystemName { name: "⎕C", role: Role::Function(characters::case_convert) },
    SystemName { name: "⎕CSV", role: Role::WithOptions(csv::convert) },
    SystemName { name: "⎕DR", role: Role::Function(representation::data_representation) },
    SystemName { name: "⎕JSON", role: Role::WithOptions(json::convert) },
    SystemName { name: "⎕NEXISTS", role: Role::WithOptions(paths::exists) },
    SystemName { name: "⎕NGET", role: Role::Function(files::get) },
    SystemName { name: "⎕NPARTS", role: Role::Function(paths::parts) },
    SystemName { name: "⎕NPUT", role: Role::WithOptions(files::put) },
    SystemName { name: "⎕R", role: Role::Operator(regex::replace) },
    SystemName { name: "⎕S", role: Role::Operator(regex::search) },
    SystemName { name: "⎕UCS", role: Role::Function(characters::unicode_convert) },
    SystemName { name: "⎕VFI", role: Role::Function(characters::verify_and_fix) },
];
