//! The ways in. Each uses only the public API, so it says `aplomb::` as another crate would.

pub mod cli;
mod web;
