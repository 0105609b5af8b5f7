//! What `flow` says about each byte of the program, laid out for a quick look. For object code it says nothing.

use crate::flow::{Meaning, Object};
use crate::image::Image;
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
    /// For an opcode.
    meaning: Meaning,
}

#[derive(Default)]
pub struct Layout {
    bytes: Vec<Byte>,
    pub objects: Vec<Object>,
    pub heap_start: Option<Address>,
}

impl Layout {
    pub fn of(image: &Image) -> Self {
        let Some((program, flow)) = image
            .program
            .as_ref()
            .and_then(|program| Some((program, image.model()?.flow)))
        else {
            return Self::default();
        };
        let mut bytes = vec![Byte::default(); program.bytes.len()];
        for (object, extent) in (0..).zip(flow.data.objects.iter().map(|object| object.extent)) {
            extent.addresses().for_each(|address| {
                bytes[address.index()] = Byte {
                    content: Content::Data,
                    object,
                    meaning: Meaning::Other,
                }
            });
        }
        for (statement, &meaning) in program
            .statements
            .iter()
            .zip(&flow.meanings)
            .filter(|(it, _)| it.is_instruction())
        {
            statement
                .extent
                .addresses()
                .for_each(|address| bytes[address.index()].content = Content::Specifier);
            bytes[statement.address().index()] = Byte {
                content: Content::Opcode,
                object: 0,
                meaning,
            };
        }
        Self {
            bytes,
            objects: flow.data.objects.clone(),
            heap_start: flow.data.heap.map(|heap| heap.start),
        }
    }

    pub fn content(&self, address: Address) -> Content {
        self.bytes
            .get(address.index())
            .map_or(Content::Unknown, |byte| byte.content)
    }

    pub fn is_code(&self, address: Address) -> bool {
        matches!(self.content(address), Content::Opcode | Content::Specifier)
    }

    pub fn meaning(&self, instruction: Address) -> Meaning {
        self.bytes
            .get(instruction.index())
            .map_or(Meaning::Other, |byte| byte.meaning)
    }

    pub fn object_at(&self, address: Address) -> Option<&Object> {
        let byte = self
            .bytes
            .get(address.index())
            .filter(|byte| byte.content == Content::Data)?;
        Some(&self.objects[usize::from(byte.object)])
    }
}
