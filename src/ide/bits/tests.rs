use super::{InstructionBits, InstructionForm, Notation, Number, Operator, Size, Sum};

fn forms(number: &Number) -> [(Notation, &str); 5] {
    [
        (Notation::Binary, &number.binary),
        (Notation::Hex, &number.hex),
        (Notation::Unsigned, &number.unsigned),
        (Notation::Signed, &number.signed),
        (Notation::Characters, &number.characters),
    ]
}

#[test]
fn a_number_is_shown_in_every_notation() {
    let byte = Number::read("-56", Notation::Signed, Size::Byte).unwrap();
    let texts = forms(&byte).map(|(_, text)| text);
    assert_eq!(texts[..4], ["1100 1000", "C8", "200", "-56"]);

    let word = Number::read("A\\n", Notation::Characters, Size::Word).unwrap();
    let texts = forms(&word).map(|(_, text)| text);
    assert_eq!(
        texts,
        ["0100 0001 0000 1010", "410A", "16650", "16650", "A\\n"]
    );
}

#[test]
fn every_notation_reads_back_what_it_shows() {
    let bytes = (0..=0xFF).map(|value| (value, Size::Byte));
    let words = (0..=0xFFFF).step_by(97).map(|value| (value, Size::Word));

    for (value, size) in bytes.chain(words) {
        let number = Number::of(value, size);
        for (notation, text) in forms(&number) {
            let read = Number::read(text, notation, size).map(|it| it.value);
            assert_eq!(read, Ok(value), "{notation:?} {text}");
        }
    }
}

#[test]
fn what_does_not_fit_is_refused_with_its_reason() {
    for (text, notation, reason) in [
        ("128", Notation::Signed, "from -128 to 127"),
        ("-1", Notation::Unsigned, "from 0 to 255"),
        ("1 0000 0000", Notation::Binary, "8 digits, but this has 9"),
        ("102", Notation::Binary, "`2` is not a binary digit"),
        ("0x100", Notation::Hex, "2 digits, but this has 3"),
        ("ab", Notation::Characters, "1 character, but this has 2"),
        ("€", Notation::Characters, "no code that fits"),
    ] {
        let error = Number::read(text, notation, Size::Byte).unwrap_err();
        assert!(error.to_string().contains(reason), "{text}: {error}");
    }
}

#[test]
fn the_flags_of_a_byte_sum_equal_those_of_wide_arithmetic() {
    for left in 0..=u8::MAX {
        for right in (0..=u8::MAX).step_by(5).chain([1, 127, 128]) {
            let (sum, carry) = left.overflowing_add(right);
            let (_, sum_overflows) = (left as i8).overflowing_add(right as i8);
            let (difference, borrow) = left.overflowing_sub(right);
            let (_, difference_overflows) = (left as i8).overflowing_sub(right as i8);

            for (operator, result, v, c) in [
                (Operator::Add, sum, sum_overflows, carry),
                (
                    Operator::Subtract,
                    difference,
                    difference_overflows,
                    !borrow,
                ),
            ] {
                let shown = Sum::of(left.into(), operator, right.into(), Size::Byte);
                assert_eq!(shown.result.value, u16::from(result));
                let flags = shown.flags.map(|flag| flag.is_set);
                assert_eq!(flags, [result >= 0x80, result == 0, v, c]);
            }
        }
    }
}

#[test]
fn carries_stand_over_the_columns_that_they_go_into() {
    let sum = Sum::of(0b0101_1100, Operator::Add, 0b0011_0110, Size::Byte);
    assert_eq!(sum.carries, "1111 1000");

    let difference = Sum::of(5, Operator::Subtract, 3, Size::Word);
    assert_eq!(difference.addend, "1111 1111 1111 1100");
    assert_eq!(difference.carries, "1111 1111 1111 1011");
}

fn fields(text: &str) -> Vec<String> {
    let instruction = InstructionBits::read(text, InstructionForm::Assembly).unwrap();
    let fields = instruction.fields.iter();
    fields
        .map(|it| format!("{} {}", it.name, it.bits))
        .collect()
}

#[test]
fn an_instruction_is_cut_into_the_fields_that_it_has() {
    let specifier = "operand specifier 0000 0000 0000 0110";

    assert_eq!(fields("MOVSPA"), ["opcode 00000011"]);
    assert_eq!(fields("NEGX"), ["opcode 0000100", "register 1"]);
    assert_eq!(
        fields("BRNE 6,x"),
        ["opcode 0001101", "addressing mode 1", specifier]
    );
    assert_eq!(
        fields("SUBSP 6,i"),
        ["opcode 01011", "addressing mode 000", specifier]
    );
    assert_eq!(
        fields("stbx 6,sf"),
        [
            "opcode 1111",
            "register 1",
            "addressing mode 100",
            specifier
        ]
    );
}

#[test]
fn every_opcode_goes_from_hex_to_the_other_forms_and_back() {
    for opcode in 0..=u8::MAX {
        let read = |hex: String| InstructionBits::read(&hex, InstructionForm::Hex);
        let unary = read(format!("{opcode:02x}"));
        let shown = unary
            .or_else(|_| read(format!("{opcode:02x}1234")))
            .unwrap();

        let from_bits = InstructionBits::read(&shown.binary, InstructionForm::Binary);
        assert_eq!(from_bits.unwrap().hex, shown.hex);

        let is_illegal = (shown.fields.iter()).any(|it| it.meaning.contains("does not allow"));
        let from_text = InstructionBits::read(&shown.assembly, InstructionForm::Assembly);
        let expected = (!is_illegal).then_some(shown.hex);
        assert_eq!(from_text.ok().map(|it| it.hex), expected);
    }
}

#[test]
fn what_is_not_one_instruction_is_refused_with_its_reason() {
    for (text, form, reason) in [
        ("C0 00", InstructionForm::Hex, "LDWA takes 6 digits"),
        ("1100", InstructionForm::Binary, "type 8 digits"),
        (".WORD 1", InstructionForm::Assembly, "one instruction"),
        ("STWA 1,i", InstructionForm::Assembly, "STWA allows"),
    ] {
        let error = InstructionBits::read(text, form).unwrap_err();
        assert!(error.to_string().contains(reason), "{text}: {error}");
    }
}
