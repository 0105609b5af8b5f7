//! What an instruction's operand specifier stands for.
//!
//! The machine sees only a number. The source also shows how it was written, and where else its
//! name is used.
//!
//! ```pep
//! LDWA total,d     ;a label on data: Global
//! LDWA count,s     ;an .EQUATE that is added to SP: Local
//! LDWA 5,d         ;the middle of an instruction: Constant
//! LDWA 5000,d      ;free memory, or a constant in the wrong mode: Doubtful
//! ```

use std::collections::HashSet;

use super::instruction::computes;
use super::patches::loads_opcode_to_patch;
use super::{Cells, Data, Graph, Usage, Use};
use crate::asm::{Dot, Literal, Program, Statement, Type};
use crate::isa::{Address, Compute, MemoryMap, Mode, Operation, Register, Trap, Width};

/// A number below this is more likely a mask or a character than the address of free memory.
const LOWEST_SCRATCH: Address = Address(0x100);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Other,
    /// The label of the object with this index.
    Global(u16),
    /// A named offset from SP. Its shape and length are those of its trace tag, if it has one.
    Local { shape: Cells, len: u16 },
    /// A number that is not meant as an address, yet is used as one.
    Constant,
    /// A number that is an address only if the program has stored something there.
    Doubtful,
}

/// The meaning of each statement's operand.
pub fn classify(
    program: &Program,
    graph: &Graph,
    data: &Data,
    usage: &Usage,
    map: MemoryMap,
) -> Vec<Meaning> {
    let classifier = Classifier {
        program,
        data,
        usage,
        map,
        stack_names: program.tags.stack_names().collect(),
        mentioned: mentioned_free_memory(program),
        has_frame_pointer: has_frame_pointer(program),
    };

    let mut meanings = Vec::with_capacity(graph.nodes.len());
    for (index, statement) in program.statements.iter().enumerate() {
        // The 0 in `DECO 0,d` only keeps a place, if the program fills in that operand.
        let is_placeholder = graph.nodes[index].is_patched && statement.value == 0;
        let is_part_of_patch = is_placeholder || loads_opcode_to_patch(program, index);
        meanings.push(if is_part_of_patch {
            Meaning::Other
        } else {
            classifier.meaning(statement)
        });
    }
    meanings
}

/// Whether SP is copied to X, so that mode `x` reaches the cells of the stack.
fn has_frame_pointer(program: &Program) -> bool {
    let loads_x =
        |it: &Statement| it.operation() == Some(Operation::Compute(Compute::LoadWord, Register::X));
    let mut global_copies = HashSet::new();
    for [first, store, next] in program.statements.array_windows() {
        if !computes(first, Compute::MoveSpToA)
            || store.operation() != Some(Operation::Store(Register::A, Width::Word))
        {
            continue;
        }
        if loads_x(next) && next.mode == store.mode && next.value == store.value {
            return true;
        }
        if store.mode == Mode::Direct {
            global_copies.insert(store.value);
        }
    }

    let loads_copy = |it: &Statement| {
        it.mode == Mode::Direct && loads_x(it) && global_copies.contains(&it.value)
    };
    !global_copies.is_empty() && program.statements.iter().any(loads_copy)
}

/// The addresses past the program that some instruction reads, or may be making a pointer to.
fn mentioned_free_memory(program: &Program) -> HashSet<Address> {
    let statements = program.statements.iter();
    statements
        .filter(|it| it.operation().is_some_and(|operation| !operation.stores()))
        .map(Statement::target)
        .filter(|target| target.index() >= program.bytes.len())
        .collect()
}

struct Classifier<'c> {
    program: &'c Program,
    data: &'c Data,
    usage: &'c Usage,
    map: MemoryMap,
    /// The names that trace tags put on the stack.
    stack_names: HashSet<&'c str>,
    mentioned: HashSet<Address>,
    has_frame_pointer: bool,
}

/// An operand that is a number, as the source gives it.
struct Number {
    target: Address,
    /// By an `.EQUATE`.
    is_named: bool,
    is_hex: bool,
    is_negative: bool,
}

