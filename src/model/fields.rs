//! The fields of a cron-like schedule: how each was written, and how the library reads it.

use std::ops::Range;
use std::sync::Arc;

use crate::schedule::{Cron, Fault, FaultKind, Field, Grammar, Input, Reading, Step, Values};
use crate::source::{Place, Span};

/// A value as the user gave it.
#[derive(Clone, Debug)]
pub struct Written {
    /// `None` in a database row or on the command line.
    pub place: Option<Place>,
    /// Or why it is not known.
    pub input: Result<Input, String>,
    /// Whether `place` spells it out, so that a fix may change it there.
    pub is_literal: bool,
    /// Where it is spelled out, if `place` only names it.
    pub defined_at: Option<Place>,
    /// The environment variable or setting that it is the default of.
    pub default_of: Option<String>,
}

impl Written {
    pub fn unplaced(input: Input) -> Self {
        Self { place: None, input: Ok(input), is_literal: false, defined_at: None, default_of: None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Ok(Input::Text(text)) = &self.input { Some(text) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Given {
    pub written: Written,
    pub passed: Passed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passed {
    /// By the keyword at this span.
    Keyword(Span),
    /// `start` is where a keyword would go. An item of a splat has none.
    Position { index: usize, start: Option<u32> },
    /// Through `**`, or as a column.
    Indirectly,
    /// As these bytes of a cron line. A preset has none.
    InLine(Option<Range<usize>>),
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub field: Field,
    pub given: Option<Given>,
    /// `None` if the value is not known.
    pub reading: Option<Reading>,
}

impl Slot {
    pub fn values(&self) -> Option<Values> {
        self.reading.as_ref()?.values
    }

    pub fn faults(&self) -> &[Fault] {
        self.reading.as_ref().map_or(&[], |reading| &reading.faults)
    }

    /// The fault for which the library raises.
    pub fn refusal(&self) -> Option<&Fault> {
        let raises = |fault: &&Fault| {
            matches!(
                fault.kind,
                FaultKind::Invalid | FaultKind::WeekdaySeven | FaultKind::LineAsField | FaultKind::Empty
            )
        };
        self.faults().iter().find(raises).filter(|_| self.values().is_none())
    }

    /// Whether it is known to leave out some of its field's values.
    pub fn restricts(&self) -> bool {
        self.values().is_some_and(|values| values != self.field.all())
    }

    pub fn place(&self) -> Option<&Place> {
        self.given.as_ref()?.written.place.as_ref()
    }
}

#[derive(Clone, Debug)]
pub struct Fields {
    pub grammar: Grammar,
    /// Arguments that are not in view may give the fields that seem omitted.
    pub is_open: bool,
    /// Shared, as many rows of a database may have one schedule.
    slots: Arc<[Slot; 6]>,
}

impl Fields {
    pub fn new(grammar: Grammar, given: impl IntoIterator<Item = (Field, Given)>, is_open: bool) -> Self {
        let mut slots = Field::ALL.map(|field| Slot { field, given: None, reading: None });
        given.into_iter().for_each(|(field, given)| slots[field as usize].given = Some(given));
        let present: Vec<_> =
            slots.iter().filter(|slot| slot.given.is_some()).map(|slot| slot.field).collect();
        for slot in slots.iter_mut() {
            slot.reading = match &slot.given {
                Some(given) => given.written.input.as_ref().ok().map(|input| grammar.read(slot.field, input)),
                None if is_open && grammar.dialect.keyword(slot.field).is_some() => None,
                None => Some(grammar.read(slot.field, &grammar.omitted(slot.field, &present))),
            };
        }
        Self { grammar, is_open, slots: Arc::new(slots) }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter()
    }

    pub fn given(&self) -> impl Iterator<Item = (Field, &Given)> {
        self.slots().filter_map(|slot| Some((slot.field, slot.given.as_ref()?)))
    }

    pub fn steps(&self) -> impl Iterator<Item = (&Slot, &Step)> {
        self.slots()
            .flat_map(|slot| slot.reading.iter().flat_map(|it| &it.steps).map(move |step| (slot, step)))
    }

    /// The fields as they would be with `changes` written in.
    pub fn with(&self, changes: &[(Field, String)]) -> Self {
        let kept = self.given().map(|(field, given)| (field, given.clone()));
        let changed = changes.iter().map(|(field, text)| {
            (
                *field,
                Given { written: Written::unplaced(Input::Text(text.clone())), passed: Passed::Indirectly },
            )
        });
        Self::new(self.grammar, kept.chain(changed), self.is_open)
    }

    /// `None` unless every field is known and valid.
    pub fn cron(&self) -> Option<Cron> {
        self.combine(|_| None)
    }

    /// On which days it runs, whether or not its time of day is known.
    pub fn days(&self) -> Option<Cron> {
        self.combine(|field| Field::TIME.contains(&field).then(|| self.grammar.read(field, &"0".into())))
    }

    fn combine(&self, stand_in: impl Fn(Field) -> Option<Reading>) -> Option<Cron> {
        let readings: Option<Vec<_>> =
            self.slots().map(|slot| slot.reading.clone().or_else(|| stand_in(slot.field))).collect();
        self.grammar.combine(&readings?.try_into().ok()?)
    }

    pub fn values(&self) -> [Option<Values>; 6] {
        self.slots.each_ref().map(Slot::values)
    }
}

impl std::ops::Index<Field> for Fields {
    type Output = Slot;

    fn index(&self, field: Field) -> &Slot {
        &self.slots[field as usize]
    }
}
