//! Gives the tags their meaning, and warns where the official assembler does.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::scan::{FormatTag, Scanned, scan, tag_name};
use super::{Field, Fields, Shape, Tags, Type};
use crate::asm::problem::{Problem, ProblemKind};
use crate::asm::{Dot, Head, Program, Statement};
use crate::isa::{Mode, Operation};

pub fn read(program: &Program, problems: &mut Vec<Problem>) -> Tags {
    let (strings, lines): (Vec<TaggedLine>, Vec<TaggedLine>) = program
        .statements
        .iter()
        .filter(|statement| can_have_tags(statement.head))
        .map(|statement| TaggedLine::of(program, statement))
        // An instruction that lacks its tags draws a warning, so it is kept too.
        .filter(|line| line.is_tagged() || line.statement.is_instruction())
        .partition(|line| line.statement.is(Dot::Ascii));

    let mut reader = TagReader {
        program,
        problems,
        tags: Tags::default(),
    };

    // A program that has no tags at all is not asked for any.
    if lines.iter().any(TaggedLine::is_tagged) {
        // A symbol tag may name a symbol from further down, so all types come first.
        for line in &lines {
            reader.read_format_tag(line);
        }
        reader.define_structs(&lines);

        for line in &lines {
            match line.statement.operation() {
                Some(operation) => reader.read_instruction(line, operation),
                None => reader.read_symbol_tags(line),
            }
        }
    }

    for line in &strings {
        reader.read_string(line);
    }
    reader.tags
}

/// On any other statement, a `#` in the comment means nothing.
pub fn can_have_tags(head: Head) -> bool {
    match head {
        Head::Instruction(instruction) => {
            instruction.operation.moves_sp() || instruction.operation == Operation::Call
        }
        Head::Dot(Dot::Block | Dot::Byte | Dot::Word | Dot::Equate | Dot::Ascii) => true,
        Head::Dot(_) => false,
    }
}

/// A statement with the tags in its comment.
struct TaggedLine<'p> {
    statement: &'p Statement,
    label: Option<&'p str>,
    tags: Scanned<'p>,
}

impl<'p> TaggedLine<'p> {
    fn of(program: &'p Program, statement: &'p Statement) -> Self {
        let tags = match statement.comment {
            Some(comment) => scan(program.source.slice(comment)),
            None => Scanned::default(),
        };
        Self {
            statement,
            label: program.label_of(statement),
            tags,
        }
    }

    fn is_tagged(&self) -> bool {
        self.tags.format.is_some() || !self.tags.symbols.is_empty()
    }

    fn format_type(&self) -> Option<Type> {
        self.tags.format.as_ref().map(|tag| tag.ty.clone())
    }

    /// Whether its symbol tags make a type that other tags can name.
    fn defines_struct(&self) -> bool {
        let can_define = matches!(
            self.statement.head,
            Head::Dot(Dot::Equate | Dot::Byte | Dot::Word)
        );
        can_define && self.label.is_some() && !self.tags.symbols.is_empty()
    }
}

struct TagReader<'p> {
    program: &'p Program,
    problems: &'p mut Vec<Problem>,
    tags: Tags,
}

