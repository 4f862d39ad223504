⍝ A card table for games of solitaire, which copy it with ⎕CY'piles'.
⍝ A game has four parts. The table and the filter are here, and know no rules.
⍝ The referee and the strategist are the game's own, and are given only the view.

FACES←'A23456789TJQK'

⍝ ── 1. The table ────────────────────────────────────────────────────────────
⍝ A card is the number of its column in DECK, so two equal cards are still distinct.

DECK←2 0⍴''  ⍝ faces over suits
PILES←0⍴⊂⍬   ⍝ the cards of each pile, from the bottom to the top
UP←⍬         ⍝ for each card, whether it is face up

Deck←{
    ⍝ ⍺ packs, each with every face in every one of the suits ⍵.
    ⎕ML←1
    pack←,FACES∘.,⍵
    ⍉↑(⍺×≢pack)⍴pack
}

Shuffle←{⍵[;?⍨≢⍉⍵]}  ⍝ the columns of a deck, in a random order

∇count Lay deck
⍝ Clears the table for count piles. The deck is the last, face down, its first card on top.
DECK←deck
UP←(≢⍉deck)⍴0
PILES←((count-1)⍴⊂⍬),⊂⌽⍳≢UP
∇

∇Shift(from count to);cards
⍝ The first physical action: moves the top cards of any pile to any other, in their order.
cards←(-count⌊≢from⊃PILES)↑from⊃PILES
PILES[from]←⊂(-count)↓from⊃PILES
PILES[to]←⊂(to⊃PILES),cards
∇

∇Turn pile;card
⍝ The second physical action: turns over the top card of a pile, if it has one.
card←(-1⌊≢pile⊃PILES)↑pile⊃PILES
UP[card]←~UP[card]
∇

∇from Flip to
⍝ The two together: moves one card and turns it over.
Shift from 1 to
Turn to
∇

⍝ ── 2. The filter ───────────────────────────────────────────────────────────

∇(hidden faces suits)←View;shown
⍝ What a player can see. Each of the three has an item for each pile.
shown←{UP[⍵]/⍵}¨PILES
hidden←(≢¨PILES)-≢¨shown       ⍝ of the face-down cards, only how many
faces←{FACES⍳DECK[1;⍵]}¨shown  ⍝ 1 for an ace to 13 for a king, the top card last
suits←{DECK[2;⍵]}¨shown        ⍝ S, H, D or C
∇

⍝ ── Reading a view ──────────────────────────────────────────────────────────

Uncovered←{
    ⍝ Which of piles 1 to ⍺ of the view ⍵ have only face-down cards.
    (hidden faces suits)←⍺↑¨⍵
    ⍸(hidden>0)∧0=≢¨faces
}

Names←{FACES[⍺],¨('♠♥♦♣',⍵)[('SHDC',⍵)⍳⍵]}  ⍝ 1 13 Names 'SH' is 'A♠' 'K♥'
Listed←{1↓∊' ',¨⍵}                          ⍝ names with blanks between
Many←{(⍕⍺),' ',⍵,(⍺≠1)/'s'}                 ⍝ 2 Many 'card' is '2 cards'

Top←{
    ⍝ The names of the top cards in the view ⍺: ⍵ is a pile and how many, at most.
    (hidden faces suits)←⍺
    (pile count)←⍵
    names←(pile⊃faces)Names pile⊃suits
    (-count⌊≢names)↑names
}

Columns←{
    ⍝ Draws piles 1 to ⍺ of the view ⍵ side by side, each under its number.
    ⎕ML←1
    (hidden faces suits)←⍺↑¨⍵
    backs←hidden⍴¨⊂⊂'##'
    cells←(⊂∘⍕¨⍳⍺),¨backs,¨faces Names¨suits
    cells←⍉↑(⌈/≢¨cells)↑¨cells  ⍝ a column for each pile
    ,[2 3]↑¯4↑¨cells            ⍝ four characters for each card
}

⍝ ── Playing any game ────────────────────────────────────────────────────────
⍝ A move is from, count, to, and 0 0 0 deals from the stock. A game supplies:
⍝   VARIANTS, USAGE        the numbers that NEW takes, and what they mean
⍝   Deal n, Perform move   the opening deal and a legal move, as physical actions
⍝   view Referee move      why the move is illegal, or '' if it is legal
⍝   view Fitting from to   how many cards a player means to move
⍝   Won view               whether the game is won
⍝   Strategist view        a plan: a row for each move, and none to give up
⍝   Picture view           the table, as a character matrix
⍝   PILE_PLACES            where each pile lies, if the game is to be played by clicking

