;Adds up the numbers from 1 to n by recursion: sum(n) = n + sum(n - 1).
;Step into it, and watch a frame go on the stack for each call.
         BR      main

;******* int sum(int n)
result:  .EQUATE 4           ;returned value #2d
n:       .EQUATE 2           ;formal parameter #2d
sum:     LDWA    n,s         ;if (n <= 0) return 0
         BRGT    deeper
         LDWA    0,i
         BR      give
deeper:  SUBA    1,i         ;sum(n - 1)
         STWA    -4,s
         SUBSP   4,i         ;push #result #n
         CALL    sum
         ADDSP   4,i         ;pop #n #result
         LDWA    -2,s        ;return n + that
         ADDA    n,s
give:    STWA    result,s
         RET

;******* main
limit:   .EQUATE 0           ;local variable #2d
main:    SUBSP   2,i         ;push #limit
         STRO    ask,d
         DECI    limit,s
         LDWA    limit,s     ;print sum(limit)
         STWA    -4,s
         SUBSP   4,i         ;push #result #n
         CALL    sum
         ADDSP   4,i         ;pop #n #result
         STRO    answer,d
         DECO    -2,s
         LDBA    '\n',i
         STBA    charOut,d
         ADDSP   2,i         ;pop #limit
         STOP
ask:     .ASCII  "Add up to: \x00"
answer:  .ASCII  "The sum is \x00"
         .END
