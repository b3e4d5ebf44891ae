//! Python's idea of digits, words and space, which the libraries inherit.

/// The zero of each script's decimal digits. The other nine follow it.
const ZEROS: [u32; 66] = [
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50,
    0xed0, 0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40,
    0x1c50, 0xa620, 0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10, 0x104a0, 0x10d30, 0x11066,
    0x110f0, 0x11136, 0x111d0, 0x112f0, 0x11450, 0x114d0, 0x11650, 0x116c0, 0x11730, 0x118e0, 0x11950,
    0x11c50, 0x11d50, 0x11da0, 0x16a60, 0x16ac0, 0x16b50, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec, 0x1d7f6,
    0x1e140, 0x1e2f0, 0x1e950, 0x1fbf0,
];

fn digit(c: char) -> Option<i64> {
    let zero = ZEROS.iter().take_while(|&&zero| zero <= u32::from(c)).last()?;
    Some(i64::from(u32::from(c) - zero)).filter(|&digit| digit < 10)
}

/// The value of `\d+`. A huge number becomes the largest.
pub(super) fn digits(text: &str) -> Option<i64> {
    let value =
        text.chars().try_fold(0_i64, |value, c| Some(value.saturating_mul(10).saturating_add(digit(c)?)));
    value.filter(|_| !text.is_empty())
}

/// `int(text)`.
pub(super) fn int(text: &str) -> Option<i64> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let value = digits(&unsigned.replace('_', "")).filter(|_| !unsigned.split('_').any(str::is_empty))?;
    Some(if text.starts_with('-') { -value } else { value })
}

/// `\w`.
pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What a pattern that ends in `$` has to match: that also passes a final newline.
pub(super) fn before_end(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}
