//! The operands of SUBSP and ADDSP, from the tags of the SUBSP.

use std::collections::BTreeSet;

use super::FrameRefusal;
use super::comments::{retag, tagged_names};
use super::renumber::number_edit;
use super::stacks::Stacks;
use crate::diagnostic::Edit;

/// For the pushes whose tags are `believed`, and for what pops them.
pub fn edits(stacks: &Stacks, believed: &BTreeSet<usize>) -> Result<Vec<Edit>, FrameRefusal> {
    let size_of = |site: &usize| {
        let push = &stacks.pushes[site];
        if believed.contains(site) {
            push.tagged_size()
        } else {
            push.written_size
        }
    };

    let mut edits = Vec::new();
    for site in believed {
        edits.extend(size_edit(stacks, *site, size_of(site))?);
    }
    for (&pop, popped) in &stacks.pops {
        if popped.iter().any(|site| believed.contains(site)) {
            edits.extend(size_edit(stacks, pop, popped.iter().map(size_of).sum())?);
            edits.extend(pop_tag_edits(stacks, pop, popped)?);
        }
    }
    Ok(edits)
}

fn size_edit(stacks: &Stacks, at: usize, size: i32) -> Result<Option<Edit>, FrameRefusal> {
    let edit = number_edit(stacks, at, size);
    if edit.is_some() && stacks.statement(at).symbol().is_some() {
        let line = stacks.line(at);
        return Err(FrameRefusal::NamedSize { line });
    }
    Ok(edit)
}

/// Brings the tags of an ADDSP into line with those of its SUBSPs.
fn pop_tag_edits(stacks: &Stacks, pop: usize, popped: &[usize]) -> Result<Vec<Edit>, FrameRefusal> {
    let pushes = || popped.iter().map(|site| &stacks.pushes[site]);
    let wanted: Vec<&str> = pushes()
        .flat_map(|it| it.names.iter().rev())
        .copied()
        .collect();
    let statement = stacks.statement(pop);
    let written = tagged_names(stacks.program, statement);

    // A name that is still defined may be one that the SUBSP was meant to get.
    let is_stray = |name: &&&str| !wanted.contains(name) && stacks.program.symbol(name).is_some();
    if let Some(&name) = written.iter().find(is_stray) {
        let (name, line) = (name.into(), statement.line);
        return Err(FrameRefusal::PoppedOnly { name, line });
    }

    let is_whole = pushes().all(|push| !push.names.is_empty());
    let is_alike = BTreeSet::from_iter(&written) == BTreeSet::from_iter(&wanted);
    if is_alike || !is_whole {
        return Ok(Vec::new());
    }
    Ok(retag(stacks.program, statement, "pop", &wanted))
}
