//! Which tables and columns are read: five queries at most, however many rows there are.

use anyhow::{Context, Result};

use super::tables::{Crontab, Interval, Kind, Row, Solar, Tables};

const OPTIONS: [&str; 5] = ["queue", "exchange", "routing_key", "priority", "expire_seconds"];

pub trait Select {
    async fn all<T>(&mut self, table: &str, read: impl Fn(Record) -> Result<T>) -> Result<Vec<T>>;
}

/// Gives a column's text, unless it is null or not in the schema.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a dyn Fn(&str) -> Option<String>);

impl Record<'_> {
    /// For the columns that every version has, and never leaves null.
    fn required(self, column: &str) -> Result<String> {
        self.0(column)
            .with_context(|| format!("the tables are not django-celery-beat's: a row has no `{column}`"))
    }

    fn optional(self, column: &str) -> Option<String> {
        self.0(column).filter(|text| !text.is_empty())
    }

    fn is_set(self, column: &str) -> bool {
        self.0(column).is_some_and(|text| text != "0" && text != "f")
    }
}

pub async fn tables(database: &mut impl Select) -> Result<Tables> {
    let mut rows = database.all("django_celery_beat_periodictask", row).await?;
    // Each server has its own idea of order.
    rows.sort_by(|a, b| a.name.cmp(&b.name));
    // Older schemas lack these two tables, and then no row refers to them.
    let is_used = |kind| rows.iter().any(|row| row.schedule.as_ref().is_some_and(|(it, _)| *it == kind));
    let mut tables = Tables {
        crontabs: by_id(database, Kind::Crontab, crontab).await?,
        intervals: by_id(database, Kind::Interval, interval).await?,
        ..Tables::default()
    };
    if is_used(Kind::Solar) {
        tables.solars = by_id(database, Kind::Solar, solar).await?;
    }
    if is_used(Kind::Clocked) {
        let time = |record: Record| Ok(record.optional("clocked_time").unwrap_or_default());
        tables.clocked_times = by_id(database, Kind::Clocked, time).await?;
    }
    Ok(Tables { rows, ..tables })
}

async fn by_id<T, Map: FromIterator<(String, T)>>(
    database: &mut impl Select,
    kind: Kind,
    read: fn(Record) -> Result<T>,
) -> Result<Map> {
    let table = format!("django_celery_beat_{}schedule", kind.name());
    Ok(database
        .all(&table, |record| Ok((record.required("id")?, read(record)?)))
        .await?
        .into_iter()
        .collect())
}

fn row(record: Record) -> Result<Row> {
    let reference = |kind: Kind| Some((kind, record.optional(&format!("{}_id", kind.name()))?));
    Ok(Row {
        name: record.required("name")?,
        task: record.required("task")?,
        schedule: Kind::ALL.into_iter().find_map(reference),
        enabled: record.is_set("enabled"),
        is_one_off: record.is_set("one_off"),
        has_run: record.is_set("total_run_count"),
        start_time: record.optional("start_time"),
        expires: record.optional("expires"),
        args: record.optional("args"),
        kwargs: record.optional("kwargs"),
        // What Django's admin fills in.
        headers: record.optional("headers").filter(|headers| headers != "{}"),
        options: OPTIONS.into_iter().filter_map(|column| Some((column, record.optional(column)?))).collect(),
    })
}

fn crontab(record: Record) -> Result<Crontab> {
    let [minute, hour, day, month, weekday] =
        ["minute", "hour", "day_of_month", "month_of_year", "day_of_week"]
            .map(|column| record.required(column));
    Ok(Crontab { fields: [minute?, hour?, day?, month?, weekday?], zone: record.0("timezone") })
}

fn interval(record: Record) -> Result<Interval> {
    Ok(Interval { every: record.required("every")?, period: record.required("period")? })
}

fn solar(record: Record) -> Result<Solar> {
    Ok(Solar {
        event: record.required("event")?,
        latitude: record.required("latitude")?,
        longitude: record.required("longitude")?,
    })
}
