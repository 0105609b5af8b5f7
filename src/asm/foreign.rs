//! Mnemonics of the neighbouring machines, which students copy from other editions of the book.

use crate::isa::{Instruction, Mnemonics};

/// A mnemonic of another machine.
pub struct ForeignMnemonic {
    pub machine: &'static str,
    /// What Pep/9 has for it, with the backticks of a message. An unknown macro has nothing.
    instead: Option<&'static str>,
}

/// Each row is a mnemonic, and what Pep/9 has instead.
const PEP8: [(&str, &str); 20] = [
    ("LDA", "`LDWA`"),
    ("LDX", "`LDWX`"),
    ("STA", "`STWA`"),
    ("STX", "`STWX`"),
    ("CPA", "`CPWA`"),
    ("CPX", "`CPWX`"),
    ("LDBYTEA", "`LDBA`"),
    ("LDBYTEX", "`LDBX`"),
    ("STBYTEA", "`STBA`"),
    ("STBYTEX", "`STBX`"),
    ("CHARI", "`LDBA charIn,d` and then `STBA`"),
    ("CHARO", "`LDBA` and then `STBA charOut,d`"),
    ("RET0", "`RET`"),
    ("RET1", "`ADDSP 1,i` and then `RET`"),
    ("RET2", "`ADDSP 2,i` and then `RET`"),
    ("RET3", "`ADDSP 3,i` and then `RET`"),
    ("RET4", "`ADDSP 4,i` and then `RET`"),
    ("RET5", "`ADDSP 5,i` and then `RET`"),
    ("RET6", "`ADDSP 6,i` and then `RET`"),
    ("RET7", "`ADDSP 7,i` and then `RET`"),
];

const PEP10: [(&str, &str); 11] = [
    ("@DECI", "`DECI`"),
    ("@DECO", "`DECO`"),
    ("@HEXO", "`HEXO`"),
    ("@STRO", "`STRO`"),
    ("@CHARI", "`LDBA charIn,d` and then `STBA`"),
    ("@CHARO", "`LDBA` and then `STBA charOut,d`"),
    ("@MALLOC", "`CALL malloc`"),
    ("SRET", "`RETTR`"),
    ("SCALL", "`DECI`, `DECO`, `HEXO` or `STRO`"),
    ("XORA", "`ORA`, `ANDA` and `NOTA`"),
    ("XORX", "`ORX`, `ANDX` and `NOTX`"),
];

impl ForeignMnemonic {
    pub fn named(word: &str) -> Option<Self> {
        for (machine, table) in [("Pep/8", &PEP8[..]), ("Pep/10", &PEP10[..])] {
            for &(name, instead) in table {
                if name.eq_ignore_ascii_case(word) {
                    return Some(Self {
                        machine,
                        instead: Some(instead),
                    });
                }
            }
        }

        let is_macro = word.starts_with('@');
        is_macro.then_some(Self {
            machine: "Pep/10",
            instead: None,
        })
    }

    pub fn help(&self) -> String {
        match self.instead {
            Some(instead) => format!("in Pep/9, use {instead}"),
            None => "Pep/9 has no macros".into(),
        }
    }

    /// The instruction of Pep/9 that does the same, if one alone does.
    pub fn equivalent(&self, mnemonics: &Mnemonics) -> Option<&'static Instruction> {
        mnemonics.find(self.instead?.trim_matches('`'))
    }
}
