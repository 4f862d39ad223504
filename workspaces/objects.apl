⍝ Namespaces as objects, with a function as the class.
⍝ Each call of a class makes a new namespace, so instances share no state. A method is a dfn that is
⍝ defined inside that namespace, where it finds the instance's variables by their plain names.
⍝ In a dfn, items←… would make a local. A modified assignment, such as items,←…, changes the instance.

∇s←Stack items
⍝ Last in, first out. The top is the last of the items.
s←⎕NS⍬
s.items←,items
:With s
    Push←{items,←⊂⍵}
    Pop←{
        0=≢items:'the stack is empty'⎕SIGNAL 11
        top←⎕IO⊃⌽items
        items↓⍨←¯1
        top
    }
    Size←{≢items}
:EndWith
∇

∇q←Queue items
⍝ First in, first out. The front is the first of the items.
q←⎕NS⍬
q.items←,items
:With q
    Push←{items,←⊂⍵}
    Pop←{
        0=≢items:'the queue is empty'⎕SIGNAL 11
        front←⎕IO⊃items
        items↓⍨←1
        front
    }
    Size←{≢items}
:EndWith
∇

∇h←Hanoi n;⎕IO;⎕ML
⍝ The towers of Hanoi, with n disks on the first of three rods. Disk 1 is the smallest.
⎕IO←⎕ML←1                           ⍝ a new namespace takes its settings from here
:If ~(⊂n)∊0,⍳64
    'the number of disks must be from 0 to 64'⎕SIGNAL 11
:EndIf
h←⎕NS⍬
h.rod←n⍴1                           ⍝ the rod that each disk is on, which is all the state
:With h
    View←{⍸¨1 2 3=⊂rod}             ⍝ the disks on each rod, from the top down
    Draw←{
        n←≢rod
        disks←⍉↑(-n)↑¨View ⍬        ⍝ level × rod, with 0 where there is no disk
        bars←disks∘.≥|(⍳1+2×n)-n+1  ⍝ each disk covers the places within its size of the rod
        ,[2 3]' |='[1+bars×1+disks∘.>(1+2×n)⍴0],' '
    }
    Move←{
        ~(⊂⍵)∊,⍳3 3:'a move is two rods, from and to, each 1, 2 or 3'⎕SIGNAL 11
        from to←⍵
        disk under←rod⍳from to      ⍝ the smallest disk on a rod is its top one
        disk>≢rod:('rod ',(⍕from),' is empty')⎕SIGNAL 11
        disk>under:('a larger disk, ',(⍕disk),', cannot go onto a smaller one, ',⍕under)⎕SIGNAL 11
        rod[disk]←to
    }
    Plan←{                          ⍝ the moves that bring disks on the rods ⍵ to the rod ⍺
        0=≢⍵:0 2⍴0
        from←⊃⌽⍵                    ⍝ where the largest is
        from=⍺:⍺ ∇ ¯1↓⍵
        spare←6-from+⍺
        (spare ∇ ¯1↓⍵)⍪(from,⍺)⍪⍺ ∇(¯1+≢⍵)⍴spare
    }
    Solve←{                         ⍝ moves all to rod 3, from any position, and gives the moves
        moves←3 Plan rod
        0=≢moves:moves
        moves⊣Move⍤1⊢moves
    }
:EndWith
∇

∇shoe←Shoe packs;⎕IO
⍝ An object made of others: a Queue of shuffled cards to draw, and a Stack of discards.
⎕IO←1
:If ~(⊂packs)∊⍳100
    'the number of packs must be from 1 to 100'⎕SIGNAL 11
:EndIf
shoe←⎕NS⍬
shoe.cards←Queue⍬
shoe.discards←Stack⍬
shoe.held←(52×packs)⍴,'AKQJT98765432'∘.,'SHDC'  ⍝ the cards that are in neither
:With shoe
    Draw←{                                      ⍝ ⍵ cards; when the shoe runs out, the discards refill it
        left←+/Size ⍬
        ~(⊂⍵)∊0,⍳left:('cannot draw ',(⍕⍵),' of the ',(⍕left),' cards that are left')⎕SIGNAL 11
        ⍵=0:0⍴⊂'  '
        drawn←{cards.Pop Refill⍣(0=cards.Size ⍬)⊢⍬}¨⍳⍵
        held,←drawn
        drawn
    }
    Discard←{                                   ⍝ one card or several, which must have been drawn
        given←,⊆⍵
        Tag←{⍵,∘⊂¨+/(⍵∘.≡⍵)∧∘.≥⍨⍳≢⍵}            ⍝ numbers equal cards, so that each counts once
        0=≢given:_←given
        ~∧/(Tag given)∊Tag held:'only a card that was drawn can be discarded'⎕SIGNAL 11
        held/⍨←~(Tag held)∊Tag given
        1:_←given⊣discards.Push¨given
    }
    Refill←{                                    ⍝ shuffles the discards in behind the cards
        0=n←discards.Size ⍬:_←⍬
        1:_←⍬⊣cards.Push¨(discards.Pop¨⍳n)[n?n]
    }
    Size←{(cards discards).Size⊂⍬}              ⍝ one call, sent to both parts
    Refill discards.Push¨held                   ⍝ a new shoe starts as a pile to be shuffled
    held←0⍴held
:EndWith
∇

∇DESCRIBE
⎕←'Namespaces as objects. Each class is a function that returns a new namespace.'
⎕←''
⎕←'  s←Stack 1 2 3   s.Push x, s.Pop ⍬ and s.Size ⍬; the last in is the first out'
⎕←'  q←Queue 1 2 3   the same, but the first in is the first out'
⎕←'  h←Hanoi 3       h.View ⍬ gives the three rods, and h.Draw ⍬ a picture'
⎕←'                  h.Move 1 3 moves a disk'
⎕←'                  h.Solve ⍬ finishes, and gives its moves'
⎕←'  c←Shoe 2        two shuffled packs in a Queue, with a Stack for discards'
⎕←'                  hand←c.Draw 5, c.Discard hand, c.Refill ⍬ and c.Size ⍬'
⎕←''
⎕←'A method that needs no argument is given ⍬.'
⎕←'Type Stack, or another class, to read it.'
∇

⍝ To begin: Try h←Hanoi 3 and then h.Draw ⍬, or DESCRIBE for all the classes.
