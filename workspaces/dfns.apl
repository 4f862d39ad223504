⍝ Everyday functions and operators, with the names, arguments and results of Dyalog's dfns.
⍝ Each stands alone, so that it can be copied alone: 'pmat' 'cmat'⎕CY'dfns'.
⍝ In the examples, ←→ means "gives", and ⎕IO is 1.

⍝ ── Ranges and arrangements ─────────────────────────────────────────────────

to←{
    ⍝ The numbers from ⍺ to ⍵, up or down. If ⍺ is the first two, they set the step.
    ⍝     5 7 to 13 ←→ 5 7 9 11 13
    ⎕IO ⎕ML ⎕CT←0 1 1E¯14
    (first last)←⊃¨⍺ ⍵
    step←{2=≢⍵:-/⌽⍵ ⋄ ×last-first}⍺
    step=0:,first
    first+step×⍳0⌈1+⌊(last-first)÷step
}

iotag←{
    ⍝ A wider ⍳. A scalar ⍺ gives the numbers or letters from ⍺ to ⍵, which may have a step too.
    ⍝ Any other ⍺ is searched, as by ⍳. With no ⍺, it counts to ⍵: a number of any sign or a letter.
    ⍝     12 iotag 3 3 ←→ 12 9 6 3
    ⍝     iotag 'd' ←→ 'abcd'
    ⎕ML←1
    IsText←{' '≡⊃0⍴⍵}
    Between←{
        ⎕IO ⎕CT←0 1E¯14
        (last step)←2↑⍵,1
        IsText ⍺:⎕UCS(⎕UCS ⍺)∇(⎕UCS last),step
        ⍺+(×last-⍺)×(|step)×⍳1+⌊|(last-⍺)÷step
    }
    Count←{
        ~IsText ⍵:(×⍵)×⍳|⍵
        ⍵=' ':''
        (⊃((⎕UCS ⍵)≥⎕UCS'aA0')/'aA0')Between ⍵
    }
    0=⎕NC'⍺':⊃∘.,/Count¨,⍵
    0=≢⍴⍺:⍺ Between ⍵
    ⍺⍳⍵
}

pmat←{
    ⍝ Every permutation of ⍳⍵, one to a row, in ascending order.
    ⍝     pmat 2 ←→ 2 2⍴1 2 2 1
    ⎕ML←1
    Grow←{  ⍝ Each number leads in turn, and the shorter permutations ⍵ make room for it.
        shorter←⍵
        ⊃⍪/{⍵,shorter+shorter≥⍵}¨⍳1+⊃⌽⍴⍵
    }
    Grow⍣(⊃⍵)⊢1 0⍴0
}

cmat←{
    ⍝ Every choice of ⍺ numbers from ⍳⍵, one to a row, in ascending order.
    ⍝     2 cmat 3 ←→ 3 2⍴1 2 1 3 2 3
    ⎕ML←1
    (size n)←⊃¨⍺ ⍵
    size>n:0 size⍴0
    size=0:1 0⍴0
    Grow←{  ⍝ A number can lead any row that starts above it, and those rows come last.
        rows←⍵
        leaders←(size-1+⊃⌽⍴⍵)+⍳1+n-size
        ⊃⍪/leaders{⍺,⍵↓rows}¨((⊣/rows)⍳leaders+1)-⎕IO
    }
    Grow⍣(size-1)⍪(size-1)↓⍳n
}

⍝ ── Primes and divisors ─────────────────────────────────────────────────────

gcd←{
    ⍝ The greatest common divisor of the whole numbers ⍺ and ⍵.
    ⍝     12 gcd 18 ←→ 6
    ⎕CT←0
    ⍺∨⍵
}

lcm←{
    ⍝ The least common multiple of the whole numbers ⍺ and ⍵.
    ⍝     12 lcm 18 ←→ 36
    ⎕CT←0
    ⍺∧⍵
}

factors←{
    ⍝ The prime factors of ⍵, in ascending order.
    ⍝     factors 60 ←→ 2 2 3 5
    ⎕IO ⎕ML ⎕CT←0 1 0
    n←{⎕CT←1E¯14 ⋄ ⌊⍵}⊃⍵  ⍝ forgives a rounding error
    n>2*53:'the number is too large to be exact'⎕SIGNAL 11
    n<2:⍬
    0=2|n:2,∇ n÷2
    3{                    ⍝ ⍵ has no factor below ⍺. The odd numbers from ⍺ are tried a block at a time.
        ⍵<⍺×⍺:,⍵
        trials←⍺+2×⍳1E4⌊(100+⍺)⌊1+⌊0.5×(⍵*0.5)-⍺
        shares←⍵÷trials
        factor←⊃(shares=⌊shares)/trials
        factor=0:(⍺+2×≢trials)∇ ⍵
        factor,factor ∇ ⍵÷factor
    }n
}

sieve←{
    ⍝ The sieve of Eratosthenes: the primes, given the numbers ⍵ from 2 up.
    ⍝     sieve 2 3 4 5 6 7 8 9 ←→ 2 3 5 7
    ⎕ML ⎕CT←1 0
    ⍺←⍬  ⍝ the primes so far
    rest←1↓,⍵
    multiples←0=(⊃⍵)|rest
    ∨/multiples:(⍺,⊃⍵)∇(~multiples)/rest
    ⍺,⍵
}

pco←{
    ⍝ Primes. pco ⍵ is the ⍵th prime, counting from ⎕IO. A left argument asks something else:
    ⍝      1  is ⍵ prime?          0  is ⍵ not prime?       ¯1  how many primes are below ⍵?
    ⍝      4  the next prime      ¯4  the prime before       3  the prime factors
    ⍝      2  the distinct prime factors over their powers
    ⍝     10  for ⍵ of m n: is each of m, m+1 … n-1 prime?
    ⍝     pco 1 2 3 4 ←→ 2 3 5 7
    ⍝     2 pco 144 ←→ 2 2⍴2 3 4 2
    ⍺←⍬
    origin←⎕IO
    ⎕IO ⎕ML ⎕CT←0 1 0
    ⍝ Programs often test one small number at a time.
    ((⍺≡0)∨⍺≡1)∧(0=≡⍵)∧⍵≡¯1E8⌈1E8⌊⌊⍵:⍺=(⍵>1)∧~0∊(2↓⍳1+⌊(|⍵)*0.5)|⍵
    Whole←{⎕CT←1E¯14 ⋄ ⌊⍵}                           ⍝ forgives a rounding error
    Sieve←{                                          ⍝ Is each number from ⍺ up to, but not including, ⍵ a prime?
        from←⍺
        size←0⌈⍵-⍺
        is←(-size)↑(0⌈⍵-2⌈⍺)⍴1
        ⍵≤4:is
        Strike←{
            start←(⍵|-from)⌈(⍵×⍵)-from
            ⍵<200:0⊣is∧←~(-size)↑(0⌈size-start)⍴⍵↑1  ⍝ A pattern is quicker for a small prime.
            is[start+⍵×⍳0⌈⌈(size-start)÷⍵]←0
            0
        }
        _←Strike¨⍸0 ∇ 1+⌊⍵*0.5
        is
    }
    Least←{                                          ⍝ The least factor of ⍵, given that it has no odd one below ⍺.
        0=2|⍵:2
        ⍵<⍺×⍺:⍵
        trials←⍺+2×⍳1E4⌊(100+⍺)⌊1+⌊0.5×(⍵*0.5)-⍺
        shares←⍵÷trials
        factor←⊃(shares=⌊shares)/trials
        factor>0:factor
        (⍺+2×≢trials)∇ ⍵
    }
    Factors←{
        ⍵=1:⍬
        factor←⍺ Least ⍵
        factor,(3⌈factor)∇ ⍵÷factor
    }
    Powers←{                                         ⍝ The factors ⍵ are in order, so each power is the length of a run.
        starts←⍸≠⍵
        ↑(∪⍵)(¯2-/starts,≢⍵)
    }
    IsPrime←{                                        ⍝ One sieve serves many numbers, but a few are quicker to divide.
        n←1⌈⍵
        (low high)←(⌊/,n),1+⌈/,n
        work←(high-low)+500×high*0.5
        work<1E9⌊(≢,n)×1E3+high*0.5:(low Sieve high)[n-low]
        (n>1)∧n=3 Least¨n
    }
    Seek←{                                           ⍝ Moves each of ⍵ by steps of ⍺ until it is a prime.
        busy←~IsPrime ⍵
        ~∨/busy:⍵
        (⍺ ∇ ⍺+busy/⍵)@(⍸busy)⊢⍵
    }
    Nth←{                                            ⍝ Rosser's theorem says how far to sieve.
        n←6⌈1+⌈/0,,⍵
        (⍸0 Sieve⌈n×(⍟n)+⍟⍟n)[⍵]
    }
    Refuse←{⍵ ⎕SIGNAL 11}
    n←Whole ⍵
    (⍺≡⍬)∧∨/,n<origin:Refuse'the primes are counted from ',⍕origin
    ⍺≡⍬:Nth ⍵-origin
    task←⊃⍺
    ~task∊¯4 ¯1 0 1 2 3 4 10:Refuse'the left argument must be one of ¯4 ¯1 0 1 2 3 4 10'
    task=10:⊃Sieve/-Whole-⍵
    0∊⍴n:(⍴n)⍴0
    ∨/,n>2*53:Refuse'the number is too large to be exact'
    up←-Whole-⍵
    task∊0 1:task=(n=up)∧IsPrime n
    task=¯1:1+(⍸0 Sieve 3⌈⌈/,up)⍸up-1
    task=4:(⍴n)⍴1 Seek,2⌈n+1
    (task=¯4)∧∨/,up≤2:Refuse'there is no prime below 2'
    task=¯4:(⍴n)⍴¯1 Seek,up-1
    ∨/,(n≠up)∨n<1:Refuse'only a positive whole number has prime factors'
    1=≢,n:Powers⍣(task=2)⊢3 Factors⊃n
    ↑Powers⍣(task=2)¨3 Factors¨n
}

