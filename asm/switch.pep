;Names a season by its number, with a jump table: a switch statement.
         BR      main
season:  .BLOCK  2           ;#2d

main:    STRO    ask,d
         DECI    season,d
         LDWX    season,d    ;the table has entries for 0 to 3 only
         BRLT    other
         CPWX    3,i
         BRGT    other
         ASLX                ;each entry takes two bytes
         BR      table,x
table:   .ADDRSS case0
         .ADDRSS case1
         .ADDRSS case2
         .ADDRSS case3
case0:   STRO    winter,d
         BR      done
case1:   STRO    spring,d
         BR      done
case2:   STRO    summer,d
         BR      done
case3:   STRO    autumn,d
         BR      done
other:   STRO    none,d
done:    STOP
ask:     .ASCII  "Season (0 to 3): \x00"
winter:  .ASCII  "winter\n\x00"
spring:  .ASCII  "spring\n\x00"
summer:  .ASCII  "summer\n\x00"
autumn:  .ASCII  "autumn\n\x00"
none:    .ASCII  "no such season\n\x00"
         .END
