//! The calls that are live, and where each stands.

use serde_json::{Value, json};

use super::Debuggee;
use crate::image::{Image, Place};
use crate::inspect::Frame;

pub fn source_of(image: &Image, place: Place) -> Value {
    let path = &place.program.source.name;
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_disassembly = image.program.is_none()
        && image
            .shown()
            .is_some_and(|shown| std::ptr::eq(shown, place.program));
    if is_disassembly {
        // An editor allows breakpoints by the ending of the name.
        json!({ "name": format!("{name}.pep"), "sourceReference": 1, "origin": "disassembly" })
    } else {
        json!({ "name": name, "path": path })
    }
}

impl Debuggee {
    pub fn frame_of(&self, arguments: &Value) -> usize {
        (arguments["frameId"].as_u64().unwrap_or(1).saturating_sub(1) as usize)
            .min(self.session.state().calls.depth())
    }

    pub fn stack_trace(&self, arguments: &Value, (first_line, first_column): (u32, u32)) -> Value {
        let (image, state) = (self.session.image(), self.session.state());
        let [start, levels] =
            ["startFrame", "levels"].map(|key| arguments[key].as_u64().unwrap_or(0) as usize);
        let describe = |frame: Frame| {
            // A finding stops the run after its instruction, but is to be shown at it.
            let blamed = self
                .arrival
                .as_ref()
                .and_then(|arrival| arrival.finding)
                .filter(|_| frame.index == 0);
            let place = image.locate(blamed.map_or(frame.location, |finding| finding.at));
            let mut described = json!({
                "id": frame.index + 1,
                "name": image.routine_name(state, frame.index),
                "line": place.map_or(0, |place| place.statement.line - 1 + first_line),
                "column": place.map_or(0, |_| first_column),
                "instructionPointerReference": frame.location.to_string(),
            });
            place.inspect(|&place| described["source"] = source_of(image, place));
            described
        };
        let frames = self
            .session
            .scope()
            .frames()
            .skip(start)
            .take(if levels == 0 { usize::MAX } else { levels });
        json!({ "stackFrames": frames.map(describe).collect::<Vec<_>>(), "totalFrames": state.calls.depth() + 1 })
    }
}
