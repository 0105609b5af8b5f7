;An operating system for Pep/9: a loader, and the seven traps.
;
;Run a program under it with    pep9 run --os os.pep program.pep
;
;To add an instruction, write its handler in place of doNOP0, doNOP1 or doNOP,
;and name it with an option such as  --trap NOP=MULA:i,d,s.  That option tells
;only the assembler. Give the same modes to NOP in the table `allowed` below,
;where i, d and s make 0x000B, or the trap handler refuses them.
;
;The ROM ends at the .BURN address and grows downward, so take as many bytes
;out of `unused` as you add if the ports are to stay at 0xFC15 and 0xFC16.

;======= RAM
userTop: .BLOCK  128         ;the user stack grows down from here; this is ours
sysTop:  .BLOCK  0           ;the system stack grows down from here
operand: .BLOCK  2           ;the address of the trap's operand
number:  .BLOCK  2           ;the number being read or printed
negative:.BLOCK  1           ;DECI: not 0 after a minus sign
state:   .BLOCK  1           ;DECI: the V bit. DECO: the digit being counted
charIn:  .BLOCK  1           ;the input port
charOut: .BLOCK  1           ;the output port

;======= ROM
         .BURN   0xFFFF

;******* The loader: copies object text from the input to address 0 upward,
;and stops at "zz" or at the end of the input.
loader:  LDWX    0,i         ;the next address to fill
loadByte:CALL    readHex
         ASLA                ;the first digit is the high half
         ASLA
         ASLA
         ASLA
         STWA    number,d
         CALL    readHex
         ORA     number,d
         STBA    0,x
         ADDX    1,i
         BR      loadByte
         .BLOCK  31          ;puts `trap` at its standard address

;******* The trap handler. The machine has saved these on the system stack,
;and RETTR restores them, so a handler gives a result by changing them.
savedFlg:.EQUATE 0           ;the flags, as 0000NZVC
savedA:  .EQUATE 1
savedX:  .EQUATE 3
savedPC: .EQUATE 5           ;the address after the trap instruction
savedSP: .EQUATE 7
opcode:  .EQUATE 9
trap:    LDBX    opcode,s    ;X starts as 0
         CPWX    0x0027,i    ;NOP0 and NOP1 have no operand
         BRLT    doNOP0
         BREQ    doNOP1
         SUBX    0x0028,i    ;the rest have eight opcodes each
         ASRX
         ASRX
         ANDX    0x000E,i
         STWX    number,d    ;this trap's place in the two tables below
         LDWA    allowed,x
         LDBX    opcode,s    ;the low three bits are the mode
         ANDX    0x0007,i
         ASLX
         ANDA    modeBit,x
         BREQ    badMode
         LDWA    savedPC,s   ;an immediate operand is the specifier itself
         SUBA    2,i
         STWA    operand,d
         LDWA    operand,n   ;every other mode starts from its value
         BR      byMode,x

;The modes that each trap allows, as a sum of the bits in modeBit.
allowed: .WORD   0x0001      ;NOP: i
         .WORD   0x00FE      ;DECI: all but i
         .WORD   0x00FF      ;DECO: all
         .WORD   0x00FF      ;HEXO: all
         .WORD   0x003E      ;STRO: d, n, s, sf, x
handlers:.ADDRSS doNOP
         .ADDRSS doDECI
         .ADDRSS doDECO
         .ADDRSS doHEXO
         .ADDRSS doSTRO
modeBit: .WORD   0x0001      ;i
         .WORD   0x0002      ;d
         .WORD   0x0004      ;n
         .WORD   0x0008      ;s
         .WORD   0x0010      ;sf
         .WORD   0x0020      ;x
         .WORD   0x0040      ;sx
         .WORD   0x0080      ;sfx
byMode:  .ADDRSS dispatch
         .ADDRSS modeD
         .ADDRSS modeN
         .ADDRSS modeS
         .ADDRSS modeSF
         .ADDRSS modeX
         .ADDRSS modeSX
         .ADDRSS modeSFX

;Each mode does its own first step, then shares the rest with a simpler one.
modeSFX: ADDA    savedSP,s
         STWA    operand,d
         LDWA    operand,n
         BR      modeX
modeSF:  ADDA    savedSP,s
modeN:   STWA    operand,d
         LDWA    operand,n
         BR      modeD
modeS:   ADDA    savedSP,s
         BR      modeD
modeSX:  ADDA    savedSP,s
modeX:   ADDA    savedX,s
modeD:   STWA    operand,d
dispatch:LDWX    number,d    ;a handler finds its operand at `operand,n`
         BR      handlers,x

;******* NOP0, NOP1 and NOP do nothing.
doNOP0:  RETTR
doNOP1:  RETTR
doNOP:   RETTR

;******* DECI: reads a decimal number into the operand, and sets N, Z and V.
doDECI:  LDWA    0,i
         STWA    number,d
         STBA    negative,d
         STBA    state,d
inBlank: LDBA    charIn,d    ;skip spaces and line feeds
         CPWA    ' ',i
         BREQ    inBlank
         CPWA    '\n',i
         BREQ    inBlank
         CPWA    '+',i       ;then one sign, if there is one
         BREQ    inSigned
         CPWA    '-',i
         BRNE    inFirst
         STBA    negative,d
