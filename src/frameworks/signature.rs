//! Matches a call's arguments to a schedule's fields.

use super::Context;
use crate::model::{
    Fields, Form, Given, Library, Passed, Refusal, Refused, Schedule, Splat, Timing, Written,
};
use crate::python::{Argument, Arguments, Kind, Node, Passing};
use crate::schedule::{Field, Input};

/// No schedule takes nearly this many, so among them is one to report already.
const MAX_KEYWORDS: usize = 40;

pub(super) struct Signature {
    /// The keywords of the parameters that can be passed by position, in order.
    pub positional: &'static [&'static str],
    /// The keywords that are taken besides those and the fields'.
    pub others: &'static [&'static str],
    pub form: Form,
    /// What the library does to a value before it reads it. `None` leaves the field omitted.
    pub prepare: fn(Input) -> Option<Input>,
}

impl Signature {
    pub fn read<'p>(
        &self,
        cx: &mut Context<'p>,
        call: Node<'p>,
        arguments: &Arguments<'p>,
        library: Library,
    ) -> Schedule {
        let field_of =
            |name| Field::ALL.into_iter().find(|&field| library.dialect.keyword(field) == Some(name));
        let by_position =
            arguments.positional.iter().take(self.positional.len() + 1).enumerate().map(|(index, &value)| {
                let start = call.arguments().nth(index).filter(|it| it.value == value).map(|it| it.start);
                (self.positional.get(index).copied(), value, value.span(), Passed::Position { index, start })
            });
        let by_keyword = arguments.keywords.items.iter().take(MAX_KEYWORDS).map(|item| {
            let is_direct = call
                .arguments()
                .any(|it| it.passing == Passing::Keyword(item.key_span) && it.value == item.value);
            let passed = if is_direct { Passed::Keyword(item.key_span) } else { Passed::Indirectly };
            (item.key.text(), item.value, item.key_span, passed)
        });
        let (mut given, mut refused, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for (name, value, name_span, passed) in by_position.chain(by_keyword) {
            let is_inside = value.is_in(call.module) && call.span().contains(value.span());
            let why = match name {
                None if !matches!(passed, Passed::Position { .. }) => continue,
                None => Refusal::Surplus,
                Some(name) if seen.contains(&name) => Refusal::Repeated,
                Some(name) if let Some(field) = field_of(name) => {
                    seen.push(name);
                    let written =
                        if is_inside { cx.written(value) } else { through_splat(cx.written(value), call) };
                    given.extend(self.prepared(written).map(|written| (field, Given { written, passed })));
                    continue;
                }
                Some(name) if self.positional.contains(&name) || self.others.contains(&name) => continue,
                Some(_) => Refusal::Unknown {
                    keywords: Field::ALL.into_iter().filter_map(|it| library.dialect.keyword(it)).collect(),
                    text: cx.eval.value(value).text().map(str::to_owned),
                },
            };
            let place = if is_inside { call.module.place(name_span) } else { splat_of(call).place() };
            refused.push(Refused { name: name.unwrap_or(value.text()).to_owned(), place, why });
        }
        let fields = Fields::new(library.reader(), given, arguments.is_open());
        let splat = arguments.splat.filter(|splat| !splat.is_variadic_parameter()).map(|splat| Splat {
            place: splat.place(),
            line: splat.receiver().filter(|_| is_lone_split(splat, call)).map(Node::place),
        });
        let has_splat = call.arguments().any(|it| it.passing == Passing::Splat);
        let mut schedule = Schedule::from_fields(Some(call.place()), library, self.form, fields);
        if let (Timing::Unknown(why), Some(unknown)) = (&mut schedule.timing, &arguments.unknown) {
            *why = unknown.why_unknown();
        }
        Schedule { splat, has_splat, ..schedule }.refusing(refused)
    }

    fn prepared(&self, written: Written) -> Option<Written> {
        let input = match written.input {
            Ok(input) => Ok((self.prepare)(input)?),
            unknown => unknown,
        };
        Some(Written { input, ..written })
    }
}

/// A value that a splat brings in is reported at the splat, with its own place as a second label.
fn through_splat(written: Written, call: Node) -> Written {
    let defined_at = written.defined_at.or(written.place);
    Written { place: Some(splat_of(call).place()), is_literal: false, defined_at, ..written }
}

fn splat_of(call: Node) -> Node {
    let spreads = |it: &Argument| {
        matches!(it.passing, Passing::Splat | Passing::KeywordSplat) || it.keyword() == Some("defaults")
    };
    call.arguments().find(spreads).map_or(call, |argument| argument.value)
}

fn is_lone_split(splat: Node, call: Node) -> bool {
    let splits_on_spaces =
        splat.arguments().all(|it| matches!(it.value.kind(), Kind::Text(text) if **text == *" "));
    splat.callee_name() == Some("split") && splits_on_spaces && call.arguments().count() == 1
}