VARIANTS←⍬
USAGE←'once a game is loaded: try )load spider'
VARIANT←0    ⍝ the number that this game was started with
MOVES←0 3⍴0  ⍝ the moves so far
HISTORY←⍬    ⍝ the table before each of them
PLAN←0 3⍴0   ⍝ what is left of the strategist's last plan

∇Begin n
⍝ Starts a game.
Deal VARIANT←n
MOVES←PLAN←0 3⍴0
HISTORY←⍬
∇

∇why←Attempt move;view;holds
⍝ Puts a move to the referee, and makes it unless there is a reason why not.
view←View
why←view Referee move
:If 0=≢why
    HISTORY,←⊂PILES UP MOVES
    MOVES⍪←move
    Perform move
    ⍝ A plan holds for as long as it is followed and no card turns over.
    holds←(move≡,1↑PLAN)∧(⊃view)≡⊃View
    PLAN←holds⌿1↓PLAN
:EndIf
∇

∇move←Proposal
⍝ The strategist's next move, or ⍬ if it has none.
:If 0=≢PLAN
    PLAN←Strategist View
:EndIf
move←,(1⌊≢PLAN)↑PLAN
∇

∇won←PlayOut;move
⍝ Makes the strategist's moves until it has none that the referee allows.
:Repeat
    move←Proposal
:Until 0=≢move
:OrIf 0<≢Attempt move
won←Won View
∇

∇Try move;why
⍝ Makes a player's move and shows the table, or explains why not.
why←Attempt move
:If 0=≢why
    SHOW
:Else
    ⎕←why
    why Redraw ⍬
:EndIf
∇

∇none←NoGame
⍝ Whether there is no game to play. If so, says how to start one.
none←0∊(≢PILES),≢VARIANTS
:If none
    ⎕←'There is no game yet. Type NEW n, ',USAGE,'.'
:EndIf
∇

Wholes←{
    ⍝ Whether ⍵ is a list of whole numbers, none negative, of one of the lengths ⍺.
    (1<≢⍴⍵)∨(1<|≡⍵)∨~(≢⍵)∊⍺:0
    ~(⎕DR ⍵)∊11 83 163 323 645:0  ⍝ the types of real numbers
    ∧/(⍵≥0)∧0=1|⍵
}

IsVariant←{1 Wholes ⍵:(⊃⍵)∊VARIANTS ⋄ 0}

⍝ ── The table as a drawing ──────────────────────────────────────────────────
⍝ Nothing remembers which cards are picked up. The drawing does: once they are, a click
⍝ on any other pile enters the MOVE that takes them there.

CardArt←⎕NS''
CardArt.⎕CY'built-in:cards'

⍝ A row for each pile: its column, its row (1 or 2), and how it lies. That is 'down' or
⍝ 'across' for one that is spread, 'neat' for one that is not, 'stock', or 'aside'.
PILE_PLACES←0 3⍴0
WATCH_PACE←0.3  ⍝ the seconds between the moves that WATCH shows

∇yes←ByClicks
⍝ Whether this game can be played by clicking, here.
yes←(0<≢PILE_PLACES)∧⎕DRAW'clicks'
∇

∇words Redraw move
⍝ If it can, draws the table over the last one, with some words and the start of a move.
→ByClicks↓0
'table'⎕DRAW View TableDrawing words move
∇

∇ShowTable words
⍝ Shows the table in the best way that there is here.
:If ByClicks
    words Redraw ⍬
:ElseIf ⎕DRAW ⍬
    ⎕DRAW CardArt.Coloured ⎕FMT Picture View
:Else
    ⎕←Picture View
:EndIf
∇

TableDrawing←{
    ⍝ The shapes for the view ⍺. ⍵ is some words, and ⍬ or from, count and perhaps to.
    view←⍺
    (words move)←⍵
    piles←CardArt.Together{view PileDrawing ⍵ move}¨⍳≢PILE_PLACES
    width←10+80×⌈/PILE_PLACES[;1]
    bottom←520⌈10+⌈/{⍵[2]+⍵[4]}¨(piles[;1]∊⊂'rect')/piles[;2]
    felt←CardArt.Shape'rect'(0 0 width(bottom+106)12)'#1d6b45'
    note←CardArt.Shape'text'(10 bottom 21)'white'((⌊(width-20)÷10.5)InTwoLines words)
    felt⍪piles⍪note⍪(width(bottom+48))TableButtons VARIANTS
}

InTwoLines←{
    ⍝ The words ⍵, broken at the last blank that leaves no more than ⍺ characters before it.
    ⍺≥≢⍵:⍵
    end←⌈/1,⍸' '=(⍺+1)↑⍵
    (end↑⍵)(end↓⍵)
}

