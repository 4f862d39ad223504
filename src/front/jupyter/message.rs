//! Jupyter's messages. On the wire, each is a list of frames:
//!
//! ```text
//! routing…   <IDS|MSG>   signature   header   parent's header   metadata   content
//! ```

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value as Json, json};
use sha2::Sha256;

pub const PROTOCOL: &str = "5.3";

const DELIMITER: &[u8] = b"<IDS|MSG>";

/// How many signatures are remembered, so that a message cannot be played again.
const REMEMBERED: usize = 1 << 16;

pub type Frames = Vec<Vec<u8>>;

#[derive(Clone, Default)]
pub struct Message {
    /// Whom an answer goes to.
    routing: Frames,
    header: Json,
    pub content: Json,
}

impl Message {
    pub fn kind(&self) -> &str {
        self.header["msg_type"].as_str().unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> &str {
        self.content[key].as_str().unwrap_or_default()
    }

    /// The kind of message that answers this one.
    pub fn reply_kind(&self) -> String {
        self.kind().replace("_request", "_reply")
    }
}

pub struct Signer {
    /// With an empty key, Jupyter signs nothing.
    mac: Option<Hmac<Sha256>>,
    /// Tells this run of the kernel from the next.
    session: String,
    sent: AtomicU64,
    seen: Mutex<HashSet<Vec<u8>>>,
}

impl Signer {
    pub fn new(key: &str) -> Signer {
        Signer {
            mac: Hmac::new_from_slice(key.as_bytes()).ok().filter(|_| !key.is_empty()),
            session: format!("{:016x}", getrandom::u64().unwrap_or(std::process::id().into())),
            sent: AtomicU64::new(0),
            seen: Mutex::default(),
        }
    }

    /// A name that nothing else has had.
    pub fn new_id(&self) -> String {
        format!("{}-{}", self.session, self.sent.fetch_add(1, Ordering::Relaxed))
    }

    fn mac_of(&self, parts: &[Vec<u8>]) -> Option<Hmac<Sha256>> {
        Some(parts.iter().fold(self.mac.clone()?, Mac::chain_update))
    }

    /// The message in some frames, or why it is not to be acted on.
    pub fn read(&self, frames: &[Vec<u8>]) -> Result<Message, &'static str> {
        let start =
            frames.iter().position(|frame| frame == DELIMITER).ok_or("it has no delimiter")?;
        let (signature, parts) = frames
            .get(start + 1..start + 6)
            .and_then(<[_]>::split_first)
            .ok_or("it is cut short")?;
        if let Some(mac) = self.mac_of(parts) {
            let signature = hex::decode(signature).unwrap_or_default();
            mac.verify_slice(&signature).map_err(|_| "its signature is wrong")?;
            let mut seen = self.seen.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            if seen.len() == REMEMBERED {
                seen.clear();
            }
            if !seen.insert(signature) {
                return Err("it has been sent before");
            }
        }
        let json = |part: &[u8]| serde_json::from_slice(part).map_err(|_| "it is not JSON");
        Ok(Message {
            routing: frames[..start].to_vec(),
            header: json(&parts[0])?,
            content: json(&parts[3])?,
        })
    }

    /// The frames of a message for whoever sent `parent`.
    pub fn answer(&self, parent: &Message, kind: &str, content: &Json) -> Frames {
        self.frames(parent.routing.clone(), parent, kind, content)
    }

    /// The frames of a message for everyone.
    pub fn news(&self, parent: &Message, kind: &str, content: &Json) -> Frames {
        self.frames(vec![kind.into()], parent, kind, content)
    }

    fn frames(&self, mut frames: Frames, parent: &Message, kind: &str, content: &Json) -> Frames {
        let header = json!({
            "msg_id": self.new_id(),
            "session": self.session,
            "username": "aplomb",
            "date": chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Micros, true),
            "msg_type": kind,
            "version": PROTOCOL,
        });
        let nothing = json!({});
        let parent = if parent.header.is_object() { &parent.header } else { &nothing };
        let parts = [&header, parent, &nothing, content].map(|part| part.to_string().into_bytes());
        let signature = self.mac_of(&parts).map(|mac| hex::encode(mac.finalize().into_bytes()));
        frames.extend([DELIMITER.to_vec(), signature.unwrap_or_default().into_bytes()]);
        frames.extend(parts);
        frames
    }
}
