⍝ The DISPLAY function that many books use to show an array's structure.

DISPLAY←{
    ⍝ A character matrix that shows ⍵ with a frame round every part, as ]display does.
    ⍝ → and ↓ are axes, ⊖ and ⌽ empty ones. ~ marks numbers, + a mixture, and ∊ nesting.
    ⍝     DISPLAY 1 2 ←→ ↑'┌→──┐' '│1 2│' '└~──┘'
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

⍝ To begin: Try DISPLAY 'ace' 11 (2 2⍴⍳4), or ]help DISPLAY.
