//! Why the language server refuses a message.

use thiserror::Error;

use super::wire::Uri;
use crate::ide::RenameError;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;
const REQUEST_FAILED: i32 = -32803;

#[derive(Debug, Error)]
pub enum ServerError {
    #[error("{0}")]
    NotJson(serde_json::Error),
    #[error("a message needs a `method`")]
    NoMethod,
    #[error("`initialize` must come first")]
    TooEarly,
    #[error("it is too late for `{0}`")]
    TooLate(String),
    #[error("`{0}` is not supported")]
    Unsupported(String),
    #[error("{0}")]
    BadParams(serde_json::Error),
    #[error("{0} is not open")]
    NotOpen(Uri),
    #[error("line {0} is past the end of the file")]
    PastTheEnd(u32),
    #[error(transparent)]
    Rename(#[from] RenameError),
}

impl ServerError {
    /// As JSON-RPC and the protocol number it.
    pub fn code(&self) -> i32 {
        match self {
            Self::NotJson(_) => PARSE_ERROR,
            Self::NoMethod | Self::TooLate(_) => INVALID_REQUEST,
            Self::TooEarly => NOT_INITIALIZED,
            Self::Unsupported(_) => METHOD_NOT_FOUND,
            Self::BadParams(_) | Self::NotOpen(_) | Self::PastTheEnd(_) => INVALID_PARAMS,
            Self::Rename(_) => REQUEST_FAILED,
        }
    }
}
