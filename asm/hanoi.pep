;Towers of Hanoi, without recursion.
;
;Asks five questions, then moves a pile of discs from one rod to another,
;one disc at a time and never a larger onto a smaller. Disc 1 is the smallest.
;
;The usual solution is recursive. To move n discs from one rod to another:
;   1. move n - 1 discs to the spare rod,
;   2. move the one disc that is left,
;   3. move the n - 1 discs from the spare rod on top of it.
;This program keeps those tasks on a stack of its own, the to-do stack, and
;works through it in a loop. No routine calls itself, directly or not.
;
;Every routine may change A, X and the flags. Its header says what it takes,
;what it gives, and what else it changes.
         BR      main

;======= Settings and constants
vertical:.EQUATE 1           ;1 draws the rods upright, 0 a line each
MAXDISCS:.EQUATE 15
RODS:    .EQUATE 3           ;the rods are numbered from 1
RODSUM:  .EQUATE 6           ;1 + 2 + 3: less two rods, it gives the third
NOWHERE: .EQUATE -1          ;stands for a negative or overlong number
NONE:    .EQUATE -2          ;a value that no answer has
EOT:     .EQUATE 4           ;what charIn gives after the last input
GAP:     .EQUATE 3           ;spaces between two cells of a picture
CELL:    .EQUATE 5           ;columns in a cell

;======= The answers
discs:   .BLOCK  2           ;how many discs there are #2d
source:  .BLOCK  2           ;the rod that they start on #2d
dest:    .BLOCK  2           ;the rod that they must end on #2d
verbose: .BLOCK  2           ;1 if each move is to be printed #2d
showAt:  .BLOCK  2           ;the move after which to draw the rods #2d

;======= The rods. Element 0 is the bottom disc, and an empty place holds 0.
rod1:    .BLOCK  30          ;#2d15a
rod2:    .BLOCK  30          ;#2d15a
rod3:    .BLOCK  30          ;#2d15a
heights: .BLOCK  6           ;how many discs each rod has #2d3a
rods:    .ADDRSS rod1        ;where each rod's array is
         .ADDRSS rod2
         .ADDRSS rod3
moves:   .BLOCK  2           ;moves made so far #2d

;======= The to-do stack. Task i is "move todoN[i] discs from rod todoFrom[i]
;to rod todoTo[i]". A split adds two tasks, so 15 discs need 1 + 2 * 14 places.
todoN:   .BLOCK  58          ;#2d29a
todoFrom:.BLOCK  58          ;#2d29a
todoTo:  .BLOCK  58          ;#2d29a
pending: .BLOCK  2           ;how many tasks are waiting #2d

;======= The task in hand: move size discs from rod from to rod to
size:    .BLOCK  2           ;#2d
from:    .BLOCK  2           ;#2d
to:      .BLOCK  2           ;#2d

;======= The input
ch:      .BYTE   ' '         ;the character read last, not yet used #1c

;******* main
main:    CALL    askAll
         CALL    setUp
         CALL    solve
         STRO    txtTotal,d
         DECO    moves,d
         CALL    newLine
         STOP

;=============================================================================
;The puzzle
;=============================================================================

;******* setUp: piles all the discs on the source rod, the largest first.
nextDisc:.EQUATE 0           ;local variable #2d
setUp:   SUBSP   2,i         ;push #nextDisc
         LDWA    discs,d     ;for (nextDisc = discs; nextDisc > 0; nextDisc--)
pile:    BREQ    endSetUp
         STWA    nextDisc,s
         LDWX    source,d    ;   putDisc(nextDisc, source)
         CALL    putDisc
         LDWA    nextDisc,s
         SUBA    1,i
         BR      pile
endSetUp:ADDSP   2,i         ;pop #nextDisc
         RET

;******* solve: moves every disc from rod source to rod dest.
;Starts with that one task, and ends when the to-do stack is empty.
solve:   LDWA    discs,d     ;with no discs there is nothing to do
         BREQ    endSolve
         STWA    -2,s        ;pushTask(discs, source, dest)
         LDWA    source,d
         STWA    -4,s
         LDWA    dest,d
         STWA    -6,s
         SUBSP   6,i         ;push #newN #newFrom #newTo
         CALL    pushTask
         ADDSP   6,i         ;pop #newTo #newFrom #newN
