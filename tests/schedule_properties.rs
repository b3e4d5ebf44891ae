//! What must hold for any schedule, checked on seeded random ones.

use std::collections::HashMap;

use cronlint::schedule::{Cron, DayJoin, Dialect, DstPolicy, Field, Grammar, Input, Values, Version};
use itertools::Itertools;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn grammars() -> impl Strategy<Value = Grammar> {
    let oldest_celery = Grammar { dialect: Dialect::Celery, version: Version::new(4, 4) };
    select(Dialect::ALL.map(Grammar::newest).into_iter().chain([oldest_celery]).collect_vec())
}

fn values(field: Field) -> impl Strategy<Value = Values> {
    let value = move || field.first()..=field.last();
    prop_oneof![
        3 => Just(field.all()),
        3 => prop::collection::vec(value(), 1..4).prop_map(Values::from_iter),
        1 => (value(), value()).prop_map(|(a, b)| Values::span(a.min(b), a.max(b))),
        1 => (value(), value()).prop_map(move |(a, b)| Values::span(a, field.last()) | Values::span(field.first(), b)),
        1 => (1..16_usize).prop_map(move |step| value().step_by(step).collect()),
        1 => (value(), 2..16_usize).prop_map(move |(from, step)| (from..=field.last()).step_by(step).collect()),
    ]
}

/// Plain schedules under either join, and those with seconds or special days.
fn schedules() -> impl Strategy<Value = Cron> {
    let special_days = select(vec![
        (Dialect::Cron, "* * L * *"),
        (Dialect::Cron, "* * 1,L * 1"),
        (Dialect::Cron, "* * 15 * 5L"),
        (Dialect::Cron, "* * * * 1#1,3"),
        (Dialect::Airflow, "* * * * 1#2,5#5"),
        (Dialect::Airflow, "* * * * L5"),
        (Dialect::Airflow, "* * 1-10 * 1#2"),
        (Dialect::Apscheduler, "* * last * mon-fri"),
        (Dialect::Celery, "* * 8-14 * tue"),
        (Dialect::Celery, "* * 2-8 * tue"),
    ]);
    let special_days =
        special_days.prop_map(|(dialect, line)| Grammar::newest(dialect).read_line(line).unwrap());
    let plain_days =
        (values(Field::Day), values(Field::Weekday), select(vec![DayJoin::Both, DayJoin::Either]));
    let plain_days = plain_days.prop_map(|(dates, weekdays, join)| {
        Cron::every_minute().with(Field::Day, dates).with(Field::Weekday, weekdays).with_join(join)
    });
    let seconds = prop_oneof![9 => Just(Values::only(0)), 1 => values(Field::Second)];
    let days = prop_oneof![4 => plain_days, 1 => special_days];
    (days, seconds, values(Field::Minute), values(Field::Hour), values(Field::Month)).prop_map(
        |(days, seconds, minutes, hours, months)| {
            let fields = [
                (Field::Second, seconds),
                (Field::Minute, minutes),
                (Field::Hour, hours),
                (Field::Month, months),
            ];
            fields.into_iter().fold(days, |cron, (field, values)| cron.with(field, values))
        },
    )
}

/// Fragments of every dialect's syntax, run together.
fn field_texts() -> impl Strategy<Value = String> {
    let fragments = "0 1 5 7 9 15 24 60 99999999999999999999 * * / / - - , , mon fri Sunday jan sept L W # ? – ; . \
                     last 2nd r ( ) _ ٣ ² é @daily ' \u{1b}";
    let fragment = select(fragments.split(' ').chain([" ", " ", "\n", " to "]).collect_vec());
    prop::collection::vec(fragment, 0..6).prop_map(|fragments| fragments.concat())
}

fn lines() -> impl Strategy<Value = String> {
    let plain = select(vec!["*", "*", "0", "1", "12", "*/5", "1-5", "?", "mon", "@daily", "@weekly", ""]);
    let word = prop_oneof![6 => plain.prop_map(str::to_owned), 1 => field_texts()];
    prop::collection::vec(word, 0..9).prop_map(|words| words.join(" "))
}

/// Reads a line or a call with keywords, as `Grammar::write` makes them.
fn read_back(grammar: Grammar, expression: &str) -> Cron {
    let Some((_, arguments)) = expression.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return grammar.read_line(expression).unwrap();
    };
    let arguments: HashMap<_, _> = arguments.split(", ").map(|pair| pair.split_once('=').unwrap()).collect();
    let argument = |field| Some(arguments.get(grammar.dialect.keyword(field)?)?.trim_matches('\''));
    let given = Field::ALL.into_iter().filter(|&field| argument(field).is_some()).collect_vec();
    assert_eq!(given.len(), arguments.len(), "{expression}");
    let readings = Field::ALL.map(|field| {
        grammar.read(field, &argument(field).map_or_else(|| grammar.omitted(field, &given), Input::from))
    });
    assert!(readings.iter().all(|reading| reading.faults.is_empty()), "{expression}: {readings:?}");
    grammar.combine(&readings).unwrap()
}

fn runs(cron: &Cron, from: &str, until: &str) -> impl Iterator<Item = Timestamp> + use<> {
    let until: Timestamp = until.parse().unwrap();
    let runs = cron.runs_after(from.parse().unwrap(), &TimeZone::UTC, DstPolicy::FollowClock);
    runs.map(|run| run.timestamp()).take_while(move |&run| run < until)
}

