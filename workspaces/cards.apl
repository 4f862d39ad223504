⍝ Pictures of playing cards, for ⎕DRAW.
⍝ A card is a face and a suit, such as 'TH'. A hand is a 2×N matrix, faces over suits.
⍝ Each function gives a table with a row for each shape, so ⍪ lays one picture over another.
⍝ The left argument is where the top left corner goes: so far across, and so far down.

SIZE←70 100

⍝ ── Tables of shapes ────────────────────────────────────────────────────────

Shape←{1 5⍴⍵,3⍴⊂''}                 ⍝ kind, place, colour, text and APL, as far as given
Together←{⎕ML←1 ⋄ ⊃⍪/(⊂0 5⍴⊂''),⍵}  ⍝ one table from any number of them
Clicking←{(0 ¯1↓⍵),⊂,⍺}             ⍝ a click on any of the shapes ⍵ enters the line ⍺

Button←{
    ⍝ A button that fills the rectangle ⍺. ⍵ is its label and its line of APL.
    Shape'rect'(⍺,8)('ivory' 'gray'),⍵
}

Coloured←{
    ⍝ Any character matrix, with its hearts and diamonds in red, and their faces too.
    red←⍵∊'♥♦'
    red∨←0 1↓red,0
    (Shape'text'(0 0)''(' '@{red}⍵))⍪Shape'text'(0 0)'red'(' '@{~red}⍵)
}

⍝ ── One card ────────────────────────────────────────────────────────────────

Symbol←{('♠♥♦♣',⍵)[('SHDC',⍵)⍳⍵]}
Ink←{⍵∊'HD♥♦':'#d01020' ⋄ 'black'}

Gap←{Shape'rect'(⍵,SIZE,7)('none' 'darkgray')}  ⍝ these three have only a place
Back←{Shape'rect'(⍵,SIZE,7)('#3560a8' 'white')}
Blank←{Shape'rect'(⍵,SIZE,7)('white' 'gray')}

Card←{
    ⍝ The card ⍵, named along its top, where it shows from under the next card of a pile.
    (face suit)←⍵
    name←Shape'text'((⍺+5 1),29)(Ink suit)(face,Symbol suit)
    (Blank ⍺)⍪name⍪Shape'text'((⍺+21 36),56)(Ink suit)(Symbol suit)
}

HeldCard←{
    ⍝ The same, named down its side, where it shows from under the next card of a hand.
    (face suit)←⍵
    name←Shape'text'((⍺+5 8),24)(Ink suit)(⍪face,Symbol suit)
    (Blank ⍺)⍪name⍪Shape'text'((⍺+35 48),48)(Ink suit)(Symbol suit)
}

⍝ ── Hands and piles ─────────────────────────────────────────────────────────

Spacing←{⍵≤24:30 ⋄ 20}         ⍝ for so many cards to fit across a terminal
Across←{(Spacing ⍵)×(⍳⍵)-⎕IO}  ⍝ how far along a hand each of them is

Hand←{
    ⍝ The hand ⍵, spread to the right.
    ⍺←0 0
    Together((⊂⍺)+(Across≢⍉⍵),¨0)HeldCard¨↓⍉⍵
}

Down←{
    ⍝ How far down a pile each card is. ⍵ counts those face down, and those face up.
    ⍝ They close up to stay within ⍺, as far as they can and still be read.
    steps←(+/⍵)↑0,⍵/10 30
    +\steps×0.75⌈1⌊⍺÷1⌈+/steps
}

Pile←{
    ⍝ A pile, spread downwards. ⍵ is how many cards are face down, and a hand to lay on them.
    ⍺←0 0
    (hidden hand)←⍵
    Together((⊂⍺)+0,¨400 Down hidden,≢⍉hand)Laid hidden hand
}

Laid←{
    ⍝ A table for each card of the pile ⍵, at the places ⍺.
    (hidden hand)←⍵
    cards←(hidden⍴⊂''),↓⍉hand
    0=≢cards:⍬
    ⍺{0=≢⍵:Back ⍺ ⋄ ⍺ Card ⍵}¨cards
}

⍝ ── Rummy ───────────────────────────────────────────────────────────────────

RUN_COLOUR←'#f5a623'
SET_COLOUR←'#7ec8f5'

Ranks←{
    ⍝ A number for each card of a hand. Neighbours in a suit are 1 apart, and aces are high.
    (faces suits)←↓⍵
    ('AKQJT98765432'⍳faces)+20×'SHDC'⍳suits
}

