//! Gives the tags their meaning, and warns where the official assembler does.

use std::collections::HashMap;

use super::scan::{Scanned, scan};
use super::{Field, Fields, Shape, Tags, Type};
use crate::asm::problem::{Kind, Problem};
use crate::asm::{Dot, Head, Program, Statement};
use crate::isa::{Mode, Operation};

struct Line<'p> {
    statement: &'p Statement,
    label: Option<&'p str>,
    tags: Scanned<'p>,
}

impl Line<'_> {
    fn is_tagged(&self) -> bool {
        self.tags.format.is_some() || !self.tags.symbols.is_empty()
    }

    /// Whether its symbol tags make a type that other tags can name.
    fn defines_struct(&self) -> bool {
        let is_kind = matches!(
            self.statement.head,
            Head::Dot(Dot::Equate | Dot::Byte | Dot::Word)
        );
        is_kind && self.label.is_some() && !self.tags.symbols.is_empty()
    }
}

struct Reader<'p> {
    program: &'p Program,
    problems: &'p mut Vec<Problem>,
    tags: Tags,
}

pub fn read(program: &Program, problems: &mut Vec<Problem>) -> Tags {
    let lines = program
        .statements
        .iter()
        .filter(|statement| can_have_tags(statement.head))
        .map(|statement| Line {
            statement,
            label: program.label_of(statement),
            tags: statement
                .comment
                .map(|span| scan(program.source.slice(span)))
                .unwrap_or_default(),
        });
    let lines = lines.filter(|line| line.is_tagged() || line.statement.is_instruction());
    let (strings, lines): (Vec<Line>, Vec<Line>) =
        lines.partition(|line| line.statement.is(Dot::Ascii));
    let mut reader = Reader {
        program,
        problems,
        tags: Tags::default(),
    };
    if lines.iter().any(Line::is_tagged) {
        lines.iter().for_each(|line| reader.format_tag(line));
        reader.define_structs(&lines);
        for line in &lines {
            match line.statement.operation() {
                Some(operation) => reader.instruction(line, operation),
                None => reader.symbol_tags(line),
            }
        }
    }
    // The official assembler ignores these, so they never draw a warning.
    for line in &strings {
        let ty = line
            .tags
            .format
            .clone()
            .map(|(ty, _)| ty)
            .or_else(|| reader.structure(&line.tags.symbols));
        reader
            .tags
            .globals
            .extend(line.label.map(String::from).zip(ty));
    }
    reader.tags
}

pub fn can_have_tags(head: Head) -> bool {
    match head {
        Head::Instruction(instruction) => {
            instruction.operation.moves_sp() || instruction.operation == Operation::Call
        }
        Head::Dot(dot) => matches!(
            dot,
            Dot::Block | Dot::Byte | Dot::Word | Dot::Equate | Dot::Ascii
        ),
    }
}

