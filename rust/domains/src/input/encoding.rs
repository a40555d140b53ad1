//! From the bytes of a file to its text.

use std::borrow::Cow;

use super::{Error, Result};

/// Any binary format has a zero byte this early.
const SNIFFED_BYTES: usize = 4096;

/// A user's file as text, unless it is binary.
pub fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if decode(&bytes[..bytes.len().min(SNIFFED_BYTES)]).contains('\0') {
        return Err(Error::new("this is not a text file; save it as plain text in UTF-8"));
    }
    Ok(decode(bytes))
}

/// UTF-8, or what a byte-order mark says, with `\n` for every kind of line end. Other bytes become
/// U+FFFD, which does no harm in titles and comments.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    // DOS editors end a file with Ctrl-Z, and some benchmark sets are that old.
    let kept = text.trim_end_matches('\u{1a}');
    if kept.len() == text.len() && !kept.contains('\r') {
        return text;
    }
    let mut plain = String::with_capacity(kept.len());
    for (index, part) in kept.split('\r').enumerate() {
        if index > 0 && !part.starts_with('\n') {
            plain.push('\n');
        }
        plain.push_str(part);
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Token;

    #[test]
    fn marks_and_line_ends_do_not_show() {
        let utf16 = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for bytes in ["\u{feff}é\r\nb".as_bytes(), "é\rb\u{1a}".as_bytes(), &utf16] {
            assert_eq!(decode(bytes), "é\nb");
        }
        assert_eq!(decode(b"a\r\r\n\n\rb\r"), "a\n\n\n\nb\n");
    }

    #[test]
    fn another_encoding_is_named_as_the_cause() {
        let text = decode(b"Jos\xe9");
        let error = Token { text: &text, line: 1 }.name("an ID").unwrap_err();
        assert!(error.message.ends_with("(the file is not in UTF-8)"), "{error}");
        assert!(text_of(b"p\0 \0c\0n\0f\0").unwrap_err().message.ends_with("in UTF-8"));
    }
}
