⍝ The start of the rummy assignment: p2 without DEAL and SCORE. DESCRIBE states the task.
⍝ A hand is a 2×N character matrix, faces over suits. A deal is two hands, 2×2×N.

GAPS←1   ⍝ 1 puts a blank between groups
FANCY←0  ⍝ 1 scores AKQJT as 3, 9876 as 2 and 5432 as 1
SETS←0   ⍝ 1 also scores three and four of a kind

∇R←MAKE_DECK
⍝ The 2×52 deck, faces over suits, from the two of clubs to the ace of spades.
R←2 52⍴(52⍴'23456789TJQKA'),13/'CDHS'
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
⍝ Who wrote this, and which extras it has. Keep it up to date.
⎕←'Author: (your name)'
⎕←'Usage message for a bad argument  No'
⎕←'Gaps between groups (GAPS)        No'
⎕←'Fancy points (FANCY)              No'
⎕←'Three and four of a kind (SETS)   No'
∇

∇DESCRIBE
⎕←'The task: write DEAL and SCORE, with no loops.'
⎕←'A hand is a matrix of faces over suits.'
⎕←''
⎕←'DEAL N returns a random 2×2×N character array: two hands of N cards, 1 to 26,'
⎕←'from one deck. Each is sorted by suit, SHDC, and then by face, AKQJT98765432.'
⎕←''
⎕←'A SCORE B shows each hand of the deal A, its runs and its points. It ignores B.'
⎕←'SCORE B alone means (DEAL B) SCORE 0. A run is three or more consecutive cards'
⎕←'of one suit. The ace is high, and runs do not wrap. Each card in a run is a'
⎕←'point. Return the table or print it, with gaps of any width. HAND1 SCORE 0'
⎕←'should give:'
⎕←''
⎕←'  PLAYER1 JT982AKQT98T834 JT98 AKQ T98'
⎕←'       10 SSSSSHHHHHHDDDC SSSS HHH HHH'
⎕←''
⎕←'  PLAYER2 AKQ7657427JT987 AKQ 765 JT987'
⎕←'       11 SSSSSSHHHDCCCCC SSS SSS CCCCC'
⎕←''
⎕←'Extras, always on or switched by these variables.'
⎕←'List yours, and your name, in ident.'
⎕←'  usage   for a bad N, print a line that starts USAGE: and raise no error'
⎕←'  GAPS    a blank between one group and the next'
⎕←'  FANCY   AKQJT score 3 each, 9876 score 2, and 5432 score 1'
⎕←'  SETS    three and four of a kind follow the runs, highest face first,'
⎕←'          and score too'
⎕←''
⎕←'To start from: HAND1 and HAND2 (MAKE_HANDS restores them), MAKE_DECK, and'
⎕←'POKER_DEAL N, a worked warm-up. )fns lists its helpers.'
⎕←'DRAW HAND1 draws a deal as cards, with its runs and sets marked.'
⎕←'To test your work, type ]check.'
∇

MAKE_HANDS

⍝ To begin: Type DESCRIBE to read the task, and then )ed DEAL to start on it.