⍝ ── Long numbers ────────────────────────────────────────────────────────────
⍝ Both operators work in base 1E6, on vectors with the lowest place first and no zeros at the top.
⍝ They tell which function ⍺⍺ is by what it makes of two small numbers.

big←{
    ⍝ Arithmetic on whole numbers of any length, given as numbers or text. The result is text.
    ⍝ ⍺⍺ is one of + - × ÷ |, or a comparison, which gives 0 or 1. With no ⍺, it is + - × or |.
    ⍝     '¯99999999999999999999' -big 1 ←→ '¯100000000000000000000'
    ⎕IO ⎕ML ⎕CT ⎕FR←0 1 0 645
    Refuse←{⍵ ⎕SIGNAL 11}
    Carry←{
        over←⌊⍵÷1E6
        ∨/over≠0:∇((⍵-over×1E6),0)+0,over
        (-(⌽⍵≠0)⍳1)↓⍵
    }
    Read←{                       ⍝ the sign, and the places
        (1=≢⍵)∧0≡⊃0⍴⍵:(×⊃⍵)(Carry|Exact ⍵)
        text←⍵~' '
        minus←(⊃text)∊'¯-'
        digits←⎕D⍳minus↓text
        10∊digits:Refuse'each argument must be one whole number'
        count←⌈(≢digits)÷6
        places←Carry⌽10⊥⍉count 6⍴(-6×count)↑digits
        ((×≢places)×¯1*minus)places
    }
    Exact←{
        ⎕CT←1E¯14
        (⍵=⌊⍵)∧(|⍵)≤2*53:⌊⍵
        Refuse'a number must be whole, and written as text if it is above 2*53'
    }
    Write←{
        0=≢⍵:,'0'
        digits←,⍉(6⍴10)⊤⌽⍵
        ((⍺<0)/'¯'),⎕D[(∨\digits≠0)/digits]
    }
    Sum←{n←(≢⍺)⌈≢⍵ ⋄ (n↑⍺)+n↑⍵}  ⍝ place by place, with nothing carried
    Sign←{×⊃⌽⍵~0}                ⍝ The highest place that is not 0 decides.
    Settle←{sign←Sign ⍵ ⋄ sign Write Carry sign×⍵}
    Times←{                      ⍝ Long multiplication, in strips narrow enough to add up exactly.
        (≢⍺)>≢⍵:⍵ ∇ ⍺
        1≥≢⍺:Carry ⍵×⊃⍺
        100<≢⍺:Carry((100↑⍺)∇ ⍵)Sum(100⍴0),(100↓⍺)∇ ⍵
        Carry+⌿(-⍳≢⍺)⌽⍺∘.×⍵,0×⍺
    }
    Divide←{                     ⍝ The quotient and remainder. Each guess, from the top places, is never too large.
        divisor←⍵
        Top←{1E6⊥3↑⌽⍵}
        ⍬{
            0>Sign ⍵ Sum-divisor:(Carry ⍺)⍵
            ratio←(1-1E¯11)×(Top ⍵)÷Top divisor
            gap←(≢⍵)-≢divisor
            shift←0⌈gap-ratio<1E3
            guess←1⌈⌊ratio×1E6*gap-shift
            (⍺ Sum(shift⍴0),guess)∇ Carry ⍵ Sum(shift⍴0),-guess×divisor
        }⍺
    }
    (ySign y)←Read∊⍵
    0=⎕NC'⍺':⍺⍺{
        ¯1=⍺⍺ ¯2:ySign Write(|ySign)⍴1
        2=|⍺⍺ ¯2:(⍺⍺ ySign)Write y
        Refuse'with one argument, the operand must be one of + - × |'
    }0
    (xSign x)←Read∊⍺
    task←'+-×÷|?'⊃⍨16 ¯4 60 0.6 4⍳6 ⍺⍺ 10
    task='+':Settle(xSign×x)Sum ySign×y
    task='-':Settle(xSign×x)Sum-ySign×y
    task='×':(xSign×ySign)Write x Times y
    (task='÷')∧ySign=0:Refuse'divide by zero'
    task='÷':(xSign×ySign)Write⊃x Divide y
    (task='|')∧xSign=0:ySign Write y
    task='|':Settle{(ySign×⍵)Sum xSign×x×(×≢⍵)∧xSign≠ySign}1⊃y Divide x
    (6 ⍺⍺ 10)∊0 1:(Sign(xSign×x)Sum-ySign×y)⍺⍺ 0
    Refuse'the operand must be one of + - × ÷ | < ≤ = ≥ > ≠'
}

nats←{
    ⍝ Arithmetic on whole numbers from 0 up, of any length, given as numbers or text.
    ⍝ ⍺⍺ is one of + - × ÷ * ⌊ ⌈ | ∨ ∧, and gives text, or is a comparison, and gives 0 or 1.
    ⍝ ÷ rounds down, and - stops at 0.
    ⍝     2 *nats 64 ←→ '18446744073709551616'
    ⎕IO ⎕ML ⎕CT ⎕FR←0 1 0 645
    Refuse←{⍵ ⎕SIGNAL 11}
    Carry←{
        over←⌊⍵÷1E6
        ∨/over≠0:∇((⍵-over×1E6),0)+0,over
        (-(⌽⍵≠0)⍳1)↓⍵
    }
    Read←{
        (1=≢⍵)∧0≡⊃0⍴⍵:Carry Exact ⍵
        digits←⎕D⍳⍵~' '
        10∊digits:Refuse'each argument must be one whole number, from 0 up'
        count←⌈(≢digits)÷6
        Carry⌽10⊥⍉count 6⍴(-6×count)↑digits
    }
    Exact←{
        ⎕CT←1E¯14
        (⍵=|⌊⍵)∧⍵≤2*53:⌊⍵
        Refuse'a number must be whole, from 0 up, and written as text if it is above 2*53'
    }
    Write←{
        0=≢⍵:,'0'
        digits←,⍉(6⍴10)⊤⌽⍵
        ⎕D[(∨\digits≠0)/digits]
    }
    Sum←{n←(≢⍺)⌈≢⍵ ⋄ (n↑⍺)+n↑⍵}  ⍝ place by place, with nothing carried
    Compare←{×⊃⌽0~⍨⍺ Sum-⍵}      ⍝ The highest place that differs decides.
    Times←{                      ⍝ Long multiplication, in strips narrow enough to add up exactly.
        (≢⍺)>≢⍵:⍵ ∇ ⍺
        1≥≢⍺:Carry ⍵×⊃⍺
        100<≢⍺:Carry((100↑⍺)∇ ⍵)Sum(100⍴0),(100↓⍺)∇ ⍵
        Carry+⌿(-⍳≢⍺)⌽⍺∘.×⍵,0×⍺
    }
    Divide←{                     ⍝ The quotient and remainder. Each guess, from the top places, is never too large.
        0=≢⍵:⍬ ⍺
        divisor←⍵
        Top←{1E6⊥3↑⌽⍵}
        ⍬{
            0>⍵ Compare divisor:(Carry ⍺)⍵
            ratio←(1-1E¯11)×(Top ⍵)÷Top divisor
            gap←(≢⍵)-≢divisor
            shift←0⌈gap-ratio<1E3
            guess←1⌈⌊ratio×1E6*gap-shift
            (⍺ Sum(shift⍴0),guess)∇ Carry ⍵ Sum(shift⍴0),-guess×divisor
        }⍺
    }
    Power←{                      ⍝ by squaring
        ⍵=0:,1
        half←⍺ ∇⌊⍵÷2
        ⍺ Times⍣(2|⍵)⊢half Times half
    }
    Gcd←{0=≢⍵:⍺ ⋄ ⍵ ∇ 1⊃⍺ Divide ⍵}
    x←Read∊⍺
    y←Read∊⍵
    task←'+-×÷*⌊⌈|∨∧?'⊃⍨16 ¯4 60 0.6 60466176 6 10 4 2 30⍳6 ⍺⍺ 10
    task='+':Write Carry x Sum y
    task='×':Write x Times y
    task='*':Write x Power 1E6⊥⌽y
    (task='÷')∧0=≢y:Refuse'divide by zero'
    task='÷':Write⊃x Divide y
    task='|':Write 1⊃y Divide x
    task='∨':Write x Gcd y
    task='∧':Write x Times⊃y Divide x Gcd y
    order←x Compare y
    task='-':Write Carry(order>0)×x Sum-y
    task='⌊':Write(order>0)⊃x y
    task='⌈':Write(order<0)⊃x y
    (6 ⍺⍺ 10)∊0 1:order ⍺⍺ 0
    Refuse'the operand must be one of + - × ÷ * ⌊ ⌈ | ∨ ∧ < ≤ = ≥ > ≠'
}

