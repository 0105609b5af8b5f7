//! The mistakes that can be planted. Each is the change or the loss of one line.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    /// The ADDSP before RET is left out.
    LocalsNotPopped,
    /// The ADDSP after a CALL is left out.
    ArgumentsNotPopped,
    ArgumentNotStored,
    /// BR for CALL.
    BranchForCall,
    NoReturn,
    NoStop,
    /// The store before a loop is left out.
    CounterNotSet,
    /// The store at the end of a turn is left out.
    CounterNotStored,
    /// BRLE for BRLT.
    OneTurnTooMany,
    /// The ASLX before an element is left out.
    IndexNotDoubled,
    /// The ASLX before a jump table is left out.
    CaseNotDoubled,
    /// Mode `i` for `d`.
    AddressForValue,
    /// Mode `d` for `i`, in an argument by reference.
    ValueForAddress,
    /// Mode `d` for `i`, on a number.
    ConstantAsAddress,
    /// Mode `d` for `s`.
    LocalAsGlobal,
    /// Mode `s` for `d`.
    GlobalAsLocal,
    /// Mode `d`, `s` or `sx` for `n`, `sf` or `sfx`.
    PointerNotFollowed,
    /// STBA for STWA.
    ByteForWord,
    /// STWA for STBA.
    WordForByte,
    NoTerminator,
}
