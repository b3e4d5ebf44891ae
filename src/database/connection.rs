//! Opens a database for reading only, and gives up on one that stays silent.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::TryStreamExt;
use sqlx::mysql::MySqlConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ColumnIndex, ConnectOptions, Connection, Database, Decode, Executor, Row};

use super::address::Address;
use super::select::{self, Record, Select};
use super::tables::Tables;

pub fn read(url: &str) -> Result<Tables> {
    let address = Address::parse(url).context("cannot use --django-db")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let tables = runtime.block_on(read_at(&address));
    // Dropping it would wait for a name lookup that has stalled.
    runtime.shutdown_background();
    tables.map_err(|error| {
        anyhow!("cannot read {}: {}", address.describe(), address.without_password(format!("{error:#}")))
    })
}

/// One transaction shows all the tables as they were at one moment.
async fn read_at(address: &Address) -> Result<Tables> {
    let patience = address.patience();
    match address {
        Address::Sqlite(path) => {
            // SQLite gives names such as `:memory:` a meaning, and an absolute path has none.
            let path = path.canonicalize()?;
            ensure!(path.is_file(), "it is not a file");
            let options = SqliteConnectOptions::new().filename(&path).read_only(true).row_buffer_size(1024);
            let tables = read_with::<sqlx::Sqlite, Vec<u8>>(options, "BEGIN", patience).await?;
            Ok(Tables { file: Some(path), ..tables })
        }
        Address::Postgres(server) => {
            let options = PgConnectOptions::from_url(&server.url).map_err(explained)?;
            let begin = "START TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";
            read_with::<sqlx::Postgres, String>(options, begin, patience).await
        }
        Address::Mysql(server) => {
            let options = MySqlConnectOptions::from_url(&server.url).map_err(explained)?;
            let begin = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
            read_with::<sqlx::MySql, Vec<u8>>(options, begin, patience).await
        }
    }
}

/// `Text` is the type through which the driver gives a value's text, whatever its column's type.
async fn read_with<Db: Database, Text>(
    options: <Db::Connection as Connection>::Options,
    begin: &'static str,
    patience: Duration,
) -> Result<Tables>
where
    for<'c> &'c mut Db::Connection: Executor<'c, Database = Db>,
    for<'a> &'a str: ColumnIndex<Db::Row>,
    Text: for<'r> Decode<'r, Db> + AsRef<[u8]>,
{
    let mut connection = within(patience, options.connect()).await?;
    within(patience, connection.execute(sqlx::raw_sql(begin))).await?;
    let cell = |row: &Db::Row, column: &str| {
        // This fails only for a column that the schema does not have.
        let text = row.try_get_unchecked::<Option<Text>, _>(column).ok()??;
        Some(String::from_utf8_lossy(text.as_ref()).into_owned())
    };
    let mut session = Session::<Db> { connection, patience, cell };
    let tables = select::tables(&mut session).await?;
    within(patience, session.connection.close()).await?;
    Ok(tables)
}

struct Session<Db: Database> {
    connection: Db::Connection,
    patience: Duration,
    cell: fn(&Db::Row, &str) -> Option<String>,
}

impl<Db: Database> Select for Session<Db>
where
    for<'c> &'c mut Db::Connection: Executor<'c, Database = Db>,
{
    async fn all<T>(&mut self, table: &str, read: impl Fn(Record) -> Result<T>) -> Result<Vec<T>> {
        // Unprepared, so that the servers answer in text. `*` serves every version of the schema.
        let query = sqlx::raw_sql(AssertSqlSafe(format!("SELECT * FROM {table}")));
        let (mut rows, mut all) = (self.connection.fetch(query), Vec::new());
        while let Some(row) = within(self.patience, rows.try_next()).await? {
            all.push(read(Record(&|column| (self.cell)(&row, column)))?);
        }
        Ok(all)
    }
}

async fn within<T>(patience: Duration, step: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let stalled =
        |_| anyhow!("no answer in {} s (?connect_timeout=SECONDS waits longer)", patience.as_secs());
    tokio::time::timeout(patience, step).await.map_err(stalled)?.map_err(explained)
}

/// The cause, once, without the driver's wrapping.
fn explained(error: sqlx::Error) -> anyhow::Error {
    match error {
        sqlx::Error::Database(error) if is_missing_table(&*error) => {
            anyhow!("{}: is this the database that django-celery-beat was migrated into?", error.message())
        }
        sqlx::Error::Database(error) => anyhow!("{}", error.message()),
        sqlx::Error::Io(error) => anyhow!("{error}"),
        error => anyhow!("{error}"),
    }
}

/// PostgreSQL and MySQL each have a code for it, and SQLite only words.
fn is_missing_table(error: &dyn sqlx::error::DatabaseError) -> bool {
    matches!(error.code().as_deref(), Some("42P01" | "42S02")) || error.message().starts_with("no such table")
}