⍝ ── Ways to write a number ──────────────────────────────────────────────────

hex←{
    ⍝ Each whole number in ⍵ as ⍺ hexadecimal digits, or else as 2, 4, 8 or 16 to suit the largest.
    ⍝     hex 10 255 ←→ '0a' 'ff'
    ⎕IO ⎕ML ⎕CT←0 1 0
    ⍺←⊢
    1<|≡⍵:⍺ ∇¨⍵
    width←⊃⍺⊣2 4 8 16[+/(⌈/0,|,⍵)≥2*8 16 32]
    ↓'0123456789abcdef'[(width⍴16)⊤⍤1 0⊢⍵]
}

dec←{
    ⍝ The value of the hexadecimal text ⍵, or of each word or row of it. With ⍺ of 1, it is signed.
    ⍝     dec 'ff' '100' ←→ 255 256
    ⎕IO ⎕ML←0 1
    ⍺←0
    1<|≡⍵:⍺ ∇¨⍵
    1<≢⍴⍵:⍺ ∇¨↓⍵
    numbers←(~⍵∊⎕UCS 9 10 13 32 160)⊆⍥,⍵
    1<≢numbers:⍺ ∇¨numbers
    digits←16|'0123456789abcdef'⍳⎕C⊃numbers
    ⍺∧8≤⊃digits:¯1-16⊥15-digits
    16⊥digits
}

uns←{
    ⍝ The signed ⍺-bit numbers ⍵, read as unsigned.
    ⍝     8 uns ¯1 1 ←→ 255 1
    ⎕CT←0
    (2*⍺)|⍵
}

int←{
    ⍝ The unsigned ⍺-bit numbers ⍵, read as signed.
    ⍝     8 int 255 1 ←→ ¯1 1
    ⎕CT←0
    bits←(2*⍺)|⍵
    bits-(2*⍺)×bits≥2*⍺-1
}

adic←{
    ⍝ The number ⍵ spelt in the alphabet ⍺, as a spreadsheet names its columns; or the reverse.
    ⍝     ⎕A adic 28 ←→ 'AB'
    ⍝     ⎕A adic 'AB' ←→ 28
    ⎕IO ⎕ML ⎕CT←0 1 0
    letters←,⍺
    base←≢letters
    ~0≡⊃0⍴⊂⍵:base⊥1+letters⍳,⍵
    letters[⍬{⍵≤0:⍺ ⋄ ((base|⍵-1),⍺)∇⌊(⍵-1)÷base}⍵]
}

base64←{
    ⍝ The bytes ⍵ as Base64 text, or the text ⍵ as bytes.
    ⍝     base64 65 80 76 ←→ 'QVBM'
    ⎕IO ⎕ML←0 1
    letters←⎕A,(⎕C ⎕A),⎕D,'+/'
    Bits←{,⍉(⍺⍴2)⊤⍵}
    Groups←{2⊥⍉(⌊(≢⍵)÷⍺)⍺⍴⍵}
    ' '≡⊃0⍴⍵:8 Groups 6 Bits letters⍳(,⍵)∩letters
    text←letters[6 Groups(8 Bits,⍵),5⍴0]
    text,(4|-≢text)⍴'='
}

rational←{
    ⍝ Numerators over denominators for ⍵, as near as the tolerance ⍺, or else ⎕CT.
    ⍝     rational 0.75 ←→ 3 4
    ⍺←⎕CT
    ⎕ML ⎕CT←1 ⍺
    unit←1∨⍵
    ⎕CT←0
    ⌊0.5+↑(⍵÷unit)(÷unit)
}

cfract←{
    ⍝ The terms of a continued fraction for ⍵, as near as the tolerance ⍺, or else ⎕CT.
    ⍝     cfract 67÷29 ←→ 2 3 4 2
    ⍺←⎕CT
    ⎕ML ⎕CT←1 ⍺
    unit←1∨⊃⍵
    ⎕CT←0
    Euclid←{⍵=0:⍬ ⋄ (⌊⍺÷⍵),⍵ ∇ ⍵|⍺}
    ⊃Euclid/⌊0.5+((⊃⍵),1)÷unit
}

⍝ ── Sums and equations ──────────────────────────────────────────────────────

factorial←{
    ⍝ The product of the numbers from 1 to ⍵.
    ⍝     factorial 5 ←→ 120
    ⎕IO←1
    ×/⍳⍵
}

fibonacci←{
    ⍝ The ⍵th Fibonacci number, where the 0th is 0.
    ⍝     fibonacci 10 ←→ 55
    ⎕ML←1
    ⊃(+\⌽)⍣⍵⊢0 1
}

mean←{
    ⍝ The average of the vector ⍵, as a vector of one item.
    ⍝     mean 1 2 6 ←→ ,3
    (+/⍵)÷⍴⍵
}

root←{
    ⍝ The ⍺th root of ⍵, or the square root.
    ⍝     3 root 64 ←→ 4
    ⍺←2
    ⍵*÷⍺
}

roots←{
    ⍝ Both roots of the quadratic whose coefficients are ⍵, from the highest power down.
    ⍝     roots 1 ¯5 6 ←→ 3 2
    (a b c)←⍵
    ((-b)+1 ¯1×((b×b)-4×a×c)*0.5)÷2×a
}

det←{
    ⍝ The determinant of the square matrix ⍵.
    ⍝     det 2 2⍴2 3 4 5 ←→ ¯2
    ⎕IO ⎕ML←0 1
    1{  ⍝ Bareiss's method: dividing by the last pivot, ⍺, keeps whole numbers whole.
        0=≢⍵:⍺
        best←⊃⍒|⍵[;0]
        pivot←⍵[best;0]
        pivot=0:0
        others←(best≠⍳≢⍵)⌿⍵
        (¯1*best)×pivot ∇ 0 1↓((pivot×others)-others[;0]∘.×⍵[best;])÷⍺
    }⍵
}

gauss_jordan←{
    ⍝ Like ⌹, by elimination: solves the square matrix ⍵ for the values ⍺, or else inverts it.
    ⍝     4 9 gauss_jordan 2 2⍴2 0 0 3 ←→ 2 3
    ⎕IO ⎕ML←0 1
    n←≢⍵
    ⍺←∘.=⍨⍳n
    Clear←{  ⍝ Leaves a single 1 in column ⍺, using the largest pivot left, to limit rounding.
        best←⍺+⊃⍒|⍺↓⍵[;⍺]
        0=⍵[best;⍺]:'the matrix has no inverse'⎕SIGNAL 11
        row←⍵[best;]÷⍵[best;⍺]
        m←⍵
        m[best;]←m[⍺;]
        m-←m[;⍺]∘.×row
        m[⍺;]←row
        m
    }
    (⍴⍺)⍴0 n↓⊃Clear/(⌽⍳n),⊂⍵,⍺
}

⍝ ── Dates ───────────────────────────────────────────────────────────────────
⍝ Both functions start the year in March, so that a leap day comes last.

days←{
    ⍝ The day number of each date ⍵, laid out like ⎕TS. 1900 1 1 is day 1, and time is a fraction.
    ⍝ ⍺ is the last day of the Julian calendar, as yyyymmdd, or else 17520902.
    ⍝     days 2000 1 1 12 ←→ 36525.5
    ⎕IO ⎕ML ⎕CT←0 1 0
    ⍺←17520902
    (year month day hour minute second milli)←⊂⍤¯1⍉7↑⍤1⊢⍵
    (y m)←(year+⌊(month-3)÷12)(12|month-3)
    skipped←(⍺<day+100×month+100×year)×(⌊y÷100)-2+⌊y÷400
    time←(milli+1000×second+60×minute+60×hour)÷86400000
    ⍉time+(⌊365.25×y)+(⌊(2+153×m)÷5)+day-skipped+693903
}