nextTask:LDWA    pending,d   ;while (pending > 0)
         BREQ    endSolve
         CALL    popTask
         LDWA    size,d      ;   if (size == 1)
         CPWA    1,i
         BRNE    tooMany
         CALL    moveDisc    ;      one disc can simply be moved
         BR      nextTask
tooMany: CALL    split       ;   else make three smaller tasks of it
         BR      nextTask
endSolve:RET

;******* split: replaces the task in hand with its three steps.
;They are pushed last step first, so that the first is popped first.
spare:   .EQUATE 0           ;local variable #2d
split:   SUBSP   2,i         ;push #spare
         LDWA    RODSUM,i    ;spare = 6 - from - to
         SUBA    from,d
         SUBA    to,d
         STWA    spare,s
         LDWA    size,d      ;step 3: pushTask(size - 1, spare, to)
         SUBA    1,i
         STWA    -2,s
         LDWA    spare,s
         STWA    -4,s
         LDWA    to,d
         STWA    -6,s
         SUBSP   6,i         ;push #newN #newFrom #newTo
         CALL    pushTask
         ADDSP   6,i         ;pop #newTo #newFrom #newN
         LDWA    1,i         ;step 2: pushTask(1, from, to)
         STWA    -2,s
         LDWA    from,d
         STWA    -4,s
         LDWA    to,d
         STWA    -6,s
         SUBSP   6,i         ;push #newN #newFrom #newTo
         CALL    pushTask
         ADDSP   6,i         ;pop #newTo #newFrom #newN
         LDWA    size,d      ;step 1: pushTask(size - 1, from, spare)
         SUBA    1,i
         STWA    -2,s
         LDWA    from,d
         STWA    -4,s
         LDWA    spare,s
         STWA    -6,s
         SUBSP   6,i         ;push #newN #newFrom #newTo
         CALL    pushTask
         ADDSP   6,i         ;pop #newTo #newFrom #newN
         ADDSP   2,i         ;pop #spare
         RET

;******* pushTask(newN, newFrom, newTo): puts a task on the to-do stack.
newN:    .EQUATE 6           ;formal parameter #2d
newFrom: .EQUATE 4           ;formal parameter #2d
newTo:   .EQUATE 2           ;formal parameter #2d
pushTask:LDWX    pending,d
         ASLX                ;two bytes to an element
         LDWA    newN,s      ;todoN[pending] = newN, and so on
         STWA    todoN,x
         LDWA    newFrom,s
         STWA    todoFrom,x
         LDWA    newTo,s
         STWA    todoTo,x
         ASRX                ;pending++
         ADDX    1,i
         STWX    pending,d
         RET

;******* popTask: takes the top task off the to-do stack, which is not empty.
;Gives: the task in size, from and to.
popTask: LDWX    pending,d   ;pending--
         SUBX    1,i
         STWX    pending,d
         ASLX
         LDWA    todoN,x     ;size = todoN[pending], and so on
         STWA    size,d
         LDWA    todoFrom,x
         STWA    from,d
         LDWA    todoTo,x
         STWA    to,d
         RET

;******* moveDisc: moves the top disc of rod from to rod to, counts the move,
;and prints whatever the user asked to see.
moveDisc:LDWX    from,d      ;putDisc(takeDisc(from), to)
         CALL    takeDisc
         LDWX    to,d
         CALL    putDisc
         LDWA    verbose,d   ;if (verbose) print the move
         BREQ    tally
         STRO    txtMove,d
         DECO    from,d
         STRO    txtTo,d
         DECO    to,d
         CALL    newLine
tally:   LDWA    moves,d     ;moves++
         ADDA    1,i
         STWA    moves,d
         CPWA    showAt,d    ;if (moves == showAt) draw the rods
         BRNE    endMove
         CALL    showRods
endMove: RET