Sorted←{⍵[;⍋Ranks ⍵]}

Runs←{
    ⍝ The places in a sorted hand of each run: three or more in a row, of one suit.
    groups←(1,¯1≠2-/Ranks ⍵)⊂⍳≢⍉⍵
    (3≤≢¨groups)/groups
}

InSet←{3≤+/∘.=⍨⊃↓⍵}  ⍝ whether each card is one of three or four of a kind

Marked←{
    ⍝ The hand ⍵, sorted, with a bar under each run and a tag under each card of a set.
    ⍺←0 0 ⋄ ⎕ML←1
    (x y)←⍺
    hand←Sorted ⍵
    count←≢⍉hand
    left←x+Across count
    Under←{left[⊃⍵],(y+⍺),(¯6+(Spacing count)×≢⍵),17 4}
    bars←{Shape'rect'(102 Under ⍵)RUN_COLOUR'run'}Each Runs hand
    tags←{Shape'rect'(122 Under ⍵)SET_COLOUR((⊃↓hand)[⍵])}Each⍸InSet hand
    (⍺ Hand hand)⍪bars⍪tags
}

Each←{0=≢⍵:Together ⍬ ⋄ Together ⍺⍺¨⍵}  ⍝ one table of what the operand draws for each item

Hands←{(,⊂⍤2)⍵}  ⍝ a vector of hands, from one hand or a whole deal

Deal←{
    ⍝ Each hand of the deal ⍵, marked, and a key to the marks.
    ⎕IO←1
    hands←Hands ⍵
    Player←{
        top←180×⍵-1
        (Shape'text'(0 top)''('Player ',⍕⍵))⍪0(top+20)Marked ⍵⊃hands
    }
    y←180×≢hands
    runs←Shape'rect'(0(y+2)340 17 4)RUN_COLOUR'a run: three or more in a row'
    sets←Shape'rect'(350(y+2)340 17 4)SET_COLOUR'a set: three or four of a kind'
    (Player Each⍳≢hands)⍪runs⍪sets
}

Written←{
    ⍝ The hand ⍵ as text, sorted, with - under each card of a run and + under those of a set.
    ⎕IO←1
    hand←Sorted ⍵
    hand⍪↑(' -'[1+(⍳≢⍉hand)∊∊Runs hand])(' +'[1+InSet hand])
}

IsDeal←{
    ⍝ Whether ⍵ is a hand, or up to 20 hands, each of 1 to 52 real cards.
    ~(1=≡⍵)∧(≢⍴⍵)∊2 3:0
    (players rows count)←¯3↑1,⍴⍵
    (0∊⍴⍵)∨(players>20)∨(rows≠2)∨count>52:0
    ∧/∊(↓¨Hands ⍵)∊¨¨⊂'AKQJT98765432' 'SHDC'
}

∇DRAW deal;⎕ML
⍝ Shows a hand or a deal with its runs and sets marked: as cards, or in a pipe as text.
⎕ML←1
:If ~IsDeal deal
    ⎕←'USAGE: DRAW HANDS, for a 2×N hand of faces over suits, or a P×2×N deal'
:ElseIf ⎕DRAW ⍬
    ⎕DRAW Deal deal
:Else
    ⎕←¯1↓⊃⍪/(Written¨Hands deal)⍪¨' '
:EndIf
∇

∇DESCRIBE
⎕←'Pictures of cards. A hand is a 2×N matrix, faces over suits, as h is here.'
⎕←''
⎕←'  h←2 6⍴''AKQ777SSSSHD'''
⎕←'  DRAW h                  a hand or a deal, with its runs and sets marked'
⎕←'  ⎕DRAW Hand h            a hand, spread to the right'
⎕←'  ⎕DRAW Pile 3 h          a pile, with three cards face down under those'
⎕←'  ⎕DRAW 0 0 Card ''QH''     one card; Back 0 0 is one face down'
⎕←'  ⎕DRAW ''?6''Clicking Back 0 0'
⎕←'                          a card that enters ?6 when it is clicked'
⎕←'  ]draw Deal h -file=hand.svg'
⎕←''
⎕←'All but DRAW give tables of shapes, which ⍪ joins. ]help ⎕DRAW has more.'
∇

⍝ To begin: Try DRAW 2 6⍴'AKQ777SSSSHD' or DESCRIBE.