date←{
    ⍝ The date and time, laid out like ⎕TS, of each day number ⍵. It undoes days.
    ⍝ ⍺ is the number of the last day of the Julian calendar, or else ¯53799.
    ⍝     date 36525.5 ←→ 2000 1 1 12 0 0 0
    ⎕IO ⎕ML ⎕CT←0 1 0
    ⍺←¯53799
    (day hour minute second milli)←↓0 24 60 60 1000⊤⌊0.5+86400000×,⍵
    centuries←⌊(day+693900.75)÷36524.25
    julian←day+693902+(day>⍺)×centuries-2+⌊centuries÷4
    y←⌊(julian+0.75)÷365.25
    d←julian-⌊365.25×y
    m←⌊(2+5×d)÷153
    ((⍴⍵),7)⍴⍉↑(y+m>9)(1+12|m+2)(1+d-⌊(2+153×m)÷5)hour minute second milli
}

timestamp←{
    ⍝ The text ⍵ after the date and time ⍺, or else after the present ones.
    ⍝     2003 12 25 13 30 0 timestamp 'Lunch' ←→ '2003-12-25 13:30:00 Lunch'
    ⍺←⎕TS
    (,'ZI4,2(<->,ZI2),< >,ZI2,2(<:>,ZI2),< >'⎕FMT 1 6⍴6↑⍺),⍵
}

⍝ ── Blanks ──────────────────────────────────────────────────────────────────
⍝ The six that start with d take other characters to drop as ⍺. In a matrix they drop only whole
⍝ columns, and in a nested array they work on each item.

dlb←{
    ⍝ ⍵ without its leading blanks, or leading items of ⍺.
    ⍝     dlb '  a b ' ←→ 'a b '
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    (∨\∨/⍪⍉~⍵∊⍺)/⍵
}

dtb←{
    ⍝ ⍵ without its trailing blanks, or trailing items of ⍺.
    ⍝     dtb ' a b  ' ←→ ' a b'
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    (⌽∨\⌽∨/⍪⍉~⍵∊⍺)/⍵
}

deb←{
    ⍝ ⍵ without the blanks, or items of ⍺, at either end.
    ⍝     deb ' a  b ' ←→ 'a  b'
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    ink←∨/⍪⍉~⍵∊⍺
    ((∨\ink)∧⌽∨\⌽ink)/⍵
}

dmb←{
    ⍝ ⍵ with each run of blanks, or of items of ⍺, cut down to its first.
    ⍝     dmb '  a  b ' ←→ ' a b '
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    (2∨/1,∨/⍪⍉~⍵∊⍺)/⍵
}

dxb←{
    ⍝ ⍵ with no blanks, or items of ⍺, at its ends, and only single ones inside.
    ⍝     dxb '  a  b ' ←→ 'a b'
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    ink←∨/⍪⍉~⍵∊⍺
    ((2∨/0,ink)∧⌽∨\⌽ink)/⍵
}

dab←{
    ⍝ ⍵ without any blanks, or items of ⍺.
    ⍝     dab ' a  b ' ←→ 'ab'
    ⎕ML←1
    ⍺←' '
    1<|≡⍵:⍺∘∇¨⍵
    (∨/⍪⍉~⍵∊⍺)/⍵
}

squeeze←{
    ⍝ The text ⍵ with each run of blanks cut down to one.
    ⍝     squeeze '  a   b' ←→ ' a b'
    (2∨/1,⍵≠' ')/⍵
}

mtrim←{
    ⍝ The character matrix ⍵ without the blank columns at its right.
    ⍝     mtrim 2 3⍴'ab c  ' ←→ 2 2⍴'abc '
    (⌽∨\⌽∨⌿⍵≠' ')/⍵
}

vtrim←{
    ⍝ The text ⍵ without the blanks at the end of each of its lines.
    ⍝     vtrim 'a b  ' ←→ 'a b'
    ⎕IO←0
    ink←⍵≠' '
    ends←((ink/⍵)∊⎕UCS 10 13),1
    (ink∨~ends[+\,ink])/⍵  ⍝ A blank stays unless the next thing to be seen is the end of a line.
}

⍝ ── Text ────────────────────────────────────────────────────────────────────

lcase←{
    ⍝ ⍵ with its letters in lower case.
    ⍝     lcase 'Hello' ←→ 'hello'
    ¯1 ⎕C ⍵
}

ucase←{
    ⍝ ⍵ with its letters in upper case.
    ⍝     ucase 'Hello' ←→ 'HELLO'
    1 ⎕C ⍵
}

segs←{
    ⍝ The pieces of ⍵ between any of the separators ⍺, without the empty ones.
    ⍝     ', ' segs 'one, two,,six' ←→ 'one' 'two' 'six'
    (~⍵∊⍺)⊆⍥,⍵
}

words←{
    ⍝ The text ⍵ cut into its words and what lies between them. A word is letters, then any digits.
    ⍝ ⍺ may give other letters, or other letters and other digits.
    ⍝     words 'x1 + total' ←→ 'x1' ' + ' 'total'
    ⎕IO ⎕ML←0 1
    ⍺←(⎕A,(⎕C ⎕A),'_∆⍙',(⎕UCS 192+⍳64)~'×÷')⎕D
    (letters digits)←2↑(⊆,⍺),⊂''
    text←,⍵
    isLetter←text∊letters
    decides←isLetter∨~text∊digits  ⍝ A digit goes with whatever is before it.
    inWord←(0,decides/isLetter)[+\decides]
    ((2</0,isLetter)∨2>/1,inWord)⊂text
}

ltov←{
    ⍝ The lines of the text ⍵, each ended by a line feed, or by any item of ⍺.
    ⍝     '/' ltov 'ab//cd/' ←→ 'ab' '' 'cd'
    ⎕ML←1
    ⍺←⎕UCS 10 13 133
    text←,⍵
    ends←text∊⍺
    starts←¯1↓1,ends
    (-(1⌽starts)/ends)↓¨starts⊂text  ⍝ The last line may have no ending to drop.
}

vtol←{
    ⍝ The vectors ⍵ joined into one, with a line feed, or else ⍺, after each.
    ⍝     '/' vtol 'ab' 'cd' ←→ 'ab/cd/'
    ⎕ML←1
    ⍺←⎕UCS 10
    0=≢⍵:0⍴⊃⍵
    ⊃,/,∘⍺¨⍵
}

wrap←{
    ⍝ The text ⍵ with line feeds for blanks, so that no line is longer than ⍺, or else than ⎕PW.
    ⍝     5 wrap 'to be or' ←→ 'to be',(⎕UCS 10),'or'
    ⎕IO←0
    ⍺←⎕PW
    width←⍺
    width<1:'the width must be at least 1'⎕SIGNAL 11
    ''{
        width≥≢⍵:⍺,⍵
        last←width-(⌽(width+1)↑⍵)⍳' '
        last<0:(⍺,(width↑⍵),⎕UCS 10)∇ width↓⍵  ⍝ A word that is too long is cut.
        (⍺,(last↑⍵),⎕UCS 10)∇(last+1)↓⍵
    },⍵
}

subs←{
    ⍝ ⍵ with each run of one thing replaced by another, row by row. ⍺ is the old and the new.
    ⍝     'an' 'o' subs 'banana' ←→ 'booa'
    (old new)←,¨⍺
    0=≢old:⍵
    {
        starts←old⍷⍵
        covered←(≢old)∨/(1↓0×⍳≢old),starts
        room←(~covered)+starts×≢new
        slots←⍸room/starts
        ((≢slots)⍴new)@slots⊢room/⍵
    }∘,⍤1⊢⍵
}

ss←{
    ⍝ Search and replace. ⍵ is a vector, what to find in it, and what to put instead.
    ⍝     ss 'banana' 'an' 'o' ←→ 'booa'
    (text old new)←,¨⍵
    0=≢old:text
    starts←old⍷text
    covered←(≢old)∨/(1↓0×⍳≢old),starts
    room←(~covered)+starts×≢new
    slots←⍸room/starts
    ((≢slots)⍴new)@slots⊢room/text
}

dist←{
    ⍝ The edit distance from ⍺ to ⍵: the fewest items to insert, delete or change.
    ⍝     'kitten' dist 'sitting' ←→ 3
    ⎕IO ⎕ML←0 1
    target←,⍵
    steps←⍳1+≢target
    Next←{  ⍝ ⍵ is the distance to each prefix of the target, before the item ⍺ is taken in.
        best←(⍵+1)⌊(1+⊃⍵),(¯1↓⍵)+~target∊⊂⍺
        steps+⌊\best-steps
    }
    ⊃⌽⊃Next/(⌽,⍺),⊂steps
}

