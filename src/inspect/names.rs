//! What a symbol means at one moment of a run.

use super::{CpuPart, EvalError, Frame, Scope, Slot, Value, Variable};
use crate::asm::{Dot, Format, Literal, Program, Statement, Type};
use crate::flow::Use;
use crate::isa::{Address, Mode, Width};
use crate::machine::Operand;
use crate::text::object_words::is_hex;
use crate::text::{excerpt, nearest, suggestion};

/// An `.EQUATE` is a number, but may also name a cell on the stack. This says which a name was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// No trace tag names the cell, but the routine's instructions do.
    UntaggedCell { offset: i16 },
    /// The instructions reach one cell by this name, and the tags give the name to another.
    AgainstTags { offset: i16, tagged_offset: i16 },
    /// It is an offset in some routine that is not running.
    BareOffset,
}

impl Scope<'_> {
    pub(super) fn definition(&self, name: &str) -> Option<(&Program, &Statement)> {
        self.image
            .programs()
            .find_map(|program| Some((program, program.definition(name)?)))
    }

    pub(super) fn look_up(&self, name: &str) -> Result<Value, EvalError> {
        self.look_up_reading(name).map(|(value, _)| value)
    }

    pub fn look_up_reading(&self, name: &str) -> Result<(Value, Option<Reading>), EvalError> {
        let Some((program, statement)) = self.definition(name) else {
            return Ok((self.port(name)?, None));
        };
        if statement.is_instruction() {
            return Ok((Value::Number(statement.address().0.into()), None));
        }
        if !statement.is(Dot::Equate) {
            return Ok((Value::Variable(Variable::global(program, statement)), None));
        }

        let is_tagged = program.tags.stack_names().any(|pushed| pushed == name);
        let is_offset = self.is_used_as_offset(program, statement);
        if (is_tagged || is_offset)
            && let Some((variable, reading)) = self.on_stack(name)
        {
            return Ok((Value::Variable(variable), reading));
        }
        if is_tagged {
            return Err(EvalError::NotLive(name.into()));
        }

        let number = match statement.operand {
            Some((Literal::Decimal(number), _)) => number,
            _ => statement.value.into(),
        };
        let reading = is_offset.then_some(Reading::BareOffset);
        Ok((Value::Number(number), reading))
    }

    fn is_used_as_offset(&self, program: &Program, equate: &Statement) -> bool {
        let (Some(model), Some(index)) = (self.image.model(), program.index_on(equate.line)) else {
            return false;
        };
        std::ptr::eq(model.program, program) && model.flow.usage.any(index, &[Use::AsOffset])
    }

    /// The innermost live cell of that name, from this scope's frame outward.
    fn on_stack(&self, name: &str) -> Option<(Variable, Option<Reading>)> {
        let frames = || self.frames().skip(self.frame);
        let own = frames().next()?;
        let offset = |address: Address| address.above(self.state.cpu.sp) as i16;

        let lowest = if self.frame == 0 {
            Address::ZERO
        } else {
            own.low
        };
        let Some(slot) = self.allocations.slot_named(name, lowest) else {
            let variable = frames().find_map(|frame| self.as_code_names(&frame, name))?;
            let offset = offset(variable.address);
            return Some((variable, Some(Reading::UntaggedCell { offset })));
        };

        // An argument for a recursive call has the name of the routine's own parameter,
        // which is the one that its instructions still mean.
        if self.is_argument(&slot, &own) {
            let parameter = self.beneath(&slot, &own, name);
            return Some((parameter.or_else(|| self.tagged(&slot))?, None));
        }

        let in_code = self.as_code_names(&own, name);
        if let Some(read) = in_code.filter(|read| read.address != slot.extent.start) {
            let reading = Reading::AgainstTags {
                offset: offset(read.address),
                tagged_offset: offset(slot.extent.start),
            };
            return Some((read, Some(reading)));
        }
        Some((self.tagged(&slot)?, None))
    }

    /// The cell that the instructions of `frame` reach by this name.
    fn as_code_names(&self, frame: &Frame, name: &str) -> Option<Variable> {
        let mut cells = self.named_cells(frame);
        let (address, _, cell) = cells.find(|&(_, known, _)| known == name)?;
        (address >= frame.low).then(|| self.cell_variable(address, name, cell))
    }

    fn tagged(&self, slot: &Slot) -> Option<Variable> {
        let field = self.allocations.field_of(slot)?;
        Some(Variable::new(slot.extent.start, field.ty.clone()))
    }

    /// What a tagged cell of `frame` is shown as. An argument yields its bare name to the frame's own cell.
    pub(super) fn shown_name(&self, slot: &Slot, frame: &Frame, name: &str) -> String {
        let is_namesake = slot.extent.start >= frame.low
            && self.is_argument(slot, frame)
            && self.beneath(slot, frame, name).is_some();
        if is_namesake {
            format!("{name} (pushed)")
        } else {
            name.into()
        }
    }

    /// Whether `frame` pushed `slot` for a routine that it calls.
    fn is_argument(&self, slot: &Slot, frame: &Frame) -> bool {
        let push = self.image.model_at(slot.site);
        slot.extent.start < frame.base
            && push.is_some_and(|(model, at)| model.flow.frames.call_prepared_by(at).is_some())
    }

    /// The frame's own cell of the name that `argument` has.
    fn beneath(&self, argument: &Slot, frame: &Frame, name: &str) -> Option<Variable> {
        let end = frame.base + 2 + frame.parameter_bytes;
        let older = self.allocations.slot_named(name, argument.extent.end());
        match older.filter(|slot| slot.extent.start < end) {
            Some(slot) => self.tagged(&slot),
            // The main program names a callee's cells only to fill and read them.
            None => frame.call.and(self.as_code_names(frame, name)),
        }
    }

    /// The operand that an instruction of this frame would have with this specifier and mode.
    pub(super) fn operand(&self, name: Option<&str>, specifier: u16, mode: Mode) -> Value {
        if mode == Mode::Immediate {
            return Value::Number(specifier.into());
        }

        let mut cpu = self.state.cpu;
        if let Some(frame) = self.frames().nth(self.frame) {
            cpu.sp = frame.low;
        }
        let address = Operand { mode, specifier }.address_in(&cpu, &self.state.memory);

        let declared = name.and_then(|name| self.declared_type(name, mode));
        let ty = declared.unwrap_or(Type::scalar(Width::Word, Format::Decimal));
        Value::Variable(Variable::new(address, ty))
    }

    /// The type of the variable that `name` reaches in this mode, if it reaches one directly.
    fn declared_type(&self, name: &str, mode: Mode) -> Option<Type> {
        match mode {
            Mode::Direct => {
                let (program, statement) = self.definition(name)?;
                if statement.is(Dot::Equate) {
                    return None;
                }
                Some(Variable::global(program, statement).ty)
            }
            Mode::Stack => {
                let mut programs = self.image.programs();
                programs.find_map(|it| it.tags.types.get(name)).cloned()
            }
            _ => None,
        }
    }

    /// What the assembler puts in the place of `name`.
    pub(super) fn symbol_value(&self, name: &str) -> Result<u16, EvalError> {
        let symbol = self.image.programs().find_map(|it| it.symbol(name));
        match symbol {
            Some(symbol) => Ok(symbol.value),
            None => Ok(self.port_address(name)?.0),
        }
    }

    fn port_address(&self, name: &str) -> Result<Address, EvalError> {
        match name {
            "charIn" => Ok(self.state.memory.map.char_in),
            "charOut" => Ok(self.state.memory.map.char_out),
            _ => Err(self.unknown(name)),
        }
    }

    fn port(&self, name: &str) -> Result<Value, EvalError> {
        Ok(Value::Variable(Variable::new(
            self.port_address(name)?,
            Type::scalar(Width::Byte, Format::Character),
        )))
    }

    pub fn unknown(&self, name: &str) -> EvalError {
        let symbols = self
            .image
            .programs()
            .flat_map(|program| program.symbols.keys().map(String::as_str));
        let register = CpuPart::named(name).map(|_| format!("${}", name.to_lowercase()));
        // A dump or a listing shows hex without its `0x`.
        let is_bare_hex =
            matches!(name.len(), 2 | 4) && is_hex(name) && name == name.to_uppercase();
        let number = is_bare_hex.then(|| format!("0x{name}"));

        let meant = register.as_deref().or(number.as_deref());
        let meant = meant.or_else(|| nearest(name, symbols));
        EvalError::Unknown(excerpt(name), suggestion(meant))
    }
}
