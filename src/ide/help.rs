//! What is known about each instruction, mode, dot command, trace tag and kind of mistake.

use crate::asm::{Dot, Head};
use crate::isa::{Decoded, INSTRUCTIONS, Instruction, Mnemonics, Mode, decode};
use crate::lint::Kind;

/// Each trace tag with its meaning. `#name` stands for any symbol tag.
pub const TAGS: [(&str, &str); 7] = [
    ("#2d", "a word, shown in decimal"),
    ("#2h", "a word, shown in hex, as suits a pointer"),
    ("#1c", "a byte, shown as a character"),
    ("#1d", "a byte, shown in decimal"),
    ("#1h", "a byte, shown in hex"),
    (
        "#2d6a",
        "an array: any of the five, then how many cells it has, then `a`",
    ),
    (
        "#name",
        "whatever type the .EQUATE called `name` has: for the cells of SUBSP and ADDSP, and a struct's fields",
    ),
];

pub struct ModeHelp {
    pub name: &'static str,
    /// `S` is the operand specifier, and `[a]` the word at address `a`.
    pub operand: &'static str,
    pub typical_use: &'static str,
}

pub fn mode(mode: Mode) -> ModeHelp {
    let (name, operand, typical_use) = match mode {
        Mode::Immediate => ("immediate", "S itself", "a constant"),
        Mode::Direct => ("direct", "at S", "a global variable"),
        Mode::Indirect => ("indirect", "at [S]", "through a global pointer"),
        Mode::Stack => (
            "stack-relative",
            "at SP + S",
            "a local variable or a parameter",
        ),
        Mode::StackDeferred => (
            "stack-relative deferred",
            "at [SP + S]",
            "through a pointer on the stack",
        ),
        Mode::Indexed => ("indexed", "at S + X", "an element of a global array"),
        Mode::StackIndexed => (
            "stack-indexed",
            "at SP + S + X",
            "an element of a local array",
        ),
        Mode::StackDeferredIndexed => (
            "stack-deferred indexed",
            "at [SP + S] + X",
            "an element of an array that was passed by its address",
        ),
    };
    ModeHelp {
        name,
        operand,
        typical_use,
    }
}

/// What it does, and an example.
pub fn dot(dot: Dot) -> (&'static str, &'static str) {
    match dot {
        Dot::Addrss => ("a symbol's value, as a word", "table:   .ADDRSS case0"),
        Dot::Align => ("zeros up to the next multiple of 2, 4 or 8", ".ALIGN  2"),
        Dot::Ascii => (
            r"the bytes of a string; add \x00 yourself for STRO",
            r#"msg:     .ASCII  "Hi\n\x00""#,
        ),
        Dot::Block => ("that many zero bytes", "total:   .BLOCK  2"),
        Dot::Burn => (
            "in an operating system, the address where ROM ends",
            ".BURN   0xFFFF",
        ),
        Dot::Byte => ("one byte with that value", "grade:   .BYTE   'A'"),
        Dot::End => (
            "the end of the program; it is required, and later lines are not read",
            ".END",
        ),
        Dot::Equate => (
            "no bytes: it names a constant, or an offset on the stack",
            "size:    .EQUATE 10",
        ),
        Dot::Word => ("one word with that value", "limit:   .WORD   100"),
    }
}

/// The opcode in binary, with `a` for each bit that the mode fills in.
pub fn bit_pattern(instruction: &Instruction) -> String {
    let mode_bits = if instruction.is_unary() {
        0
    } else if instruction.operation.jumps() {
        1
    } else {
        3
    };
    let bits =
        format!("{:08b}", instruction.opcode)[..8 - mode_bits].to_owned() + &"a".repeat(mode_bits);
    format!("{} {}", &bits[..4], &bits[4..])
}

pub fn summary(instruction: &Instruction, mnemonics: &Mnemonics) -> &'static str {
    if mnemonics.is_renamed(instruction) {
        "trap: whatever the operating system makes of it"
    } else {
        instruction.summary
    }
}

pub fn describe_instruction(instruction: &Instruction, mnemonics: &Mnemonics) -> String {
    let Instruction { opcode, flags, .. } = instruction;
    let modes = if instruction.is_unary() {
        "none: it takes no operand".into()
    } else {
        mnemonics.modes(instruction).to_string()
    };
    let flags = if flags.is_empty() {
        "none".into()
    } else {
        flags.to_string()
    };
    let summary = summary(instruction, mnemonics);
    format!(
        "{}: {summary}\nopcode: {opcode:02X} ({})\nmodes:  {modes}\nflags:  {flags}\n",
        mnemonics.name(instruction),
        bit_pattern(instruction)
    )
}