;******* takeDisc: lifts the top disc off a rod that is not empty.
;Takes: the rod's number in X. Gives: the disc in A.
taken:   .EQUATE 2           ;local variable #2d
takeRod: .EQUATE 0           ;local variable: the rod's array #2h
takeDisc:SUBSP   4,i         ;push #taken #takeRod
         SUBX    1,i         ;rod 1 is element 0
         ASLX
         LDWA    rods,x
         STWA    takeRod,s
         LDWA    heights,x   ;height--
         SUBA    1,i
         STWA    heights,x
         LDWX    heights,x   ;taken = takeRod[height]
         ASLX
         LDWA    takeRod,sfx
         STWA    taken,s
         LDWA    0,i         ;takeRod[height] = 0
         STWA    takeRod,sfx
         LDWA    taken,s
         ADDSP   4,i         ;pop #takeRod #taken
         RET

;******* putDisc: puts a disc on top of a rod.
;Takes: the disc in A, and the rod's number in X.
placed:  .EQUATE 2           ;local variable #2d
putRod:  .EQUATE 0           ;local variable: the rod's array #2h
putDisc: SUBSP   4,i         ;push #placed #putRod
         STWA    placed,s
         SUBX    1,i         ;rod 1 is element 0
         ASLX
         LDWA    rods,x
         STWA    putRod,s
         LDWA    heights,x   ;height++
         ADDA    1,i
         STWA    heights,x
         LDWX    heights,x   ;putRod[height - 1] = placed
         SUBX    1,i
         ASLX
         LDWA    placed,s
         STWA    putRod,sfx
         ADDSP   4,i         ;pop #putRod #placed
         RET

;=============================================================================
;Drawing the rods
;=============================================================================

;******* showRods: prints the move's number, then the rods in the chosen layout.
showRods:STRO    txtAfter,d
         DECO    moves,d
         CALL    newLine
         LDWA    vertical,i
         BREQ    flat
         CALL    drawUp
         RET
flat:    CALL    drawFlat
         RET

;******* discAt: looks at one place on a rod.
;Takes: the rod's number in X, and in A a level, 0 at the bottom.
;Gives: the disc there in A, or 0 with Z set if there is none.
atLevel: .EQUATE 2           ;local variable #2d
atRod:   .EQUATE 0           ;local variable: the rod's array #2h
discAt:  SUBSP   4,i         ;push #atLevel #atRod
         STWA    atLevel,s
         SUBX    1,i
         ASLX
         LDWA    rods,x
         STWA    atRod,s
         LDWX    atLevel,s
         ASLX
         LDWA    atRod,sfx
         ADDSP   4,i         ;pop #atRod #atLevel
         RET

;******* drawUp: the vertical layout. A row for each level, then the labels.
rowLevel:.EQUATE 0           ;local variable #2d
drawUp:  SUBSP   2,i         ;push #rowLevel
         CALL    tallest     ;for (rowLevel = tallest() - 1; rowLevel >= 0; rowLevel--)
nextRow: SUBA    1,i
         BRLT    labels
         STWA    rowLevel,s
         CALL    drawRow     ;   drawRow(rowLevel)
         LDWA    rowLevel,s
         BR      nextRow
labels:  STRO    txtRods,d
         ADDSP   2,i         ;pop #rowLevel
         RET

;******* tallest: gives in A the height of the tallest pile.
tallest: LDWA    0,i
         LDWX    4,i         ;for each rod, the last first
tryRod:  CPWA    heights,x   ;   A = max(A, its height)
         BRGE    notMore
         LDWA    heights,x
notMore: SUBX    2,i
         BRGE    tryRod
         RET

;******* drawRow: prints one row of the vertical layout.
;Takes: the level in A. Spaces are owed until a disc follows them, so that
;none is left at the end of the line.
level:   .EQUATE 6           ;local variable #2d
column:  .EQUATE 4           ;local variable: the rod being drawn #2d
disc:    .EQUATE 2           ;local variable #2d
owed:    .EQUATE 0           ;local variable: spaces not yet printed #2d
drawRow: SUBSP   8,i         ;push #level #column #disc #owed
         STWA    level,s
         LDWA    CELL,i      ;owed = the first cell
         STWA    owed,s
         LDWX    1,i         ;for (column = 1; column <= RODS; column++)
