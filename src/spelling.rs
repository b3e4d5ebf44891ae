//! Finds the word that a typo was meant to be.

/// The candidate that `word` is a typo of, if any. Letter case, and `_` for `-`, cost nothing.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace('_', "-");
    let word = fold(word);
    let length = word.chars().count();
    // In a short word, a slip or two makes another word.
    let slips = (length / 4).min(2);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= slips)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    const WORDS: [&str; 5] = ["select", "extend-select", "exclude", "fail-on", "tz"];

    #[test]
    fn finds_typos() {
        assert_eq!(nearest("selcet", WORDS), Some("select"));
        assert_eq!(nearest("exlcudes", WORDS), Some("exclude"));
        assert_eq!(nearest("Extend_Selct", WORDS), Some("extend-select"));
        assert_eq!(nearest("TZ", WORDS), Some("tz"));
    }

    #[test]
    fn spares_other_words() {
        for word in ["include", "to", "", "extend-exclude", "delete"] {
            assert_eq!(nearest(word, WORDS), None, "{word}");
        }
    }
}
