;Reads numbers until a 0, keeps them in a linked list on the heap,
;and prints them last first.
         BR      main

;******* struct link
value:   .EQUATE 0           ;field #2d
older:   .EQUATE 2           ;field #2h

;******* main
newest:  .EQUATE 4           ;local variable #2h
at:      .EQUATE 2           ;local variable #2h
number:  .EQUATE 0           ;local variable #2d
main:    SUBSP   6,i         ;push #newest #at #number
         LDWA    0,i         ;the list is empty
         STWA    newest,s
         STRO    ask,d
read:    DECI    number,s    ;while (the next number is not 0)
         BREQ    print
         LDWA    4,i         ;   at = a new link
         CALL    malloc      ;   #value #older
         STWX    at,s
         LDWA    number,s    ;   at->value = number
         LDWX    value,i
         STWA    at,sfx
         LDWA    newest,s    ;   at->older = newest
         LDWX    older,i
         STWA    at,sfx
         LDWA    at,s        ;   newest = at
         STWA    newest,s
         BR      read
print:   LDWA    newest,s    ;for (at = newest; at != 0; at = at->older)
walk:    STWA    at,s
         BREQ    done
         LDWX    value,i     ;   print at->value
         DECO    at,sfx
         LDBA    '\n',i
         STBA    charOut,d
         LDWX    older,i
         LDWA    at,sfx
         BR      walk
done:    ADDSP   6,i         ;pop #number #at #newest
         STOP
ask:     .ASCII  "Numbers, then 0: \x00"

;******* malloc: takes a size in A, and gives the address of that many bytes in X.
malloc:  ADDA    unused,d
         LDWX    unused,d
         STWA    unused,d
         RET
unused:  .ADDRSS heap        ;where the next object will start
heap:    .BLOCK  1           ;the heap grows up from here, so this comes last
         .END
