//! The ways in. Each uses only the public API, so it says `aplomb::` as another crate would.

pub mod cli;
#[cfg(feature = "jupyter")]
mod jupyter;
mod lines;
mod lsp;
mod web;
