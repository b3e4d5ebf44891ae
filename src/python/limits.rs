//! How large and how deep a file may be. No Python parser limits its own recursion or memory.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

pub const MAX_BYTES: usize = 16 << 20;
const MAX_TOKENS: usize = 3_000_000;
/// Of brackets, blocks, `elif`s and chained operators. CPython stops at 200 brackets.
pub const MAX_DEPTH: usize = 1_000;

/// A file this small cannot nest deeper than the stack that [`with_stack`] provides, so it is not measured first.
const HARMLESS_BYTES: usize = 48 << 10;
const STACK_BYTES: usize = 48 << 20;

pub fn too_deep() -> String {
    format!("it nests more than {MAX_DEPTH} levels deep")
}

pub fn with_stack<T>(parse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, parse)
}

/// Parentheses leave no trace in the syntax tree, so they are counted among the tokens.
pub fn has_deep_parentheses(mut tokens: impl Iterator<Item = TokenKind>) -> bool {
    let mut depth = 0_usize;
    tokens.any(|kind| {
        depth = (depth + usize::from(kind == TokenKind::Lpar))
            .saturating_sub(usize::from(kind == TokenKind::Rpar));
        depth > MAX_DEPTH
    })
}

/// Refuses, from its tokens alone, a file that would be dangerous to parse.
pub fn check(text: &str) -> Result<(), String> {
    if text.len() > MAX_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
    }
    if text.len() <= HARMLESS_BYTES {
        return Ok(());
    }
    let mut lexer = lexer::lex(text, Mode::Module);
    // An upper bound: each operator since the last comma may add a level. Lowering enforces the exact limit.
    let mut depth = 0;
    let mut floor = 0;
    let mut outer = Vec::new();
    for _ in 0..MAX_TOKENS {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                depth += 1;
                outer.push((depth, floor));
                floor = depth;
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                (depth, floor) = outer.pop().unwrap_or((depth, floor));
            }
            TokenKind::Newline | TokenKind::Semi => {
                floor = outer.len();
                depth = floor;
            }
            TokenKind::Comma => depth = floor,
            // Commas separate what follows these without ending them.
            TokenKind::Lambda | TokenKind::Yield => {
                depth += 1;
                floor = depth;
            }
            kind if kind.is_operator() || kind.is_keyword() => depth += 1,
            _ => {}
        }
        if depth > HARMLESS_BYTES {
            return Err(too_deep());
        }
    }
    Err(format!("it has more than {MAX_TOKENS} tokens"))
}
