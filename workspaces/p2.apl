⍝ Rummy: deal two hands, find their runs and sets, and score them.
⍝ A hand is a 2×N character matrix, faces over suits. A deal is two hands, 2×2×N.

GAPS←1   ⍝ 1 puts a blank between groups
FANCY←0  ⍝ 1 scores AKQJT as 3, 9876 as 2 and 5432 as 1
SETS←0   ⍝ 1 also scores three and four of a kind

∇R←MAKE_DECK
⍝ The 2×52 deck, faces over suits, from the two of clubs to the ace of spades.
R←2 52⍴(52⍴'23456789TJQKA'),13/'CDHS'
∇

∇R←DEAL N;⎕IO
⍝ Two sorted hands of N cards, from one deck.
⎕IO←1
→((⊂N)∊⍳26)/OK              ⍝ enclosed, only a scalar can match
R←USAGE'DEAL N, where N is a whole number from 1 to 26'
→0
OK:R←LAY_OUT(2,N)⍴(2×N)?52  ⍝ different cards, a row for each player
∇

∇R←POKER_DEAL N;⎕IO
⍝ N sorted hands of five cards, from one deck.
⎕IO←1
→((⊂N)∊⍳10)/OK
R←USAGE'POKER_DEAL N, where N is a whole number from 1 to 10'
→0
OK:R←LAY_OUT(N,5)⍴(5×N)?52
∇

∇R←LAY_OUT CARDS;⎕IO
⍝ A sorted hand for each row of card numbers. 1 is the ace of spades, 52 the two of clubs.
⎕IO←1
CARDS←{⍵[⍋⍵]}⍤1⊢CARDS   ⍝ sort each row
R←(⌽MAKE_DECK)[;CARDS]  ⍝ (face, suit) × player × card
R←2 1 3⍉R               ⍝ player × (face, suit) × card
∇

∇R←{A} SCORE B;⎕IO;⎕ML;FACES;FACE;SUIT;NEXT;RUN;COUNT;HELD;SET;CARDS;KEEP;NEW;WORTH;POINTS;LABEL;TEXT;MASK
⍝ The table of runs, sets and points for the deal A. SCORE B deals B cards each first.
⎕IO←⎕ML←1
→(0≠⎕NC'A')/GIVEN                    ⍝ is there a left argument?
→(~(⊂B)∊⍳26)/BAD
A←DEAL B
GIVEN:→(IS_DEAL A)/OK
BAD:R←USAGE'HANDS SCORE 0, for a 2×2×N deal, or SCORE N, for N from 1 to 26'
→0
⍝ Every array below has a row for each player.
OK:FACES←'AKQJT98765432'
A←LAY_OUT CARD_NUMBERS A             ⍝ sorted, if they were not
FACE←FACES⍳A[;1;]                    ⍝ 1 for an ace, 13 for a two
SUIT←'SHDC'⍳A[;2;]
⍝ Runs. Suits are set 20 apart, so that no run crosses from one to the next.
NEXT←¯1=2-/FACE+20×SUIT              ⍝ is the next card one lower?
RUN←1 1⍷NEXT                         ⍝ two such steps start three in a row
RUN←3∨/0,0,RUN,0                     ⍝ so mark each start and the two after it
⍝ Sets, marked among all 52 cards: four aces, then four kings, and so on.
COUNT←⍉+/(⍳13)∘.=FACE                ⍝ how many of each face
HELD←⍉∨/(⍳52)∘.=SUIT+4×FACE-1        ⍝ which cards
SET←SETS∧HELD∧4/COUNT≥3
⍝ Line up the cards that might score, and mark those that do.
CARDS←A,2 2 52⍴(4/FACES),52⍴'SHDC'
KEEP←RUN,SET
NEW←(RUN∧~0,NEXT),2 52⍴<\2 13 4⍴SET  ⍝ the first card of each group
WORTH←1+FANCY×5 4 4/2 1 0            ⍝ of each face
POINTS←+/KEEP×WORTH[FACES⍳CARDS[;1;]]
⍝ Lay out the label, the hand, and those cards with a blank before each.
LABEL←(2 7⍴'PLAYER1PLAYER2'),[1.5]7 0⍕2 1⍴POINTS
CARDS←,[3 4]' ',[3.5]CARDS           ⍝ pair each card with a blank, and merge the pairs
TEXT←LABEL,' ',A,CARDS
NEW←NEW∧GAPS∨<\NEW                   ⍝ without GAPS, only the first blank stays
MASK←,[2 3]NEW,[2.5]KEEP             ⍝ in the same pairs: keep the blank? keep the card?
MASK←((2,8+⊃⌽⍴A)⍴1),MASK             ⍝ the label and the hand always stay
⍝ The players keep different numbers of cards, so only now do they part.
R←↑(↓MASK[1;]/TEXT[1;;]),(⊂''),↓MASK[2;]/TEXT[2;;]
∇