impl TagReader<'_> {
    /// A format tag gives its type to the label of its line: `total: .BLOCK 2 ;#2d`.
    fn read_format_tag(&mut self, line: &TaggedLine) {
        let Some(FormatTag { ty, text }) = &line.tags.format else {
            return;
        };
        let statement = line.statement;
        let Some(name) = line.label else {
            // On `CALL malloc` the tag is the type of the new object, which has no name.
            if !self.calls_malloc(statement) {
                self.warn(ProblemKind::TagWithoutLabel, text);
            }
            return;
        };

        if statement.is(Dot::Equate) || statement.is_instruction() {
            self.tags.types.insert(name.into(), ty.clone());
            return;
        }

        // An array that starts at a `.WORD` or `.BYTE` goes on over the lines below it, so its
        // size is not that of its first line.
        if matches!(ty.shape, Shape::Array(_)) && !statement.is(Dot::Block) {
            self.tags.types.insert(name.into(), ty.clone());
            self.tags.globals.insert(name.into(), ty.clone());
            return;
        }

        let declared = statement.extent.len.into();
        if ty.size == declared {
            self.tags.globals.insert(name.into(), ty.clone());
        } else {
            let tag = ty.size;
            self.warn(ProblemKind::TagSize { tag, declared }, text);
        }
    }

    /// Defines each struct as soon as its last field has a type. Circular ones never do.
    fn define_structs(&mut self, lines: &[TaggedLine]) {
        let structs: Vec<&TaggedLine> = lines.iter().filter(|line| line.defines_struct()).collect();

        // For each name, the structs that wait for it. For each struct, how many it waits for.
        let mut waiting: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut missing = vec![0_usize; structs.len()];
        for (index, line) in structs.iter().enumerate() {
            for tag in self.untyped(&line.tags.symbols) {
                waiting.entry(tag_name(tag)).or_default().push(index);
                missing[index] += 1;
            }
        }

        let mut ready: Vec<usize> = (0..structs.len())
            .filter(|&index| missing[index] == 0)
            .collect();
        while let Some(index) = ready.pop() {
            let line = structs[index];
            let (Some(name), Some(ty)) = (line.label, self.struct_of(&line.tags.symbols)) else {
                continue;
            };
            self.tags.types.entry(name.into()).or_insert(ty);

            for waiter in waiting.remove(name).unwrap_or_default() {
                missing[waiter] -= 1;
                if missing[waiter] == 0 {
                    ready.push(waiter);
                }
            }
        }
    }

    /// Symbol tags on a dot command are a struct's fields: `point: .BLOCK 4 ;#x #y`.
    fn read_symbol_tags(&mut self, line: &TaggedLine) {
        let Some(&first_tag) = line.tags.symbols.first() else {
            return;
        };
        let Some(name) = line.label else {
            self.warn(ProblemKind::StructWithoutLabel, first_tag);
            return;
        };
        if let Some(field) = self.untyped(&line.tags.symbols).first() {
            self.warn(ProblemKind::UntypedField, field);
            return;
        }
        let Some(ty) = self.struct_of(&line.tags.symbols) else {
            return;
        };

        let declared = line.statement.extent.len.into();
        if line.statement.is(Dot::Block) && ty.size != declared {
            let tag = ty.size;
            self.warn(ProblemKind::StructSize { tag, declared }, first_tag);
        } else if !line.statement.is(Dot::Equate) {
            self.tags.globals.entry(name.into()).or_insert(ty);
        }
    }

    /// Tags on an instruction say what it pushes, pops or allocates: `SUBSP 4,i ;#a #b`.
    fn read_instruction(&mut self, line: &TaggedLine, operation: Operation) {
        let statement = line.statement;
        let untyped = self.untyped(&line.tags.symbols);
        if !untyped.is_empty() {
            for tag in untyped {
                self.warn(ProblemKind::UntypedCell, tag);
            }
            return;
        }
        if statement.mode != Mode::Immediate {
            self.problems
                .push(ProblemKind::TracedMode.at(statement.span));
            return;
        }

        let ty = self
            .struct_of(&line.tags.symbols)
            .or_else(|| line.format_type());
        let tag = ty.as_ref().map_or(0, |ty| ty.size);
        let declared = statement.value.into();
        if operation.moves_sp() && tag != declared {
            let mismatch = ProblemKind::StackSize { tag, declared };
            self.problems.push(mismatch.at(statement.span));
            return;
        }

        let Some(ty) = ty else {
            return;
        };
        if self.calls_malloc(statement) {
            self.tags.allocations.insert(statement.address(), ty);
        } else if operation.pushes() {
            let cells = self.pushed_cells(ty);
            self.tags.pushes.insert(statement.address(), cells);
        }
    }

    /// The official assembler ignores tags on `.ASCII`, so these never draw a warning.
    fn read_string(&mut self, line: &TaggedLine) {
        let ty = line
            .format_type()
            .or_else(|| self.struct_of(&line.tags.symbols));
        if let (Some(name), Some(ty)) = (line.label, ty) {
            self.tags.globals.insert(name.into(), ty);
        }
    }

    /// Those of `tags` that name no symbol with a type.
    fn untyped<'t>(&self, tags: &[&'t str]) -> Vec<&'t str> {
        let is_untyped = |tag: &&str| !self.tags.types.contains_key(tag_name(tag));
        tags.iter().copied().filter(is_untyped).collect()
    }

    /// The struct whose fields are `tags`, if there are some and each has a type.
    fn struct_of(&mut self, tags: &[&str]) -> Option<Type> {
        if tags.is_empty() {
            return None;
        }

        let mut fields = Vec::new();
        let mut size = 0_u32;
        for tag in tags {
            let field = self.field_named(tag_name(tag))?;
            size = size.saturating_add(field.ty.size);
            fields.push(field);
        }

        let shape = Shape::Struct(self.add_fields(fields));
        Some(Type { shape, size })
    }

    fn field_named(&self, name: &str) -> Option<Field> {
        let ty = self.tags.types.get(name)?.clone();
        let offset = match self.program.definition(name) {
            Some(statement) if statement.is(Dot::Equate) => Some(statement.value),
            _ => None,
        };
        Some(Field {
            name: name.into(),
            ty,
            offset,
        })
    }

    /// The cells of a SUBSP whose tags make up `ty`. A format tag alone is one cell with no name.
    fn pushed_cells(&mut self, ty: Type) -> Fields {
        if let Shape::Struct(fields) = &ty.shape {
            return self.in_stack_order(fields);
        }

        let nameless = Field {
            name: String::new(),
            ty,
            offset: None,
        };
        self.add_fields(vec![nameless])
    }

    /// Tags are often listed in the wrong order. If the cells' own offsets fit together, those
    /// are believed.
    fn in_stack_order(&mut self, cells: &Fields) -> Fields {
        let mut listed = self.tags.fields(cells).to_vec();
        listed.retain(|cell| cell.ty.size > 0);

        let offset = |cell: &Field| u32::from(cell.offset.unwrap_or(0));
        let mut sorted = listed.clone();
        sorted.sort_by_key(|cell| Reverse(offset(cell)));
        let offsets_fit = sorted
            .array_windows()
            .all(|[upper, lower]| offset(upper) - offset(lower) == lower.ty.size);

        self.add_fields(if offsets_fit { sorted } else { listed })
    }

    fn add_fields(&mut self, fields: Vec<Field>) -> Fields {
        let start = self.tags.fields.len() as u32;
        self.tags.fields.extend(fields);
        start..self.tags.fields.len() as u32
    }

    fn calls_malloc(&self, statement: &Statement) -> bool {
        let is_call = statement.operation() == Some(Operation::Call);
        is_call && self.program.operand_name(statement) == Some("malloc")
    }

    /// `text` is the part of the source to blame.
    fn warn(&mut self, kind: ProblemKind, text: &str) {
        let span = self.program.source.span_of(text);
        self.problems.push(kind.at(span));
    }
}
