//! Expressions become rows of the module's table.

use ruff_python_ast::{self as ast, CmpOp, Expr, InterpolatedStringElement, visitor};

use super::{Lowering, span};
use crate::python::facts::{
    self, ArgumentFacts, BlockKind, Bound, ExprId, Kind, Operator, Parent, Passing, Shape,
};
use crate::source::Span;

const MAX_GUARDED_OPERANDS: usize = 8;

type Piece = (ExprId, Option<ExprId>);

impl Lowering {
    pub(super) fn expr(&mut self, expr: &Expr) -> ExprId {
        let kind = self.deeper(1, |this| this.kind(expr)).unwrap_or(Kind::Other);
        self.push(kind, span(expr))
    }

    pub(super) fn push(&mut self, kind: Kind, span: Span) -> ExprId {
        let id = self.module.exprs.len() as ExprId;
        let mut adopt = |child: &ExprId| self.module.exprs[*child as usize].parent = Parent::Expr(id);
        match &kind {
            Kind::Attribute(only, _) | Kind::Starred(only) | Kind::Comprehension { element: only, .. } => {
                adopt(only)
            }
            Kind::Subscript(a, b)
            | Kind::Binary(_, a, b)
            | Kind::Conditional { then: a, otherwise: b, .. } => {
                [a, b].into_iter().for_each(adopt);
            }
            Kind::Call(callee, arguments) => {
                arguments.iter().map(|it| &it.value).chain([callee]).for_each(adopt);
                self.module
                    .calls
                    .push((id, self.module.exprs[*callee as usize].last_name().unwrap_or_default()));
            }
            Kind::Format(pieces) => pieces.iter().map(|(piece, _)| piece).for_each(adopt),
            Kind::Sequence(_, items) => items.iter().for_each(adopt),
            Kind::Dict(pairs) => {
                pairs.iter().flat_map(|(key, value)| key.iter().chain([value])).for_each(adopt)
            }
            _ => {}
        }
        self.module.exprs.push(facts::Expr { kind, span, block: self.block, parent: Parent::Statement });
        id
    }

    pub(super) fn adopt(&mut self, child: ExprId, parent: Parent) {
        self.module.exprs[child as usize].parent = parent;
    }

    fn kind(&mut self, expr: &Expr) -> Kind {
        match expr {
            Expr::NoneLiteral(_) => Kind::None,
            Expr::BooleanLiteral(it) => Kind::Bool(it.value),
            Expr::NumberLiteral(it) => match &it.value {
                ast::Number::Int(number) => number.as_i64().map_or(Kind::Other, Kind::Int),
                ast::Number::Float(number) => Kind::Float(*number),
                ast::Number::Complex { .. } => Kind::Other,
            },
            Expr::StringLiteral(it) => Kind::Text(it.value.to_str().into()),
            Expr::FString(it) => self.f_string(it),
            Expr::Name(_) => Kind::Name,
            Expr::Attribute(it) => Kind::Attribute(self.expr(&it.value), span(&it.attr)),
            Expr::Subscript(it) => Kind::Subscript(self.expr(&it.value), self.expr(&it.slice)),
            Expr::Slice(it) if it.step.is_none() => {
                Kind::Slice(self.optional(it.lower.as_deref()), self.optional(it.upper.as_deref()))
            }
            Expr::Call(it) => self.call(it),
            Expr::List(it) => Kind::Sequence(Shape::List, self.each(&it.elts)),
            Expr::Tuple(it) => Kind::Sequence(Shape::Tuple, self.each(&it.elts)),
            Expr::Set(it) => Kind::Sequence(Shape::Set, self.each(&it.elts)),
            Expr::Starred(it) => Kind::Starred(self.expr(&it.value)),
            Expr::Dict(it) => Kind::Dict(
                it.items.iter().map(|it| (self.optional(it.key.as_ref()), self.expr(&it.value))).collect(),
            ),
            Expr::ListComp(it) => self.comprehension(Shape::List, &it.generators, |this| this.expr(&it.elt)),
            Expr::SetComp(it) => self.comprehension(Shape::Set, &it.generators, |this| this.expr(&it.elt)),
            Expr::Generator(it) => {
                self.comprehension(Shape::Generator, &it.generators, |this| this.expr(&it.elt))
            }
            Expr::DictComp(it) => {
                // The pair is kept as a dict of its own, so that the value can still find its key.
                self.comprehension(Shape::List, &it.generators, |this| {
                    let pair = (this.optional(it.key.as_deref()), this.expr(&it.value));
                    this.push(Kind::Dict([pair].into()), span(it))
                });
                Kind::Other
            }
            Expr::UnaryOp(it) if it.op.is_not() => Kind::Not(self.expr(&it.operand)),
            Expr::UnaryOp(it) if it.op.is_u_sub() => Kind::Negative(self.expr(&it.operand)),
            Expr::BinOp(it) => self.binary(it.op, &it.left, &it.right),
            Expr::BoolOp(it) => {
                // Each operand runs only if those before it have not settled the result.
                let outer = self.block;
                let guarded = it.values.iter().enumerate().map(|(index, operand)| {
                    let test = self.expr(operand);
                    if index + 1 < it.values.len().min(MAX_GUARDED_OPERANDS) {
                        self.enter(BlockKind::Branch { test, outcome: it.op.is_and() });
                    }
                    test
                });
                let operands: Vec<_> = guarded.collect();
                self.block = outer;
                self.chain(if it.op.is_and() { Operator::And } else { Operator::Or }, &operands)
            }
            Expr::Compare(it) => self.comparison(it),
            Expr::If(it) => {
                let test = self.expr(&it.test);
                let mut arm =
                    |outcome, arm| self.within(BlockKind::Branch { test, outcome }, |this| this.expr(arm));
                Kind::Conditional { test, then: arm(true, &it.body), otherwise: arm(false, &it.orelse) }
            }
            Expr::Named(it) => {
                self.expr(&it.value);
                self.target(&it.target, &Bound::Opaque, span(it).end, &[]);
                Kind::Other
            }
            Expr::Lambda(it) => {
                let parameters = it.parameters.as_ref().map(|all| self.parameters(all)).unwrap_or_default();
                self.within(BlockKind::Lambda, |this| {
                    parameters.iter().for_each(|it| this.bind(it.name, it.name.end, Bound::Parameter));
                    this.expr(&it.body);
                });
                Kind::Other
            }
            _ => {
                visitor::walk_expr(self, expr);
                Kind::Other
            }
        }
    }

