//! The five sockets of a kernel. They run on a thread of their own, and the rest of the kernel sees
//! only channels.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use serde_json::Value as Json;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use zeromq::{PubSocket, RepSocket, RouterSocket, Socket, SocketRecv, SocketSend, ZmqMessage};

use super::message::{Frames, Message, Signer};

/// A front end may ask for a cell to be run before its socket for input has connected.
const TRIES: usize = 40;
const PAUSE: Duration = Duration::from_millis(25);

/// A socket that requests come in on, and answers go out on.
pub struct Channel {
    pub incoming: Receiver<Message>,
    outgoing: UnboundedSender<Frames>,
    signer: Arc<Signer>,
}

impl Channel {
    pub fn send(&self, parent: &Message, kind: &str, content: &Json) {
        let _ = self.outgoing.send(self.signer.answer(parent, kind, content));
    }
}

/// The socket that every front end listens to.
#[derive(Clone)]
pub struct Publisher {
    outgoing: UnboundedSender<Frames>,
    pub signer: Arc<Signer>,
}

impl Publisher {
    pub fn send(&self, parent: &Message, kind: &str, content: &Json) {
        let _ = self.outgoing.send(self.signer.news(parent, kind, content));
    }

    /// Does some work for a request, between the news that the kernel is busy and that it is idle.
    pub fn while_busy(&self, request: &Message, work: impl FnOnce()) {
        self.send(request, "status", &serde_json::json!({"execution_state": "busy"}));
        work();
        self.send(request, "status", &serde_json::json!({"execution_state": "idle"}));
    }
}

pub struct Sockets {
    pub shell: Channel,
    pub control: Channel,
    pub input: Channel,
    pub publisher: Publisher,
}

impl Sockets {
    /// Listens where a connection file says to.
    pub fn open(connection: &Json) -> Result<Sockets, String> {
        for (key, known) in [("transport", "tcp"), ("signature_scheme", "hmac-sha256")] {
            if let Some(other) =
                connection[key].as_str().filter(|&it| it != known && !it.is_empty())
            {
                return Err(format!("its {key} is {other}, and aplomb has only {known}"));
            }
        }
        let signer = Arc::new(Signer::new(connection["key"].as_str().ok_or("it has no key")?));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|why| why.to_string())?;
        let sockets = runtime.block_on(async {
            let mut heart: RepSocket = bound(connection, "hb_port").await?;
            tokio::spawn(async move {
                loop {
                    if let Ok(beat) = heart.recv().await {
                        let _ = heart.send(beat).await;
                    }
                }
            });
            let (outgoing, news) = unbounded_channel();
            tokio::spawn(send_all(bound::<PubSocket>(connection, "iopub_port").await?, news, 1));
            Ok::<_, String>(Sockets {
                shell: served(bound(connection, "shell_port").await?, &signer, 1),
                control: served(bound(connection, "control_port").await?, &signer, 1),
                input: served(bound(connection, "stdin_port").await?, &signer, TRIES),
                publisher: Publisher { outgoing, signer },
            })
        })?;
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        Ok(sockets)
    }
}

async fn bound<S: Socket>(connection: &Json, name: &str) -> Result<S, String> {
    let port = connection[name].as_u64().ok_or(format!("it has no {name}"))?;
    let ip = connection["ip"].as_str().ok_or("it has no ip")?;
    let (mut socket, address) = (S::new(), format!("tcp://{ip}:{port}"));
    socket.bind(&address).await.map_err(|why| format!("{address}: {why}"))?;
    Ok(socket)
}

fn served(socket: RouterSocket, signer: &Arc<Signer>, tries: usize) -> Channel {
    let (writer, reader) = socket.split();
    let ((outgoing, answers), (requests, incoming)) = (unbounded_channel(), channel());
    tokio::spawn(send_all(writer, answers, tries));
    tokio::spawn(receive_all(reader, requests, signer.clone()));
    Channel { incoming, outgoing, signer: signer.clone() }
}

async fn receive_all(mut socket: impl SocketRecv, requests: Sender<Message>, signer: Arc<Signer>) {
    loop {
        let Ok(frames) = socket.recv().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let frames: Frames = frames.iter().map(|frame| frame.to_vec()).collect();
        match signer.read(&frames) {
            Ok(message) => drop(requests.send(message)),
            Err(why) => eprintln!("aplomb: a message is ignored, since {why}"),
        }
    }
}

async fn send_all(mut socket: impl SocketSend, mut all: UnboundedReceiver<Frames>, tries: usize) {
    while let Some(frames) = all.recv().await {
        let mut frames = frames.into_iter();
        let mut message = ZmqMessage::from(frames.next().unwrap_or_default());
        frames.for_each(|frame| message.push_back(frame.into()));
        for _ in 0..tries {
            if socket.send(message.clone()).await.is_ok() {
                break;
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}