TableButtons←{
    ⍝ The buttons, in a row of the width ⊃⍺ and so far down. There is a NEW for each of ⍵.
    (width y)←⍺
    labels←'Stock' 'Undo' 'Hint' 'Play','New '∘,∘⍕¨⍵
    step←(width-10)÷≢labels
    boxes←{(10+step×⍵-1),y,(step-10),48}¨⍳≢labels
    CardArt.Together boxes CardArt.Button¨↓labels,⍪1 ⎕C labels
}

PileDrawing←{
    ⍝ The shapes for one pile of the view ⍺. ⍵ is the pile, and the start of a move.
    (pile move)←⍵
    (from count to)←3↑move
    (hidden faces suits)←pile⊃¨⍺
    (column row lie)←PILE_PLACES[pile;]
    corner←(80×column-1)(130×row-1)+10 28
    isNumbered←~(⊂lie)∊'stock' 'aside'
    title←CardArt.Shape'text'((corner-0 22),18)'#cfe8d8'((1+isNumbered)⊃('(',(⍕hidden),')')(⍕pile))
    ⍝ Of a pile that is not spread downwards, only the top shows.
    shown←(≢faces)⌊('down' 'across'⍳⊂lie)⊃(≢faces)VARIANT 1
    hidden⌊←(1+lie≡'down')⊃1 hidden
    hand←FACES[(-shown)↑faces],[0.5](-shown)↑suits
    steps←(1+lie≡'down')⊃((40×(lie≡'across')×¯1+⍳hidden+shown),¨0)(0,¨250 CardArt.Down hidden shown)
    places←(⊂corner)+steps
    cards←places CardArt.Laid hidden hand
    ⍝ A click picks up a card and those on it, or puts down those that are picked up.
    counts←((1+lie≡'down')⊃1 shown)⌊⌽⍳≢cards
    Line←{
        lie≡'stock':'STOCK'
        ~isNumbered:''
        (from>0)∧from≠pile:(⍕from count),' MOVE ',⍕pile
        ⍵=0:''
        (from=pile)∧⍵=count:'SHOW'
        'PICK ',⍕pile ⍵
    }
    gap←(Line 0)CardArt.Clicking title⍪CardArt.Gap corner
    0=≢cards:gap⍪(to=pile)⌿PickRing corner corner
    cards←CardArt.Together(Line¨counts)CardArt.Clicking¨cards
    lit←(≢places)⌊(count×from=pile)+to=pile
    gap⍪cards⍪(lit>0)⌿PickRing places[(≢places)-0,⍨0⌈lit-1]
}

PickRing←{
    ⍝ A bright line round the cards from one place to another.
    (first last)←⍵
    CardArt.Together{CardArt.Shape'rect'((first-⍵),(CardArt.SIZE+(2×⍵)+last-first),7+⍵)('none' 'gold')}¨0 1 2 3
}

⍝ ── Commands ────────────────────────────────────────────────────────────────

∇NEW n;⎕IO;⎕ML
⍝ Starts a game, shuffled by ⎕RL, and shows it.
⎕IO←⎕ML←1
:If IsVariant n
    Begin⌊⊃n
    SHOW
:Else
    ⎕←'USAGE: NEW n, ',USAGE
:EndIf
∇

∇SHOW;⎕IO;⎕ML
⍝ Draws the table.
⎕IO←⎕ML←1
→NoGame/0
ShowTable(Won View)/'The game is won.'
:If Won View
    ⎕←'The game is won.'
:EndIf
∇

∇PICK cards;⎕IO;⎕ML
⍝ PICK a n picks up the top n cards of pile a, so that a click on another pile moves them.
⎕IO←⎕ML←1
→NoGame/0
:If ~ByClicks
    ⎕←'PICK is for a table that can be clicked. Here, type a MOVE b.'
:ElseIf ~2 Wholes cards
:OrIf (0∊cards)∨(⊃cards)>≢PILES
:OrIf (2⊃cards)>≢(⊃cards)⊃2⊃View
    ⎕←'USAGE: PICK a n, to pick up n of the face-up cards of pile a'
:Else
    ('Choose a pile for ',(Listed View Top cards),'.')Redraw cards
:EndIf
∇

∇{from}MOVE to;⎕IO;⎕ML
⍝ a MOVE b moves the cards that fit from pile a to pile b. a n MOVE b moves n cards.
⎕IO←⎕ML←1
→NoGame/0
:If 0=⎕NC'from'
:OrIf ~(1 2 Wholes from)∧1 Wholes to
:OrIf 0∊from,to  ⍝ or 0 0 MOVE 0 would deal
    ⎕←'USAGE: a MOVE b, or a n MOVE b, to move n cards from pile a to pile b'
:ElseIf 1=≢from
    Try⌊from,(View Fitting⌊from,to),to
:Else
    Try⌊from,to
:EndIf
∇