impl Classifier<'_> {
    fn meaning(&self, statement: &Statement) -> Meaning {
        let Some(operation) = statement.operation() else {
            return Meaning::Other;
        };
        let Some(number) = self.number(statement) else {
            let object = self.data.index_at(statement.target());
            return object.map_or(Meaning::Other, |index| Meaning::Global(index as u16));
        };

        let name = self.program.operand_name(statement);
        let is_tagged_offset = || name.is_some_and(|name| self.stack_names.contains(name));
        let is_offset = || is_tagged_offset() || self.usage.of_operand(statement, &[Use::AsOffset]);
        match statement.mode {
            Mode::Stack | Mode::StackIndexed => name.map_or(Meaning::Other, |it| self.local(it)),
            // In `field,x` the address is in X, and an untagged name may serve as both.
            Mode::Indexed if is_tagged_offset() && !self.has_frame_pointer => Meaning::Constant,
            Mode::Direct | Mode::Indirect if is_offset() => Meaning::Constant,
            Mode::Direct if self.is_placed_variable(statement) => Meaning::Doubtful,
            Mode::Direct => self.number_as_address(&number, operation),
            _ => Meaning::Other,
        }
    }

    /// `None` if the operand is a label.
    fn number(&self, statement: &Statement) -> Option<Number> {
        let is_named = statement.symbol().is_some();
        let written = if is_named {
            self.program
                .definition_of(statement)
                .filter(|it| it.is(Dot::Equate))?
        } else {
            statement
        };

        Some(Number {
            target: statement.target(),
            is_named,
            is_hex: matches!(written.operand, Some((Literal::Hex(_), _))),
            is_negative: matches!(written.operand, Some((Literal::Decimal(..0), _))),
        })
    }

    fn local(&self, name: &str) -> Meaning {
        let ty = self.program.tags.types.get(name);
        Meaning::Local {
            shape: ty.map(Cells::of).unwrap_or_default(),
            len: ty.map_or(0, Type::len),
        }
    }

    /// Whether an `.EQUATE` puts a variable in free memory: it is stored first, and read later.
    fn is_placed_variable(&self, statement: &Statement) -> bool {
        let first = |ways: [Use; 2]| {
            let equate = statement.definition()?;
            ways.into_iter()
                .filter_map(|way| self.usage.first(equate, way))
                .min()
        };
        let (Some(store), Some(read)) = (
            first([Use::WordWritten, Use::ByteWritten]),
            first([Use::WordRead, Use::ByteRead]),
        ) else {
            return false;
        };

        let is_free = (self.program.bytes.len()..LOWEST_SCRATCH.index())
            .contains(&statement.target().index());
        is_free && store < read
    }

    /// People write an address in hex, and a constant in decimal.
    fn number_as_address(&self, number: &Number, operation: Operation) -> Meaning {
        let target = number.target;
        if self.map.is_port(target) {
            return Meaning::Other;
        }
        if number.is_negative {
            return Meaning::Constant;
        }
        if self.is_address_of_data(number, operation) || self.shows_code(number, operation) {
            return Meaning::Other;
        }
        if target.index() < self.program.bytes.len() {
            return Meaning::Constant;
        }

        // The rest lie in free memory.
        let is_low = target < LOWEST_SCRATCH;
        if number.is_hex {
            return if is_low {
                Meaning::Doubtful
            } else {
                Meaning::Other
            };
        }

        let is_stored_in_vain =
            operation.stores() && target < self.map.ram_end() && !self.is_read_back(target);
        if number.is_named && is_low || is_stored_in_vain {
            Meaning::Constant
        } else {
            Meaning::Doubtful
        }
    }

    /// Programs that are written without symbols reach their data by number.
    fn is_address_of_data(&self, number: &Number, operation: Operation) -> bool {
        let Some(object) = self.data.object_at(number.target) else {
            return false;
        };
        if number.is_named && !number.is_hex {
            return false;
        }

        let line = self.program.statement_at(number.target);
        let is_word_of_text =
            operation.width() == Width::Word && line.is_some_and(|it| it.is(Dot::Ascii));
        let has_no_other_name =
            object.extent.start == number.target && object.is_only_for_show(self.program);
        object.label.is_none() || has_no_other_name || number.is_hex && !is_word_of_text
    }

    /// A program with no data has none to miss, so its HEXO of an instruction shows that one's code.
    fn shows_code(&self, number: &Number, operation: Operation) -> bool {
        let is_dump = number.is_hex && operation == Operation::Trap(Trap::HexOutput);
        let hit = self.program.statement_at(number.target);
        is_dump
            && self.data.objects.is_empty()
            && hit.is_some_and(|it| it.address() == number.target)
    }

    /// A word may be read by either of its bytes, and a byte as either half of a word.
    fn is_read_back(&self, target: Address) -> bool {
        let near = [target - 1, target, target + 1];
        near.iter().any(|address| self.mentioned.contains(address))
    }
}
