/// At most `length` code points, the last an ellipsis if any were cut.
pub(super) fn shortened(text: &str, length: usize) -> String {
    match text.chars().nth(length) {
        None => text.to_owned(),
        Some(_) => text.chars().take(length - 1).chain(['…']).collect(),
    }
}