⍝ ── Association lists ───────────────────────────────────────────────────────
⍝ A list is a pair: a vector of keys, and a vector of their values. The first match is what counts.

alget←{
    ⍝ The value of the key ⍵ in the list ⍺, which is a pair of keys and values.
    ⍝     ('ab' (1 2)) alget 'b' ←→ 2
    (keys values)←,¨⍺
    (keys⍳⊂⍵)⊃values
}

alset←{
    ⍝ The list ⍺ with a new value for a key that it has. ⍵ is the key and the value.
    ⍝     ('ab' (1 2)) alset 'b' 9 ←→ 'ab' (1 9)
    (keys values)←,¨⍺
    (key value)←⍵
    values[keys⍳⊂key]←⊂value
    keys values
}

alpush←{
    ⍝ The list ⍺ with the key and value ⍵ in front, where they hide any older value of that key.
    ⍝     ('ab' (1 2)) alpush 'c' 3 ←→ 'cab' (3 1 2)
    (keys values)←⍺
    (key value)←⍵
    ((⊂key),keys)((⊂value),values)
}

alpop←{
    ⍝ The value of the key ⍵, and the list ⍺ without that entry.
    ⍝     ('abc' (1 2 3)) alpop 'b' ←→ 2 ('ac' (1 3))
    (keys values)←,¨⍺
    place←keys⍳⊂⍵
    others←place≠⍳≢keys
    (place⊃values)((others/keys)(others/values))
}

⍝ ── Arrays and sets ─────────────────────────────────────────────────────────

enlist←{
    ⍝ A vector of the parts of ⍵ that are no deeper than ⍺, or else of its simple scalars.
    ⍝     1 enlist ('ab' 'cd') 'ef' ←→ 'ab' 'cd' 'ef'
    ⎕ML←1
    ⍺←0
    ⍺=0:∊⍵
    ⍺≥|≡⍵:,⊂⍵
    0∊⍴⍵:0⍴⍺ ∇⊃⍵
    ⊃,/⍺ ∇¨,⍵
}

in←{
    ⍝ Every place where ⍺ is in the nested array ⍵, as paths for ⊃.
    ⍝     'o' in 'hello' 'world' ←→ (1 5) (2 2)
    ⎕ML←1
    ⍺≡⍵:,⊂⍬
    (0=≡⍵)∨0∊⍴⍵:0⍴⊂⍬
    Under←{0=≢⍵:⍵ ⋄ (⊂⍺)∘,¨⍵}
    ⊃,/,(⍳⍴⍵)Under¨⍺∘∇¨⍵
}

select←{
    ⍝ For each place in ⍺, the item at that place in whichever of the arrays ⍵ it numbers.
    ⍝     2 1 2 select 'abc' 'ABC' ←→ 'AbC'
    ⎕ML←1
    ⍺⊃¨⊃,¨/⊂¨¨⍵
}

subvec←{
    ⍝ Are the items of ⍺ all in ⍵, in the same order, though perhaps apart?
    ⍝     'apl' subvec 'a pill' ←→ 1
    ⎕IO←1
    0=≢⍺:1
    place←(,⍵)⍳⍬⍴⍺
    place>≢⍵:0
    (1↓,⍺)∇ place↓,⍵
}

bags←{
    ⍝ Applies one of ~ ∩ ∪ ∊ ⍳ ≡ ≢ to ⍺ and ⍵ as bags, in which repeats count and order does not.
    ⍝ The operand '§' gives what is in one and not the other.
    ⍝     'banana' ~bags 'ana' ←→ 'bna'
    all←⍺,⍵
    first←all⍳all
    Tags←{rank←⍋⍋⍵ ⋄ ⍵+(≢all)×rank-rank[⍵⍳⍵]}  ⍝ so that a bag's second 'a' differs from its first
    x←Tags(≢⍺)↑first
    y←Tags(≢⍺)↓first
    Items←{all[(x,y)⍳⍵]}
    2=⎕NC'⍺⍺':Items(x~y),y~x
    sample←'ab'⍺⍺'bc'
    0=≢⍴sample:x[⍋x]⍺⍺ y[⍋y]
    ∧/sample∊'abc':Items x ⍺⍺ y
    x ⍺⍺ y
}

⍝ ── Puzzles ─────────────────────────────────────────────────────────────────

life←{
    ⍝ The next generation of the Boolean matrix ⍵ in Conway's Life. The edges wrap round.
    ⍝     +/,life 5 5↑1 3⍴1 ←→ 3
    across←⍵+(1⌽⍵)+¯1⌽⍵
    block←across+(1⊖across)+¯1⊖across
    (block=3)∨⍵∧block=4
}

sudoku←{
    ⍝ A vector of every solution of the matrix ⍵, which has 0 for a gap.
    ⍝ ⍺ is the shape of a box, if that is not square.
    ⍝     1 2 sudoku 2 2⍴1 0 0 0 ←→ ,⊂2 2⍴1 2 2 1
    ⎕IO ⎕ML ⎕CT←0 1 0
    n←≢⍵
    ⍺←⌊0.5+n*0.5
    cells←,⍳n n
    Share←{∘.=⍨⍵⍳⍵}
    peers←(Share⊃¨cells)∨(Share⊢/¨cells)∨Share⌊cells÷⊂2⍴⍺
    Solve←{  ⍝ Filling the gap with the fewest choices first keeps the search small.
        gaps←⍸⍵=0
        0=≢gaps:,⊂n n⍴⍵
        free←~peers[gaps;]∨.∧⍵∘.=1+⍳n
        best←⊃⍋+/free
        choices←1+⍸free[best;]
        0=≢choices:0⍴⊂n n⍴0
        grid←⍵
        ⊃,/∇¨{⍵@(best⊃gaps)⊢grid}¨choices
    }
    Solve,⍵
}

assign←{
    ⍝ The cheapest way to pair the rows of the cost matrix ⍵ with its columns, marked by ones.
    ⍝     assign 2 2⍴1 2 1 9 ←→ 2 2⍴0 1 1 0
    ⎕IO ⎕ML ⎕CT←0 1 0
    >/⍴⍵:⍉∇⍉⍵
    0=≢⍵:⍵
    costs←⍵
    width←1⊃⍴⍵
    owner←width⍴¯1  ⍝ the row that has each column
    price←width⍴0   ⍝ A column costs more once it is sought after.
    Place←{         ⍝ Finds row ⍵ the cheapest chain of swaps that ends at a free column.
        reach←costs[⍵;]+price
        via←width⍴¯1
        end←{
            column←⍵[⊃⍋reach[⍵]]
            owner[column]<0:column
            row←costs[owner[column];]+price
            through←reach[column]+row-row[column]
            open←⍵~column
            nearer←(through[open]<reach[open])/open
            reach[nearer]←through[nearer]
            via[nearer]←column
            ∇ open
        }⍳width
        price+←0⌈reach[end]-reach
        ⍵{
            via[⍵]<0:owner[⍵]←⍺
            owner[⍵]←owner[via[⍵]]
            ⍺ ∇ via[⍵]
        }end
    }
    _←Place¨⍳≢⍵
    (⍳≢⍵)∘.=owner
}

⍝ ── Graphs ──────────────────────────────────────────────────────────────────
⍝ A graph has an item for each vertex: the vertices that it leads to, numbered from ⎕IO.
⍝ A tree has the parent of each vertex, with ¯1 for a root and ¯2 for a vertex that is not reached.

search←{
    ⍝ The vertices of the graph ⍺ that can be reached from ⍵, nearest first.
    ⍝     (2 3) 3 (2 4) (1 5) 3 search 3 ←→ 3 2 4 1 5
    ⎕ML←1
    graph←⍺
    new←(≢⍺)⍴1
    ⍬{
        0=≢⍵:⍺
        new[⍵]←0
        next←∊graph[⍵]
        (⍺,⍵)∇∪new[next]/next
    }∪,⍵
}

span←{
    ⍝ A tree of the shortest paths in the graph ⍺ from the vertex, or vertices, ⍵.
    ⍝ It has each vertex's parent, with ¯1 for a root and ¯2 for one that is not reached.
    ⍝     (2 3) 3 (2 4) (1 5) 3 span 1 ←→ ¯1 1 1 3 4
    ⎕ML←1
    graph←⍺
    tree←(≢⍺)⍴¯2
    tree[⍵]←¯1
    {  ⍝ Each round takes all the edges out of the vertices ⍵ at once.
        0=≢⍵:tree
        heads←∊graph[⍵]
        new←tree[heads]=¯2
        tree[new/heads]←new/(≢¨graph[⍵])/⍵
        ∇∪new/heads
    },⍵
}

