⍝ Klondike solitaire: new rules on the same table as spider.
⍝ Parts 1 and 2, the table and the filter, come from piles, as do the commands.
⍝ Piles 1 to 7 are in play, 8 is the waste, 9 to 12 are the foundations, 13 is the stock.

⎕CY'piles'

VARIANTS←1 3
USAGE←'where n is 1 or 3, the cards that STOCK turns'
PILE_PLACES←((⍳7),2 4 5 6 7 1),(7 6/2 1),⍪7 1 4 1/'down' 'across' 'neat' 'stock'

⍝ ── The dealer: what happens on the table, as physical actions ──────────────

∇Deal draw;pile
⍝ 52 cards, whatever the draw. One goes to each of piles 1 to 7, then 2 to 7, and so on.
13 Lay Shuffle 1 Deck'SHDC'
:For pile :In ∊(¯1+⍳7)↓¨⊂⍳7
    Shift 13 1 pile
:EndFor
Turn¨⍳7
∇

∇Perform move;stock;pile
⍝ Makes a legal move, and turns any card that it uncovers.
stock←≢13⊃PILES
:If move≢0 0 0
    Shift move
:ElseIf stock>0
    ((VARIANT⌊stock)⍴13)Flip¨8
:Else
    ((≢8⊃PILES)⍴8)Flip¨13  ⍝ the waste turns over to be the stock again
:EndIf
:For pile :In 7 Uncovered View
    Turn pile
:EndFor
∇

Picture←{
    ⍝ The view ⍵, drawn. Of the waste, only the last card shown can move.
    view←⍵
    Label←{(⍕⍵),': ',Listed(⍺⌊1⌈≢⍵⊃2⊃view)↑(view Top ⍵ ⍺),⊂'--'}
    stock←'Stock: ',((13⊃⊃view)Many'card'),'   Waste ',3 Label 8
    foundations←'Foundations',∊'  '∘,¨1 Label¨8+⍳4
    ↑(↓7 Columns view),stock foundations
}

⍝ ── 3. The referee, which sees only the view ────────────────────────────────
⍝ Here a card is its face and suit. The top of an empty pile has the face 0.

Tops←{(hidden faces suits)←⍵ ⋄ (⊃∘⌽¨faces)(⊃∘⌽¨suits)}
Won←{52=+/≢¨(2⊃⍵)[8+⍳4]}

Builds←{
    ⍝ Whether each of the cards ⍺ can go on each of the tops ⍵, among piles 1 to 7.
    (face suit)←⍺
    (topFace topSuit)←⍵
    alternates←(suit∊'HD')∘.≠topSuit∊'HD'
    descends←((face+1)∘.=topFace)∧(face>0)∘.∧topFace>0
    (alternates∧descends)∨(face=13)∘.∧topFace=0
}

Founds←{
    ⍝ Whether each of the cards ⍺ can go on each of the tops ⍵, among the foundations.
    (face suit)←⍺
    (topFace topSuit)←⍵
    ((suit∘.=topSuit)∧face∘.=topFace+1)∨(face=1)∘.∧topFace=0
}

Referee←{
    ⍝ Why the move ⍵ is illegal in the view ⍺, or '' if it is legal.
    ⎕ML←1
    Won ⍺:'The game is already won.'
    (hidden faces suits)←⍺
    ⍵≡0 0 0:(0=hidden[13]+≢8⊃faces)/'The stock and the waste are empty.'
    (from count to)←⍵
    ~∧/from to∊⍳12:'The piles are numbered 1 to 12.'
    from=to:'The cards must go to another pile.'
    to=8:'Only the stock deals to the waste.'
    count<1:'A move takes at least one card.'
    shown←≢from⊃faces
    shown=0:'Pile ',(⍕from),' is empty.'
    count>shown:'Pile ',(⍕from),' has only ',(shown Many'card'),' face up.'
    (count>1)∧7<from⌈to:'The waste and the foundations move one card at a time.'
    card←(count⊃⌽from⊃faces)(count⊃⌽from⊃suits)
    top←to⊃¨Tops ⍺
    (to≤7)∧card Builds top:''
    (to>8)∧card Founds top:''
    name←⊃⍺ Top from count
    (to≤7)∧0=⊃top:name,' cannot go on an empty pile: only a king can.'
    0=⊃top:name,' cannot start a foundation: only an ace can.'
    refusal←name,' cannot go on ',⊃⍺ Top to 1
    to≤7:refusal,': it needs a card one higher, of the other colour.'
    refusal,': a foundation goes up by one, in one suit.'
}

