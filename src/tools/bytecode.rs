//! `]bytecode`: the tokens of a line, and the instructions that they bind to. Nothing is run.

use std::cell::RefCell;
use std::rc::Rc;

use crate::array::Value;
use crate::base::error::Result;
use crate::base::source::{Span, Symbol};
use crate::compile::{self, Names, Subject};
use crate::display::Style;
use crate::prim::{PRIMITIVES, Primitive};
use crate::runtime::{
    Binding, Code, Context, Input, Instruction, Operation, Path, Place, Program, Space, SystemName,
    Target,
};
use crate::syntax::{Definition, SyntaxTree, Token, TokenKind};
use crate::view::inline::inline;
use crate::view::measure::clip;
use crate::view::page::{Block, Inline};
use crate::vm::Vm;
use crate::{quick, system};

/// The most columns of a constant or a phrase.
const BRIEF: usize = 32;

/// The listing has short cuts in it only if it `is_quick`, however the session is set.
pub fn show(vm: &mut Vm, line: Rc<Definition>, is_quick: bool) -> Result<()> {
    // The name of a defined function stands for that function.
    let named = Path::locate(vm.space(), SyntaxTree::new(&line.source.text).split_comment().0);
    let named = named.map(|(owner, name)| owner.get(name));
    let (definition, space) = match &named {
        Some(Binding::Operation(f)) if let Some(closure) = f.closure() => {
            (closure.program.definition.clone(), &closure.home)
        }
        _ => (line, vm.space()),
    };
    let mut blocks = Vec::new();
    let was_quick = quick::is_on();
    quick::switch(is_quick);
    let listed = list(&Program::new(definition, false), space, "", &mut blocks);
    quick::switch(was_quick);
    listed?;
    vm.show_blocks(blocks)
}

/// Adds a program's steps, and then those of the dfns that are written in it. `path` has the numbers
/// of the dfns that it is in.
fn list(program: &Rc<Program>, space: &Space, path: &str, blocks: &mut Vec<Block>) -> Result<()> {
    let (definition, mut code) = (&*program.definition, Code::default());
    let names = AsTheyStand { definition, space, guessed: RefCell::default() };
    let subject = Subject { program, names: &names, traced: false };
    for step in 0..definition.steps.len() {
        compile::entry(subject, &mut code, step)?;
    }
    let text = |span: Span| clip(&definition.source.text[span.range()], BRIEF);
    let mut address = 0;
    for spans in code.spans.chunk_by(|a, b| a.step == b.step) {
        let step = spans[0].step as usize;
        let tokens = definition.steps[step].action.tokens();
        let tokens =
            if tokens.is_empty() { "(no tokens)".into() } else { spelt(tokens, definition) };
        blocks.push(Block::Terms(vec![(vec![format!("step {step}")], vec![Inline::Text(tokens)])]));
        let mut rows = Vec::new();
        for spans in spans {
            let instruction = code.instructions[address];
            let is_of_step = matches!(instruction, Instruction::Jump(_) | Instruction::Exit);
            let phrase = if is_of_step { String::new() } else { text(spans.phrase) };
            let words = describe(instruction, &code, program);
            rows.push(format!("{address:3}  {words:30}  {phrase}").trim_end().to_string());
            address += 1;
        }
        blocks.push(Block::code(rows).indented(2));
    }
    let guessed: Vec<&str> = names.guessed.take().iter().map(|name| name.as_str()).collect();
    if !guessed.is_empty() {
        blocks.push(Block::text(format!(
            "Taken for an array, until the line runs: {}",
            guessed.join(" ")
        )));
    }
    for (number, inner) in code.programs.iter().enumerate() {
        let title = format!("dfn {path}{number}: {}", clip(inner.definition.text(), BRIEF));
        blocks.extend([Block::Gap, Block::Title(vec![Inline::Text(title)])]);
        list(inner, space, &format!("{path}{number}."), blocks)?;
    }
    Ok(())
}

/// Tokens with a bar between each two, and with those in brackets set off in the same way.
fn spelt(tokens: &[Token], definition: &Definition) -> String {
    let one = |token: &Token| match &token.kind {
        TokenKind::Group(inside) => format!("({})", spelt(inside, definition)),
        _ => clip(&definition.source.text[token.span.range()], BRIEF),
    };
    tokens.iter().map(one).collect::<Vec<_>>().join(" │ ")
}

