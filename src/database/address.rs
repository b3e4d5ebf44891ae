//! Database URLs as Django projects write them. No message here repeats a part that could be a password.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

const FORMS: &str =
    "write sqlite:///FILE, postgres://USER:PASSWORD@HOST/NAME or mysql://USER:PASSWORD@HOST/NAME";
const ESCAPES: &str = "in a user name or password, write / ? # @ as %2F %3F %23 %40";
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Address {
    Sqlite(PathBuf),
    Postgres(Server),
    Mysql(Server),
}

pub struct Server {
    /// With its parameters named as the driver knows them.
    pub url: Url,
    /// How long the server may stay silent.
    pub patience: Duration,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let (scheme, rest) =
            text.trim().split_once("://").with_context(|| format!("this is not a URL: {FORMS}"))?;
        Ok(match scheme {
            "sqlite" => Self::Sqlite(file(rest)?),
            "postgres" | "postgresql" | "pgsql" | "postgis" => Self::Postgres(Server::parse(text, true)?),
            "mysql" | "mariadb" => Self::Mysql(Server::parse(text, false)?),
            _ => bail!("this kind of database is not supported: {FORMS}"),
        })
    }

    pub fn patience(&self) -> Duration {
        match self {
            // SQLite gives up on a lock by itself, and a slow disk is no stall.
            Self::Sqlite(_) => Duration::MAX,
            Self::Postgres(server) | Self::Mysql(server) => server.patience,
        }
    }

    pub fn describe(&self) -> String {
        let (kind, Server { url, .. }) = match self {
            Self::Sqlite(path) => return format!("the SQLite database {}", path.display()),
            Self::Postgres(server) => ("PostgreSQL", server),
            Self::Mysql(server) => ("MySQL", server),
        };
        format!("the {kind} database {}", &url[url::Position::BeforeHost..url::Position::AfterPath])
    }

    /// A server's or driver's words may quote the password, if only because it is also the user's name.
    pub fn without_password(&self, message: String) -> String {
        let (Self::Postgres(Server { url, .. }) | Self::Mysql(Server { url, .. })) = self else {
            return message;
        };
        let in_query = url.query_pairs().filter(|(key, _)| key == "password").map(|(_, value)| value);
        let passwords = url.password().map(|it| percent_decode_str(it).decode_utf8_lossy()).into_iter();
        passwords
            .chain(in_query)
            .filter(|it| !it.is_empty())
            .fold(message, |text, it| text.replace(&*it, "***"))
    }
}

/// The third slash ends the empty host, so an absolute path has four.
fn file(rest: &str) -> Result<PathBuf> {
    let path = rest.split('?').next().and_then(|path| path.strip_prefix('/')).filter(|path| !path.is_empty());
    let path = path.context("write a SQLite file as sqlite:///relative.db or sqlite:////absolute.db")?;
    Ok(percent_decode_str(path).decode_utf8_lossy().into_owned().into())
}

impl Server {
    fn parse(text: &str, is_postgres: bool) -> Result<Self> {
        let mut url =
            Url::parse(text).map_err(|error| anyhow::anyhow!("the URL has an {error}; {ESCAPES}"))?;
        // An unescaped `/`, `?` or `#` ends the host early, and parts of the password would pass for host and path.
        ensure!(
            !url[url::Position::BeforePath..].contains('@'),
            "the URL has an @ after its host; {ESCAPES}"
        );
        let (mut patience, mut parameters) = (PATIENCE, Vec::new());
        for (key, value) in url.query_pairs() {
            if key == "connect_timeout" {
                let seconds = value.parse().ok().filter(|seconds| *seconds > 0);
                patience = Duration::from_secs(seconds.context("connect_timeout must be 1 or more seconds")?);
            } else {
                parameters.push((
                    tls_name(&key)?.map_or_else(|| key.to_string(), str::to_owned),
                    value.into_owned(),
                ));
            }
        }
        // The servers' own clients check the certificate once they are given an authority. The driver would not.
        let last = |name| parameters.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str());
        match (last("ssl-ca"), last("ssl-mode")) {
            (Some(_), Some("require")) if is_postgres => {
                parameters.push(("ssl-mode".into(), "verify-ca".into()))
            }
            (Some(_), None) if !is_postgres => parameters.push(("ssl-mode".into(), "verify_ca".into())),
            _ => {}
        }
        url.query_pairs_mut().clear().extend_pairs(parameters);
        Ok(Self { url, patience })
    }
}

/// The drivers skip parameters that they do not know, which must not leave a connection less safe than was asked.
fn tls_name(key: &str) -> Result<Option<&'static str>> {
    let key = key.replace(['-', '_'], "").to_lowercase();
    Ok(Some(match key.as_str() {
        "sslmode" => "ssl-mode",
        "sslrootcert" | "sslca" => "ssl-ca",
        "sslcert" => "ssl-cert",
        "sslkey" => "ssl-key",
        _ if key.contains("ssl") || key.contains("tls") => {
            bail!(
                "the URL has a TLS parameter that is not supported: use sslmode, sslrootcert, sslcert and sslkey"
            )
        }
        _ => return Ok(None),
    }))
}