pub fn describe_mode(which: Mode) -> String {
    let ModeHelp {
        name,
        operand,
        typical_use,
    } = mode(which);
    let terms = if which.is_deferred() {
        ", and [a] is the word at address a"
    } else {
        ""
    };
    format!(
        "{which}: {name} addressing, number {:03b}\nThe operand is {operand}, \
            where S is the number in the instruction{terms}.\nUse: {typical_use}\n",
        which as u8
    )
}

pub fn describe_dot(which: Dot) -> String {
    let (summary, example) = dot(which);
    format!(
        "{}: {summary}\ntakes:   {}\nexample: {example}\n",
        which.name(),
        Head::Dot(which).accepted()
    )
}

pub fn describe_tag(tag: &str) -> Option<String> {
    let bare = tag.strip_prefix('#').unwrap_or(tag);
    let meaning = |tag: &str| {
        TAGS.iter()
            .find(|(known, _)| known[1..] == *tag)
            .map(|&(_, meaning)| meaning)
    };
    let array = || {
        let (cell, count) = bare.strip_suffix('a')?.split_at_checked(2)?;
        Some(format!(
            "an array of {} cells, each {}",
            count.parse::<u32>().ok()?,
            meaning(cell)?
        ))
    };
    let symbol = || {
        meaning("name").filter(|_| tag.starts_with('#') && bare.starts_with(char::is_alphabetic))
    };
    let meaning = array().or(meaning(bare)
        .filter(|_| bare != "name")
        .or_else(symbol)
        .map(String::from))?;
    Some(format!(
        "#{bare}: {meaning}\nA trace tag in a comment gives memory a type. It never changes the object code.\n"
    ))
}

/// Two hex digits, or eight bits.
fn parse_opcode(text: &str) -> Option<u8> {
    let joined = text.replace([' ', '_'], "");
    let after_prefix = joined.strip_prefix("0x").or(joined.strip_prefix("0X"));
    let digits = after_prefix.unwrap_or(&joined);

    let radix = match digits.len() {
        2 => 16,
        8 => 2,
        _ => return None,
    };
    u8::from_str_radix(digits, radix).ok()
}

fn describe_opcode(text: &str, mnemonics: &Mnemonics) -> Option<String> {
    let opcode = parse_opcode(text)?;
    let Decoded { instruction, mode } = decode(opcode);

    let (high, low) = (opcode >> 4, opcode & 0xF);
    let mnemonic = instruction.mnemonic;
    let heading = format!("{opcode:02X} ({high:04b} {low:04b}) is {mnemonic}");
    let details = describe_instruction(instruction, mnemonics);

    Some(if instruction.is_unary() {
        format!("{heading}\n\n{details}")
    } else if instruction.modes.contains(mode) {
        let mode_details = describe_mode(mode);
        format!("{heading} in mode {mode}\n\n{details}\n{mode_details}")
    } else {
        format!("{heading} in mode {mode}, which it does not allow\n\n{details}")
    })
}

/// Plain text about a kind of mistake, a mnemonic, an opcode, a mode, a dot command or a trace tag.
pub fn explain(topic: &str) -> Option<String> {
    let mnemonics = Mnemonics::default();
    let lesson = |kind: Kind| {
        format!(
            "{topic}: {}\n",
            kind.lesson()
                .lines()
                .filter(|line| !line.starts_with("```"))
                .collect::<Vec<_>>()
                .join("\n")
        )
    };
    (topic.parse().ok().map(lesson))
        .or_else(|| {
            mnemonics
                .find(topic)
                .map(|instruction| describe_instruction(instruction, &mnemonics))
        })
        .or_else(|| Mode::from_letters(topic.trim_start_matches(',')).map(describe_mode))
        .or_else(|| Dot::named(&format!(".{}", topic.trim_start_matches('.'))).map(describe_dot))
        .or_else(|| {
            // A shell takes `#` for a comment, so `2d` may be a tag as well as an opcode.
            let meanings: Vec<String> = [describe_tag(topic), describe_opcode(topic, &mnemonics)]
                .into_iter()
                .flatten()
                .collect();
            (!meanings.is_empty()).then(|| meanings.join("\n"))
        })
}

pub fn topics() -> impl Iterator<Item = &'static str> {
    Kind::ALL
        .map(|(_, name)| name)
        .into_iter()
        .chain(INSTRUCTIONS.iter().map(|it| it.mnemonic))
        .chain(Dot::ALL.map(Dot::name))
}