    fn each(&mut self, exprs: &[Expr]) -> Box<[ExprId]> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn optional(&mut self, expr: Option<&Expr>) -> Option<ExprId> {
        expr.map(|expr| self.expr(expr))
    }

    fn call(&mut self, call: &ast::ExprCall) -> Kind {
        let callee = self.expr(&call.func);
        let positional = call.arguments.args.iter().map(|argument| match argument {
            Expr::Starred(it) => (Passing::Splat, &*it.value),
            _ => (Passing::Position, argument),
        });
        let keywords = (call.arguments.keywords.iter()).map(|it| {
            (it.arg.as_ref().map_or(Passing::KeywordSplat, |name| Passing::Keyword(span(name))), &it.value)
        });
        let arguments = positional.chain(keywords).enumerate().map(|(index, (passing, value))| {
            // Only `(` and comments can stand between a positional argument and the comma or bracket before it.
            let from = index
                .checked_sub(1)
                .and_then(|it| call.arguments.args.get(it))
                .map_or(span(&call.arguments).start + 1, |it| span(it).end);
            let gap = Span { start: from.min(span(value).start), end: span(value).start };
            let start = if passing == Passing::Position { self.first_parenthesis(gap) } else { None };
            ArgumentFacts { passing, start: start.unwrap_or(gap.end), value: self.expr(value) }
        });
        Kind::Call(callee, arguments.collect())
    }

    fn first_parenthesis(&self, gap: Span) -> Option<u32> {
        let mut in_comment = false;
        let bytes = self.module.source.text.as_bytes()[gap.range()].iter();
        bytes.zip(gap.start..).find_map(|(&byte, offset)| {
            in_comment = byte == b'#' || in_comment && !matches!(byte, b'\n' | b'\r');
            (byte == b'(' && !in_comment).then_some(offset)
        })
    }

    pub(super) fn binary(&mut self, operator: ast::Operator, left: &Expr, right: &Expr) -> Kind {
        let (left, right) = (self.expr(left), self.expr(right));
        let operator = match operator {
            ast::Operator::Add => Operator::Add,
            ast::Operator::Sub => Operator::Subtract,
            ast::Operator::Mult => Operator::Multiply,
            ast::Operator::Div => Operator::Divide,
            ast::Operator::FloorDiv => Operator::FloorDivide,
            ast::Operator::Mod => Operator::Modulo,
            ast::Operator::Pow => Operator::Power,
            ast::Operator::BitOr => Operator::Union,
            ast::Operator::BitAnd => Operator::Intersection,
            _ => return Kind::Other,
        };
        Kind::Binary(operator, left, right)
    }