dfspan←{
    ⍝ Like span, a tree for the graph ⍺ from the vertex ⍵, but going as deep as it can first.
    ⍝     (2 3) 3 (2 4) (1 5) 3 dfspan 1 ←→ ¯1 1 2 3 4
    graph←⍺
    tree←(≢⍺)⍴¯2
    Visit←{
        tree[⍵]≠¯2:0
        tree[⍵]←⍺
        0=≢⍵⊃graph:0
        0⊣⍵ ∇¨⍵⊃graph
    }
    _←¯1 Visit¨⍵
    tree
}

path←{
    ⍝ A shortest path in the graph ⍺, or ⍬ if there is none.
    ⍝ ⍵ is where to start and where to end, and either may be a choice of vertices.
    ⍝     (2 3) 3 (2 4) (1 5) 3 path 2 1 ←→ 2 3 4 1
    ⎕ML←1
    graph←⍺
    isEnd←(⍳≢⍺)∊∊1↓⍵
    tree←(≢⍺)⍴¯2
    tree[⊃⍵]←¯1
    Climb←{⍵<0:⌽⍺ ⋄ (⍺,⍵)∇ ⍵⊃tree}
    {
        0=≢⍵:⍬
        ∨/isEnd[⍵]:⍬ Climb⊃isEnd[⍵]/⍵
        heads←∊graph[⍵]
        new←tree[heads]=¯2
        tree[new/heads]←new/(≢¨graph[⍵])/⍵
        ∇∪new/heads
    },⊃⍵
}

stpath←{
    ⍝ The path from the root of the tree ⍺, as made by span, to the vertex ⍵; or ⍬ if there is none.
    ⍝     ¯1 1 1 3 4 stpath 5 ←→ 1 3 4 5
    tree←⍺
    ⍬{
        ⍵=¯2:⍬
        ⍵=¯1:⌽⍺
        (⍺,⍵)∇ ⍵⊃tree
    }⍵
}

stpaths←{
    ⍝ The path from the root of the tree ⍵ to each vertex.
    ⍝     stpaths ¯1 1 2 ←→ (,1) (1 2) (1 2 3)
    tree←⍵
    ⍬∘{
        ⍵=¯2:⍬
        ⍵=¯1:⌽⍺
        (⍺,⍵)∇ ⍵⊃tree
    }¨⍳≢⍵
}

stdists←{
    ⍝ How many edges each vertex is from the root of the tree ⍵, or ¯1 if it is not reached.
    ⍝     stdists ¯1 1 1 3 4 ←→ 0 1 1 2 3
    Leap←{  ⍝ Each vertex is ⍺ edges below its ancestor ⍵. The leaps double until all reach a root.
        ⍵≡⍵[⍵]:⍺
        (⍺+⍺[⍵])∇ ⍵[⍵]
    }
    tops←⍸⍵<0
    ((⍵≥0)Leap tops@tops⊢⍵)-⍵=¯2
}

scc←{
    ⍝ Numbers the strongly connected components of the graph ⍵.
    ⍝ Two vertices get the same number if each can be reached from the other.
    ⍝     scc 2 1 4 (3 1) ←→ 1 1 2 2
    graph←⍵
    0=≢⍵:⍬
    done←1+≢⍵
    low←(≢⍵)⍴0  ⍝ Tarjan's method: the lowest place on the stack that a vertex can get back to.
    leader←(≢⍵)⍴0
    stack←⍬
    Visit←{
        low[⍵]>0:low[⍵]
        stack,←⍵
        low[⍵]←place←≢stack
        low[⍵]←⌊/∇¨⍵,⍵⊃graph
        low[⍵]<place:low[⍵]
        members←(place-1)↓stack
        leader[members]←⍵
        low[members]←done
        stack↓⍨←-≢members
        done
    }
    _←Visit¨⍳≢⍵
    (∪leader)⍳leader
}

gperm←{
    ⍝ The graph ⍺ with its vertices put in the order ⍵, and renumbered.
    ⍝     (2 3) 3 1 gperm 3 2 1 ←→ 3 1 (2 1)
    new←⍋⍵
    {new[⍵]}¨⍺[⍵]
}

insnode←{
    ⍝ The graph ⍺, with enough new vertices to have one numbered ⍵.
    ⍝     2 1 insnode 3 ←→ 2 1 ⍬
    ⍺,(0⌈1+⍵-⎕IO+≢⍺)⍴⊂⍬
}

remnode←{
    ⍝ The graph ⍺ without the vertex ⍵. The later vertices move down by one.
    ⍝     (2 3) 3 (1 2) remnode 2 ←→ ,¨2 1
    gone←⍵
    {⍵-⍵>gone}¨((gone≠⍳≢⍺)/⍺)~¨gone
}

inslink←{
    ⍝ The graph ⍺ with an edge from the first vertex of ⍵ to the second.
    ⍝     2 1 inslink 1 1 ←→ (2 1) 1
    (tail head)←⍵
    graph←⍺
    graph[tail]←⊂∪(tail⊃⍺),head
    graph
}

remlink←{
    ⍝ The graph ⍺ without the edge from the first vertex of ⍵ to the second.
    ⍝     2 1 remlink 1 2 ←→ ⍬ 1
    (tail head)←⍵
    graph←⍺
    graph[tail]←⊂(tail⊃⍺)~head
    graph
}

⍝ ── Weighted graphs ─────────────────────────────────────────────────────────
⍝ A weighted graph is a matrix of two rows: a graph, over the costs of its edges. None is negative.

wspan←{
    ⍝ A tree of the cheapest paths from the vertex ⍵. ⍺ is a graph over the costs of its edges.
    ⍝     (↑((2 3) 3 ⍬) ((1 5) 1 ⍬)) wspan 1 ←→ ¯1 1 2
    ⎕ML ⎕CT←1 0
    (graph costs)←↓⍺
    tree←(≢graph)⍴¯2
    best←(≢graph)⍴⌊/⍬
    tree[⍵]←¯1
    best[⍵]←0
    {                             ⍝ The vertices ⍵ have just got cheaper, so their neighbours may too.
        0=≢⍵:tree
        heads←∊graph[⍵]
        tails←(≢¨graph[⍵])/⍵
        offers←best[tails]+∊costs[⍵]
        good←⍸offers<best[heads]
        good←good[⍒offers[good]]  ⍝ Of two offers to one vertex, the cheaper is assigned last.
        best[heads[good]]←offers[good]
        tree[heads[good]]←tails[good]
        ∇∪heads[good]
    },⍵
}

wpath←{
    ⍝ A cheapest path from the first vertex of ⍵ to the second, or ⍬ if there is none.
    ⍝ ⍺ is a graph over the costs of its edges.
    ⍝     (↑((2 3) 3 ⍬) ((1 5) 1 ⍬)) wpath 1 3 ←→ 1 2 3
    ⎕ML ⎕CT←1 0
    (graph costs)←↓⍺
    (starts ends)←,¨⍵
    tree←(≢graph)⍴¯2
    best←(≢graph)⍴⌊/⍬
    tree[starts]←¯1
    best[starts]←0
    Climb←{⍵=¯2:⍬ ⋄ ⍵=¯1:⌽⍺ ⋄ (⍺,⍵)∇ ⍵⊃tree}
    {  ⍝ As in wspan, but an offer is no use if it costs more than a known way to the end.
        0=≢⍵:⍬ Climb⊃ends[⍋best[ends]]
        heads←∊graph[⍵]
        tails←(≢¨graph[⍵])/⍵
        offers←best[tails]+∊costs[⍵]
        good←⍸offers<best[heads]⌊⌊/best[ends]
        good←good[⍒offers[good]]
        best[heads[good]]←offers[good]
        tree[heads[good]]←tails[good]
        ∇∪heads[good]
    }starts
}

wcost←{
    ⍝ The cost of each edge along the path ⍵. ⍺ is a graph over the costs of its edges.
    ⍝     (↑((2 3) 3 ⍬) ((1 5) 2 ⍬)) wcost 1 2 3 ←→ 1 2
    2>≢⍵:⍬
    (graph costs)←↓⍺
    2{((,⍺⊃graph)⍳⍵)⊃,⍺⊃costs}/⍵
}

wmst←{
    ⍝ The tree from the vertex ⍵ that joins the vertices at the least cost in all.
    ⍝ ⍺ is a graph over the costs of its edges, with every edge going both ways.
    ⍝     (↑((2 3) (1 3) (1 2)) ((2 3) (2 2) (3 2))) wmst 1 ←→ ¯1 1 2
    ⎕ML ⎕CT←1 0
    (graph costs)←,¨¨↓⍺
    tree←(≢graph)⍴¯2
    link←(≢graph)⍴⌊/⍬  ⍝ the cheapest edge so far from the tree to each vertex
    joined←(≢graph)⍴0
    tree[⍵]←¯1
    {                  ⍝ Prim's method: the nearest of the vertices ⍵ beside the tree joins it.
        0=≢⍵:tree
        near←link[⍵]
        vertex←⍵[near⍳⌊/near]
        joined[vertex]←1
        order←⍒vertex⊃costs
        heads←(vertex⊃graph)[order]
        offers←(vertex⊃costs)[order]
        good←(offers<link[heads])∧~joined[heads]
        fresh←∪(good∧tree[heads]=¯2)/heads
        link[good/heads]←good/offers
        tree[good/heads]←vertex
        ∇((⍵≠vertex)/⍵),fresh
    },⍵
}

