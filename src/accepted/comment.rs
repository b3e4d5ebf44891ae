//! The grammar of `# cronlint: ignore[rule, ...] reason`.

use std::ops::Range;

/// Ranges are bytes of the comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    Ignore { whole_file: bool, rules: Vec<Range<usize>> },
    Malformed(Range<usize>),
}

/// The directives in one comment token. Each starts at a `#`, so one may follow another tool's.
pub fn parse_comment(comment: &str) -> Vec<Directive> {
    let range = |part: &str| {
        let start = part.as_ptr().addr() - comment.as_ptr().addr();
        start..start + part.len()
    };
    let directive = |part: &str| {
        let body = part.strip_prefix("cronlint")?.trim_start().strip_prefix(':')?;
        Some(match parse_body(body) {
            Some((whole_file, rules)) => {
                Directive::Ignore { whole_file, rules: rules.into_iter().map(range).collect() }
            }
            None => Directive::Malformed(range(part)),
        })
    };
    comment.split('#').map(str::trim).filter_map(directive).collect()
}

fn parse_body(body: &str) -> Option<(bool, Vec<&str>)> {
    let (verb, rest) = body.split_once('[')?;
    let whole_file = match verb.trim() {
        "ignore" => false,
        "file-ignore" => true,
        _ => return None,
    };
    let (list, _reason) = rest.split_once(']')?;
    let rules: Vec<_> = list.split(',').map(str::trim).filter(|rule| !rule.is_empty()).collect();
    (!rules.is_empty()).then_some((whole_file, rules))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_rules_after_another_tools_comment() {
        let found = parse_comment("# noqa: E501 #cronlint: ignore [a, bc,] see [1]");
        assert_eq!(found, [Directive::Ignore { whole_file: false, rules: vec![32..33, 35..37] }]);
    }

    #[test]
    fn tells_prose_from_mistakes() {
        for prose in ["# cronlint is wrong here", "# see cronlint: ignore[a]", "#"] {
            assert_eq!(parse_comment(prose), [], "{prose}");
        }
        for mistake in ["ignore", "ignore[]", "ignore[a", "disable[a]", "ignore a [b]"] {
            let comment = format!("# cronlint: {mistake}");
            assert_eq!(parse_comment(&comment), [Directive::Malformed(2..comment.len())]);
        }
    }
}
