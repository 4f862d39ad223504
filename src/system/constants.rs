//! Names that give a fixed array, or a plain fact about the session.

use super::answer;
use crate::array::Value;
use crate::base::error::Result;
use crate::base::limits;
use crate::prim::Settings;
use crate::runtime::{Context, Reply, SystemName};

const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";

/// The value of a name that is often in an operand, and that nothing but an assignment can change.
pub fn constant(system: &SystemName, settings: &Settings) -> Option<Value> {
    match system.name {
        "⎕A" => Value::text(ALPHABET).ok(),
        "⎕D" => Value::text(DIGITS).ok(),
        "⎕IO" => Some(settings.io().into()),
        _ => None,
    }
}

/// `⎕A`
pub fn alphabet(_: &mut dyn Context) -> Result<Reply> {
    answer(Value::text(ALPHABET)?)
}

/// `⎕AV`: the 256 characters of Classic APL, in Dyalog's order.
pub fn atomic_vector(_: &mut dyn Context) -> Result<Reply> {
    answer(Value::text(concat!(
        "\0\u{8}\n\r \u{c}\u{6}\u{7}\u{1b}\t⌶ɫ%'⍺⍵_abcdefghijklmnopqrstuvwxyz\u{1}\u{2}¯.⍬",
        "0123456789\u{3}⊢¥$£¢∆ABCDEFGHIJKLMNOPQRSTUVWXYZ\u{4}\u{5}ý·\u{7f}⍙",
        "ÁÂÃÇÈÊËÌÍÎÏÐÒÓÔÕÙÚÛÝþãìðòõ{€}⊣⌷¨ÀÄÅÆ⍨ÉÑÖØÜßàáâäåæçèéêëíîïñ[/⌿\\⍀<≤=≥>≠∨∧",
        "-+÷×?∊⍴~↑↓⍳○*⌈⌊∇∘(⊂⊃∩∪⊥⊤|;,⍱⍲⍒⍋⍉⌽⊖⍟⌹!⍕⍎⍫⍪≡≢óôöø\"#\u{1e}&´",
        "┘┐┌└┼─├┤┴┬│@ùúû^ü`∣¶:⍷¿¡⋄←→⍝)]\u{1f}\u{a0}§⎕⍞⍣",
    ))?)
}

/// `⎕D`
pub fn digits(_: &mut dyn Context) -> Result<Reply> {
    answer(Value::text(DIGITS)?)
}

/// `⎕NULL`
pub fn null(_: &mut dyn Context) -> Result<Reply> {
    answer(Value::Null)
}

/// `⎕TC`: backspace, line feed and carriage return.
pub fn terminal_control(_: &mut dyn Context) -> Result<Reply> {
    answer(Value::text("\u{8}\n\r")?)
}

/// `⎕THIS`
pub fn this_space(context: &mut dyn Context) -> Result<Reply> {
    answer(context.space().reference())
}

/// `⎕SE`
pub fn session_space(context: &mut dyn Context) -> Result<Reply> {
    answer(crate::runtime::path::session_space(context).reference())
}

/// `⎕ARG`
pub fn arguments(context: &mut dyn Context) -> Result<Reply> {
    answer(Value::texts(&context.workspace().arguments)?)
}

/// `⎕WA`, in bytes. As in Dyalog, asking for it frees what is out of reach.
pub fn workspace_available(_: &mut dyn Context) -> Result<Reply> {
    crate::base::circles::collect();
    answer(limits::memory_left())
}
