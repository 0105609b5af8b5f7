//! The calls that are live, and where each stands.

use super::Debuggee;
use super::wire::replies::{Reply, SourceFile, StackFrame};
use super::wire::requests::StackTrace;
use crate::image::{Image, SourceLine};
use crate::inspect::Frame;
use crate::text::Language;

/// There is only one disassembly to ask for.
const DISASSEMBLY: u32 = 1;

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// An editor allows breakpoints by the ending of the name.
pub fn disassembly_name(object_path: &str) -> String {
    format!("{}.{}", file_name(object_path), Language::Source.ending())
}

pub fn source_of(image: &Image, place: SourceLine) -> SourceFile {
    let path = &place.program.source.name;
    let is_users = image
        .shown()
        .is_some_and(|shown| std::ptr::eq(shown, place.program));

    if is_users && image.program.is_none() {
        return SourceFile::Made {
            name: disassembly_name(path),
            source_reference: DISASSEMBLY,
            origin: "disassembly",
        };
    }
    SourceFile::Real {
        name: file_name(path).into(),
        path: path.clone(),
    }
}

/// How many items a client wants. To the protocol, 0 means all.
pub fn most_wanted(count: Option<usize>) -> usize {
    count.filter(|&count| count > 0).unwrap_or(usize::MAX)
}

impl Debuggee {
    /// Ids count from 1, and frames from 0 for the innermost.
    pub(super) fn frame_of(&self, id: Option<usize>) -> usize {
        let outermost = self.session.state().calls.depth();
        id.unwrap_or(1).saturating_sub(1).min(outermost)
    }

    pub(super) fn stack_trace(&self, request: StackTrace) -> Reply {
        let stack_frames = self
            .session
            .scope()
            .frames()
            .skip(request.start_frame.unwrap_or(0))
            .take(most_wanted(request.levels))
            .map(|frame| self.stack_frame(&frame))
            .collect();
        Reply::StackTrace {
            stack_frames,
            total_frames: self.session.state().calls.depth() + 1,
        }
    }

    fn stack_frame(&self, frame: &Frame) -> StackFrame {
        let image = self.session.image();
        let finding = self.arrival.as_ref().and_then(|arrival| arrival.finding);
        // A finding is shown at the instruction that it blames.
        let place = match finding {
            Some(finding) if frame.index == 0 => image.locate(finding.at),
            _ => image.locate(frame.location),
        };

        StackFrame {
            id: frame.index + 1,
            name: image.routine_name(self.session.state(), frame.index),
            source: place.map(|place| source_of(image, place)),
            line: place.map_or(0, |place| self.lines.of(place)),
            column: place.map_or(0, |_| self.lines.numbering.first_column),
            instruction_pointer_reference: frame.location.to_string(),
        }
    }

    pub(super) fn shown_text(&self) -> Reply {
        let shown = self.session.image().shown();
        Reply::Source {
            content: shown.map(|program| program.source.text().into()),
        }
    }
}