Fitting←{
    ⍝ How many cards go from one pile to another. If none fit, the top one is meant.
    (hidden faces suits)←⍺
    (from to)←⍵
    ~∧/⍵∊⍳7:1
    fits←(⌽¨from⊃¨faces suits)Builds to⊃¨Tops ⍺
    ⊃(⍸fits),1
}

⍝ ── 4. The strategist, which sees only the view ─────────────────────────────
⍝ It looks one move ahead. It cannot loop: it never takes a card off a foundation or
⍝ splits a sequence, and it turns the waste over only for a card that it can play.

Strategist←{
    ⍝ A plan of one move for the view ⍵, or of none to give up.
    ⎕ML←1
    (hidden faces suits)←⍵
    counts←(≢¨7↑faces),1  ⍝ a whole sequence, or the top of the waste
    ratings←Rate ⍵
    best←⌈/,ratings
    (from to)←⊃⍸ratings=best
    best>0:1 3⍴from((1+to≤7)⊃1,counts[from])to
    hidden[13]>0:1 3⍴0
    (WorthTurning ⍵)3⍴0
}

Rate←{
    ⍝ A rating for each move from piles 1 to 8 (rows) to piles 1 to 12. 0 rules it out.
    (hidden faces suits)←8↑¨⍵
    tops←Tops ⍵
    heads←((⊃¨7↑faces)(⊃¨7↑suits)),¨8⊃¨tops  ⍝ the lowest card of what would move
    ⍝ Digging into a deep pile is best, then the waste, then emptying a pile.
    worth←((4×hidden>0)+hidden+13≠⊃heads)+2×8=⍳8
    builds←worth×[1]heads Builds 7↑¨tops
    ⍝ Aces and twos go up at once, and other cards if there is no digging to do.
    worth←4+10×2≥8↑⊃tops
    founds←worth×[1](8↑¨tops)Founds 4↑¨8↓¨tops
    builds,0,founds
}

WorthTurning←{
    ⍝ Whether another pass through the waste of the view ⍵ would offer a card to play.
    (hidden faces suits)←8⊃¨⍵
    place←⍳≢faces
    offered←(0=VARIANT|place)∨place=≢faces
    cards←(offered/faces)(offered/suits)
    tops←Tops ⍵
    ∨/,(cards Builds 7↑¨tops),cards Founds 4↑¨8↓¨tops
}

∇DESCRIBE
⎕←'Klondike solitaire. Build the foundations, piles 9 to 12, from ace up to king'
⎕←'in suit. Piles 1 to 7 go down in alternate colours, and only a king fills an'
⎕←'empty one.'
⎕←''
⎕←'  NEW 1           a new game, shuffled by ⎕RL; STOCK turns 1 or 3 cards'
⎕←'  SHOW            draws the table'
⎕←'  3 MOVE 7        moves the sequence that fits; 8 is the waste'
⎕←'  3 2 MOVE 7      moves two cards'
⎕←'  STOCK           turns cards onto the waste, or turns the waste over'
⎕←'  UNDO            takes back a move or a deal'
⎕←'  HINT            asks the strategist; ⍎HINT makes its move'
⎕←'  PLAY            the strategist plays to the end; WATCH shows each move'
⎕←'  20 AUTOPLAY 1   how many of 20 games it wins'
⎕←'  RECORD          the deck and the moves, for replay'
⎕←''
⎕←'The four parts are the table (Shift, Turn), the filter (View), Referee and'
⎕←'Strategist.'
∇

⍝ To begin: Type NEW 1 to deal a game, or DESCRIBE for the rules.