∇DRAW A;ART
⍝ Draws a deal as cards, with its runs and sets marked. Workspace cards does the work.
ART←⎕NS''
ART.⎕CY'built-in:cards'
ART.DRAW A
∇

∇R←CARD_NUMBERS A;⎕IO
⍝ A row of card numbers for each hand, as LAY_OUT takes them.
⎕IO←1
R←('AKQJT98765432'⍳A[;1;])+13×¯1+'SHDC'⍳A[;2;]
∇

∇R←IS_DEAL A;⎕IO
⍝ Whether A is two hands of real cards, with no card twice in one hand.
⎕IO←1
→(R←(⊂⍴A)∊2 2∘,¨⍳26)↓0
→(R←∧/,(A[;1;]∊'AKQJT98765432')∧A[;2;]∊'SHDC')↓0
R←∧/,1≥+/(⍳52)∘.=CARD_NUMBERS A
∇

∇R←USAGE TEXT
⍝ Says how to call a function. The result has no rows, so it shows as nothing.
⎕←'USAGE: ',TEXT
R←0 0⍴''
∇

∇MAKE_HANDS
⍝ Restores the sample deals. In HAND2, both players have the six of spades.
HAND1←2 2 15⍴'JT982AKQT98T834','SSSSSHHHHHHDDDC','AKQ7657427JT987','SSSSSSHHHDCCCCC'
HAND2←'KQJT96432AKQ32AK98K32','SSSSSSSSSHHHHHDDDDCCC'
HAND2←2 2 21⍴HAND2,'865JT985JT765432AQJT5','SSSHHHHHDDDDDDDDCCCCC'
∇

∇ident
⍝ Who wrote this, and which extras it has.
⎕←'Author: the aplomb authors'
⎕←'Usage message for a bad argument  Yes'
⎕←'Gaps between groups (GAPS)        Yes'
⎕←'Fancy points (FANCY)              Yes'
⎕←'Three and four of a kind (SETS)   Yes'
∇

∇DESCRIBE
⎕←'Rummy. A deal is a 2×2×N array: two hands, each with faces over suits.'
⎕←''
⎕←'  HAND1 SCORE 0   the runs and points of a deal; HAND2 is another'
⎕←'  SCORE 15        the same for a new deal of 15 cards each'
⎕←'  DEAL 15         a new deal, of 1 to 26 cards each'
⎕←'  DRAW HAND1      a deal as cards, with its runs and sets marked'
⎕←'  POKER_DEAL 4    four hands of five cards'
⎕←'  MAKE_DECK       the 52 cards'
⎕←'  MAKE_HANDS      restores HAND1 and HAND2'
⎕←'  ident           the author and the extras'
⎕←''
⎕←'  GAPS←0          leaves out the blanks between groups'
⎕←'  FANCY←1         scores AKQJT as 3, 9876 as 2 and 5432 as 1'
⎕←'  SETS←1          also scores three and four of a kind'
⎕←''
⎕←'Type SCORE, or the name of any function that takes an argument, to read it.'
∇

MAKE_HANDS

⍝ To begin: Try HAND1 SCORE 0 or DESCRIBE.
