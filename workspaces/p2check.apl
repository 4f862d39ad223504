⍝ Marks the rummy assignment. Copy it in beside a student's work with ⎕CY'p2check', and type CHECK.
⍝ All but CHECK is inside one namespace, with its own settings, so that it meets none of their names.
⍝ ]check and aplomb --mark rummy run these same tests, which reach the work only through ⎕TRY.

∇{p2check∆passed}←CHECK;CHECK
⍝ Prints a line for each requirement, and gives 1 if they all hold.
⍝ CHECK is local here, so that the student's code can have the name for itself.
p2check∆passed←p2check.Mark
∇

:Namespace p2check
    ⎕IO←⎕ML←1 ⋄ ⎕CT←0 ⋄ ⎕PP←10

    ∇DESCRIBE
    ⎕←'The marker for the rummy assignment. It tests this workspace''s DEAL and SCORE.'
    ⎕←''
    ⎕←'  CHECK          a line for each requirement and extra; a shy 1 if all is well'
    ⎕←'  p2check.Mark   the same, for use after ''p2check''⎕CY''p2check'', which leaves'
    ⎕←'                 out CHECK'
    ∇

    ∇{OK}←Mark;⎕PW;RUNAWAYS;SAMPLE;OTHER;RULE;DEALS;LOOPS
    ⍝ Each test gives a failing example as lines of text, or no lines if it finds none.
    ⎕PW←32767 ⋄ RUNAWAYS←⍬
    RecoverCheck
    OK←'DEAL and SCORE return to their caller'Report Banned'exits p2check'
    :If OK            ⍝ otherwise they might change the marker
        DEALS←Deals
        OK∧←'DEAL N is a 2×2×N array of cards'Report First Misshapen¨DEALS
        OK∧←'DEAL sorts by suit SHDC, then by face AKQJT98765432'Report First Unsorted¨DEALS
        OK∧←'DEAL gives no card twice'Report First Repeated¨DEALS
        OK∧←'DEAL is random'Report Predictable DEALS
        SAMPLE OTHER←Scores¨SAMPLES(EDGES,RandomDeals)
        RULE←BestRule SAMPLE,OTHER
        OK∧←'SCORE is right for HAND1'Report RULE Misscored SAMPLE[1]
        OK∧←'SCORE is right for HAND2'Report RULE Misscored SAMPLE[2]
        OK∧←'SCORE is right for random and awkward hands'Report RULE Misscored OTHER
        OK∧←'A SCORE B ignores B'Report HeedsB
        OK∧←'SCORE N scores a new deal of N cards'Report RULE Monadic ⍬
        OK∧←'there are no loops'Report LOOPS←Banned'loops'
        :If 0=≢LOOPS  ⍝ a loop might never end, given a bad argument
            ReportUsage
        :EndIf
        ReportExtras
    :EndIf
    ⎕←(1+OK)⊃'FAILED: not every requirement holds' 'PASSED: every requirement holds'
    ∇

    Report←{
        ⎕←((1+0=≢⍵)⊃'FAIL  ' 'ok    '),⍺
        0=≢⍵:1
        0⊣{⎕←'    | ',⍵}¨⍵
    }
    First←{⊃((0<≢¨⍵)/⍵),⊂⍬}  ⍝ the first example that has any lines

    ⍝ ---- The rules. A card is a number, from 1 for the ace of spades to 52 for the two of clubs.

    FACES←'AKQJT98765432'
    SUITS←'SHDC'
    DECK←(52⍴FACES),[0.5]13/SUITS
    Face←{1+13|⍵-1}
    Sort←{⍵[⍋⍵]}
    Numbers←{(⍉DECK)⍳⍉⍵}                ⍝ of faces over suits; 53 for what is no card
    Hands←{Numbers¨⊂⍤2⊢⍵}
    Long←{(3≤≢¨⍵)/⍵}
    Runs←{Long((1=Face ⍵)∨~(⍵-1)∊⍵)⊂⍵}  ⍝ a stretch starts at an ace, or below a missing card
    Sets←{Long(↓(⍳13)∘.=Face ⍵)/¨⊂⍵}

    ⍝ A rule is two flags: fancy points, and sets. A student may have either always on.
    RULES←(0 0)(1 0)(0 1)(1 1)
    Groups←{(Runs ⍵),⍺[2]/Sets ⍵}
    Points←{+/1+⍺[1]×(5 4 4/2 1 0)[Face∊⍺ Groups ⍵]}
    Table←{
        rule←⍺
        Rows←{
            cards←⊃,/{' ',DECK[;⍵]}¨(⊂⍵),rule Groups ⍵
            ↓(↑⍺(¯7↑⍕rule Points ⍵)),cards
        }
        ⊃,/'PLAYER1' 'PLAYER2'Rows¨⍵
    }

    ⍝ ---- The deals to try, each as two hands.

    Pair←{Hands 2 2((≢∊⍵)÷4)⍴∊⍵}
    SAMPLES←,⊂Pair'JT982AKQT98T834' 'SSSSSHHHHHHDDDC' 'AKQ7657427JT987' 'SSSSSSHHHDCCCCC'
    SAMPLES,←⊂Pair'KQJT96432AKQ32AK98K32SSSSSSSSSHHHHHDDDDCCC' '865JT985JT765432AQJT5SSSHHHHHDDDDDDDDCCCCC'

    EDGES←,⊂Pair'AKQ' 'SSS' '432' 'CCC'              ⍝ nothing but a run, at each end of the deck
    EDGES,←⊂Pair'AJ7' 'SHD' 'K95' 'HDC'              ⍝ no runs
    EDGES,←⊂Pair'987' 'HHH' 'AK2' 'DDD'              ⍝ a run for one player; no wrapping
    EDGES,←⊂Pair'A32' 'SSS' 'T98' 'CCC'              ⍝ the ace is not low
    EDGES,←⊂Pair'32A' 'SSH' '2AK' 'DCC'              ⍝ neighbours in the deck, but not in a suit
    EDGES,←⊂Pair'987' 'SSH' 'KQJ' 'HDC'              ⍝ faces in a row, but not in a suit
    EDGES,←⊂Pair'AKQ' 'SSS' 'JT9' 'SSS'              ⍝ no run goes on into the other hand
    EDGES,←⊂Pair'J98' 'SCC' '765' 'CCC'
    EDGES,←⊂Pair'KQT9' 'DDDD' '7777' 'SHDC'          ⍝ two pairs of neighbours; four of a kind
    EDGES,←⊂Pair'432AKQ' 'SSSHHH' 'KQJT98' 'DDDCCC'  ⍝ two runs that touch
    EDGES,←⊂Pair'AKQT98' 'SSSSSS' '525252' 'HHDDCC'  ⍝ two runs in a suit; two sets
    EDGES,←((⍳13)(39+⍳13))((⍳26)(26+⍳26))((2×⍳26)(¯1+2×⍳26))

    IGNORED←'1' '7' '15' '99' '¯1' '2.5' '''A''' '''fifteen''' '⍬' '2 2 3⍴''AKQSSS432CCC'''
    BAD←'''A''' '30' '''fifteen''' '0' '2.5' ',15' '⍬' '1J2'

    ∇R←RandomDeals;⎕RL
    ⍝ Five of each size, whatever seed the student has set.
    ⎕RL←⍬
    R←{Sort¨↓(2,⍵)⍴(2×⍵)?52}¨5/⍳26
    ∇

    ⍝ ---- Calling the student's code.

    RUNAWAYS←⍬
    ∇R←Try CALL;SAME
    ⍝ Runs a line as if it were typed. Endless recursion is slow to fail, so once is enough.
    :If 0<≢SAME←((⊃CALL)=⊃∘⊃¨RUNAWAYS)/RUNAWAYS
        R←⎕NS 2⊃⊃SAME
        :Return
    :EndIf
    R←⎕TRY CALL
    RUNAWAYS,←(R.number∊1 10)/⊂CALL R  ⍝ WS FULL or LIMIT ERROR
    ∇

    Banned←{(1⌊≢lines)↑lines←⍵ ⎕USES'DEAL' 'SCORE'}  ⍝ the first line of the work that has one of these

    ∇RecoverCheck
    ⍝ If the student's code needs a CHECK of its own, which ⎕CY has replaced, reads it from their file.
    →((0≠#.⎕NC'CHECK')∨0=≢Banned'CHECK')/0
    :Trap 0
        'CHECK'#.⎕CY ⎕WSID
    :Else
        ⎕←'note  the name CHECK is in use: if it was a helper, mark with p2check.Mark (see p2check.DESCRIBE)'
    :EndTrap
    ∇

    Split←{(~⍵∊⎕UCS 10 13)⊆⍵}
    Shown←{⊃,/(⊂⍬),Split¨,↓1/⍕⍵}               ⍝ the lines of an array
    Listed←{1≥|≡⍵:Shown ⍵ ⋄ ⊃,/(⊂⍬),Shown¨,⍵}  ⍝ the same, with each item on lines of its own
    Output←{⍵.printed,⊃,/(⊂⍬),Listed¨⍵.results}
    Example←{  ⍝ what the trial ⍵ did, and the complaint ⍺
        0<≢⍵.error:⍵.call('gives ',⍵.error),'  '∘,¨⍵.place
        lines←Output ⍵
        0=≢lines:⍵.call'gives nothing',⍺
        ⍵.call'gives',('  '∘,¨(8⌊≢lines)↑lines),⍺
    }

    ⍝ ---- DEAL.

    Deal←{
        trial←Try'DEAL ',⍕⍵
        trial.(size hands)←⍵ ⍬
        deal←⊃trial.results,0
        (2 2,⍵)≢⍴deal:trial
        trial.hands←{⍵/⍨∧/52≥∊⍵}Hands deal
        trial
    }

    ∇R←Deals
    R←Deal¨8/⍳26
    ∇

    Misshapen←{
        0<≢⍵.hands:⍬
        0=≢⍵.results:(⊂'but must return a result')Example ⍵
        (2 2,⍵.size)≡⍴⊃⍵.results:(⊂'but each hand must be faces ',FACES,' over suits ',SUITS)Example ⍵
        (⊂'whose shape is (',(⍕⍴⊃⍵.results),'), not (2 2 ',(⍕⍵.size),')')Example ⍵
    }
    NoDeal←{,⊂⍵.call,' gives no deal to test'}
    Unsorted←{
        0=≢⍵.hands:NoDeal ⍵
        ⍵.hands≡Sort¨⍵.hands:⍬
        (⊂'which is out of order')Example ⍵
    }
    Repeated←{
        0=≢⍵.hands:NoDeal ⍵
        twice←(~≠∊⍵.hands)/∊⍵.hands
        0=≢twice:⍬
        (⊂'which has ',DECK[;⊃twice],' twice')Example ⍵
    }
    Predictable←{  ⍝ a fair DEAL fails less than once in ten million markings
        trials←⍵,more←Deal¨240⍴13
        0<≢broken←(0=≢¨trials.hands)/trials:NoDeal⊃broken
        kinds←⍵.size{≢∪⍵}⌸⍵.hands
        1∊kinds:,⊂'DEAL ',(⍕kinds⍳1),' gives the same cards every time'
        hands←↑more.hands
        238>kinds←⌊/≢∘∪¨↓⍉hands:,⊂'240 calls of DEAL 13 give a player only ',(⍕kinds),' different hands'
        counts←↑{+/(⍳52)∘.=∊⍵}¨↓⍉hands
        0=≢odd←⍸(counts<18)∨counts>110:⍬
        player card←⊃odd
        ,⊂'240 calls of DEAL 13 give player ',(⍕player),' ',DECK[;card],' ',(⍕counts[player;card]),' times, not about 60'
    }

    ⍝ ---- SCORE. A reading of one player's two rows is: points, cards, and which cards follow a gap.

    Player←{  ⍝ the reading under the label ⍺ in the lines ⍵, or ⍬
        at←⍸{⍵≡7↑1 ⎕C ⍺~' '}∘⍺¨⍵
        (1≠≢at)∨(≢⍵)∊at:⍬
        top bottom←⍵[at+0 1]
        faces←7↓⍸top≠' '
        digits←+/∧\(bottom~' ')∊⎕D
        suits←digits↓⍸bottom≠' '
        (0=≢faces)∨(faces≢suits)∨~digits∊⍳3:⍬
        (⍎digits↑bottom~' ')(Numbers↑top[faces](bottom[suits]))(~(faces-1)∊faces)
    }
    Read←{  ⍝ both readings in some lines, or ⍬
        lines←{' '@(∊∘'┌┬┐├┼┤└┴┘│─')⍵}¨⍵
        lines←(∨/¨lines≠' ')/lines
        0=≢lines:⍬
        both←'PLAYER1' 'PLAYER2'Player¨⊂lines
        both/⍨∧/0<≢¨both
    }
    Reading←{  ⍝ a table may be printed, returned, or both
        0<≢both←Read Output ⍵:both
        0=≢⍵.results:⍬
        0<≢both←Read ⍵.printed,Shown⊃⍵.results:both
        both←Read ⍵.printed
        both/⍨both≡Read Listed⊃⍵.results
    }
    Score←{  ⍝ the trial of the hands ⍵, with the right argument ⍺
        trial←Try'(2 2 ',(⍕≢⊃⍵),'⍴''',(∊{DECK[;⍵]}¨⍵),''') SCORE ',⍺
        trial.(hands reading)←⍵(Reading trial)
        trial
    }
    Scores←{'0'∘Score¨⍵}
    Obeys←{                          ⍝ whether the trial ⍵ follows the rule ⍺
        rule←⍺
        Agrees←{
            points cards←2↑⍺
            known←⍵,∊Runs ⍵
            sets←Sort(≢known)↓cards  ⍝ their order matters only to the extra
            (points=rule Points ⍵)∧(known≡(≢known)↑cards)∧sets≡Sort∊rule[2]/Sets ⍵
        }
        0=≢⍵.reading:0
        ∧/⍵.reading Agrees¨⍵.hands
    }
    BestRule←{(⊃⍒+/RULES∘.Obeys ⍵)⊃RULES}
    Misscored←{
        ⍺←BestRule ⍵
        0=≢wrong←(~⍺∘Obeys¨⍵)/⍵:⍬
        ((⊂'but should give'),'  '∘,¨⍺ Table(⊃wrong).hands)Example⊃wrong
    }
    Differs←{  ⍝ the first of the trials ⍵ that is not as the trial ⍺
        0=≢⍺.reading:(⊂'which is not a table for two players')Example ⍺
        0=≢odd←(⍺.reading∘≢¨⍵.reading)/⍵:⍬
        (⊂'which is not what it gives when B is 0')Example⊃odd
    }

    ∇R←HeedsB
    R←('0'Score⊃SAMPLES)Differs IGNORED Score¨SAMPLES[1]
    ∇

    Monadic←{  ⍝ tries SCORE N, under the rule ⍺ if that is known
        Test←{
            trial←Try'SCORE ',⍕⍵
            trial.(hands reading)←⍬(Reading trial)
            0=≢trial.reading:trial((⊂'which is not a table for two players')Example trial)
            trial.hands←hands←⍵↑¨2⊃¨trial.reading
            fair←(∧/(≠∊hands)∧(∊hands)∊⍳52)∧hands≡Sort¨hands
            ~fair:trial((⊂'which is not a sorted deal of ',(⍕⍵),' cards each')Example trial)
            trial ⍬
        }
        trials examples←↓⍉↑Test¨15 15 15 15,⍳26
        0<≢example←First examples:example
        ⍺←BestRule trials
        0<≢example←⍺ Misscored trials:example
        (1=≢∪4↑trials.hands)/⊂'SCORE 15 scores the same cards every time'
    }

    ⍝ ---- The extras.

    Explains←{(0=≢⍵.error)∧∨/'USAGE'⍷1 ⎕C∊' ',Output ⍵}

    ∇R←Unexplained
    ⍝ The trials of a bad argument that got no usage message.
    R←Try¨'DEAL '∘,¨BAD
    R←(~Explains¨R)/R
    ∇

    Extras←{  ⍝ gaps, fancy points and sets, as things stand
        trials←Scores SAMPLES,EDGES
        rule←BestRule trials
        ~∧/rule∘Obeys¨trials:0 0 0
        Layout←{
            cards gaps←(≢⍵)↓¨1↓⍺
            groups←rule Groups ⍵
            0=≢groups:1 1
            ((1↓gaps)≡1↓∊(≢¨groups)↑¨1),cards≡∊groups
        }
        gaps ordered←∧⌿↑(⊃,/trials.reading)Layout¨⊃,/trials.hands
        gaps,rule∧1,ordered
    }

    Value←{⊃(⎕TRY ⍵).results,⊂⍬}
    Quoted←{'''',⍵,''''}
    IsFree←{0≡Value'⎕NC',Quoted ⍵}

    ∇R←Switches
    ⍝ What might turn an extra on: each variable that is 0, and the usual names if they are free.
    R←{(IsFree¨⍵)/⍵}'GAPS' 'FANCY' 'SETS'
    R,⍨←{0=≢⍵:⍬ ⋄ (((,0)≡,∘Value)¨⍵)/⍵}Value'⎕NL ¯2'
    ∇

    Switched←{  ⍝ the extras with the variable ⍵ set to 1 for the while
        undo←{IsFree ⍵:'⎕EX',Quoted ⍵ ⋄ ⍵,'←(',(⍕⍴Value ⍵),',⍬)⍴0'}⍵
        _←⎕TRY ⍵,'←1'
        (⎕TRY undo)⊢Extras ⍬
    }

    ∇ReportUsage;MISSED
    MISSED←Unexplained
    :If 0=≢MISSED
        ⎕←'yes   extra: usage message'
    :ElseIf MISSED≡⍥≢BAD
        ⎕←'no    extra: usage message'
    :Else
        ⎕←'part  extra: usage message, but not for ',(⊃MISSED).call
    :EndIf
    ∇

    EXTRAS←'gaps' 'fancy points' 'sets'

    ∇ReportExtras;NAMES;FOUND;HOW
    NAMES←Switches
    FOUND←↑(⊂Extras ⍬),Switched¨NAMES  ⍝ a row for each setting, a column for each extra
    HOW←((⊂''),({', with ',⍵,'←1'}¨NAMES),⊂'')[(↓⍉FOUND)⍳¨1]
    {⎕←⍵}¨'no    extra: ' 'yes   extra: '[1+∨⌿FOUND],¨EXTRAS,¨HOW
    ∇

    ∇R←NoUsage
    →(0=≢R←Unexplained)/0
    R←(⊂'but should show a line with USAGE in it, and no error')Example⊃R
    ∇

    Lacks←{  ⍝ an example, unless the extra ⍵ is on or can be switched on
        extra←EXTRAS⍳⊂⍵
        extra⊃Extras ⍬:⍬
        ∨/{0=≢⍵:0 ⋄ extra⊃¨Switched¨⍵}Switches:⍬
        wanted←(⊂'but with ',⍵,' should give'),'  '∘,¨(2 3=extra)Table⊃SAMPLES
        wanted,←⊂'and be right for other deals too, perhaps once a variable is set to 1'
        wanted Example⊃Scores SAMPLES[1]
    }

    ⍝ ---- Both hands at once. The test is the first step of SCORE that shows where the runs are, or what
    ⍝ they are worth: does its result hold that for both hands, or for only one?

    Neighbours←{(¯1=2-/⍵)∧1≠1↓Face ⍵}
    Signs←{(Neighbours ⍵)(~Neighbours ⍵)(⍵∊∊Runs ⍵)(,0 0 Points ⍵)(,1 0 Points ⍵)}

    ∇R←OneAtATime;HANDS;TRIAL;ONE;TWO;STEPS;BOTH;ALONE
    HANDS←((⍳26)~3 6 24)(26+(⍳26)~3 20 24)   ⍝ worth 17 and 19, which a step seldom gives by chance
    TRIAL←'0'Score HANDS
    →(0<≢R←Misscored,TRIAL)/0
    ONE TWO←Signs¨HANDS
    STEPS←,¨(1 ⎕TRY TRIAL.call).steps
    BOTH←⌊/STEPS⍳(ONE,¨TWO),,¨ONE,[1.5]¨TWO  ⍝ as a row or a column for each player
    ALONE←⌊/STEPS⍳ONE,TWO
    R←(BOTH≥ALONE)/TRIAL.call'is right, but has no step that finds the runs of both hands together'
    ∇
:EndNamespace

⍝ To begin: Load the work to be marked, and then type ⎕CY'p2check' and CHECK.