nextCell:STWX    column,s
         LDWA    level,s     ;   disc = discAt(column, level)
         CALL    discAt
         BREQ    endCell     ;   if (disc != 0)
         STWA    disc,s
         LDWX    owed,s      ;      its digits replace the last spaces
         SUBX    1,i
         CPWA    10,i
         BRLT    padCell
         SUBX    1,i
padCell: CALL    spaces
         DECO    disc,s
         LDWA    0,i         ;      owed = 0
         STWA    owed,s
endCell: LDWA    owed,s      ;   owed += the gap and the next cell
         ADDA    GAP,i
         ADDA    CELL,i
         STWA    owed,s
         LDWX    column,s
         ADDX    1,i
         CPWX    RODS,i
         BRLE    nextCell
         CALL    newLine
         ADDSP   8,i         ;pop #owed #disc #column #level
         RET

;******* drawFlat: the horizontal layout. A line for each rod, bottom disc first.
flatRod: .EQUATE 4           ;local variable #2d
flatLvl: .EQUATE 2           ;local variable #2d
flatDisc:.EQUATE 0           ;local variable #2d
drawFlat:SUBSP   6,i         ;push #flatRod #flatLvl #flatDisc
         LDWX    1,i         ;for (flatRod = 1; flatRod <= RODS; flatRod++)
nextLine:STWX    flatRod,s
         STRO    txtRod,d
         DECO    flatRod,s
         LDWA    0,i         ;   for (flatLvl = 0; flatLvl < discs; flatLvl++)
nextLvl: CPWA    discs,d
         BRGE    endLine
         STWA    flatLvl,s
         LDWX    flatRod,s   ;      flatDisc = discAt(flatRod, flatLvl)
         CALL    discAt
         BREQ    endLine     ;      if there is none, break
         STWA    flatDisc,s
         LDBA    ' ',i
         STBA    charOut,d
         DECO    flatDisc,s
         LDWA    flatLvl,s
         ADDA    1,i
         BR      nextLvl
endLine: CALL    newLine
         LDWX    flatRod,s
         ADDX    1,i
         CPWX    RODS,i
         BRLE    nextLine
         ADDSP   6,i         ;pop #flatDisc #flatLvl #flatRod
         RET

;******* spaces: prints spaces. Takes: how many in X, at least 1.
spaces:  LDBA    ' ',i
oneSpace:STBA    charOut,d
         SUBX    1,i
         BRGT    oneSpace
         RET

;******* newLine: ends the line.
newLine: LDBA    '\n',i
         STBA    charOut,d
         RET

;=============================================================================
;The questions
;=============================================================================

;******* askAll: asks the five questions.
;Gives: discs, source, dest, verbose and showAt.
askAll:  LDWA    qDiscs,i    ;discs = askNum(&qDiscs, NONE)
         LDWX    NONE,i
         CALL    askNum
         STWA    discs,d
         LDWA    qSource,i   ;source = askNum(&qSource, NONE)
         LDWX    NONE,i
         CALL    askNum
         STWA    source,d
         LDWA    qDest,i     ;dest = askNum(&qDest, source)
         LDWX    source,d
         CALL    askNum
         STWA    dest,d
         CALL    askYesNo    ;verbose = askYesNo()
         STWA    verbose,d
         LDWA    qShowAt,i   ;showAt = askNum(&qShowAt, NONE)
         LDWX    NONE,i
         CALL    askNum
         STWA    showAt,d
         RET

;A question that has a number for its answer is a record with these fields.
prompt:  .EQUATE 0           ;the address of the question's text #2h
advice:  .EQUATE 2           ;the address of the reply to a bad answer #2h
lowest:  .EQUATE 4           ;the least good answer #2d
highest: .EQUATE 6           ;the greatest good answer #2d

;******* askNum: asks a question until the answer is good.
;Takes: the question's address in A, and in X one more value to refuse.
;Gives: the answer in A.
question:.EQUATE 4           ;local variable #2h
refused: .EQUATE 2           ;local variable #2d
text:    .EQUATE 0           ;local variable #2h
askNum:  SUBSP   6,i         ;push #question #refused #text
         STWA    question,s
         STWX    refused,s
