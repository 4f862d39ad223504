//! A kernel for Jupyter.
//!
//! ```text
//! install.rs   tells Jupyter how to start it
//! sockets.rs   carries messages, on a thread of its own, so that an interrupt is always heard
//! message.rs   signs and checks them
//! kernel.rs    answers each request with a session
//! host.rs      is that session's host, and `outbox.rs` turns what it shows into a cell's outputs
//! ```

mod history;
mod host;
pub mod install;
mod kernel;
mod message;
mod outbox;
mod sockets;

pub use kernel::Kernel;
