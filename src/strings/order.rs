//! The one meaning of "greater". Numbers, and strings that spell one, compare by their exact value.

/// The most digits of an exponent. The bound keeps exact sums cheap.
const EXPONENT_DIGITS: usize = 3;

/// Whether a scalar's text, or the inside of a string, spells a number.
pub fn is_number(text: &[u8]) -> bool {
    /// What follows the digits with which `text` opens, if it has any.
    fn past_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let rest = past_digits(text.strip_prefix(b"-").unwrap_or(text))
        .and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), past_digits));
    match rest {
        Some([]) => true,
        Some([b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..]) => {
            exponent.len() <= EXPONENT_DIGITS && past_digits(exponent) == Some(&[])
        }
        _ => false,
    }
}