inSigned:LDBA    charIn,d
inFirst: CALL    toDigit
         BRLT    badInput
inDigit: LDWX    number,d    ;ten times 3277 is too large already
         CPWX    3276,i
         BRLE    inTimes
         CALL    setV
inTimes: LDWX    number,d    ;number = 10 * number + the digit
         ASLX
         ASLX
         ADDX    number,d
         ASLX
         STWX    number,d
         ADDA    number,d
         STWA    number,d
         BRGE    inNext
         CALL    setV        ;it has passed 32767
inNext:  LDWA    0,i
         LDBA    charIn,d
         CALL    toDigit
         BRGE    inDigit
         LDWA    number,d
         LDBX    negative,d
         BREQ    inStore
         NEGA
         BRV     inLowest    ;only 0x8000 is its own negative
         BR      inStore
inLowest:LDBX    0,i         ;and -32768 does fit
         STBX    state,d
inStore: STWA    operand,n
         STWA    number,d
         LDBX    savedFlg,s  ;keep C, then add V, Z and N
         ANDX    0x0001,i
         LDBA    state,d
         BREQ    inSign
         ORX     0x0002,i
inSign:  LDWA    number,d
         BRGT    inDone
         BRLT    inMinus
         ORX     0x0004,i
         BR      inDone
inMinus: ORX     0x0008,i
inDone:  STBX    savedFlg,s
         RETTR

;Turns the character in A into its value as a digit. Sets N if it is none.
toDigit: CPWA    '9',i
         BRLE    toValue
         LDWA    0,i
toValue: SUBA    '0',i
         RET

;Notes that the number is too large. Keeps A.
setV:    LDBX    1,i
         STBX    state,d
         RET

;******* DECO: prints the operand in signed decimal.
doDECO:  LDWA    operand,n
         BRGE    outSize
         LDBX    '-',i
         STBX    charOut,d
         NEGA                ;-32768 stays 0x8000, which is right unsigned
outSize: LDWX    0,i         ;find the first power of ten that fits
         ORA     0,i
         BRLT    outDigit
outSkip: CPWA    powers,x
         BRGE    outDigit
         ADDX    2,i
         CPWX    8,i         ;the units are always printed
         BRLT    outSkip
outDigit:STWA    number,d    ;count how often this power goes into it
         LDBA    '0',i
outCount:STBA    state,d
         LDWA    number,d
         SUBA    powers,x
         BRLT    outPrint
         STWA    number,d
         LDBA    state,d
         ADDA    1,i
         BR      outCount
outPrint:LDBA    state,d
         STBA    charOut,d
         LDWA    number,d
         ADDX    2,i
         CPWX    8,i
         BRLE    outDigit
         RETTR
powers:  .WORD   10000
         .WORD   1000
         .WORD   100
         .WORD   10
         .WORD   1

;******* HEXO: prints the operand as four hex digits.
doHEXO:  LDWA    operand,n
         LDWX    4,i
hexNext: STBX    state,d     ;digits still to print
         LDWX    0,i         ;shift the top four bits of A into X
         CALL    twoBits
         CALL    twoBits
         LDBX    hexChars,x
         STBX    charOut,d
         LDBX    state,d
         SUBX    1,i
         BRGT    hexNext
         RETTR
hexChars:.ASCII  "0123456789ABCDEF"

;Shifts two bits from the top of A into the bottom of X. It avoids ROLX,
;which the official tools get wrong.
twoBits: CALL    oneBit      ;and falls into it for the second
oneBit:  ASLX
         ASLA
         BRC     bitSet
         RET
bitSet:  ADDX    1,i
         RET

;******* STRO: prints the bytes from the operand up to a zero.
doSTRO:  LDWX    operand,d
         CALL    print
         RETTR

;Prints the string whose address is in X.
print:   LDBA    0,x
         BREQ    printEnd
         STBA    charOut,d
         ADDX    1,i
         BR      print
printEnd:RET

;******* The two errors print their text and halt the machine.
badMode: LDWX    txtMode,i
         BR      fail
badInput:LDWX    txtInput,i
fail:    CALL    print
         STOP
txtMode: .ASCII  "\nERROR: Invalid trap addressing mode.\x00"
txtInput:.ASCII  "\nERROR: Invalid DECI input\x00"

;******* For the loader: gives in A the value of the next hex digit of the
;input, or halts the machine if the object text is over.
readHex: LDWA    0,i
         LDBA    charIn,d
         CPWA    0x0004,i    ;the end of the input
         BRLE    loaded
         CPWA    ' ',i       ;white space
         BRLE    readHex
         CPWA    'z',i
         BREQ    loaded
         CPWA    '9',i
         BRLE    lowBits
         ADDA    9,i         ;'A' and 'a' both end in 1, and 1 + 9 is 10
lowBits: ANDA    0x000F,i
         RET
loaded:  STOP

unused:  .BLOCK  294         ;room for your own handlers

;******* The vectors, which must be the last twelve bytes
         .ADDRSS userTop
         .ADDRSS sysTop
         .ADDRSS charIn
         .ADDRSS charOut
         .ADDRSS loader
         .ADDRSS trap
         .END
