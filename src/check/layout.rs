//! What the source says about each byte of the program. For object code it says nothing.

use std::collections::HashSet;

use crate::asm::{Dot, Head, Program, Shape, Statement, Type, Value};
use crate::image::Image;
use crate::isa::{Address, Extent, MemoryMap, Mode, Width};

/// A hex number below this is more likely a mask or a character than the address of free memory.
const LOWEST_SCRATCH: u16 = 0x100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Unknown,
    Opcode,
    Specifier,
    Data,
}

/// A label's data, with the unlabelled lines that carry on from it.
#[derive(Clone, Debug)]
pub struct Object {
    pub extent: Extent,
    /// How far an index may go. `None` for the start of a heap, which has no end.
    pub reach: Option<Extent>,
    /// How far a string that starts here may go.
    pub text: Extent,
    pub shape: Cells,
    pub ty: Option<Type>,
    has_label: bool,
}

/// What a variable is known to be made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cells {
    #[default]
    Unknown,
    OneByte,
    Bytes,
    /// An array of words, or a struct.
    Several,
}

impl Cells {
    pub fn of(ty: &Type) -> Self {
        match ty.shape {
            Shape::Scalar(cell) if cell.width == Width::Byte => Self::OneByte,
            Shape::Scalar(_) => Self::Unknown,
            Shape::Array(cell) if cell.width == Width::Byte => Self::Bytes,
            Shape::Array(_) | Shape::Struct(_) => Self::Several,
        }
    }

    pub fn are_several(self) -> bool {
        matches!(self, Self::Bytes | Self::Several)
    }
}

/// What an instruction's operand specifier stands for.
#[derive(Clone, Copy, Debug, Default)]
pub enum Operand {
    #[default]
    Other,
    /// The label of the object with this index.
    Global(u16),
    /// A named offset from SP.
    Local { shape: Cells, len: u16 },
    /// A number that is not meant as an address, yet is used as one.
    Constant,
    /// A number that is an address only if the program has stored something there.
    Doubtful,
}

#[derive(Clone, Copy, Default)]
struct Byte {
    role: Role,
    /// For data, the index of its object.
    object: u16,
    /// For an opcode.
    operand: Operand,
}

#[derive(Default)]
pub struct Layout {
    bytes: Vec<Byte>,
    pub objects: Vec<Object>,
}

impl Layout {
    pub fn of(image: &Image) -> Self {
        let Some(program) = &image.program else { return Self::default() };
        let mut layout = Self { bytes: vec![Byte::default(); program.bytes.len()], objects: objects(program) };
        for (index, object) in (0..).zip(&layout.objects) {
            for address in object.extent.addresses() {
                layout.bytes[address.index()] = Byte { role: Role::Data, object: index, operand: Operand::Other };
            }
        }
        let stack_names: HashSet<&str> = program.tags.stack_names().collect();
        for statement in program.statements.iter().filter(|statement| statement.is_instruction()) {
            let operand = layout.classify(program, statement, &stack_names, image.setup.map());
            statement.extent.addresses().for_each(|address| layout.bytes[address.index()].role = Role::Specifier);
            layout.bytes[statement.address().index()] = Byte { role: Role::Opcode, object: 0, operand };
        }
        layout
    }

    #[inline]
    pub fn role(&self, address: Address) -> Role {
        self.bytes.get(address.index()).map_or(Role::Unknown, |byte| byte.role)
    }

    #[inline]
    pub fn operand(&self, instruction: Address) -> Operand {
        self.bytes.get(instruction.index()).map_or(Operand::Other, |byte| byte.operand)
    }

    #[inline]
    pub fn object_at(&self, address: Address) -> Option<&Object> {
        self.object_index(address).map(|index| &self.objects[usize::from(index)])
    }

    #[inline]
    fn object_index(&self, address: Address) -> Option<u16> {
        self.bytes.get(address.index()).filter(|byte| byte.role == Role::Data).map(|byte| byte.object)
    }