/// An instruction, with names and values in place of the numbers that stand for them.
fn describe(instruction: Instruction, code: &Code, program: &Program) -> String {
    use Instruction as I;
    let place = |place: Place| match (place, program.name_at(place)) {
        (Place::System(i), _) => code.system[i as usize].name.into(),
        (Place::Local(slot), None) => format!("slot {slot}"),
        (_, name) => name.map_or("", Symbol::as_str).into(),
    };
    let input = |input: Input| match input {
        Input::Stack => "top".into(),
        Input::Local(slot) => place(Place::Local(slot.into())),
        Input::Global(link) => place(Place::Global(link.into())),
        Input::Small(n) => n.to_string().replace('-', "¯"),
    };
    let target = |target: Target| match target {
        Target::Step(step) => format!("to step {step}"),
        Target::Address(address) => format!("to {address}"),
    };
    let value = |value| inline(value, Style::default(), BRIEF / 2);
    let function = |i: u32| clip(&code.operations[i as usize].outline(), BRIEF / 2);
    let valence = |dyadic| if dyadic { "dyadic" } else { "monadic" };
    let whole = format!("{instruction:?}");
    let about = match instruction {
        I::Number(x) => value(&Value::number(x)),
        I::Constant(i) => value(&code.constants[i as usize]),
        I::ConstantOperation(i) => function(i),
        I::CallConstant { function: i, dyadic } => format!("{} {}", function(i), valence(dyadic)),
        I::Call { dyadic, tail } | I::CallItself { dyadic, tail } => {
            format!("{}{}", valence(dyadic), if tail { ", tail" } else { "" })
        }
        I::Local(slot) => place(Place::Local(slot)),
        I::Global(link) => place(Place::Global(link)),
        I::Load(at)
        | I::LoadOperation(at, _)
        | I::Expect(at, _)
        | I::Store(at)
        | I::StoreOperation(at)
        | I::Update(at)
        | I::StorePicked(at) => place(at),
        I::Append { place: at, .. } | I::StoreIndexed { place: at, .. } => place(at),
        I::ScalarMonad(f) => Primitive::of_scalar_monad(f).glyph.into(),
        I::ScalarDyad(f) => f.glyph().into(),
        I::Monad(f) | I::Dyad(f) => f.glyph.into(),
        I::Quick { function, left, right, done } => {
            format!("{}{}{}, then to {done}", input(left), function.glyph(), input(right))
        }
        I::Formula(i) => {
            let formula = &code.formulas[i as usize];
            let displaced = describe(formula.displaced, code, program);
            format!("to {}, or {}", formula.done, displaced.split(", ").next().unwrap_or_default())
        }
        I::Amend(i) => place(code.amendments[i as usize].place),
        I::Jump(to) | I::JumpIfGiven(to) | I::Next(_, to) => target(to),
        I::JumpIf(when, to) => format!("{}, {}", u8::from(when), target(to)),
        I::Derive { .. } | I::Index { .. } => String::new(),
        I::Fail(i) => code.errors[i as usize].name(),
        // The rest have only numbers and flags, which are shown without Rust's punctuation.
        _ => return whole.replace('(', " ").replace(" {", "").replace([')', '}', ':'], ""),
    };
    let name: String = whole.chars().take_while(char::is_ascii_alphabetic).collect();
    format!("{name} {about}")
}

/// The names, as they are before the line runs. One that has no value yet is taken for an array.
struct AsTheyStand<'a> {
    definition: &'a Definition,
    space: &'a Space,
    guessed: RefCell<Vec<Symbol>>,
}

impl Names for AsTheyStand<'_> {
    fn peek(&self, place: Place) -> Binding {
        let Definition { names, locals, shadowed, .. } = self.definition;
        let (name, binding) = match place {
            Place::Global(link) if (link as usize) < *shadowed => return Binding::Unset,
            Place::Global(link) => (names[link as usize], self.space.get(names[link as usize])),
            // The first two are `⍵` and `⍺`. Any operands come next, and are most often functions.
            Place::Local(slot @ 2..) if (slot as usize) < 2 + self.definition.operands() => {
                return Binding::Operation(Operation::primitive(&PRIMITIVES[0]));
            }
            Place::Local(slot @ 2..) if let Some(&name) = locals.get(slot as usize) => {
                (name, Binding::Unset)
            }
            _ => return Binding::Unset,
        };
        if !binding.is_set() && !self.guessed.borrow().contains(&name) {
            self.guessed.borrow_mut().push(name);
        }
        binding
    }

    fn system(&self, name: Symbol) -> Option<&'static SystemName> {
        system::find(name)
    }
}
