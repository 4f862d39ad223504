⍝ Spider solitaire, after John McCarthy's sketch of a player and a referee.
⍝ Parts 1 and 2, the table and the filter, come from piles, as do the commands.
⍝ Piles 1 to 10 are in play, 11 is the stock, and 12 holds the finished suits.

⎕CY'piles'

VARIANTS←1 2 4
USAGE←'where n is 1, 2 or 4 suits'
PILE_PLACES←((⍳10),1 10),(10 2/2 1),⍪10 1 1/'down' 'stock' 'aside'

⍝ ── The dealer: what happens on the table, as physical actions ──────────────

∇Deal suits;pile
⍝ 104 cards. 54 go round the ten piles, and the top ones are turned up.
12 Lay Shuffle(8÷suits)Deck suits↑'SHDC'
Shift 12 104 11
:For pile :In 54⍴⍳10
    Shift 11 1 pile
:EndFor
Turn¨⍳10
∇

∇Perform move;pile
⍝ Makes a legal move, and whatever follows from it at once.
:If move≡0 0 0
    :For pile :In ⍳10
        11 Flip pile
    :EndFor
:Else
    Shift move
:EndIf
:For pile :In 13/Finished View
    pile Flip 12  ⍝ a finished suit is put away face down
:EndFor
:For pile :In 10 Uncovered View
    Turn pile
:EndFor
∇

Picture←{
    ⍝ The view ⍵, drawn.
    (stock done)←(⊃⍵)[11 12]÷10 13
    status←'Stock: ',(stock Many'deal'),'   Finished: ',(⍕done),' of 8'
    ↑(↓10 Columns ⍵),⊂status
}

⍝ ── 3. The referee, which sees only the view ────────────────────────────────

Run←{
    ⍝ How many cards at the top of a pile descend in one suit. ⍺ is its faces, ⍵ its suits.
    +/∧\((⌽⍺)=(⊃⌽⍺)+¯1+⍳≢⍺)∧(⌽⍵)=⊃⌽⍵
}

Finished←{(hidden faces suits)←10↑¨⍵ ⋄ ⍸13=faces Run¨suits}  ⍝ piles with king to ace
Won←{104=12⊃⊃⍵}

Referee←{
    ⍝ Why the move ⍵ is illegal in the view ⍺, or '' if it is legal.
    ⎕ML←1
    Won ⍺:'The game is already won.'
    ⍵≡0 0 0:StockRuling ⍺
    (hidden faces suits)←⍺
    (from count to)←⍵
    ~∧/from to∊⍳10:'The piles are numbered 1 to 10.'
    from=to:'The cards must go to another pile.'
    count<1:'A move takes at least one card.'
    shown←≢from⊃faces
    shown=0:'Pile ',(⍕from),' is empty.'
    count>shown:'Pile ',(⍕from),' has only ',(shown Many'card'),' face up.'
    cards←⍺ Top from count
    count>(from⊃faces)Run from⊃suits:(Listed cards),' is not a descending sequence of one suit.'
    0=≢to⊃faces:''  ⍝ anything goes on an empty pile
    (⊃⌽to⊃faces)=1+count⊃⌽from⊃faces:''
    (⊃cards),' cannot go on ',(⊃⍺ Top to 1),': it needs a card one higher, or an empty pile.'
}

StockRuling←{
    ⍝ Why the stock cannot be dealt in the view ⍵, or '' if it can.
    (hidden faces suits)←⍵
    0=11⊃hidden:'The stock is empty.'
    sizes←10↑hidden+≢¨faces
    (10>+/sizes)∨~0∊sizes:''
    'The stock cannot be dealt while pile ',(⍕sizes⍳0),' is empty.'
}

Fitting←{
    ⍝ How many cards go from one pile to another. If none fit, the whole run is meant.
    (hidden faces suits)←⍺
    (from to)←⍵
    ~∧/⍵∊⍳10:1
    run←(from⊃faces)Run from⊃suits
    gap←(⊃⌽to⊃faces)-⊃⌽from⊃faces
    gap∊⍳run:gap
    1⌈run
}