    fn classify(
        &self,
        program: &Program,
        statement: &Statement,
        stack_names: &HashSet<&str>,
        map: MemoryMap,
    ) -> Operand {
        let target = Address(statement.value);
        let name = statement.symbol().map(|span| program.source.slice(span));
        let definition = name.and_then(|name| program.definition(name));
        let written = match (name, definition) {
            (None, _) => statement,
            (_, Some(equate)) if equate.is(Dot::Equate) => equate,
            _ => return self.object_index(target).map_or(Operand::Other, Operand::Global),
        };
        let is_hex = matches!(written.operand, Some((Value::Hex(_), _)));
        let is_negative = matches!(written.operand, Some((Value::Decimal(..0), _)));
        let object = self.object_at(target).filter(|_| name.is_none());
        let is_in_string = || program.statement_at(target).is_some_and(|it| it.is(Dot::Ascii));
        match statement.mode {
            Mode::Stack | Mode::StackIndexed if name.is_some() => {
                let ty = name.and_then(|name| program.tags.types.get(name));
                Operand::Local { shape: ty.map(Cells::of).unwrap_or_default(), len: ty.map_or(0, Type::len) }
            }
            Mode::Direct | Mode::Indirect | Mode::Indexed if name.is_some_and(|name| stack_names.contains(name)) => {
                Operand::Constant
            }
            Mode::Direct if map.is_port(target) => Operand::Other,
            Mode::Direct if is_negative => Operand::Constant,
            // Programs that are written without symbols reach their data by number.
            Mode::Direct if object.is_some_and(|object| is_hex && !is_in_string() || !object.has_label) => {
                Operand::Other
            }
            Mode::Direct if target.index() < program.bytes.len() => Operand::Constant,
            Mode::Direct if name.is_some() && !is_hex && target.0 < LOWEST_SCRATCH => Operand::Constant,
            Mode::Direct if !is_hex || target.0 < LOWEST_SCRATCH => Operand::Doubtful,
            _ => Operand::Other,
        }
    }
}

/// The statements of one object.
struct Group<'p> {
    first: &'p Statement,
    label: Option<&'p str>,
    extent: Extent,
}

impl Group<'_> {
    /// Whether it is a written-out zero whose label nothing uses, and so ends the string before it.
    fn is_terminator(&self, program: &Program) -> bool {
        let is_used = self.label.and_then(|name| program.symbol(name)).is_some_and(|symbol| symbol.used);
        let is_written_out = matches!(self.first.head, Head::Dot(Dot::Byte | Dot::Word | Dot::Ascii));
        is_written_out && !is_used && program.bytes_of(self.first).iter().all(|&byte| byte == 0)
    }

    /// Whether it is one `.WORD`, `.BYTE` or `.ADDRSS`, of which a run may form a table.
    fn is_lone_cell(&self) -> bool {
        matches!(self.first.head, Head::Dot(Dot::Word | Dot::Byte | Dot::Addrss)) && self.extent == self.first.extent
    }
}

fn groups(program: &Program) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    // A label on an empty line names the data that follows.
    let mut label = None;
    for statement in program.statements.iter().filter(|statement| !statement.is(Dot::Equate)) {
        label = program.label_of(statement).or(label);
        if statement.extent.len == 0 {
            continue;
        }
        let carries_on = |last: &Group| {
            let is_full_array = last.label.and_then(|name| program.tags.globals.get(name)).is_some_and(|ty| {
                Cells::of(ty).are_several() && ty.size <= last.extent.len.into() && !last.first.is(Dot::Ascii)
            });
            let is_padding = last.first.is(Dot::Align) || statement.is(Dot::Align);
            last.extent.end() == statement.address() && !is_padding && !is_full_array
        };
        match (label.take(), groups.last_mut()) {
            _ if statement.is_instruction() => {}
            (None, Some(last)) if carries_on(last) => last.extent.len += statement.extent.len,
            (label, _) => groups.push(Group { first: statement, label, extent: statement.extent }),
        }
    }
    groups
}

fn objects(program: &Program) -> Vec<Object> {
    let groups = groups(program);
    let mut objects: Vec<Object> = Vec::with_capacity(groups.len());
    // Backward, since how far an object reaches depends on the one after it.
    for (index, group) in groups.iter().enumerate().rev() {
        let Group { first, label, extent } = *group;
        let ty = label.and_then(|name| program.tags.globals.get(name));
        let next = groups.get(index + 1).zip(objects.last()).filter(|(next, _)| next.extent.start == extent.end());
        let joined = |more: Extent| Extent::new(extent.start, extent.len + more.len);
        let is_called_heap = label.is_some_and(|name| name.to_ascii_lowercase().contains("heap"));
        let is_last_block = extent.end().index() == program.bytes.len() && first.is(Dot::Block);
        let is_heap = is_last_block && (is_called_heap || extent.len <= 2 && ty.is_none());
        let in_table =
            next.filter(|(next, _)| group.is_lone_cell() && next.is_lone_cell() && next.first.head == first.head);
        let shape = match ty.map(Cells::of) {
            _ if is_heap && is_called_heap => Cells::Unknown,
            Some(Cells::OneByte) | None if extent.len == 1 && !first.is(Dot::Ascii) => Cells::OneByte,
            Some(Cells::OneByte) | None => Cells::Unknown,
            Some(_) if first.is(Dot::Ascii) => Cells::Several,
            Some(shape) => shape,
        };
        let text = next.filter(|(next, _)| next.is_terminator(program)).map_or(extent, |(next, _)| joined(next.extent));
        let reach = match in_table {
            Some((_, next)) => next.reach.map(joined),
            None if first.is(Dot::Ascii) => Some(text),
            None => (!is_heap).then_some(extent),
        };
        objects.push(Object { extent, reach, text, shape, ty: ty.cloned(), has_label: label.is_some() });
    }
    objects.reverse();
    objects
}
