//! What `flow` says about each byte of the program, laid out for a quick look.
//! For object code it says nothing.

use crate::flow::{Meaning, Object};
use crate::image::{Image, Model};
use crate::isa::Address;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    Unknown,
    Opcode,
    Specifier,
    Data,
}

#[derive(Clone, Copy, Default)]
struct Byte {
    content: Content,
    /// For data, the index of its object.
    object: u16,
    /// For an opcode, what its operand stands for.
    meaning: Meaning,
}

#[derive(Default)]
pub struct Layout {
    /// By address.
    bytes: Vec<Byte>,
    pub objects: Vec<Object>,
    heap_start: Option<Address>,
}

impl Layout {
    pub fn of(image: &Image) -> Self {
        // Object code has a model too, but of a disassembly, which only guesses what is data.
        if image.program.is_none() {
            return Self::default();
        }
        let Some(Model { program, flow }) = image.model() else {
            return Self::default();
        };
        let mut bytes = vec![Byte::default(); program.bytes.len()];

        for (index, object) in (0..).zip(&flow.data.objects) {
            for address in object.extent.addresses() {
                bytes[address.index()].content = Content::Data;
                bytes[address.index()].object = index;
            }
        }

        for (statement, &meaning) in program.statements.iter().zip(&flow.meanings) {
            if !statement.is_instruction() {
                continue;
            }
            for address in statement.extent.addresses() {
                bytes[address.index()].content = Content::Specifier;
            }
            let opcode = &mut bytes[statement.address().index()];
            opcode.content = Content::Opcode;
            opcode.meaning = meaning;
        }

        Self {
            bytes,
            objects: flow.data.objects.clone(),
            heap_start: flow.data.heap.map(|heap| heap.start),
        }
    }

    fn byte(&self, address: Address) -> Byte {
        self.bytes.get(address.index()).copied().unwrap_or_default()
    }

    pub fn content(&self, address: Address) -> Content {
        self.byte(address).content
    }

    pub fn is_code(&self, address: Address) -> bool {
        matches!(self.content(address), Content::Opcode | Content::Specifier)
    }

    pub fn meaning(&self, instruction: Address) -> Meaning {
        self.byte(instruction).meaning
    }

    pub fn object_at(&self, address: Address) -> Option<&Object> {
        let byte = self.byte(address);
        (byte.content == Content::Data).then(|| &self.objects[usize::from(byte.object)])
    }

    /// Whether a heap that grows would reach `object`, or starts in it.
    pub fn is_in_way_of_heap(&self, object: &Object) -> bool {
        self.heap_start
            .is_some_and(|start| start <= object.extent.start)
    }

    /// Whether `address` is a byte of the program, outside the block that the heap starts in.
    pub fn is_off_limits_to_heap(&self, address: Address) -> bool {
        match self.object_at(address) {
            Some(object) => Some(object.extent.start) != self.heap_start,
            None => self.is_code(address),
        }
    }
}
