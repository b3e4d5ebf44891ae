//! One layer of settings, from a file or from flags, and how it changes a [`Config`].

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use jiff::tz::TimeZone;
use path_clean::PathClean;
use serde::Deserialize;
use toml::Spanned;

use super::{Config, FailOn, FileIgnores, Flags, KnownRule, Patterns};
use crate::schedule::{ZoneFault, zone};
use crate::spelling::nearest;

const ALL: &str = "all";

type Word = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table of settings")]
pub struct Options {
    select: Option<Vec<Word>>,
    extend_select: Vec<Word>,
    ignore: Vec<Word>,
    per_file_ignores: BTreeMap<Word, Vec<Word>>,
    exclude: Vec<Word>,
    force_exclude: bool,
    target: Vec<Word>,
    tz: Option<Word>,
    fail_on: Option<FailOn>,
    baseline: Option<PathBuf>,
    task_decorators: Vec<String>,
    external_tasks: Vec<Word>,
}

/// What is wrong with a setting, and where a file has it.
pub struct Fault {
    pub span: Range<usize>,
    pub cause: String,
}

impl Fault {
    fn at(word: &Word, cause: impl Display) -> Self {
        Self { span: word.span(), cause: cause.to_string() }
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        let message = error.message().trim();
        // serde says "unknown field `a`, expected one of `b`, `c`", and the same of a variant.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let typo = quoted.next().filter(|_| message.starts_with("unknown "));
        let cause = match typo.and_then(|typo| Some((typo, nearest(typo, quoted)?))) {
            Some((typo, meant)) => format!("`{typo}` is unknown: did you mean `{meant}`?"),
            None => message.replacen("unknown field", "unknown key", 1).replacen(
                "unknown variant",
                "unknown value",
                1,
            ),
        };
        Self { span: error.span().unwrap_or_default(), cause }
    }
}

impl From<Flags> for Options {
    fn from(flags: Flags) -> Self {
        let word = |text| Spanned::new(0..0, text);
        let words = |texts: Vec<String>| texts.into_iter().map(word).collect();
        Self {
            select: flags.select.map(words),
            extend_select: words(flags.extend_select),
            ignore: words(flags.ignore),
            exclude: words(flags.exclude),
            force_exclude: flags.force_exclude,
            target: words(flags.targets),
            tz: flags.tz.map(word),
            fail_on: flags.fail_on,
            baseline: flags.baseline,
            ..Self::default()
        }
    }
}

impl Options {
    /// Lays these options over `config`. Their paths are relative to `base`.
    pub fn apply(&self, config: &mut Config, base: &Path, rules: &[KnownRule]) -> Result<(), Fault> {
        self.select_rules(config, rules)?;
        for (pattern, names) in &self.per_file_ignores {
            let negated = pattern.get_ref().strip_prefix('!');
            let files = Spanned::new(pattern.span(), negated.unwrap_or(pattern.get_ref()).to_owned());
            let ignored = names.iter().map(|name| named_rules(name, rules)).collect::<Result<Vec<_>, _>>()?;
            config.per_file_ignores.push(FileIgnores {
                files: compile(&[files], |globs| Patterns::new(globs, base))?,
                negated: negated.is_some(),
                rules: ignored.concat(),
            });
        }
        if !self.exclude.is_empty() {
            config.exclude = compile(&self.exclude, |globs| Patterns::new(globs, base))?;
        }
        if !self.external_tasks.is_empty() {
            config.external_tasks = compile(&self.external_tasks, |globs| GlobSet::new(globs))?;
        }
        for target in &self.target {
            config.targets.set(target.get_ref()).map_err(|cause| Fault::at(target, cause))?;
        }
        if let Some(name) = &self.tz {
            config.zone = Some(named_zone(name)?);
        }
        if let Some(path) = &self.baseline {
            config.baseline = Some(base.join(path).clean());
        }
        config.fail_on = self.fail_on.unwrap_or(config.fail_on);
        config.force_exclude |= self.force_exclude;
        config.task_decorators.extend_from_slice(&self.task_decorators);
        Ok(())
    }

    fn select_rules(&self, config: &mut Config, rules: &[KnownRule]) -> Result<(), Fault> {
        if self.select.is_some() {
            config.disabled = rules.iter().map(|rule| rule.name).collect();
        }
        let selected = self.select.iter().flatten().chain(&self.extend_select).map(|name| (name, true));
        let mut choices: Vec<_> = selected.chain(self.ignore.iter().map(|name| (name, false))).collect();
        // The last choice wins: a name over `all`, and then `ignore` over `select`.
        choices.sort_by_key(|(name, _)| name.get_ref() != ALL);
        for (name, on) in choices {
            let named = named_rules(name, rules)?;
            if on {
                config.disabled.retain(|rule| !named.contains(rule));
            } else {
                config.disabled.extend(named);
            }
        }
        Ok(())
    }
}

fn named_rules(word: &Word, rules: &[KnownRule]) -> Result<Vec<&'static str>, Fault> {
    let (name, known) = (word.get_ref().trim(), rules.iter().map(|rule| rule.name));
    if name == ALL {
        return Ok(known.collect());
    }
    if let Some(rule) = known.clone().find(|&rule| rule == name) {
        return Ok(vec![rule]);
    }
    let hint = match nearest(name, known.chain([ALL])) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`cronlint rule` lists them".to_owned(),
    };
    Err(Fault::at(word, format!("there is no rule named `{name}`: {hint}")))
}

fn named_zone(name: &Word) -> Result<TimeZone, Fault> {
    zone(name.get_ref()).map_err(|fault| {
        let hint = match fault {
            ZoneFault::WrongCase(meant) | ZoneFault::Unknown { near: Some(meant) } => {
                format!("did you mean `{meant}`?")
            }
            ZoneFault::Unknown { near: None } => "use a name such as `Europe/Berlin`".to_owned(),
        };
        Fault::at(name, format!("there is no time zone named `{}`: {hint}", name.get_ref()))
    })
}

fn compile<T>(words: &[Word], build: impl Fn(&[Glob]) -> Result<T, globset::Error>) -> Result<T, Fault> {
    let glob = |word: &Word| Glob::new(word.get_ref()).map_err(|error| Fault::at(word, error));
    let globs = words.iter().map(glob).collect::<Result<Vec<_>, _>>()?;
    build(&globs).map_err(|error| Fault {
        span: words.first().map(Word::span).unwrap_or_default(),
        cause: error.to_string(),
    })
}