∇STOCK;⎕IO;⎕ML
⍝ Deals from the stock.
⎕IO←⎕ML←1
→NoGame/0
Try 0 0 0
∇

∇UNDO;⎕IO;⎕ML
⍝ Takes back the last move or deal.
⎕IO←⎕ML←1
→NoGame/0
:If 0=≢HISTORY
    ⎕←'There is no move to take back.'
    'There is no move to take back.'Redraw ⍬
:Else
    (PILES UP MOVES)←⊃⌽HISTORY
    HISTORY←¯1↓HISTORY
    PLAN←0 3⍴0
    SHOW
:EndIf
∇

∇text←HINT;⎕IO;⎕ML;move
⍝ The strategist's next move, as you would type it. So ⍎HINT makes the move.
⎕IO←⎕ML←1
text←0 0⍴''  ⍝ this shows as nothing
→NoGame/0
move←Proposal
:If Won View
    text←'⍝ The game is won.'
:ElseIf 0=≢move
    text←'⍝ The strategist sees no move that helps.'
:Else
    text←View AsTyped move
:EndIf
('Hint: ',text)Redraw move
∇

AsTyped←{
    ⍝ The line that makes the move ⍵ in the view ⍺.
    ⍵≡0 0 0:'STOCK'
    (⍕2↑⍵),' MOVE ',(⍕3⊃⍵),'  ⍝ ',Listed ⍺ Top 2↑⍵
}

∇PLAY;⎕IO;⎕ML;words
⍝ The strategist plays to the end, without taking anything back.
⎕IO←⎕ML←1
→NoGame/0
:If ByClicks
    WATCH
:Else
    words←HowItWent PlayOut
    ShowTable words
    ⎕←words
:EndIf
∇

HowItWent←{'The strategist ',((1+⍵)⊃'lost' 'won'),' after ',((≢MOVES)Many'move'),'.'}

∇WATCH;⎕IO;⎕ML;move;words
⍝ The same, move by move, on one drawing of the table.
⎕IO←⎕ML←1
→NoGame/0
→(⎕DRAW ⍬)/Next
PLAY  ⍝ there is nothing to watch in a pipe
→0
Next:move←Proposal
:If 0<≢move
    words←View AsTyped move
:AndIf 0=≢Attempt move
    ShowFrame words
    ⎕DL WATCH_PACE
    →Next
:EndIf
words←HowItWent Won View
ShowFrame words
→ByClicks↓0
⎕←words
∇

∇ShowFrame words
⍝ Draws the table and some words, over the last drawing of it.
:If ByClicks
    words Redraw ⍬
:Else
    'table'⎕DRAW CardArt.Coloured↑(↓⎕FMT Picture View),⊂words
:EndIf
∇

∇won←{games}AUTOPLAY n;⎕IO;⎕ML;game;result;DECK;PILES;UP;VARIANT;MOVES;HISTORY;PLAN
⍝ How many of so many new games the strategist wins. Its table is local, so yours is safe.
⎕IO←⎕ML←1
:If 0=⎕NC'games'
:OrIf ~(1 Wholes games)∧IsVariant n
    ⎕←'USAGE: games AUTOPLAY n, ',USAGE
    won←0 0⍴''
    :Return
:EndIf
won←game←0
:While game<games
    Begin⌊⊃n
    result←PlayOut
    (game won)+←1 result
    Progress result won game(⊃games)
:EndWhile
∇

∇Progress(result won game games)
⍝ At a terminal, shows + for a win and - for a loss, with the score after every fifty.
→(0=≢⎕TERMINAL)/0
⍞←(1+result)⊃'-+'
:If (game=games)∨0=50|game
    ⍞←' ',(⍕won),' of ',(⍕game),⎕UCS 10
:EndIf
∇

∇record←RECORD
⍝ The deck as it was shuffled, and the moves: rows of from, count, to.
record←0 0⍴''
→NoGame/0
record←DECK MOVES
∇

∇DESCRIBE
⎕←'A card table that knows no rules. spider and klondike are built on it.'
⎕←''
⎕←'  2 Deck ''SH''     two packs of spades and hearts, faces over suits'
⎕←'  Shuffle deck    the same cards in a random order'
⎕←'  4 Lay deck      four piles, with the deck face down as the last'
⎕←'  Shift 4 3 1     moves the top three cards of pile 4 to pile 1'
⎕←'  Turn 1          turns over the top card of pile 1'
⎕←'  View            what a player sees: face-down counts, faces and suits'
⎕←'  3 Columns View  draws the first three piles'
⎕←''
⎕←'It also has the commands that the games share. To play, )load spider.'
∇

⍝ To begin: Try 2 Deck 'SH' or DESCRIBE. To play a game on this table, )load spider.