⍝ ── 4. The strategist, which sees only the view ─────────────────────────────
⍝ Every face-up card has a cost, which depends on what it lies on. A move changes that
⍝ for one card only, so two looks into a table of costs rate it. The strategist looks
⍝ for moves that lower the total, keeping the best few positions after each move.
⍝ It cannot loop: each plan lowers the total, finishes a suit, or turns or deals cards.

WIDTH←60    ⍝ how many positions it keeps
PATIENCE←8  ⍝ how many moves it looks beyond the best position so far

Strategist←{
    ⍝ A plan for the view ⍵: rows of from, count, to.
    ⎕ML←1
    model←Model ⍵
    plan←(model Costs 30)Search model
    0<≢plan:plan
    0=11⊃⊃⍵:plan                         ⍝ no stock either, so the game is over
    0=≢⍵ Referee 0 0 0:1 3⍴0
    ((model Costs ¯1000)Search model)⍪0  ⍝ it must fill the empty piles to deal
}

Model←{
    ⍝ Numbers the things in the view ⍵: the face-up cards, then the base of each pile.
    ⍝ A base is whatever is under a pile's face-up cards. It has no face, and never moves.
    (hidden faces suits)←10↑¨⍵
    sizes←≢¨faces
    cards←+/sizes
    m←⎕NS''
    m.face←(∊faces),10⍴0
    m.code←m.face+20×('SHDC'⍳∊suits),10⍴0  ⍝ cards in a run have consecutive codes
    m.hidden←(cards⍴0),hidden              ⍝ how many face-down cards a base is
    m.bare←(cards⍴0),hidden=0              ⍝ or is it the bare table?
    m.tag←4091|(1000+⍳cards+10)*3          ⍝ scattered numbers, to tell positions apart
    ⍝ A position has a row for each pile, top card first, padded with its base.
    depth←⍳14+⌈/sizes                      ⍝ with room for the pile to grow
    isCard←sizes∘.≥depth
    m.piles←(isCard×(1++\sizes)∘.-depth)+(~isCard)×[1]cards+⍳10
    m
}

Costs←{
    ⍝ What it costs for each thing (a row) to lie on each other (a column), in the model ⍺.
    ⍝ ⍵ is the cost of taking up an empty pile. Trials over many deals chose the numbers.
    face←⍺.face
    inSuit←(⍺.code+1)∘.=⍺.code                   ⍝ part of a run, which is free
    inOrder←(face+1)∘.=face
    onCard←(50×inOrder∧~inSuit)+(~inOrder)×45+2×face∘.-face
    onTable←(⍵+14-(2×face)+20×face=13)∘.×⍺.bare  ⍝ high cards suit it, and kings best
    onHidden←(⍺.hidden>0)×153-6×⍺.hidden         ⍝ most where a pile is nearly dug out
    (onCard×[2]face>0)+onTable+[2]onHidden
}

∇plan←costs Search m;piles;score;key;path;seen;best;idle;runs;moves;gain;change;ends;parent;keep
⍝ The moves to the cheapest position that it finds, or none if that is the present one.
piles←m.piles      ⍝ ten rows for each position that is kept
score←key←seen←,0  ⍝ for each, the cost saved, a fingerprint,
path←1 0⍴0         ⍝ and the moves that lead to it
plan←0 3⍴best←idle←0
:While idle<PATIENCE
    ⍝ Rate every move in every position.
    runs←m Runs piles
    moves←m Candidates piles runs
    (gain change ends)←m costs Rate piles runs moves
    parent←⌈(⊃moves)÷10
    score←score[parent]+gain
    key←key[parent]+change
    ⍝ Keep the best of those that lead somewhere new, and make them.
    keep←⍸(≠key)∧~key∊seen
    →(0=≢keep)/0
    keep←keep[(WIDTH⌊≢keep)↑⍒score[keep]]
    (score key parent ends)←{⍵[keep]}¨score key parent ends
    moves←{⍵[keep]}¨moves
    piles←piles After moves ends
    path←path[parent;],⍉↑(Pile 1⊃moves)(2⊃moves)(Pile 3⊃moves)
    seen,←key
    idle+←1
    :If best<⊃score
        (best idle)←(⊃score)0
        plan←((≢⍉path)÷3)3⍴path[1;]
    :EndIf
