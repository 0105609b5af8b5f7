;Greets the world, then counts down from three.
         BR      main
count:   .WORD   3           ;numbers still to print #2d
hello:   .ASCII  "Hello, Pep/9!\n\x00"

main:    STRO    hello,d
loop:    DECO    count,d     ;do {
         LDBA    '\n',i      ;   print count on a line
         STBA    charOut,d
         LDWA    count,d     ;   count--
         SUBA    1,i
         STWA    count,d
         BRGT    loop        ;} while (count > 0)
         STOP
         .END