impl Reader<'_> {
    fn warn(&mut self, kind: Kind, text: &str) {
        self.problems
            .push(kind.at(self.program.source.span_of(text)));
    }

    fn calls_malloc(&self, statement: &Statement) -> bool {
        let is_call = statement.operation() == Some(Operation::Call);
        is_call
            && statement
                .symbol()
                .is_some_and(|span| self.program.source.slice(span) == "malloc")
    }

    fn format_tag(&mut self, line: &Line) {
        let Some((ty, text)) = line.tags.format.clone() else {
            return;
        };
        let statement = line.statement;
        let Some(name) = line.label else {
            if !self.calls_malloc(statement) {
                self.warn(Kind::TagWithoutLabel, text);
            }
            return;
        };
        let declared = statement.extent.len.into();
        if statement.is(Dot::Equate) || statement.is_instruction() {
            self.tags.types.insert(name.into(), ty);
        } else if matches!(ty.shape, Shape::Array(_)) && !statement.is(Dot::Block) {
            self.tags.types.insert(name.into(), ty.clone());
            self.tags.globals.insert(name.into(), ty);
        } else if ty.size == declared {
            self.tags.globals.insert(name.into(), ty);
        } else {
            self.warn(
                Kind::TagSize {
                    tag: ty.size,
                    declared,
                },
                text,
            );
        }
    }

    /// Defines each struct as soon as its last field has a type. Circular ones never do.
    fn define_structs(&mut self, lines: &[Line]) {
        let structs: Vec<&Line> = lines.iter().filter(|line| line.defines_struct()).collect();
        let mut waiting: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut missing = vec![0_usize; structs.len()];
        for (index, line) in structs.iter().enumerate() {
            for tag in self.untyped(&line.tags.symbols) {
                waiting.entry(&tag[1..]).or_default().push(index);
                missing[index] += 1;
            }
        }
        let mut ready: Vec<usize> = (0..structs.len())
            .filter(|&index| missing[index] == 0)
            .collect();
        while let Some(line) = ready.pop().map(|index| structs[index]) {
            let (Some(name), Some(ty)) = (line.label, self.structure(&line.tags.symbols)) else {
                continue;
            };
            self.tags.types.entry(name.into()).or_insert(ty);
            for index in waiting.remove(name).unwrap_or_default() {
                missing[index] -= 1;
                ready.extend((missing[index] == 0).then_some(index));
            }
        }
    }

    fn untyped<'t>(&self, tags: &[&'t str]) -> Vec<&'t str> {
        tags.iter()
            .copied()
            .filter(|tag| !self.tags.types.contains_key(&tag[1..]))
            .collect()
    }

    /// The struct whose fields are `tags`, if there are some and each has a type.
    fn structure(&mut self, tags: &[&str]) -> Option<Type> {
        let field = |tag: &&str| {
            let (name, ty) = (&tag[1..], self.tags.types.get(&tag[1..])?.clone());
            Some(Field {
                name: name.into(),
                ty,
                offset: self
                    .program
                    .definition(name)
                    .filter(|it| it.is(Dot::Equate))
                    .map(|it| it.value),
            })
        };
        let fields: Vec<Field> = tags
            .iter()
            .map(field)
            .collect::<Option<_>>()
            .filter(|_| !tags.is_empty())?;
        let size = fields
            .iter()
            .fold(0_u32, |size, field| size.saturating_add(field.ty.size));
        Some(Type {
            shape: Shape::Struct(self.add_fields(fields)),
            size,
        })
    }

    /// Tags are often listed in the wrong order. If the cells' own offsets fit together, those are believed.
    fn in_stack_order(&mut self, cells: Fields) -> Fields {
        let offset = |cell: &Field| u32::from(cell.offset.unwrap_or(0));
        let listed: Vec<Field> = self
            .tags
            .fields(&cells)
            .iter()
            .filter(|cell| cell.ty.size > 0)
            .cloned()
            .collect();
        let mut sorted = listed.clone();
        sorted.sort_by_key(|cell| std::cmp::Reverse(offset(cell)));
        let fit = sorted
            .windows(2)
            .all(|pair| offset(&pair[0]) - offset(&pair[1]) == pair[1].ty.size);
        self.add_fields(if fit { sorted } else { listed })
    }

    fn add_fields(&mut self, fields: Vec<Field>) -> Fields {
        let start = self.tags.fields.len() as u32;
        self.tags.fields.extend(fields);
        start..self.tags.fields.len() as u32
    }

    /// The symbol tags of a dot command.
    fn symbol_tags(&mut self, line: &Line) {
        let Some(&first) = line.tags.symbols.first() else {
            return;
        };
        let Some(name) = line.label else {
            return self.warn(Kind::StructWithoutLabel, first);
        };
        if let Some(field) = self.untyped(&line.tags.symbols).first() {
            return self.warn(Kind::UntypedField, field);
        }
        let declared = line.statement.extent.len.into();
        match self.structure(&line.tags.symbols) {
            Some(ty) if line.statement.is(Dot::Block) && ty.size != declared => {
                self.warn(
                    Kind::StructSize {
                        tag: ty.size,
                        declared,
                    },
                    first,
                );
            }
            Some(ty) if !line.statement.is(Dot::Equate) => {
                _ = self.tags.globals.entry(name.into()).or_insert(ty)
            }
            _ => {}
        }
    }

    fn instruction(&mut self, line: &Line, operation: Operation) {
        let statement = line.statement;
        let untyped = self.untyped(&line.tags.symbols);
        if !untyped.is_empty() {
            return untyped
                .into_iter()
                .for_each(|tag| self.warn(Kind::UntypedCell, tag));
        }
        if statement.mode != Mode::Immediate {
            return self.problems.push(Kind::TracedMode.at(statement.span));
        }
        let ty = self
            .structure(&line.tags.symbols)
            .or_else(|| line.tags.format.clone().map(|(ty, _)| ty));
        let (tag, declared) = (ty.as_ref().map_or(0, |ty| ty.size), statement.value.into());
        match ty {
            Some(ty) if self.calls_malloc(statement) => {
                _ = self.tags.allocations.insert(statement.address(), ty)
            }
            _ if operation.moves_sp() && tag != declared => {
                self.problems
                    .push(Kind::StackSize { tag, declared }.at(statement.span));
            }
            Some(ty) if operation.pushes() => {
                let cells = match ty.shape {
                    Shape::Struct(fields) => self.in_stack_order(fields),
                    _ => self.add_fields(vec![Field {
                        name: String::new(),
                        ty,
                        offset: None,
                    }]),
                };
                self.tags.pushes.insert(statement.address(), cells);
            }
            _ => {}
        }
    }
}