fn at_noon(cron: &Cron) -> Cron {
    Field::TIME
        .into_iter()
        .zip([0, 0, 12])
        .fold(*cron, |cron, (field, value)| cron.with(field, Values::only(value)))
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn spelled_fields_read_back(
        grammar in grammars(),
        (field, values) in select(&Field::CRON).prop_flat_map(|field| (Just(field), values(field))),
    ) {
        for text in [grammar.spell(field, values), grammar.spell_by_name(field, values)] {
            let reading = grammar.read(field, &Input::Text(text));
            prop_assert_eq!((reading.values, reading.faults), (Some(values), vec![]));
        }
    }

    #[test]
    fn any_field_has_values_or_a_fault_whose_repair_reads_clean(
        grammar in grammars(),
        field in select(&Field::ALL),
        text in prop_oneof![9 => field_texts(), 1 => any::<String>()],
    ) {
        let reading = grammar.read(field, &Input::Text(text));
        prop_assert!(reading.values.is_some() || !reading.faults.is_empty());
        for fault in reading.faults {
            prop_assert!(!fault.message.contains(char::is_control), "{:?}", fault);
            if let Some(repair) = fault.repair {
                prop_assert_eq!(grammar.read(field, &Input::Text(repair)).faults, vec![]);
            }
        }
    }

    #[test]
    fn any_line_is_read_or_has_a_fault_whose_repair_reads_clean(grammar in grammars(), line in lines()) {
        let fault = grammar.read_line(&line).err().or_else(|| grammar.split(&line).unwrap().warning);
        prop_assert!(fault.iter().all(|fault| !fault.message.contains(char::is_control)));
        if let Some(repair) = fault.and_then(|fault| fault.repair) {
            let repaired = grammar.split(&repair).unwrap();
            prop_assert_eq!(&repaired.warning, &None);
            prop_assert!(grammar.read_parts(&repaired).iter().all(|reading| reading.faults.is_empty()));
        }
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn exact_translations_run_at_the_same_times_each_once(grammar in grammars(), cron in schedules()) {
        let translation = grammar.write(&cron);
        prop_assert_eq!(translation.exact, !translation.expressions.is_empty());
        if translation.exact {
            let parts = translation.expressions.iter().map(|text| read_back(grammar, text)).collect_vec();
            for (part, field) in parts.iter().cartesian_product(Field::TIME) {
                prop_assert_eq!(part.values(field), cron.values(field));
            }
            let days = |cron: &Cron| runs(&at_noon(cron), "2027-01-01T00:00Z", "2033-01-01T00:00Z");
            prop_assert!(parts.iter().map(days).kmerge().eq(days(&cron)), "{:?}", translation);
        } else {
            prop_assert!(cron.never_runs() || translation.notes[0].ends_with('`'), "{:?}", translation);
        }
    }

    #[test]
    fn plain_schedules_always_translate_where_both_day_fields_must_match(
        dialect in select(vec![Dialect::Celery, Dialect::Apscheduler, Dialect::Kailash, Dialect::Huey]),
        cron in schedules(),
    ) {
        let cron = cron.with(Field::Second, Values::only(0));
        if !cron.has_special_days() && !cron.never_runs() {
            let most = if cron.join() == DayJoin::Both { 1 } else { 2 };
            prop_assert!((1..=most).contains(&Grammar::newest(dialect).write(&cron).expressions.len()));
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn counts_and_gaps_are_those_of_the_runs(cron in schedules()) {
        let noons = runs(&at_noon(&cron), "2001-01-01T00:00Z", "2029-01-01T00:00Z").collect_vec();
        prop_assert_eq!((cron.days_per_year() * 28.0).round() as usize, noons.len());
        prop_assert_eq!(cron.never_runs(), noons.is_empty());

        let daily = cron.with(Field::Day, Field::Day.all()).with(Field::Month, Field::Month.all()).with_join(DayJoin::Either);
        let day = runs(&daily, "2026-12-31T23:59:59Z", "2027-01-02T00:00Z").collect_vec();
        prop_assert_eq!(cron.runs_per_day() as usize, day.len());

        let covered = day[day.len() - 1].duration_since(day[0]);
        let next_cycle = noons.first().map(|&first| first + SignedDuration::from_hours(24 * (28 * 365 + 7)));
        let nights = noons.iter().chain(&next_cycle).tuple_windows().map(|(a, b)| b.duration_since(*a) - covered);
        let gaps = day.iter().tuple_windows().map(|(a, b)| b.duration_since(*a)).chain(nights);
        prop_assert_eq!(cron.gaps(), gaps.minmax().into_option().filter(|_| !noons.is_empty()));
    }
}

/// Changing one field at a time finds the near misses that independent samples would not.
#[test]
fn different_run_times_get_different_descriptions() {
    let mut runner = TestRunner::new(config(0));
    let samples = (schedules(), Field::ALL.map(values));
    let mut described: HashMap<String, Cron> = HashMap::new();
    for _ in 0..3000 {
        let (cron, others) = samples.new_tree(&mut runner).unwrap().current();
        let variants = Field::ALL.map(|field| cron.with(field, others[field as usize]));
        for cron in
            variants.into_iter().chain([DayJoin::Both, DayJoin::Either].map(|join| cron.with_join(join)))
        {
            let other = *described.entry(cron.describe()).or_insert(cron);
            assert!(other.same_times(&cron), "{}:\n{other:?}\n{cron:?}", cron.describe());
        }
    }
}