askAgain:LDWX    prompt,i    ;print question->prompt
         LDWA    question,sfx
         STWA    text,s
         STRO    text,sf
         CALL    readNum
         CPWA    NONE,i      ;it must be a number,
         BREQ    badNum
         CPWA    refused,s   ;not the refused one,
         BREQ    badNum
         LDWX    lowest,i    ;and within the question's range
         CPWA    question,sfx
         BRLT    badNum
         LDWX    highest,i
         CPWA    question,sfx
         BRGT    badNum
         ADDSP   6,i         ;pop #text #refused #question
         RET
badNum:  LDWX    advice,i    ;print question->advice
         LDWA    question,sfx
         STWA    text,s
         STRO    text,sf
         CALL    dropLine
         BR      askAgain

;******* askYesNo: asks whether to show the moves, until the answer is y, yes,
;n or no, in either case. Gives: in A, 1 for yes and 0 for no.
askYesNo:STRO    askMoves,d
         CALL    skipGap
         LDBA    'y',i       ;"y",
         CALL    accept
         BRNE    tryNo
         LDBA    'e',i       ;which may go on with "es"
         CALL    accept
         BRNE    saidYes
         LDBA    's',i
         CALL    accept
         BRNE    badYesNo
saidYes: CALL    atGap
         BRNE    badYesNo
         LDWA    1,i
         RET
tryNo:   LDBA    'n',i       ;"n",
         CALL    accept
         BRNE    badYesNo
         LDBA    'o',i       ;which may go on with "o"
         CALL    accept
         CALL    atGap
         BRNE    badYesNo
         LDWA    0,i
         RET
badYesNo:STRO    badMoves,d
         CALL    dropLine
         BR      askYesNo

;=============================================================================
;Reading the input. DECI would halt on a bad answer and let 65539 pass for 3,
;so these routines read a character at a time, into ch.
;=============================================================================

;******* readNum: reads one answer as a decimal number, with or without a sign.
;Gives: in A the number if it is 0 to 32767, NOWHERE for any other number, and
;NONE if the answer is not a number.
value:   .EQUATE 1           ;local variable #2d
sign:    .EQUATE 0           ;local variable #1c
readNum: SUBSP   3,i         ;push #value #sign
         LDWA    0,i         ;value = 0
         STWA    value,s
         CALL    skipGap
         LDBA    ch,d        ;pass over a sign, and remember it
         STBA    sign,s
         CPBA    '+',i
         BREQ    passSign
         CPBA    '-',i
         BRNE    firstDig
passSign:CALL    nextChar
firstDig:CALL    digit       ;there must be at least one digit
         BRLT    notNum
addDigit:LDWA    value,s     ;do value = append(value, digit)
         CALL    append
         STWA    value,s
         CALL    nextChar
         CALL    digit       ;while (ch is a digit)
         BRGE    addDigit
         CALL    atGap       ;and the answer must end there
         BRNE    notNum
         LDWA    value,s     ;-0 is 0, and any other negative is NOWHERE
         BREQ    endNum
         LDBX    sign,s
         CPBX    '-',i
         BRNE    endNum
         LDWA    NOWHERE,i
         BR      endNum
notNum:  LDWA    NONE,i
endNum:  ADDSP   3,i         ;pop #sign #value
         RET

;******* append: puts one more digit on the end of a number.
;Takes: the number in A and the digit in X.
;Gives: 10 * A + X in A, or NOWHERE if A was that or the result is over 32767.
lastDig: .EQUATE 2           ;local variable #2d
twice:   .EQUATE 0           ;local variable #2d
append:  SUBSP   4,i         ;push #lastDig #twice
         STWX    lastDig,s
         CPWA    3276,i      ;ten times 3277 is already too large
         BRGT    tooLong
         ASLA
         BRLT    tooLong     ;it was NOWHERE
         STWA    twice,s
         ASLA                ;8 * A + 2 * A + the digit
         ASLA
         ADDA    twice,s
         ADDA    lastDig,s
         BRGE    endApp      ;32768 and 32769 wrap round to negative
