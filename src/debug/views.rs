//! The commands that only show something: values, registers, memory and source.

use super::breakpoints::Breakpoint;
use super::{CommandError, Debugger};
use crate::asm::Program;
use crate::inspect::{CpuPart, Expression, Value};
use crate::isa::{Address, Extent, decode};
use crate::machine::Memory;
use crate::text::latin1_to_string;

const LISTED_LINES: u32 = 10;
const BYTES_IN_LINE: u32 = 16;

/// `extent` as its address, its bytes in hex, padded to `width` bytes, and its text.
pub fn dump_line(memory: &Memory, extent: Extent, width: usize) -> String {
    let bytes = || extent.addresses().map(|address| memory.byte(address));
    let hex: String = bytes().map(|byte| format!("{byte:02X} ")).collect();
    let text: String =
        bytes().map(|byte| if byte.is_ascii_graphic() || byte == b' ' { byte.into() } else { '.' }).collect();
    format!("{:04X}  {hex:1$} {text}", extent.start.0, 3 * width)
}

impl<'i> Debugger<'i> {
    pub(super) fn value_line(&self, text: &str, expression: &Expression) -> Result<String, CommandError> {
        Ok(format!("{text} = {}", self.scope().show(&self.scope().evaluate(expression)?)))
    }

    pub(super) fn display_lines(&self) -> Vec<String> {
        let line = |(number, (text, expression)): (u32, &(String, Expression))| {
            format!(
                "{number}: {}",
                self.value_line(text, expression).unwrap_or_else(|error| format!("{text}: {error}"))
            )
        };
        (1..).zip(&self.displays).map(line).collect()
    }

    pub(super) fn display_list(&self) -> String {
        if self.displays.is_empty() { "Nothing is displayed.".into() } else { self.display_lines().join("\n") }
    }

    pub(super) fn breakpoint_line(&self, point: &Breakpoint) -> String {
        let condition = point.condition.as_ref().map(|(text, _)| format!(" if {text}")).unwrap_or_default();
        format!("Breakpoint {} at {} ({}){condition}", point.number, self.image.position(point.address), point.address)
    }

    pub(super) fn breakpoint_list(&self) -> String {
        let breaks = self.breakpoints.breaks.iter().map(|point| (point.number, self.breakpoint_line(point)));
        let watches =
            self.breakpoints.watches.iter().map(|it| (it.number, format!("Watchpoint {} on {}", it.number, it.text)));
        let mut lines: Vec<(u32, String)> = breaks.chain(watches).collect();
        lines.sort();
        let lines: Vec<String> = lines.into_iter().map(|(_, line)| line).collect();
        if lines.is_empty() { "No breakpoints or watchpoints.".into() } else { lines.join("\n") }
    }

    pub(super) fn registers(&self) -> String {
        let (words, flags) = CpuPart::NAMES.split_at(4);
        let word = |&(name, part): &(&str, CpuPart)| {
            format!("{:2} = {}\n", name.to_uppercase(), self.scope().show(&Value::Cpu(part)))
        };
        let flag =
            |&(name, part): &(&str, CpuPart)| format!("{}={}", name.to_uppercase(), part.read(&self.state().cpu));
        words.iter().map(word).collect::<String>() + &flags.iter().map(flag).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn dump(&mut self, start: Address, len: u32) -> String {
        let len = len.clamp(1, Address::COUNT as u32);
        self.dumped = Some((start, start + len as u16));
        let line = |offset: u32| {
            let extent = Extent::new(start + offset as u16, BYTES_IN_LINE.min(len - offset) as u16);
            dump_line(&self.state().memory, extent, BYTES_IN_LINE as usize)
        };
        (0..len).step_by(BYTES_IN_LINE as usize).map(line).collect::<Vec<_>>().join("\n")
    }

    /// Two columns: `*` for a breakpoint, and `>` for the next instruction.
    fn margin(&self, address: Option<Address>) -> String {
        let has_breakpoint = address.is_some_and(|address| self.breakpoint_at(address).is_some());
        let is_current = address == Some(self.state().location());
        format!("{}{}", if has_breakpoint { '*' } else { ' ' }, if is_current { '>' } else { ' ' })
    }

    /// The lines around `centre`, or around the present line, or else those after the last ones listed.
    pub(super) fn list(&mut self, centre: Option<(&'i Program, u32)>) -> String {
        let present = self.place().map(|place| (place.program, place.statement.line));
        let Some((program, line)) = centre.or(present).or(self.image.shown().map(|program| (program, 1))) else {
            return "There is no source.".into();
        };
        let following = self.listed.as_ref().filter(|_| centre.is_none()).map(|listed| listed.end() + 1);
        let first = following.unwrap_or(line.saturating_sub(LISTED_LINES / 2 - 1).max(1));
        let lines = first..=(first + LISTED_LINES - 1).min(program.source.line_count());
        if lines.is_empty() {
            return format!("That is the end of {}.", program.source.name);
        }
        self.listed = Some(lines.clone());
        let text = |number: u32| {
            let margin =
                self.margin(program.statement_on(number).filter(|it| it.extent.len > 0).map(|it| it.address()));
            format!("{margin}{number:5}  {}", program.source.line(number)).trim_end().to_owned()
        };
        lines.map(text).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn disassembly(&self, start: Address, count: Option<u32>) -> String {
        let memory = &self.state().memory;
        let extent_at = |address: Address| Extent::new(address, decode(memory.byte(address)).instruction.size());
        let line = |extent: Extent| {
            let code: String = extent.addresses().map(|address| format!("{:02X}", memory.byte(address))).collect();
            let label = self.image.name_at(extent.start).map(|name| format!("{name}:")).unwrap_or_default();
            let text = self.image.instruction_at(memory, extent.start);
            format!("{} {:04X}  {code:6}  {label:9} {text}", self.margin(Some(extent.start)), extent.start.0)
        };
        let extents = std::iter::successors(Some(extent_at(start)), |last| Some(extent_at(last.end())));
        let count = (count.unwrap_or(LISTED_LINES) as usize).min(Address::COUNT);
        extents.take(count).map(line).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn output_text(&self) -> String {
        match self.output() {
            [] => "Nothing has been printed.".into(),
            bytes => latin1_to_string(bytes.strip_suffix(b"\n").unwrap_or(bytes)).into(),
        }
    }
}
