//! The messages of the Debug Adapter Protocol, as far as this adapter uses them.

pub mod events;
pub mod replies;
pub mod requests;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::RequestError;
use crate::protocol::to_json;
use crate::text::visible;
use events::{Category, Event};
use replies::Reply;

/// The protocol wants a thread, and the machine is the only one.
pub const THREAD: u32 = 1;

/// What every message from the client has around its arguments.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Incoming {
    pub seq: u64,
    #[serde(rename = "type")]
    pub kind: String,
    pub command: String,
    pub arguments: Value,
}

#[derive(Serialize)]
pub struct Response {
    request_seq: u64,
    command: String,
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Reply::is_done")]
    body: Reply,
}

impl Response {
    pub fn to(request: Incoming, outcome: Result<Reply, RequestError>) -> Self {
        let (message, body) = match outcome {
            Ok(reply) => (None, reply),
            Err(error) => {
                let why = visible(&error.to_string());
                let is_shown = matches!(request.command.as_str(), "launch" | "restart");
                let refusal = Reply::refusal(why.clone(), error.first_mistake(), is_shown);
                (Some(why), refusal)
            }
        };

        Self {
            request_seq: request.seq,
            command: request.command,
            success: message.is_none(),
            message,
            body,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Outgoing {
    Response(Response),
    Event(Event),
}

#[derive(Serialize)]
struct Numbered {
    seq: u64,
    #[serde(flatten)]
    message: Outgoing,
}

/// The messages that wait to be handed to the host.
#[derive(Default)]
pub struct Outbox {
    waiting: Vec<Outgoing>,
    last_seq: u64,
}

impl Outbox {
    pub fn send(&mut self, event: Event) {
        self.waiting.push(Outgoing::Event(event));
    }

    /// Prints a line in the debug console.
    pub fn say(&mut self, text: &str) {
        self.tell(Category::Console, text);
    }

    pub fn tell(&mut self, category: Category, text: &str) {
        let output = format!("{text}\n");
        self.send(Event::Output { category, output });
    }

    /// A response goes before the events that its request caused.
    pub fn respond(&mut self, response: Response) {
        self.waiting.insert(0, Outgoing::Response(response));
    }

    pub fn take(&mut self) -> Vec<String> {
        let mut texts = Vec::new();
        for message in self.waiting.drain(..) {
            self.last_seq += 1;
            let seq = self.last_seq;
            texts.push(to_json(&Numbered { seq, message }));
        }
        texts
    }
}

/// What the client calls the first line and the first column: 0 or 1.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub first_line: u32,
    pub first_column: u32,
}

impl Default for Numbering {
    fn default() -> Self {
        Self {
            first_line: 1,
            first_column: 1,
        }
    }
}

impl Numbering {
    pub fn clients_line(self, ours: u32) -> u32 {
        ours.saturating_sub(1 - self.first_line)
    }

    pub fn our_line(self, clients: u32) -> u32 {
        clients.saturating_add(1 - self.first_line)
    }
}