⍝ ── Operators that repeat ───────────────────────────────────────────────────
⍝ An operand would see its operator's ⎕IO and ⎕ML. So these set them only in small inner functions.

pow←{
    ⍝ Applies ⍺⍺ to ⍵, ⍺ times over.
    ⍝     3 {2×⍵} pow 1 ←→ 8
    (⍺⍺⍣⍺)⍵
}

while←{
    ⍝ Applies ⍺⍺ to ⍵ for as long as the test ⍵⍵ holds, which may be not at all.
    ⍝     {2×⍵} while {⍵<100} 1 ←→ 128
    ⍵⍵ ⍵:∇ ⍺⍺ ⍵
    ⍵
}

until←{
    ⍝ Applies ⍺⍺ to ⍵ at least once, and stops when the test ⍵⍵ holds.
    ⍝     {2×⍵} until {⍵>100} 200 ←→ 400
    next←⍺⍺ ⍵
    ⍵⍵ next:next
    ∇ next
}

limit←{
    ⍝ Applies ⍺⍺ to ⍵ until that changes nothing.
    ⍝     {⌊⍵÷2} limit 100 ←→ 0
    next←⍺⍺ ⍵
    next≡⍵:⍵
    ∇ next
}

traj←{
    ⍝ ⍵, then ⍺⍺ of that, and so on, stopping before the first value that would come again.
    ⍝     {10|2×⍵} traj 1 ←→ 1 2 4 8 6
    ⍺←⍬  ⍝ the values so far
    (⊂⍵)∊⍺:⍺
    (⍺,⊂⍵)∇ ⍺⍺ ⍵
}

bsearch←{
    ⍝ The least whole number in the range ⍵ that passes the test ⍺⍺, or else the one past the end,
    ⍝ as a vector of one item. Once a number passes, so must all those above it.
    ⍝     {50≤⍵×⍵} bsearch 1 100 ←→ ,8
    (low high)←⍵
    Half←{⎕CT←0 ⋄ ⌊⍵÷2}
    0>high-low:,low
    middle←low+Half high-low
    ⍺⍺ middle:∇ low,middle-1
    ∇(middle+1),high
}

⍝ ── Operators that fold ─────────────────────────────────────────────────────

foldl←{
    ⍝ Reduces ⍵ by ⍺⍺ from the left, starting with ⍺.
    ⍝     100 - foldl 1 2 3 ←→ 94
    Mix←{⎕ML←1 ⋄ ↑⍵}
    Mix ⍺⍺⍨/⌽(⊂⍺),⍵
}

acc←{
    ⍝ The reduction by ⍺⍺ of each tail of the vector ⍵, from the longest down.
    ⍝     + acc 1 2 3 4 ←→ 10 9 7 4
    2>≢⍵:⍵
    Step←⍺⍺
    total←⎕IO⊃⌽⍵
    (⌽{total⊢←⍵ Step total}¨1↓⌽⍵),¯1↑⍵
}

ascan←{
    ⍝ A scan of each row of ⍵ that works from the left, calling ⍺⍺ only once for each item.
    ⍝     - ascan 1 2 3 4 ←→ 1 ¯1 ¯4 ¯8
    Step←⍺⍺
    {
        2>≢⍵:⍵
        total←⎕IO⊃⍵
        (1↑⍵),{total⊢←total Step ⍵}¨1↓⍵
    }⍤1⊢⍵
}

trav←{
    ⍝ Folds ⍺⍺ over the tree ⍵, starting with ⍺, and taking each parent before its children.
    ⍝ ⍵⍵ gives a node's children. Both operands get the total so far and the node.
    ⍝     ⍬ , trav {(⍵<3)/0 1+2×⍵} 1 ←→ 1 2 4 5 3
    total←⍺ ⍺⍺ ⍵
    ⎕IO⊃,∇⍨/⌽(⊂total),⍺ ⍵⍵ ⍵
}

ravt←{
    ⍝ Like trav, but takes each parent after its children.
    ⍝     ⍬ , ravt {(⍵<3)/0 1+2×⍵} 1 ←→ 4 5 2 3 1
    total←⎕IO⊃,∇⍨/⌽(⊂⍺),⍺ ⍵⍵ ⍵
    total ⍺⍺ ⍵
}

⍝ ── Operators that reach inside ─────────────────────────────────────────────

perv←{
    ⍝ Applies ⍺⍺ to the simple scalars of ⍵, or of ⍺ and ⍵, however deep they are, as + does.
    ⍝     1 (2 3) , perv 4 5 ←→ (1 4) ((2 5) (3 5))
    ⍺←⊢
    IsAtom←{⍵≡⊂⍵}
    (IsAtom ⍵)∧IsAtom ⍺⊣⍵:⍺ ⍺⍺ ⍵
    ⍺ ∇¨⍵
}

saw←{
    ⍝ Applies ⍺⍺ to the simple arrays in ⍵, or in ⍺ and ⍵, however deep they are.
    ⍝     ⌽ saw 'ab' ('cd' 'ef') ←→ 'ba' ('dc' 'fe')
    ⍺←⊢
    IsSimple←{⎕ML←1 ⋄ 2>|≡⍵}
    (IsSimple ⍵)∧IsSimple ⍺⊣⍵:⍺ ⍺⍺ ⍵
    ⍺ ∇¨⍥⊆⍵
}

rows←{
    ⍝ Applies ⍺⍺ to each row of each simple array in ⍵.
    ⍝     {+/⍵} rows 2 2⍴1 2 3 4 ←→ 3 7
    IsSimple←{⎕ML←1 ⋄ 2>|≡⍵}
    IsSimple ⍵:(⍺⍺⍤1)⍵
    ∇¨⍵
}

⍝ ── Operators that choose ───────────────────────────────────────────────────

and←{
    ⍝ Does ⍵ pass both tests? ⍵⍵ is tried only if ⍺⍺ holds.
    ⍝     {⍵≠0} and {1<÷⍵} 0 ←→ 0
    ⍺←⊢
    ⍺ ⍺⍺ ⍵:⍺ ⍵⍵ ⍵
    0
}

or←{
    ⍝ Does ⍵ pass either test? ⍵⍵ is tried only if ⍺⍺ fails.
    ⍝     {⍵=0} or {1<÷⍵} 0 ←→ 1
    ⍺←⊢
    ⍺ ⍺⍺ ⍵:1
    ⍺ ⍵⍵ ⍵
}

else←{
    ⍝ ⍺⍺ of ⍵ if ⍺ is 1, and ⍵⍵ of ⍵ if it is 0.
    ⍝     0 ⌈ else ⌊ 2.5 ←→ 2
    ⍺:⍺⍺ ⍵
    ⍵⍵ ⍵
}

⍝ ── Speed ───────────────────────────────────────────────────────────────────

cache←{
    ⍝ A new, empty store for memo.
    ⍝     ! memo (cache ⍬)⊢5 ←→ 120
    ⎕NS⍬
}

memo←{
    ⍝ Applies ⍺⍺, but remembers its results in the namespace ⍵⍵, so that none is worked out twice.
    ⍝     ! memo (⎕NS⍬)⊢5 ←→ 120
    ⍺←⊢
    store←⍵⍵
    _←{0=store.⎕NC'keys':store.(keys results)←⍬ ⍬ ⋄ 0}0
    key←⊂⍺,⍥(,⊂)⍵
    place←store.keys⍳key
    place<⎕IO+≢store.keys:place⊃store.results
    result←⍺ ⍺⍺ ⍵
    store.keys,←key
    store.results,←⊂result
    result
}

time←{
    ⍝ Applies ⍺⍺ and prints how many seconds that took. The result is shy.
    ⍝     {+/⍳⍵} time 1E6
    ⍺←⊢
    start←⎕AI[⎕IO+2]
    result←⍺ ⍺⍺ ⍵
    ⎕←,'ZF5.2'{⍵<99:⍺ ⎕FMT ⍵ ⋄ 1↓2⍕⍵}0.001×⎕AI[⎕IO+2]-start
    1:_←result
}

