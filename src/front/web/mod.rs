//! The page in a browser. It is the same page whichever way it reaches the interpreter:
//!
//! ```text
//! aplomb --web     page/server.js  ── HTTP ──    server.rs        ── engine/ ── Session
//! aplomb.html      page/wasm.js    ── worker ──  single/wasm.rs   ── engine/ ── Session
//! ```
//!
//! `single/` is a small crate of its own, which `build` compiles to wasm and packs into one file.

pub mod engine;
mod journal;
mod page;
pub mod server;