:EndWhile
∇

Pile←{1+10|⍵-1}                  ⍝ which pile a row is, in its position
Sources←{10/⍵}                   ⍝ these two pair each row with
Targets←{,10⌿((≢⍵)÷10)10⍴⍵}      ⍝ each of the ten in its position
Item←{(,⍺)[(2⊃⍵)+(⊃⌽⍴⍺)×¯1+⊃⍵]}  ⍝ the items of ⍺ at the rows and columns ⍵

Runs←{
    ⍝ The length of the run at the top of each of the piles ⍵, in the model ⍺.
    codes←⍺.code[⍵[;⍳13]]
    +/∧\(codes[;1]>0),¯1=2-/codes
}

Candidates←{
    ⍝ All the moves among some piles, as three vectors: from rows, counts and to rows.
    (piles runs)←⍵
    rows←⍳≢piles
    top←piles[;1]
    ⍝ Onto a card, the difference of the faces says how many cards must move.
    face←⍺.face[top]
    count←(Targets face)-Sources face
    count×←(count>0)∧count≤Sources runs
    ⍝ One empty pile is as good as another. It takes a whole run, but not a whole pile.
    firstEmpty←,<\((≢top)÷10)10⍴⍺.bare[top]
    spare←0⌈runs-⍺.bare[piles Item rows(runs+1)]
    count+←(Targets firstEmpty)×Sources spare
    legal←count>0
    (legal/Sources rows)(legal/count)(legal/Targets rows)
}

Rate←{
    ⍝ For each move: what it saves, how it changes the fingerprint, whether it ends a suit.
    (m costs)←⍺
    (piles runs moves)←⍵
    (from count to)←moves
    card←piles Item from count    ⍝ the lowest card that moves,
    off←piles Item from(count+1)  ⍝ what it lies on,
    onto←piles[to;1]              ⍝ and what it will lie on
    ends←(m.code[onto]=1+m.code[card])∧13=count+runs[to]
    gain←(costs Item card off)-costs Item card onto
    gain+←125×ends                ⍝ a bonus for taking a suit away
    gain(m.tag[card]×m.tag[onto]-m.tag[off])ends
}

After←{
    ⍝ A position for each move among the piles ⍺: a copy of its own, with two rows changed.
    (moves ends)←⍵
    (from count to)←moves
    moving←count∘.≥⍳⊃⌽⍴⍺
    giver←count⌽⍺[from;]                   ⍝ what rotates past the base is out of play
    taker←(moving×⍺[from;])+(~moving)×(-count)⌽⍺[to;]
    piles←⍺[,(from-Pile from)∘.+⍳10;]
    start←10×¯1+⍳≢from
    piles[start+Pile from;]←giver
    piles[start+Pile to;]←(13×ends)⌽taker  ⍝ less a finished suit
    piles
}

∇DESCRIBE
⎕←'Spider solitaire. Build eight runs from king down to ace, each of one suit.'
⎕←'A descending sequence of one suit moves onto any card one higher, or an empty'
⎕←'pile.'
⎕←''
⎕←'  NEW 2           a new game with 1, 2 or 4 suits, shuffled by ⎕RL'
⎕←'  SHOW            draws the table'
⎕←'  3 MOVE 7        moves the sequence that fits from pile 3 to pile 7'
⎕←'  3 2 MOVE 7      moves two cards'
⎕←'  STOCK           deals a card to each pile, if none is empty'
⎕←'  UNDO            takes back a move or a deal'
⎕←'  HINT            asks the strategist; ⍎HINT makes its move'
⎕←'  PLAY            the strategist plays to the end; WATCH shows each move'
⎕←'  20 AUTOPLAY 2   how many of 20 games with two suits it wins'
⎕←'  RECORD          the deck and the moves, for replay'
⎕←''
⎕←'The four parts are the table (Shift, Turn), the filter (View), Referee and'
⎕←'Strategist.'
∇

⍝ To begin: Type NEW 1 to deal a game with one suit, or DESCRIBE for the rules.
