//! `pep9/keep`: the finished run as one more case of a specification.

use serde::{Deserialize, Serialize};

use super::error::RequestError;
use super::wire::replies::Reply;
use super::{Answer, Debuggee};
use crate::grade::{KeptRun, new_specification};
use crate::image::MachineOptions;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "in", rename_all = "camelCase")]
pub enum KeepWanted {
    /// The text of the program's specification.
    Existing { text: String },
    /// The paths are as the new specification is to name them.
    New { program: String, os: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct KeptCase {
    /// The whole specification.
    text: String,
    case_name: String,
}

impl Debuggee {
    pub(super) fn keep(&self, wanted: KeepWanted) -> Answer {
        let session = &self.session;
        if session.is_altered() {
            return Err(RequestError::AlteredRun);
        }

        let image = session.image();
        let run = KeptRun::of(image, session.input().given(), *session.history().end())?;
        let specification = match wanted {
            KeepWanted::Existing { text } => text,
            KeepWanted::New { program, os } => {
                let options = MachineOptions {
                    os,
                    ..MachineOptions::from(&image.setup)
                };
                new_specification(&program, &options)
            }
        };

        let kept = run.add_to(&specification)?;
        Ok(Reply::Kept(KeptCase {
            text: kept.text,
            case_name: kept.case_name,
        }))
    }
}
