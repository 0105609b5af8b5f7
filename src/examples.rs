//! The Pep/9 programs that are built into the binary.

pub struct Example {
    pub name: &'static str,
    pub summary: &'static str,
    /// The chapter of the textbook that it goes with.
    pub chapter: u8,
    pub text: &'static str,
}

pub const HANOI: Example = Example {
    name: "hanoi",
    summary: "the Towers of Hanoi, without recursion",
    chapter: 6,
    text: include_str!("../asm/hanoi.pep"),
};

pub const OS: Example = Example {
    name: "os",
    summary: "an operating system to add your own traps to",
    chapter: 8,
    text: include_str!("../asm/os.pep"),
};

pub const HELLO: Example = Example {
    name: "hello",
    summary: "a first program: a greeting and a loop",
    chapter: 5,
    text: include_str!("../asm/hello.pep"),
};

const RECURSION: Example = Example {
    name: "recursion",
    summary: "a routine that calls itself, with a parameter and a result",
    chapter: 6,
    text: include_str!("../asm/recursion.pep"),
};

const LIST: Example = Example {
    name: "list",
    summary: "a linked list on the heap, with malloc",
    chapter: 6,
    text: include_str!("../asm/list.pep"),
};

const SWITCH: Example = Example {
    name: "switch",
    summary: "a jump table",
    chapter: 6,
    text: include_str!("../asm/switch.pep"),
};

pub const ALL: [Example; 6] = [HELLO, RECURSION, LIST, SWITCH, HANOI, OS];

pub const MICROCODE: [Example; 2] = [
    Example {
        name: "addsp",
        summary: "microcode for ADDSP in direct mode, on the one-byte bus",
        chapter: 12,
        text: include_str!("../asm/addsp.pepcpu"),
    },
    Example {
        name: "stbx",
        summary: "microcode for STBX in direct mode, on the two-byte bus",
        chapter: 12,
        text: include_str!("../asm/stbx.pepcpu"),
    },
];