tooLong: LDWA    NOWHERE,i
endApp:  ADDSP   4,i         ;pop #twice #lastDig
         RET

;******* digit: gives in X the value of the digit in ch. Sets N if it is none.
digit:   LDWX    0,i
         LDBX    ch,d
         CPWX    '9',i
         BRLE    toValue
         LDWX    0,i         ;too high: make it too low
toValue: SUBX    '0',i
         RET

;******* accept: passes over ch if it is a given letter, in either case.
;Takes: the lower-case letter in A. Gives: Z set if it was passed over.
letter:  .EQUATE 0           ;local variable #1c
accept:  SUBSP   1,i         ;push #letter
         STBA    letter,s
         LDBA    ch,d
         ORA     0x0020,i    ;this bit makes a capital lower case
         CPBA    letter,s
         BRNE    endAcc
         CALL    nextChar
         LDWA    0,i         ;set Z
endAcc:  ADDSP   1,i         ;pop #letter
         RET

;******* skipGap: reads on to the first character of the next answer.
;If the input ends first, says so and stops the program.
skipGap: CALL    atEnd
         BREQ    giveUp
         CALL    atGap
         BRNE    endSkip
         CALL    nextChar
         BR      skipGap
endSkip: RET
giveUp:  STRO    txtEnd,d
         STOP

;******* dropLine: reads on to the end of the line, or of the input.
dropLine:CALL    atEnd
         BREQ    endDrop
         CPBA    '\n',i
         BREQ    endDrop
         CALL    nextChar
         BR      dropLine
endDrop: RET

;******* atGap: sets Z if ch is white space or the end of the input.
atGap:   CALL    atEnd
         BREQ    endAtGap
         CPBA    ' ',i
         BREQ    endAtGap
         CPBA    '\t',i
         BREQ    endAtGap
         CPBA    '\r',i
         BREQ    endAtGap
         CPBA    '\n',i
endAtGap:RET

;******* atEnd: sets Z if the input has ended. Gives: ch in the low byte of A.
atEnd:   LDBA    ch,d        ;older tools give 0 in place of EOT
         BREQ    endAtEnd
         CPBA    EOT,i
endAtEnd:RET

;******* nextChar: reads the next character into ch.
nextChar:LDBA    charIn,d
         STBA    ch,d
         RET

;=============================================================================
;The question records, and the text
;=============================================================================
qDiscs:  .ADDRSS askDiscs
         .ADDRSS badDiscs
         .WORD   0
         .ADDRSS MAXDISCS
qSource: .ADDRSS askSrc
         .ADDRSS badSrc
         .WORD   1
         .ADDRSS RODS
qDest:   .ADDRSS askDest
         .ADDRSS badDest
         .WORD   1
         .ADDRSS RODS
qShowAt: .ADDRSS askShow
         .ADDRSS badShow
         .ADDRSS NOWHERE     ;any number will do
         .WORD   32767

askDiscs:.ASCII  "Number of discs (<16): \x00"
askSrc:  .ASCII  "Source rod (1,2,3): \x00"
askDest: .ASCII  "Destination rod (1,2,3): \x00"
askMoves:.ASCII  "Show moves? (y/n): \x00"
askShow: .ASCII  "Show discs after move k: \x00"
badDiscs:.ASCII  "Please enter a number from 0 to 15.\n\x00"
badSrc:  .ASCII  "Please enter 1, 2 or 3.\n\x00"
badDest: .ASCII  "Please enter 1, 2 or 3, but not the source rod.\n\x00"
badMoves:.ASCII  "Please enter y or n.\n\x00"
badShow: .ASCII  "Please enter a whole number.\n\x00"
txtEnd:  .ASCII  "\nNo more input.\n\x00"
txtMove: .ASCII  "move disc on rod \x00"
txtTo:   .ASCII  " to rod \x00"
txtAfter:.ASCII  "After move \x00"
txtRods: .ASCII  "Rod 1   Rod 2   Rod 3\n\x00"
txtRod:  .ASCII  "Rod: \x00"
txtTotal:.ASCII  "Total moves: \x00"
         .END