    fn cover(&self, first: ExprId, last: ExprId) -> Span {
        self.module.exprs[first as usize].span.cover(self.module.exprs[last as usize].span)
    }

    /// `a or b or c` as `(a or b) or c`.
    fn chain(&mut self, operator: Operator, operands: &[ExprId]) -> Kind {
        let (Some(()), [first, middle @ .., last]) = (self.deeper(operands.len(), |_| ()), operands) else {
            return Kind::Other;
        };
        let left = (middle.iter()).fold(*first, |left, &right| {
            self.push(Kind::Binary(operator, left, right), self.cover(left, right))
        });
        Kind::Binary(operator, left, *last)
    }

    /// `a <= b < c` as `not a > b and b < c`.
    fn comparison(&mut self, comparison: &ast::ExprCompare) -> Kind {
        let mut left = self.expr(&comparison.left);
        let mut links = Vec::new();
        for (operator, right) in comparison.ops.iter().zip(&comparison.comparators) {
            let right = self.expr(right);
            let (operator, negated) = match operator {
                CmpOp::Eq | CmpOp::Is => (Operator::Equal, false),
                CmpOp::NotEq | CmpOp::IsNot => (Operator::Equal, true),
                CmpOp::Lt => (Operator::Less, false),
                CmpOp::GtE => (Operator::Less, true),
                CmpOp::Gt => (Operator::Greater, false),
                CmpOp::LtE => (Operator::Greater, true),
                CmpOp::In => (Operator::In, false),
                CmpOp::NotIn => (Operator::In, true),
            };
            let (link, whole) = (Kind::Binary(operator, left, right), self.cover(left, right));
            let link = if negated { Kind::Not(self.push(link, whole)) } else { link };
            if comparison.ops.len() == 1 {
                return link;
            }
            links.push(self.push(link, whole));
            left = right;
        }
        self.chain(Operator::And, &links)
    }

    fn comprehension(
        &mut self,
        shape: Shape,
        clauses: &[ast::Comprehension],
        element: impl FnOnce(&mut Self) -> ExprId,
    ) -> Kind {
        let outer = self.block;
        let mut lowered = Vec::new();
        for clause in clauses {
            let over = self.expr(&clause.iter);
            self.enter(BlockKind::Comprehension);
            self.target(&clause.target, &Bound::Each(over), 0, &[]);
            let filter = match &self.each(&clause.ifs)[..] {
                [] => None,
                [only] => Some(*only),
                several => {
                    let all = self.chain(Operator::And, several);
                    Some(self.push(all, span(clause)))
                }
            };
            filter.inspect(|&test| _ = self.enter(BlockKind::Branch { test, outcome: true }));
            lowered.push((over, filter));
        }
        let element = self.deeper(clauses.len(), element);
        self.block = outer;
        match (element, lowered.pop()) {
            (Some(element), Some((over, filter))) if lowered.is_empty() => {
                Kind::Comprehension { shape, element, over, filter }
            }
            _ => Kind::Other,
        }
    }

    fn f_string(&mut self, string: &ast::ExprFString) -> Kind {
        let mut pieces = Vec::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(it) => pieces.push(self.text_piece(&it.value, span(it))),
                ast::FStringPart::FString(it) => pieces.extend(it.elements.iter().map(|it| self.piece(it))),
            }
        }
        Kind::Format(pieces.into())
    }

    fn text_piece(&mut self, text: &str, span: Span) -> Piece {
        (self.push(Kind::Text(text.into()), span), None)
    }

    fn piece(&mut self, element: &InterpolatedStringElement) -> Piece {
        let hole = match element {
            InterpolatedStringElement::Literal(it) => return self.text_piece(&it.value, span(it)),
            InterpolatedStringElement::Interpolation(hole) => hole,
        };
        let value = self.expr(&hole.expression);
        if hole.debug_text.is_some() || !(hole.conversion.is_none() || hole.conversion.is_str()) {
            return (self.push(Kind::Other, span(hole)), None);
        }
        let specification = hole.format_spec.as_ref().map(|it| {
            let pieces = self.deeper(1, |this| it.elements.iter().map(|it| this.piece(it)).collect());
            self.push(pieces.map_or(Kind::Other, Kind::Format), span(&**it))
        });
        (value, specification)
    }
}