∇⍙report←{⍙options}cmpx ⍙lines;⍙raw;⍙cpu;⍙width;⍙period;⍙space;⍙Run;⍙Time;⍙Table;⍙results;⍙times
⍝ Races the expressions ⍵, and charts the seconds that each takes. * marks a result unlike the
⍝ first. ⍺ may have up to four numbers: 1 for only the times, 1 for processor time, the width of
⍝ the bars (40), and the seconds to spend (1).
⍝     cmpx '+/⍳1000' '500×1001'

⍝ This is no dfn, so that the expressions can see the caller's locals. Its own hide none of them.
:If 0=⎕NC'⍙options' ⋄ ⍙options←⍬ ⋄ :EndIf
(⍙raw ⍙cpu ⍙width ⍙period)←0 0 40 1{⍵+⍺×⍵=0}4↑⍙options
⍙lines←,¨,⊆⍙lines
⍙space←⎕THIS
⍙Run←{⍙space⍎'{',⍵,'}⍣',(0⍕⍺),'⊢0'}
⍙Time←{  ⍝ Repeats the expression ⍵ twice as often each time, until that is long enough to measure.
    ⍙start←⎕AI
    ⍙result←⍺ ⍙Run ⍵
    ⍙spent←0.001×(⎕AI-⍙start)[⎕IO+2-⍙cpu]
    ⍙spent<⍙period÷5×≢⍙lines:(2×⍺)∇ ⍵
    (⍙spent÷⍺)⍙result
}
⍙Table←{
    ⎕ML←1
    marks←' *'[⎕IO+~⍙results∊1↑⍙results]
    seconds←↑{(¯2⍕⍵)~' '}¨⍵
    1=≢⍵:,seconds
    change←{((×⍵)↑'-+'[⎕IO+⍵>0]),((0⍕|⍵)~' '),'%'}¨⌊0.5+100×¯1+⍵÷⊃⍵
    change←↑(-4⌈⌈/≢¨change)↑¨change
    bars←↑(⌊0.5+⍙width×⍵÷⌈/⍵)⍴¨'⎕'
    marks,' ',(↑⍙lines),(' → ',⍤1⊢seconds),(' | ',⍤1⊢change),' ',bars
}
:Trap 6
    ⍙results←1 ⍙Time¨⍙lines
:Else    ⍝ A copy of cmpx in a namespace of its own is meant to time the names around it.
    ⍙space←##
    ⍙results←1 ⍙Time¨⍙lines
:EndTrap
⍙report←⍙times←⎕IO⊃¨⍙results
⍙results←(⎕IO+1)⊃¨⍙results
:If ~⍙raw ⋄ ⍙report←⍙Table ⍙times ⋄ :EndIf
∇

⍝ ── Pictures of arrays ──────────────────────────────────────────────────────

display←{
    ⍝ A character matrix that shows ⍵ with a frame round every part, as ]display does.
    ⍝ → and ↓ are axes, ⊖ and ⌽ empty ones. ~ marks numbers, + a mixture, and ∊ nesting.
    ⍝     display 1 2 ←→ ↑'┌→──┐' '│1 2│' '└~──┘'
    ⎕IO ⎕ML←0 1
    Type←{
        marks←∪{' '≡⊃0⍴⍵:'─' ⋄ (⎕DR ⍵)=326:'#' ⋄ '~'}¨∪,⍵
        ⊃(1<≢marks)↓(1↑marks),'+'
    }
    Frame←{         ⍝ ⍺ is the array's shape and its mark, and ⍵ the picture to go inside.
        (shape mark)←⍺
        (height width)←1⌈⍴⍵
        sides←{0=≢⍵:,'│' ⋄ '↓⌽'[⍵=0]}¯1↓shape
        left←'┌'⍪sides⍪((height-1),≢sides)⍴'│'
        Rule←{⍵,(width-1)⍴'─'}
        middle←(Rule⊃('→⊖'[⌽shape=0]),'─')⍪(height width↑⍵)⍪Rule mark
        (left⍪'└'),middle,'┐',(height⍴'│'),'┘'
    }
    Lay←{           ⍝ The pictures ⍵ in rows and columns, with blank lines between planes.
        cells←↑,↓1/⍵
        heights←⌈/≢¨cells
        widths←1+⌈⌿{⊃⌽⍴⍵}¨cells
        gaps←+⌿0=(×\⌽1↓¯1↓⍴⍵)∘.|⍳≢cells
        gaps[0]←0
        ' ',⊃⍪/(-heights+gaps)↑¨,/(heights∘.,widths)↑¨cells
    }
    0=≡⍵:' '⍪(⎕FMT ⍵)⍪' -'⊃⍨'─'=Type ⍵
    shown←(1⌈⍴⍵)⍴⍵  ⍝ An empty array shows its prototype.
    1=≡shown:((⍴⍵)(Type shown))Frame ⎕FMT shown
    ((⍴⍵)'∊')Frame Lay ∇¨shown
}

disp←{
    ⍝ A character matrix that shows the items of ⍵ in a grid. With ⍺ of 1, the borders mark their
    ⍝ types and shapes. With 1 1 they are centred too, as by ]disp.
    ⍝     disp 'ab' 1 ←→ ↑'┌──┬─┐' '│ab│1│' '└──┴─┘'
    ⎕IO ⎕ML←0 1
    ⍺←0
    (marked centred)←2↑⍺
    Type←{
        1<|≡⍵:'─'
        marks←∪{' '≡⊃0⍴⍵:'─' ⋄ (⎕DR ⍵)=326:'#' ⋄ '~'}¨∪,(1⌈⍴⍵)⍴⍵
        ⊃(1<≢marks)↓(1↑marks),'+'
    }
    Marks←{                  ⍝ for the type, the last axis, and the other axes
        ~marked:'──│'
        rank←≢⍴⍵
        (Type ⍵),(⊃('→⊖'[0=⌽⍴⍵]),'─'),'│↓⌽⍒'[(3×rank>2)+(rank=2)×1+0=≢⍵]
    }
    Cell←{                   ⍝ The picture ⍵ at the size ⍺, with a border to its right and below.
        (picture(type across down))←⍵
        (height width)←⍺
        margin←centred×⌊(⍺-⍴picture)÷2
        rule←(-width)↑type,((0⌈width-2)⍴'─'),across
        ((⍺↑(-margin+⍴picture)↑picture)⍪rule),((-height)↑(height⍴'│'),down),'┼'
    }
    Grid←{
        (_ across down)←⍺
        sizes←⍴∘⊃¨⍵
        heights←⌈/⊃¨sizes
        widths←⌈⌿⊢/¨sizes
        body←⊃⍪/,/(heights∘.,widths)Cell¨⍵
        (rules bars)←¯1++\¨1+heights widths
        body[rules;⊢/bars]←'┤'
        body[⊢/rules;bars]←'┴'
        body[⊢/rules;⊢/bars]←'┘'
        top←∊(widths⍴¨'─'),¨((¯1+≢widths)⍴'┬'),'┐'
        left←∊(heights⍴¨'│'),¨((¯1+≢heights)⍴'├'),'└'
        ('┌',down@{(⍵='│')∧0=⍳≢⍵}left),(across@{(⍵='─')∧0=⍳≢⍵}top)⍪body
    }
    Picture←{
        shown←(marked⌈⍴⍵)⍴⍵  ⍝ With marks, an empty array shows its prototype.
        2>|≡shown:⎕FMT shown
        0∊⍴shown:⎕FMT(⍴shown)⍴' '
        items←↑,↓1/shown
        (Marks ⍵)Grid(∇¨items){⍺ ⍵}¨Marks¨items
    }
    2>|≡⍵:⎕FMT ⍵
    Picture ⍵
}

dsp←{
    ⍝ A character matrix that shows ⍵ with few lines: one over each nested array, and one between
    ⍝ items. With ⍺ of 0, the topmost is left out.
    ⍝     dsp 'ab' 1 ←→ ↑'────' 'ab│1'
    ⎕IO ⎕ML←0 1
    ⍺←1
    2>|≡⍵:⎕FMT ⍵
    0∊⍴⍵:⎕FMT(⍴⍵)⍴' '
    cells←1 ∇¨↑,↓1/⍵
    heights←⌈/≢¨cells
    widths←⌈⌿{⊃⌽⍴⍵}¨cells
    bars←{1=≢cells:(2⌊/≢¨⍵),0 ⋄ heights∘.+0×widths}cells  ⍝ In one row, no higher than they need be.
    rule←∊(widths⍴¨'─'),¨'┼'
    Cell←{(size bar)←⍺ ⋄ (size↑⍵),(⊃size)↑bar⍴'│'}
    body←¯1 ¯1↓⊃⍪/⍪∘rule¨,/((heights∘.,widths){⍺ ⍵}¨bars)Cell¨cells
    '─'⍪⍣⍺⊢body
}

⍝ To begin: Try pmat 3. )fns and )ops list the names, and ]help pmat explains one.
